#include "Dump/ListParser.h"

#include "Dump/Keywords.h"
#include "Dump/Markers.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace ili {
namespace {

/// Reads `KEY NUMBER,` if the key is next.
bool takeField(Cursor &Line, std::string_view Key, uint32_t &Value) {
  Line.skipBlanks();
  return !Line.take(Key) || (Line.takeSigned(Value) && Line.take(','));
}

template <class Record>
std::unordered_map<uint32_t, uint32_t>
indexByNumber(const std::vector<Record> &Records) {
  std::unordered_map<uint32_t, uint32_t> Index;
  for (uint32_t Id = 0; Id < Records.size(); ++Id)
    Index.emplace(Records[Id].List.Number, Id);
  return Index;
}

template <class Record>
bool hasDuplicateNumber(const std::vector<Record> &Records,
                        std::vector<uint8_t> &IsSeen) {
  // The compiler reuses its numbers, so they stay near the count.
  IsSeen.assign(4 * Records.size() + 256, 0);
  return llvm::any_of(Records, [&](const Record &R) {
    return R.List.Number < IsSeen.size() &&
           std::exchange(IsSeen[R.List.Number], 1) != 0;
  });
}

} // namespace

ListParser::ListParser(Store &IR) : IR(IR) {
  StatementFlags.reset(StatementFlagWords.size(),
                       [](size_t Bit) { return StatementFlagWords[Bit]; });
  BlockFlags.reset(BlockFlagWords.size(),
                   [](size_t Bit) { return BlockFlagWords[Bit]; });
}

/// Stops at the newline or at a `;`.
inline bool ListParser::parseFlags(Cursor &Line, const WordIndex &FlagIndex,
                                   uint64_t &Flags) {
  while (!Line.takeEndOfLine() && Line.peek() != ';') {
    const std::string_view Word = Line.takeWord();
    const uint16_t Bit = FlagIndex.find(Word);
    if (LLVM_LIKELY(Bit != WordIndex::NotFound)) {
      Flags |= uint64_t{1} << Bit;
    } else if (Word == "lpcntfrom:" || Word == "iff") {
      Line.skipBlanks();
      Line.takeWord();
    } else if (Word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") !=
                   std::string_view::npos ||
               FlagIndex.hasPrefix(Word)) {
      // An unknown word in capitals is a fork's flag, unless it is a truncated
      // known one.
      return false;
    }
  }
  return true;
}

bool ListParser::parseListFields(Cursor &Line, bool IsBlock) {
  Line.advance(1);
  const auto Record = static_cast<uint32_t>(
      (IsBlock ? IR.Blocks.size() : IR.Statements.size()) - 1);
  ListRecord &List =
      IsBlock ? IR.Blocks.back().List : IR.Statements.back().List;
  while (!Line.takeEndOfLine()) {
    const std::string_view Key = Line.takeWord();
    uint32_t Value = 0;
    if (!Line.takeSigned(Value))
      return false;
    if (Key == keyword::LineField)
      List.Line = static_cast<int32_t>(Value);
    else if (Key == keyword::FileField)
      List.File = static_cast<int32_t>(Value);
    else if (Key == keyword::NextField)
      Overrides.push_back(
          {IsBlock ? Field::NextBlock : Field::NextStatement, Record, Value});
    else if (Key == keyword::PrevField)
      Overrides.push_back(
          {IsBlock ? Field::BlockPrev : Field::StatementPrev, Record, Value});
    else if (Key == keyword::FirstField && IsBlock)
      Overrides.push_back({Field::FirstStatement, Record, Value});
    else if (Key == keyword::LastField && IsBlock)
      Overrides.push_back({Field::LastStatement, Record, Value});
    else
      return false;
  }
  return true;
}

bool ListParser::parseBlock(Cursor &Line, uint32_t Number,
                            uint32_t LineNumber) {
  uint32_t SourceLine = 0;
  uint32_t Label = 0;
  uint32_t Assigns = 0;
  uint32_t File = 0;
  uint64_t Flags = 0;
  if (Number == 0 || !Line.take(',') || !takeField(Line, "line:", SourceLine) ||
      !takeField(Line, "label:", Label) || !takeField(Line, "assn:", Assigns) ||
      !takeField(Line, "fih:", File))
    return false;
  Line.skipBlanks();
  if (!Line.take("flags:") || !parseFlags(Line, BlockFlags, Flags))
    return false;
  ListRecord &List =
      IR.Blocks[IR.addBlock(Flags, static_cast<int32_t>(Label), Number)].List;
  List.Line = static_cast<int32_t>(SourceLine);
  List.File = static_cast<int32_t>(File);
  List.DumpLine = LineNumber;
  return Line.peek() == '\n' || parseListFields(Line, true);
}

bool ListParser::parseStatementFlags(Cursor &Line, uint32_t Number, NodeId Root,
                                     uint32_t LineNumber) {
  uint64_t Flags = 0;
  if (Number == 0 || !parseFlags(Line, StatementFlags, Flags))
    return false;
  const StatementId Id =
      IR.addStatement(Root, static_cast<uint32_t>(Flags), Number);
  IR.Statements[Id].List.DumpLine = LineNumber;
  return Line.peek() == '\n' || parseListFields(Line, false);
}

bool ListParser::parseStatement(Cursor &Line, uint32_t Number,
                                uint32_t LineNumber) {
  uint32_t Root = 0;
  if (!Line.takeSigned(Root) || !Line.take('^'))
    return false;
  Line.skipBlanks();
  return Line.take("flags:") &&
         parseStatementFlags(Line, Number, Root, LineNumber);
}

bool ListParser::hasRepeatedNumber() {
  return hasDuplicateNumber(IR.Statements, SeenNumbers) ||
         hasDuplicateNumber(IR.Blocks, SeenNumbers);
}

void ListParser::endRoutine() {
  if (Overrides.empty())
    return;
  const auto Blocks = indexByNumber(IR.Blocks);
  const auto Statements = indexByNumber(IR.Statements);
  for (const Override &Link : Overrides) {
    // A number that is not listed must stay out of range.
    const auto FindIndex = [&](const auto &Index, size_t Count) {
      const auto It = Index.find(Link.Number);
      return It != Index.end()
                 ? It->second
                 : std::max(Link.Number, static_cast<uint32_t>(Count));
    };
    const uint32_t BlockIndex = FindIndex(Blocks, IR.Blocks.size());
    const uint32_t StatementIndex = FindIndex(Statements, IR.Statements.size());
    switch (Link.Kind) {
    case Field::FirstBlock:
      IR.Header.FirstBlock = BlockIndex;
      break;
    case Field::NextBlock:
      IR.Blocks[Link.Record].List.Next = BlockIndex;
      break;
    case Field::BlockPrev:
      IR.Blocks[Link.Record].List.Prev = Link.Number;
      break;
    case Field::FirstStatement:
      IR.Blocks[Link.Record].First = StatementIndex;
      break;
    case Field::LastStatement:
      IR.Blocks[Link.Record].Last = Link.Number;
      break;
    case Field::NextStatement:
      IR.Statements[Link.Record].List.Next = StatementIndex;
      break;
    case Field::StatementPrev:
      IR.Statements[Link.Record].List.Prev = Link.Number;
      break;
    }
  }
}

} // namespace ili
