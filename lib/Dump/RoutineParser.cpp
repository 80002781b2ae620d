#include "Dump/RoutineParser.h"

#include "Target/NamePatterns.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {
namespace {

/// Opcode numbers from this one up stand for names that the table lacks.
constexpr uint16_t FirstUnknownOpcode = 0x8000;
/// Further unknown opcodes share one number, and messages do not name them.
constexpr uint16_t MaxUnknownOpcodes = 0x1000;

constexpr const char *DamagedListError =
    "a block or statement line is damaged or truncated";

[[gnu::cold]] std::string formatLimitError(const char *Records) {
  return "it has more than the limit of " + std::to_string(Limits::Records) +
         " " + Records;
}

[[gnu::cold]] std::string formatNodeError(size_t Number,
                                          const std::string &Predicate) {
  return "the line of node " + std::to_string(Number) + " " + Predicate;
}

void indexOpcodes(WordIndex &Index, const OpcodeTable &Table) {
  Index.reset(Table.Count,
              [&](size_t Row) { return Table.Rows[Row].getName(); });
}

bool isOpcodeName(std::string_view Word) {
  return !Word.empty() && Word[0] >= 'A' && Word[0] <= 'Z' &&
         Word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
             std::string_view::npos;
}

/// A device kernel asks the OpenMP runtime whether its thread is idle, and has
/// an early EXIT for that case. Flang's dump ends the listing at that EXIT.
bool endsAtEarlyExit(const Store &IR) {
  const size_t Count = IR.Statements.size();
  if (Count < 3)
    return false;
  const View V = IR.view();
  const Node Branch(V, IR.Statements[Count - 2].Root);
  return Node(V, IR.Statements[Count - 1].Root).is(Op::EXIT) &&
         Branch.is(Op::ICJMP) && callsOpenMp(Branch.getLink(1));
}

} // namespace

RoutineParser::RoutineParser(TextPosition &Input, const OpcodeTable &Table,
                             Reader::UnknownOpcodeMode Mode)
    : Input(Input), StockTable(Table) {
  if (Mode == Reader::Infer)
    Inference.emplace(Table);
  indexOpcodes(StockIndex, Table);
}

ParseError RoutineParser::begin(Marker NewKind, llvm::StringRef Header,
                                uint32_t Line) {
  Kind = NewKind;
  HeaderLine = Line;
  HasTrees = false;
  UnknownOpcodeCount = 0;
  InferredOpcodes.clear();
  if (Inference)
    Inference->beginRoutine();
  Lists.beginRoutine();
  OpcodeIndex = &StockIndex;

  IR.clear();
  IR.Header.Opcodes = StockTable;
  IR.Header.OmitsLinks = !isSnapshot();
  IR.Header.CopiesLowered = Kind == Marker::FinalRoutine;
  if (Header.consume_front(ExpanderHeader)) {
    IR.Header.RoutineName = toText(Header.substr(0, Header.rfind('"')));
  } else if (Header.consume_front(FinalHeader)) {
    IR.Header.RoutineName =
        toText(Header.substr(0, std::string_view(Header).rfind(" (sptr#")));
  } else if (Header.consume_front(SnapshotStart)) {
    return Snapshot.beginRoutine(Header);
  }
  return std::nullopt;
}

