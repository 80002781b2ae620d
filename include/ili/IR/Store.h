// Owns the ILI, ILT and BIH arrays of one routine, and builds them.
#ifndef ILI_IR_STORE_H
#define ILI_IR_STORE_H

#include "ili/IR/SymbolStore.h"
#include "ili/IR/WrongRewrite.h"

namespace ili {

struct NodeRecord {
  uint16_t Opcode = 0;
  /// The five operands, then the alternate.
  std::array<int32_t, AltOperand> Operands{};
  /// The line of the dump that the record was read from, or 0.
  uint32_t DumpLine = 0;
};

/// See ListArray for which fields hold indices and which hold numbers.
struct ListRecord {
  uint32_t Number = 0;
  uint32_t Next = 0;
  uint32_t Prev = 0;
  int32_t Line = 0;
  int32_t File = 0;
  uint32_t DumpLine = 0;
};

struct StatementRecord {
  ListRecord List;
  NodeId Root = 0;
  uint32_t Flags = 0;
};

struct BlockRecord {
  ListRecord List;
  int32_t Label = 0;
  StatementId First = 0;
  uint32_t Last = 0;
  uint64_t Flags = 0;
};

template <class... Ts> constexpr uint64_t blockFlags(Ts... Flags) {
  return (uint64_t{0} | ... | (uint64_t{1} << static_cast<unsigned>(Flags)));
}

/// The builder functions link the lists and check nothing. Every field is
/// public, so that a test can build invalid IR as easily as valid IR.
class Store {
public:
  Store() { clear(); }
  /// A copy would point into the strings that the original owns.
  Store(const Store &) = delete;
  Store &operator=(const Store &) = delete;

  std::vector<NodeRecord> Nodes;
  std::vector<StatementRecord> Statements;
  std::vector<BlockRecord> Blocks;
  SymbolStore Names;
  std::vector<WrongRewrite> Rewrites;
  /// The routine's name, facts, opcode table and first block. view() fills in
  /// the arrays.
  View Header{};

  /// Resets to an empty routine that uses getBuiltinOpcodes().
  void clear();

  /// Requires a built-in opcode table.
  NodeId addNode(Op, std::initializer_list<int64_t> Operands = {});
  void setAlternate(NodeId Id, NodeId Alternate) {
    Nodes[Id].Operands[AltOperand - 1] = static_cast<int32_t>(Alternate);
  }
  /// Appends a block to the routine. A Number of 0 stands for its index.
  BlockId addBlock(uint64_t Flags, int32_t Label = 0, uint32_t Number = 0);
  /// Appends a statement to the last block, which must exist.
  StatementId addStatement(NodeId Root, uint32_t Flags, uint32_t Number = 0);
  /// Appends a statement with the flags that \p Root requires.
  StatementId addStatement(NodeId Root);

  /// Each copies the text, and returns a new number for it.
  int32_t addSymbol(std::string_view Spelling);
  int32_t addAddress(std::string_view Variable, int64_t Offset = 0);
  int32_t addName(std::string_view Spelling);

  /// The view is valid until the store is modified.
  View view() const;

private:
  int32_t LastSymbol = 0;
  int32_t LastName = 0;
};

/// Returns the statement flags that \p Root requires.
uint32_t getRequiredFlags(const OpcodeInfo &Root);

} // namespace ili

#endif
