// Finds the routines in a compiler's output or a build log, and the other lines
// that show a routine to be missing. RoutineParser parses their contents.
#include "ili/Dump/Reader.h"

#include "Dump/LogPrefix.h"
#include "Dump/RoutineParser.h"
#include "Support/Formatting.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace ili {
namespace {

/// Returns advice to append to an error if \p Lines has characters that a web
/// page or a terminal adds and that an editor does not show.
std::string describeInvisibleCharacters(std::string_view Lines) {
  if (contains(Lines, "\xC2\xA0"))
    return "; replace its no-break spaces with plain ones";
  return contains(Lines, "\x1B[") ? "; remove its color codes" : "";
}

bool isTruncatedHeader(std::string_view Line) {
  // A shorter prefix could be an ordinary rule of asterisks or hyphens.
  constexpr size_t MinLength = 7;
  return Line.size() >= MinLength &&
         llvm::any_of(std::array{ExpanderHeader, FinalHeader, SnapshotStart},
                      [&](std::string_view Header) {
                        return Header.substr(0, Line.size()) == Line;
                      });
}

} // namespace

class Reader::LogParser {
public:
  LogParser(const OpcodeTable &Table, UnknownOpcodeMode Mode)
      : Parser(Input, Table, Mode) {}

  ReadSummary read(const DumpText &, const OnRoutine &, const OnProblem &);

private:
  /// The part of a routine that the current line is in.
  enum class Section : uint8_t {
    None,
    /// The blocks and statements.
    Listing,
    FileTable,
    /// After a second header. flang2 repeats the listing for each ENTRY, so the
    /// first block line tells whether it starts a new routine.
    SecondHeader,
    RepeatedListing,
    NodeArea
  };

  bool isBeforeNodeArea() const {
    return Current != Section::None && Current != Section::NodeArea;
  }
  /// Returns whether a routine without errors is in section \p S.
  bool isParsing(Section S) const { return Current == S && !IsRejected; }
  bool isParsing() const { return Current != Section::None && !IsRejected; }

  void parseLine();
  bool parseRoutineLine(std::string_view Line);
  void parseLogLine(std::string_view Line);
  void parseMarker(Marker, std::string_view Line);
  void parseAfterSecondHeader(std::string_view Line);
  void stripPrefixesFrom(const char *LineStart);
  void beginRoutine(Marker, std::string_view Header, uint32_t Line);
  void beginNodeArea();
  void endRoutine(bool HasTerminator);

  /// Reports the routine as unchecked if there is an \p Error.
  void rejectIf(const ParseError &Error);
  void reportProblem(std::string Message) {
    (*HandleProblem)(Input.LineNumber, std::move(Message));
  }
  void addEvent(CompileEvent::EventKind Kind, std::string_view Line = {}) {
    Summary.Events.push_back({Kind, Input.LineNumber, std::string(Line)});
  }

  TextPosition Input;
  RoutineParser Parser;
  const OnRoutine *HandleRoutine = nullptr;
  const OnProblem *HandleProblem = nullptr;
  ReadSummary Summary;
  Section Current = Section::None;
  /// The input has had no marker yet.
  bool IsAtStart = false;
  bool FollowsPhaseLine = false;
  bool HasBinaryData = false;
  /// The rest of the input without the line prefixes of a build log.
  std::optional<DumpText> Stripped;

  // The current routine.
  const char *RoutineStart = nullptr;
  bool IsRejected = false;
  /// Its header is inside the listing of another routine.
  bool InterruptsListing = false;
  /// A phase line precedes it, so one follows it unless it is truncated.
  bool ExpectsPhaseLine = false;
  std::string_view SecondHeader;
  uint32_t SecondHeaderLine = 0;
};

void Reader::LogParser::rejectIf(const ParseError &Error) {
  if (!Error)
    return;
  // An earlier damaged line may have been skipped as a log line.
  Cursor Line(std::min(Input.Pos.getPointer(), Input.End));
  Line.takeRestOfLine();
  reportProblem("routine '" +
                truncateText(str(Parser.getStore().Header.RoutineName)) +
                "' was not checked: " + *Error +
                describeInvisibleCharacters(Line.getTextFrom(RoutineStart)));
  IsRejected = true;
  if (isBeforeNodeArea())
    Current = Section::Listing;
}

void Reader::LogParser::beginRoutine(Marker Kind, std::string_view Header,
                                     uint32_t Line) {
  Summary.HasRoutineHeader = true;
  Summary.Events.push_back({CompileEvent::Listing, Line, {}});
  Current = Section::Listing;
  RoutineStart = Header.data();
  InterruptsListing = false;
  ExpectsPhaseLine = std::exchange(FollowsPhaseLine, false);
  ParseError Error = Parser.begin(Kind, Header, Line);
  IsRejected = Error.has_value();
  if (Error)
    (*HandleProblem)(Line, std::move(*Error));
}