[[gnu::flatten]] ParseError RoutineParser::parseListing() {
  for (Cursor Line = Input.Pos; !Input.isAtEnd();
       Input.Pos = Line, ++Input.LineNumber) {
    const bool IsIndented = Line.peek() == ' ';
    Line.skipBlanks();
    uint32_t Number = 0;
    if (Line.takeDigits(Number)) {
      // In a statement line, the root follows, unless the line is truncated.
      Line.skipBlanks();
      if (HasTrees || !(Line.isAtDigit() || Line.peek() == '-' ||
                        (IsIndented && Cursor(Line).takeEndOfLine())))
        break;
      if (IR.Blocks.size() == 1 ||
          !Lists.parseStatement(Line, Number, Input.LineNumber)) {
        // A line of a build log may start with two numbers.
        if (!IsIndented && !contains(Cursor(Input.Pos).takeRestOfLine(), "^"))
          break;
        return DamagedListError;
      }
    } else if (Line.peek() != '\n') {
      if (!Line.take("Block") || !(Line.peek() <= ' ' || Line.isAtDigit()) ||
          !(Line.takeNumber(Number) || Line.takeEndOfLine()))
        break;
      if (!Lists.parseBlock(Line, Number, Input.LineNumber))
        return DamagedListError;
    }
    if (std::max(IR.Statements.size(), IR.Blocks.size()) > Limits::Records + 1)
      return formatLimitError("blocks or statements");
    Line.advance(1);
  }
  return std::nullopt;
}

/// With `-q 10 128`, a statement is followed by its expression, the root last.
ParseError RoutineParser::parseTreeLine(std::string_view Line) {
  Cursor Rest(Line.data());
  uint32_t Number = 0;
  if (Rest.take('[') && Rest.takeNumber(Number) && Rest.take(']')) {
    if (Rest.peek() == '\t' || Rest.peek(1) == '\t' || contains(Line, "ENTRY"))
      return "the pseudo-source dump (-q 10 512) names no roots; dump with -q "
             "10 2 alone";
    HasTrees = true;
    if (IR.Blocks.size() == 1 || IR.Statements.size() > Limits::Records ||
        !Lists.parseStatementFlags(Rest, Number, 0, Input.LineNumber))
      return DamagedListError;
  } else if (HasTrees && isNodeLine(Rest) && Rest.takeNumber(Number)) {
    IR.Statements.back().Root = Number;
  }
  return std::nullopt;
}

ParseError RoutineParser::parseFirstBlock(Cursor Line, uint32_t Number) {
  return Lists.parseBlock(Line, Number, Input.LineNumber) ? ParseError()
                                                          : DamagedListError;
}

ParseError RoutineParser::parseSnapshotLine(std::string_view Line) {
  return Snapshot.parseLine(Line) ? ParseError()
                                  : "a line of the snapshot is malformed";
}

ParseError RoutineParser::beginNodeArea() {
  if (!isSnapshot())
    return IR.Blocks.size() > 1 ? ParseError() : "it lists no block";
  if (!Snapshot.Opcodes.empty()) {
    IR.Header.Opcodes = Snapshot.Opcodes.getTable();
    indexOpcodes(SnapshotIndex, IR.Header.Opcodes);
    OpcodeIndex = &SnapshotIndex;
  }
  return std::nullopt;
}

[[gnu::flatten]] ParseError RoutineParser::parseNodes() {
  const OpcodeInfo *Rows = IR.Header.Opcodes.Rows;
  const bool OmitsLinks = IR.Header.OmitsLinks;
  for (Cursor Line = Input.Pos; !Input.isAtEnd();
       Input.Pos = Line, ++Input.LineNumber) {
    uint32_t Number = 0;
    if (!(Line.takeDigits(Number) || Line.takeNumber(Number)) ||
        Number != IR.Nodes.size())
      break;
    Line.skipBlanks();
    const uint16_t Opcode = OpcodeIndex->find(Line.takeWord());
    if (Opcode == WordIndex::NotFound)
      break;
    if (Number > Limits::Records)
      return formatLimitError("nodes");

    NodeRecord &Record = IR.Nodes.emplace_back();
    Record.Opcode = Opcode;
    Record.DumpLine = Input.LineNumber;
    const Cursor Operands = Line;
    if (!Nodes.parseOperands(Line, Rows[Opcode], Record, OmitsLinks)) {
      TextPosition Retry{Operands, Input.End, Input.LineNumber};
      if (!Nodes.parseIrregularOperands(Retry, Rows[Opcode], Record,
                                        OmitsLinks))
        return formatNodeError(
            Number,
            "is damaged or truncated: it does not match the operands of " +
                std::string(Rows[Opcode].getName()));
      Line = Retry.Pos;
      Input.LineNumber = Retry.LineNumber;
    }
    if (Line.getTextFrom(Input.Pos.getPointer()).size() > Limits::LineBytes)
      return LongLineError;
    Line.advance(1);
  }
  return std::nullopt;
}

