// Reads the lines that list blocks and statements.
#ifndef ILI_LIB_DUMP_LISTPARSER_H
#define ILI_LIB_DUMP_LISTPARSER_H

#include "Dump/WordIndex.h"
#include "ili/IR/Store.h"

namespace ili {

class ListParser {
public:
  explicit ListParser(Store &IR);

  /// Each starts after the number of the line, adds a record, and leaves \p
  /// Line at its newline. A statement requires a preceding block.
  bool parseBlock(Cursor &Line, uint32_t Number, uint32_t LineNumber);
  bool parseStatement(Cursor &Line, uint32_t Number, uint32_t LineNumber);
  /// Like parseStatement(), but starts at the flags.
  bool parseStatementFlags(Cursor &Line, uint32_t Number, NodeId Root,
                           uint32_t LineNumber);

  bool hasRepeatedNumber();

  void beginRoutine() { Overrides.clear(); }
  /// Applies the explicit links with which a snapshot describes a corrupt list.
  void endRoutine();
  /// Makes block \p Number the head of the block list.
  void overrideFirstBlock(uint32_t Number) {
    Overrides.push_back({Field::FirstBlock, 0, Number});
  }

private:
  enum class Field : uint8_t {
    FirstBlock,
    NextBlock,
    BlockPrev,
    FirstStatement,
    LastStatement,
    NextStatement,
    StatementPrev
  };
  struct Override {
    Field Kind;
    uint32_t Record;
    uint32_t Number;
  };

  static bool parseFlags(Cursor &, const WordIndex &, uint64_t &Flags);
  bool parseListFields(Cursor &, bool IsBlock);

  Store &IR;
  WordIndex StatementFlags;
  WordIndex BlockFlags;
  std::vector<Override> Overrides;
  std::vector<uint8_t> SeenNumbers;
};

} // namespace ili

#endif