void Reader::LogParser::beginNodeArea() {
  Summary.HasRoutineHeader = true;
  if (isParsing(Section::NodeArea)) {
    rejectIf(formatSequenceError("it has a second node area"));
  } else if (!isBeforeNodeArea()) {
    reportProblem("a node area was not checked: the header and the blocks "
                  "before it are missing");
    IsRejected = true;
  }
  Current = Section::NodeArea;
  if (!IsRejected)
    rejectIf(Parser.beginNodeArea());
  if (!IsRejected && InterruptsListing && !Parser.isSnapshot() &&
      Parser.getStore().Blocks[1].List.Number != 1)
    rejectIf(formatSequenceError("its first blocks are missing"));
}

void Reader::LogParser::endRoutine(bool HasTerminator) {
  if (isParsing())
    rejectIf(isBeforeNodeArea()
                 ? "it is truncated before its node area"
                 : Parser.finish(HasTerminator, ExpectsPhaseLine));
  if (isParsing())
    (*HandleRoutine)(Parser.getRoutine());
  Current = Section::None;
}

void Reader::LogParser::parseMarker(Marker Kind, std::string_view Line) {
  IsAtStart = false;
  if (Kind == Marker::ExpanderRoutine && Parser.getKind() == Kind &&
      isBeforeNodeArea()) {
    Current = Section::SecondHeader;
    SecondHeader = Line;
    SecondHeaderLine = Input.LineNumber;
  } else if (startsRoutine(Kind)) {
    const bool IsInListing = isParsing() && isBeforeNodeArea();
    endRoutine(/*HasTerminator=*/false);
    beginRoutine(Kind, Line, Input.LineNumber);
    InterruptsListing = IsInListing;
  } else if (endsRoutine(Kind)) {
    Cursor NextLine = Input.Pos;
    NextLine.skipLine();
    Parser.getStore().Header.WasTranslated =
        contains(Line, AssemblerLine) ||
        (NextLine.getPointer() < Input.End &&
         contains(NextLine.takeRestOfLine(), AssemblerLine));
    endRoutine(Kind == Marker::AfterArea);
    FollowsPhaseLine = true;
    if (const auto Event = getCompileEvent(Line))
      addEvent(*Event, *Event >= CompileEvent::Start ? Line : "");
  } else if (Kind == Marker::Area) {
    beginNodeArea();
  } else if (Kind == Marker::FileTable && isParsing(Section::Listing)) {
    Current = Section::FileTable;
  } else if (Kind == Marker::KeyValueDump) {
    Summary.HasKeyValueDump = true;
  }
}

void Reader::LogParser::parseAfterSecondHeader(std::string_view Line) {
  Cursor Rest(Line.data());
  uint32_t Number = 0;
  if (!Rest.take("Block") || !Rest.takeNumber(Number)) {
    if (!IsRejected && contains(Line, "  flags:"))
      rejectIf(formatSequenceError("it has a header among its statements"));
    return;
  }
  if (Number != 1 && IsRejected) {
    Current = Section::Listing;
    return;
  }
  if (Number != 1) {
    // The listing of an ENTRY starts at a later block of the same routine.
    const std::vector<BlockRecord> &Blocks = Parser.getStore().Blocks;
    const auto It = llvm::find_if(
        Blocks, [&](const BlockRecord &B) { return B.List.Number == Number; });
    if (It == Blocks.end())
      return rejectIf(formatSequenceError("it has a header among its blocks"));
    if (It > Blocks.begin() + 1) {
      Current = Section::RepeatedListing;
      return;
    }
  }
  endRoutine(/*HasTerminator=*/false);
  beginRoutine(Marker::ExpanderRoutine, SecondHeader, SecondHeaderLine);
  rejectIf(Parser.parseFirstBlock(Rest, Number));
}

/// Returns false if \p Line is not a part of the current routine.
bool Reader::LogParser::parseRoutineLine(std::string_view Line) {
  Cursor Rest(Line.data());
  uint32_t File = 0;
  if (Current == Section::SecondHeader)
    parseAfterSecondHeader(Line);
  else if (isParsing(Section::NodeArea) && Rest.isAtDigit())
    rejectIf(Parser.parseIrregularNode(Line));
  else if (isParsing(Section::FileTable) && Rest.takeDigits(File) &&
           Rest.take('.'))
    Parser.getStore().Names.FilePaths.set(static_cast<int32_t>(File),
                                          trim(Rest.takeRestOfLine()));
  else if (isParsing(Section::Listing) && Parser.isSnapshot())
    rejectIf(Parser.parseSnapshotLine(Line));
  else if (isParsing() && Current != Section::RepeatedListing &&
           !Parser.hasTrees() && contains(Line, "  flags:"))
    rejectIf(formatSequenceError("it has a statement outside its blocks"));
  else if (isParsing(Section::Listing) && Parser.isTreeLine(Line))
    rejectIf(Parser.parseTreeLine(Line));
  else if (isParsing(Section::Listing) && Parser.isNodeLine(Rest))
    rejectIf(formatSequenceError("it has a node among its blocks"));
  else
    return false;
  return true;
}