bool RoutineParser::isNodeLine(Cursor Line) const {
  uint32_t Number = 0;
  if (!Line.takeNumber(Number) || Line.peek() != ' ')
    return false;
  Line.skipBlanks();
  return OpcodeIndex->find(Line.takeWord()) != WordIndex::NotFound;
}

/// With `-q 10 32`, flang2 prints a node again whenever it looks it up.
bool RoutineParser::isRepeatedNode(uint32_t Number, std::string_view Line) {
  if (Number == 0 ||
      std::max(Number, IR.Statements.back().Root) >= IR.Nodes.size())
    return false;
  const NodeRecord &Original = IR.Nodes[Number];
  Cursor Rest(Line.data());
  Rest.takeNumber(Number);
  Rest.skipBlanks();
  if (OpcodeIndex->find(Rest.takeWord()) != Original.Opcode)
    return false;
  const OpcodeInfo &Info = IR.Header.Opcodes.Rows[Original.Opcode];
  const auto GetNames = [&] {
    std::string Names;
    for (const unsigned Operand : OperandRange(Info.NameMask))
      Names += str(IR.Names.getNameText(Original.Operands[Operand - 1]));
    return Names;
  };
  // Parsing the line replaces the text of its names.
  const std::string OriginalNames = GetNames();
  NodeRecord Repeated;
  return Nodes.parseOperands(Rest, Info, Repeated, IR.Header.OmitsLinks) &&
         Repeated.Operands == Original.Operands && GetNames() == OriginalNames;
}

/// \p Name points into the line, whose operands follow it.
ParseError RoutineParser::parseInferredNode(std::string_view Name) {
  Cursor Operands(Name.data() + Name.size());
  const std::optional<uint16_t> Opcode =
      Inference->inferOpcode(IR, Name, Operands);
  NodeRecord Record{Opcode.value_or(0), {}, Input.LineNumber};
  if (IR.Nodes.size() > Limits::Records)
    return formatLimitError("nodes");
  if (!Opcode || !Nodes.parseOperands(Operands, IR.Header.Opcodes.Rows[*Opcode],
                                      Record, /*OmitsLinks=*/true))
    return formatNodeError(
        IR.Nodes.size(),
        "has the unknown opcode " + quoteWord(Name) +
            " and cannot be read; name the opcode table with --opcodes");
  IR.Nodes.push_back(Record);
  InferredOpcodes.insert(Name);
  return std::nullopt;
}

ParseError RoutineParser::parseIrregularNode(std::string_view Line) {
  uint32_t Number = 0;
  if (!Cursor(Line.data()).takeDigits(Number))
    return Line.find_first_of("^~") == std::string_view::npos
               ? ParseError()
               : formatLimitError("nodes");

  llvm::StringRef Rest = Line;
  takeWord(Rest);
  const std::string_view Word = takeWord(Rest);
  const bool IsKnown =
      !Word.empty() && OpcodeIndex->find(Word) != WordIndex::NotFound;
  if (Number != IR.Nodes.size()) {
    if (!IsKnown || isRepeatedNode(Number, Line))
      return std::nullopt;
    if (Number > Limits::Records)
      return formatLimitError("nodes");
    return formatSequenceError("expected node " +
                               std::to_string(IR.Nodes.size()) +
                               ", found node " + std::to_string(Number));
  }
  if (IsKnown)
    return formatNodeError(Number, "is damaged after its number");

  uint16_t Opcode = 0;
  if (Word == "**DELETED**") {
    Opcode = DeletedOpcode;
  } else if (Word.substr(0, 1) == "#") {
    Opcode = parseNumber<uint16_t>(Word.substr(1)).value_or(0);
    Opcode = Opcode >= IR.Header.Opcodes.Count ? Opcode : 0;
  } else if (!isOpcodeName(Word)) {
    return std::nullopt;
  } else if (Rest.empty() && OpcodeIndex->hasPrefix(Word)) {
    return formatNodeError(Number, "is truncated");
  } else if (Inference && !isSnapshot()) {
    return parseInferredNode(Word);
  } else {
    Opcode = FirstUnknownOpcode + UnknownOpcodeCount;
    if (UnknownOpcodeCount < MaxUnknownOpcodes)
      IR.Names.UnknownOpcodes.set(FirstUnknownOpcode + UnknownOpcodeCount++,
                                  Word);
  }
  IR.Nodes.push_back({Opcode, {}, Input.LineNumber});
  return std::nullopt;
}

