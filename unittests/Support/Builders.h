// Builds routines that are too large to write as text.
#ifndef ILI_UNITTESTS_BUILDERS_H
#define ILI_UNITTESTS_BUILDERS_H

#include "ili/IR/Store.h"

namespace ili::test {

/// Adds the entry block, its successor and, in finish(), the exit block.
class RoutineBuilder : public Store {
public:
  RoutineBuilder() : Entry(addSymbol("built")) {
    Header.RoutineName = toText("built");
    addNode(Op::Null, {0});
    addBlock(blockFlags(BlockFlag::Entry, BlockFlag::FallsThrough), Entry);
    addStatement(addNode(Op::ENTRY, {Entry}));
    addBlock(blockFlags(BlockFlag::EntryLabel, BlockFlag::FallsThrough));
  }

  NodeId addInteger() { return addNode(Op::ICON, {addSymbol("1")}); }
  void finish() {
    addBlock(
        blockFlags(BlockFlag::FallsThrough, BlockFlag::Exit, BlockFlag::Last));
    addStatement(addNode(Op::EXIT, {Entry}));
  }

  /// Adds a statement of \p Depth additions, each with the previous one as both
  /// operands. Returns the deepest addition.
  NodeId addDiamondChain(uint32_t Depth) {
    NodeId Top = addInteger();
    const NodeId Deepest = Top + 1;
    for (uint32_t Step = 0; Step < Depth; ++Step)
      Top = addNode(Op::IADD, {Top, Top});
    addStatement(addNode(Op::FREEIR, {Top}));
    return Deepest;
  }

  /// Adds an ARG chain and a GARG chain that pass the same \p Length integers.
  std::pair<NodeId, NodeId> addChains(unsigned Length, NodeId GenericEnd) {
    const NodeId Value = addInteger();
    NodeId Plain = 1;
    NodeId Generic = GenericEnd;
    for (unsigned Count = 0; Count < Length; ++Count) {
      Plain = addNode(Op::ARGIR, {Value, Plain});
      Generic = addNode(Op::GARG, {Value, Generic, Integer4Type, 1});
    }
    return {Plain, Generic};
  }
  void addCall(std::string_view Callee, NodeId Plain, NodeId Generic) {
    const int32_t Symbol = addSymbol(Callee);
    const NodeId Call = addNode(Op::JSR, {Symbol, Plain});
    setAlternate(Call, addNode(Op::GJSR, {Symbol, Generic}));
    addStatement(Call);
  }

  /// Adds \p Count DO loops, in sequence or nested.
  void addLoops(uint32_t Count, bool AreNested) {
    const NodeId One = addInteger();
    std::vector<NodeId> Latches;
    const auto CloseLoop = [&] {
      addStatement(Latches.back());
      Latches.pop_back();
      addBlock(blockFlags(BlockFlag::FallsThrough));
    };
    for (uint32_t Loop = 0; Loop < Count; ++Loop) {
      const std::string Counter = ".dY" + std::to_string(Loop);
      const NodeId Address = addNode(Op::ACON, {addAddress(Counter)});
      const int32_t Name = addName(Counter);
      const int32_t Label = addSymbol("%L" + std::to_string(Loop));
      addStatement(addNode(Op::ST, {One, Address, Name, SignedWord}));
      addBlock(blockFlags(BlockFlag::FallsThrough, BlockFlag::Head), Label);
      const NodeId TripCount = addNode(Op::LD, {Address, Name, SignedWord});
      addStatement(addNode(Op::ST, {addNode(Op::ISUB, {TripCount, One}),
                                    Address, Name, SignedWord}));
      Latches.push_back(addNode(Op::ICJMPZ, {TripCount, Greater, Label}));
      if (!AreNested)
        CloseLoop();
    }
    while (!Latches.empty())
      CloseLoop();
  }

private:
  int32_t Entry;
};

} // namespace ili::test

#endif
