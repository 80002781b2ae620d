#include "ili/IR/Store.h"

#include <cstddef>

namespace ili {
namespace {

template <class Word, class Flag> constexpr auto makeFlagMasks() {
  std::array<Word, static_cast<size_t>(Flag::Count)> Masks{};
  for (size_t Bit = 0; Bit < Masks.size(); ++Bit)
    Masks[Bit] = Word{1} << Bit;
  return Masks;
}
constexpr auto StatementMasks = makeFlagMasks<uint32_t, StatementFlag>();
constexpr auto BlockMasks = makeFlagMasks<uint64_t, BlockFlag>();

template <class Record>
void setArray(RecordArray &Array, const std::vector<Record> &Records) {
  Array.Base = reinterpret_cast<const char *>(Records.data());
  Array.Count = static_cast<uint32_t>(Records.size());
  Array.Stride = sizeof(Record);
}

template <class Record>
void setListArray(ListArray &Array, const std::vector<Record> &Records) {
  static_assert(offsetof(Record, List) == 0);
  setArray(Array, Records);
  Array.Number = offsetof(ListRecord, Number);
  Array.Next = offsetof(ListRecord, Next);
  Array.Prev = offsetof(ListRecord, Prev);
  Array.Line = offsetof(ListRecord, Line);
  Array.File = offsetof(ListRecord, File);
  Array.Flags = offsetof(Record, Flags);
}

/// Appends a record, and links it after the last one if \p HasPrevious.
template <class Record>
uint32_t appendRecord(std::vector<Record> &Records, uint32_t Number,
                      bool HasPrevious) {
  const auto Id = static_cast<uint32_t>(Records.size());
  ListRecord &List = Records.emplace_back().List;
  List.Number = Number != 0 ? Number : Id;
  if (HasPrevious) {
    ListRecord &Previous = Records[Id - 1].List;
    Previous.Next = Id;
    List.Prev = Previous.Number;
  }
  return Id;
}

} // namespace

uint32_t getRequiredFlags(const OpcodeInfo &Root) {
  if (Root.Declared.Class == OpClass::Branch)
    return makeMask(StatementFlag::Branches);
  if (Root.Declared.Class == OpClass::Store)
    return makeMask(StatementFlag::Stores);
  if (Root.NodeRole == Role::Call || Root.NodeRole == Role::Result)
    return makeMask(StatementFlag::Calls);
  return 0;
}

void Store::clear() {
  Nodes.assign(1, {});
  Statements.assign(1, {});
  Blocks.assign(1, {});
  Names.clear();
  Rewrites.clear();
  Header = {};
  Header.Opcodes = getBuiltinOpcodes();
  Header.Facts = Fact::WholeRoutine;
  // Flang reserves symbols 0 and 1, and names 0 and 1.
  LastSymbol = LastName = 1;
}

NodeId Store::addNode(Op Opcode, std::initializer_list<int64_t> Operands) {
  NodeRecord &Record = Nodes.emplace_back();
  Record.Opcode = static_cast<uint16_t>(Opcode);
  for (size_t Slot = 0; Slot < MaxOperands && Slot < Operands.size(); ++Slot)
    Record.Operands[Slot] = static_cast<int32_t>(Operands.begin()[Slot]);
  return static_cast<NodeId>(Nodes.size() - 1);
}

BlockId Store::addBlock(uint64_t Flags, int32_t Label, uint32_t Number) {
  const BlockId Id = appendRecord(Blocks, Number, Blocks.size() > 1);
  Blocks[Id].Flags = Flags;
  Blocks[Id].Label = Label;
  if (Id == 1)
    Header.FirstBlock = Id;
  return Id;
}

StatementId Store::addStatement(NodeId Root, uint32_t Flags, uint32_t Number) {
  BlockRecord &Block = Blocks.back();
  const StatementId Id = appendRecord(Statements, Number, Block.First != 0);
  Statements[Id].Root = Root;
  Statements[Id].Flags = Flags;
  if (Block.First == 0)
    Block.First = Id;
  Block.Last = Statements[Id].List.Number;
  return Id;
}

StatementId Store::addStatement(NodeId Root) {
  const uint16_t Opcode = Root < Nodes.size() ? Nodes[Root].Opcode : 0;
  return addStatement(Root,
                      getRequiredFlags(getOpcodeInfo(Header.Opcodes, Opcode)));
}

int32_t Store::addSymbol(std::string_view Spelling) {
  Names.SymbolTexts.set(++LastSymbol, Names.saveString(Spelling));
  return LastSymbol;
}

int32_t Store::addAddress(std::string_view Variable, int64_t Offset) {
  Names.AddressTexts.set(
      ++LastSymbol,
      Names.saveString(std::string(Variable) + "," + std::to_string(Offset)));
  return LastSymbol;
}

int32_t Store::addName(std::string_view Spelling) {
  Names.NameTexts.set(++LastName, Names.saveString(Spelling));
  return LastName;
}

View Store::view() const {
  View Result = Header;
  Result.Names = &Names;
  Result.Rewrites = Rewrites.data();
  Result.RewriteCount = static_cast<uint32_t>(Rewrites.size());

  setArray(Result.Nodes, Nodes);
  Result.Nodes.Opcode = offsetof(NodeRecord, Opcode);
  for (uint32_t Slot = 0; Slot < AltOperand; ++Slot)
    Result.Nodes.Operands[Slot] = static_cast<uint32_t>(
        offsetof(NodeRecord, Operands) + Slot * sizeof(int32_t));

  setListArray(Result.Statements, Statements);
  Result.Statements.Root = offsetof(StatementRecord, Root);
  Result.Statements.FlagMasks = StatementMasks.data();

  setListArray(Result.Blocks, Blocks);
  Result.Blocks.Label = offsetof(BlockRecord, Label);
  Result.Blocks.First = offsetof(BlockRecord, First);
  Result.Blocks.Last = offsetof(BlockRecord, Last);
  Result.Blocks.FlagMasks = BlockMasks.data();
  return Result;
}

} // namespace ili
