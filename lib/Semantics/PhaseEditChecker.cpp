#include "Semantics/PhaseEditChecker.h"

#include "ili/Analysis/Routine.h"

namespace ili {
namespace {

// The operand numbers of a store.
constexpr unsigned ValueOperand = 1;
constexpr unsigned AddressOperand = 2;
constexpr unsigned SizeOperand = 4;

} // namespace

PhaseEditChecker::PhaseEditChecker(const View &Before)
    : SymbolCount(Before.SymbolCount) {
  const Routine R(Before);
  for (const Statement &Stmt : R.statements())
    Roots.emplace_back(Stmt.getId(), Stmt.root().getId());
  for (NodeId Id = 0; Id < Before.Nodes.Count; ++Id)
    Nodes.push_back(VirtualNode::copyFrom(Node(Before, Id)));
}

bool PhaseEditChecker::isNewTemporary(Node Address) const {
  const Symbols &Names = Address.getSymbols();
  return Address.is(Op::ACON) &&
         static_cast<uint32_t>(
             Names.getAddressConstant(Address.getOperand(1)).Base) >=
             SymbolCount;
}

std::optional<std::vector<MemoryCopy>>
PhaseEditChecker::findCopies(const View &IR) const {
  std::vector<MemoryCopy> Copies;
  const Routine R(IR);
  for (const Statement &Stmt : R.statements()) {
    const Node Store = Stmt.root();
    if (Store.role() != Role::Store || !isNewTemporary(Store.getAddress()))
      continue;
    // The phase redirected an existing store from its variable to the
    // temporary.
    if (Store.getId() < Nodes.size() && Nodes[Store.getId()].Opcode == Op::ST) {
      const VirtualNode &Old = Nodes[Store.getId()];
      Copies.push_back({Store.getAddress().getId(),
                        static_cast<NodeId>(Old.Operands[AddressOperand - 1]),
                        Old.Operands[SizeOperand - 1]});
      continue;
    }
    Node Copied = Store.getLink(ValueOperand);
    if (Copied.is(Op::IKMV))
      Copied = Copied.getLink(1);
    if (getSemantics(Copied.getInfo()).Operation != Operation::Load)
      return std::nullopt;
    Copies.push_back({Store.getAddress().getId(), Copied.getAddress().getId(),
                      Copied.is(Op::LDA) ? Integer8 : Copied.getCode()});
  }
  return Copies;
}

std::vector<PhaseEditChecker::WrongEdit>
PhaseEditChecker::findWrongEdits(const View &IR, RefinementChecker &Checker,
                                 EvaluationMode Mode) const {
  std::vector<WrongEdit> WrongEdits;
  const std::optional<std::vector<MemoryCopy>> Copies = findCopies(IR);
  if (!Copies)
    return WrongEdits;
  Mode.NarrowingFits = true;
  ExprBuilder Builder;
  const auto Compare = [&](int32_t Old, NodeId New, NodeId Location) {
    if (CounterexamplePtr Mismatch = Checker.findCounterexample(
            {IR, Builder, static_cast<NodeId>(Old), New, Mode, true, *Copies}))
      WrongEdits.push_back({Location, std::move(Mismatch)});
  };

  // A saved node links to the edited operands, whose edits are checked
  // separately.
  for (NodeId Id = 1; Id < Nodes.size(); ++Id) {
    const Node Edited(IR, Id);
    const VirtualNode &Old = Nodes[Id];
    const VirtualNode New = VirtualNode::copyFrom(Edited);
    if (Old.Opcode == New.Opcode && Old.Operands == New.Operands)
      continue;
    if (getSemantics(Old.Opcode).Operation > Operation::NoStatement) {
      Compare(Builder.add(Old.Opcode, Old.Operands), Id, Id);
    } else if (Old.Opcode == Op::ST && isNewTemporary(Edited.getAddress())) {
      Compare(Builder.add(Op::IKMV, {Old.Operands[ValueOperand - 1]}),
              Edited.getLinkId(ValueOperand), Id);
    } else {
      for (const unsigned Operand : OperandRange(Edited.getInfo().LinkMask))
        if (Old.Operands[Operand - 1] != New.Operands[Operand - 1])
          Compare(Old.Operands[Operand - 1], Edited.getLinkId(Operand), Id);
    }
  }

  for (const auto &[Id, Old] : Roots)
    if (const NodeId Root = IR.Statements.getField(Id, IR.Statements.Root);
        Root != Old)
      Compare(static_cast<int32_t>(Old), Root, Root);
  return WrongEdits;
}

} // namespace ili