void Reader::LogParser::parseLogLine(std::string_view Line) {
  using namespace std::string_view_literals;
  const auto ReportLostRoutine = [&](const std::string &Reason) {
    Summary.HasRoutineHeader = true;
    addEvent(CompileEvent::Listing);
    reportProblem("a routine was not checked: " + Reason);
  };
  const bool IsOutside = Current == Section::None;
  if (contains(Line, "\0"sv)) {
    const bool IsUtf16 = contains(Line, "F\0"
                                        "9\0"
                                        "0\0"sv) ||
                         contains(Line, "\xFF\xFE") ||
                         contains(Line, "*\0*\0"sv);
    if (!std::exchange(HasBinaryData, true))
      reportProblem(
          IsUtf16 ? std::string("from this line on, ") + Utf16Error
                  : "this line has binary data, which may hide a routine");
  } else if (contains(Line, "F90-S-0000")) {
    if (IsOutside)
      addEvent(CompileEvent::InternalError);
  } else if (contains(Line, "F90-S-") || contains(Line, "F90-F-")) {
    addEvent(CompileEvent::Failure);
  } else if (contains(Line, "*****") && contains(Line, "Area") &&
             !describeInvisibleCharacters(Line).empty()) {
    ReportLostRoutine("its headers are damaged" +
                      describeInvisibleCharacters(Line));
  } else if (isParsing(Section::Listing) && contains(Line, "flags:") &&
             !describeInvisibleCharacters(Line).empty()) {
    rejectIf("a block or statement line is damaged");
  } else if ((IsOutside || isParsing(Section::NodeArea)) &&
             isTruncatedHeader(Line)) {
    ReportLostRoutine("its header is truncated");
  } else if (IsOutside && Parser.isNodeLine(Cursor(Line.data())) &&
             Line.find_first_of("^~") != std::string_view::npos) {
    if (std::exchange(IsAtStart, false))
      ReportLostRoutine("the input starts in the middle of its node area");
    Summary.HasCreationTrace = true;
  } else {
    Summary.HasOtherText = true;
  }
}

/// No line is removed, so line numbers do not change.
void Reader::LogParser::stripPrefixesFrom(const char *LineStart) {
  appendWithoutPrefixes({LineStart, static_cast<size_t>(Input.End - LineStart)},
                        Stripped.emplace());
  RoutineStart = Stripped->getText().data();
  Input.Pos = Cursor(RoutineStart);
  Input.End = RoutineStart + Stripped->getText().size();
}

/// Parses a line at which parseListing() or parseNodes() has stopped.
void Reader::LogParser::parseLine() {
  const std::string_view RawLine = Input.Pos.takeRestOfLine();
  const std::string_view Line = trim(RawLine);
  if (RawLine.size() > Limits::LineBytes) {
    if (isParsing())
      rejectIf(LongLineError);
    else
      reportProblem(LongLineError);
  } else if (Current == Section::None &&
             Line.find('\r', Line.find("***** ILI ")) !=
                 std::string_view::npos) {
    Summary.HasRoutineHeader = true;
    reportProblem(BareCarriageReturnError);
  } else if (Line.empty() || Line.substr(0, 2) == "//") {
    // Only --expect reads comments.
  } else if (const Marker Kind = getMarker(Line); Kind != Marker::None) {
    parseMarker(Kind, Line);
  } else if (!Stripped && getLogPrefixLength(Line) != 0) {
    return stripPrefixesFrom(RawLine.data());
  } else if (!parseRoutineLine(Line)) {
    parseLogLine(Line);
  }
  Input.Pos.advance(1);
  ++Input.LineNumber;
}

ReadSummary Reader::LogParser::read(const DumpText &Dump,
                                    const OnRoutine &RoutineHandler,
                                    const OnProblem &ProblemHandler) {
  const std::string_view Contents = Dump.getText();
  Input = {Cursor(Contents.data()), Contents.data() + Contents.size(), 1};
  HandleRoutine = &RoutineHandler;
  HandleProblem = &ProblemHandler;
  Summary = {};
  Parser.resetOpcodes();
  IsAtStart = Dump.StartsInput;
  FollowsPhaseLine = Dump.FollowsPhaseLine;
  HasBinaryData = false;
  Stripped.reset();

  while (!Input.isAtEnd()) {
    if (isParsing(Section::NodeArea))
      rejectIf(Parser.parseNodes());
    else if (isParsing(Section::Listing))
      rejectIf(Parser.parseListing());
    if (!Input.isAtEnd())
      parseLine();
  }
  Summary.Lines = --Input.LineNumber;
  endRoutine(/*HasTerminator=*/false);
  return std::move(Summary);
}

Reader::Reader(const OpcodeTable &Table, UnknownOpcodeMode Mode)
    : Impl(std::make_unique<LogParser>(Table, Mode)) {}
Reader::~Reader() = default;

ReadSummary Reader::read(const DumpText &Dump, const OnRoutine &HandleRoutine,
                         const OnProblem &HandleProblem) {
  return Impl->read(Dump, HandleRoutine, HandleProblem);
}

} // namespace ili