/// Returns whether the next node follows within a few lines. The line that
/// appeared to end the node area then came from another compiler.
bool RoutineParser::isFollowedByNextNode() const {
  constexpr unsigned MaxSkippedLines = 20;
  Cursor Line = Input.Pos;
  for (unsigned Skipped = 0;
       Skipped <= MaxSkippedLines && Line.getPointer() < Input.End;
       ++Skipped, Line.skipLine())
    if (uint32_t Number = 0; isNodeLine(Line) && Line.takeNumber(Number))
      return Number == IR.Nodes.size();
  return false;
}

/// The node area of a stock dump has no end marker, so truncation shows only as
/// links to missing nodes. Without other evidence of truncation, such a link is
/// left for the rules to report.
bool RoutineParser::isTruncated(bool HasTerminator,
                                bool ExpectsTerminator) const {
  if (isSnapshot())
    return !HasTerminator;
  const auto IsMissing = [&](NodeId Id) {
    return Id >= IR.Nodes.size() && Id != UnprintedLink;
  };
  const auto CountMissingRoots = [&] {
    return llvm::count_if(IR.Statements, [&](const StatementRecord &Stmt) {
      return IsMissing(Stmt.Root);
    });
  };
  // The EXIT is one of the last nodes to be created.
  if (IsMissing(IR.Statements.back().Root) &&
      (!HasTerminator || CountMissingRoots() > 1))
    return true;
  if ((HasTerminator || !ExpectsTerminator) && !isFollowedByNextNode())
    return false;
  const View V = IR.view();
  for (NodeId Id = 1; Id < V.Nodes.Count; ++Id)
    for (const unsigned Operand : OperandRange(Node(V, Id).getLinkMask()))
      if (IsMissing(Node(V, Id).getLinkId(Operand)))
        return true;
  return CountMissingRoots() != 0;
}

ParseError RoutineParser::finish(bool HasTerminator, bool ExpectsTerminator) {
  if (IR.Nodes.size() == 1 || isTruncated(HasTerminator, ExpectsTerminator)) {
    const std::string Error =
        "it is truncated after node " + std::to_string(IR.Nodes.size() - 1);
    return HasTerminator ? formatSequenceError(Error) : Error;
  }
  if (!isSnapshot() && Lists.hasRepeatedNumber())
    return formatSequenceError("two blocks or statements have the same number");
  Lists.endRoutine();
  // The final dump of a routine with ENTRY statements starts at the last one.
  if ((Kind == Marker::FinalRoutine && IR.Blocks[1].List.Number != 1) ||
      (!isSnapshot() && endsAtEarlyExit(IR)))
    IR.Header.Facts &= ~Fact::WholeRoutine;
  return std::nullopt;
}

DumpRoutine RoutineParser::getRoutine() {
  return {IR, HeaderLine,
          isSnapshot() ? std::optional(Snapshot.Header) : std::nullopt,
          InferredOpcodes};
}

} // namespace ili
