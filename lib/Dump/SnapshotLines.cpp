#include "Dump/SnapshotLines.h"

#include "Dump/Keywords.h"
#include "Dump/Markers.h"
#include "Dump/ProfileLines.h"
#include "Support/Fields.h"
#include "Target/HostProfile.h"
#include "ili/Dump/Writer.h"
#include "ili/Semantics/Refinement.h"

namespace ili {
namespace {

constexpr KeywordTable<std::string_view SnapshotHeader::*, 4> HeaderStrings = {
    {{"target", &SnapshotHeader::Target},
     {"phase", &SnapshotHeader::Phase},
     {"source", &SnapshotHeader::Source},
     {"directory", &SnapshotHeader::Directory}}};
constexpr KeywordTable<std::vector<std::string_view> SnapshotHeader::*, 2>
    HeaderLists = {{{"disabled", &SnapshotHeader::Disabled},
                    {"reported", &SnapshotHeader::Reported}}};
constexpr KeywordTable<bool SnapshotHeader::*, 4> HeaderFlags = {
    {{"unfinished", &SnapshotHeader::IsUnfinished},
     {"in-record", &SnapshotHeader::IsInRecord},
     {"has-rerun", &SnapshotHeader::HasRerunScript},
     {"skips-counted", &SnapshotHeader::AreSkipsCounted}}};

/// The facts that a snapshot has unless a `lacks` line names them.
constexpr KeywordTable<uint32_t, 3> DefaultFacts = {
    {{"blocks", Fact::WholeRoutine},
     {"prev-links", Fact::BackLinks},
     {"declarations", Fact::Declarations}}};
/// The facts that a snapshot has if a `checked` line names them.
constexpr KeywordTable<uint32_t, 2> CheckedFacts = {
    {{"rewrites", Fact::Rewrites}, {"expansions", Fact::Expansions}}};

/// Indexed by IlmProperty.
constexpr std::array<std::string_view, 9> IlmPropertyKeywords = {
    "",       "address",       "access",        "stored-value", "target",
    "length", "stored-length", "loaded-length", "argument"};

bool parseStoredFinding(llvm::StringRef Rest, StoredFinding &Stored) {
  const std::optional<Severity> ParsedSeverity = parseSpelling<Severity>(
      takeWord(Rest), static_cast<unsigned>(Severity::Error) + 1);
  Stored.Severity = ParsedSeverity.value_or(Severity::Error);
  return ParsedSeverity &&
         splitFields(Rest, Stored.Block, Stored.Statement, Stored.Node,
                     Stored.Operand, Stored.SourceLine, Stored.RuleId,
                     Stored.Fingerprint, Stored.WaiverName, Stored.Expected,
                     Stored.Actual, Stored.Message) &&
         !Stored.RuleId.empty();
}

void writeHeaderLines(LineBuffer &Lines, const SnapshotHeader &Header) {
  Lines.addLine(keyword::Serial, " ", Header.Serial);
  for (const auto &[Keyword, Member] : HeaderStrings)
    if (!(Header.*Member).empty())
      Lines.addLine(Keyword, " ", Header.*Member);
  for (const auto &[Keyword, Member] : HeaderLists)
    for (const std::string_view Id : Header.*Member)
      Lines.addLine(Keyword, " ", Id);
  for (const auto &[Keyword, Member] : HeaderFlags)
    if (Header.*Member)
      Lines.addLine(Keyword);
  for (const StoredFinding &Stored : Header.StoredFindings)
    Lines.addLine(
        keyword::Finding, " ", getSpelling(Stored.Severity), " ", Stored.Block,
        " ", Stored.Statement, " ", Stored.Node, " ", Stored.Operand, " ",
        Stored.SourceLine, " ",
        joinFields({Stored.RuleId, Stored.Fingerprint, Stored.WaiverName,
                    Stored.Expected, Stored.Actual, Stored.Message}));
  if (Header.CreationSites != nullptr)
    Lines.Out += Header.CreationSites->write();
}

/// Parses `rewrite NODE LINE TERMS` or `expansion NODE LINE ILM[/PROPERTY]
/// TERMS`. The terms are evaluated, and added to \p IR only if they differ.
bool parseRewriteLine(std::string_view Key, llvm::StringRef Rest, Store &IR) {
  WrongRewrite Rewrite;
  if (!takeInteger(Rest, Rewrite.Result) || !takeInteger(Rest, Rewrite.Line))
    return false;
  if (Key == keyword::Expansion) {
    llvm::StringRef Word = takeWord(Rest);
    Rewrite.Ilm = takeUntil(Word, '/');
    if (Rewrite.Ilm.empty() ||
        !findWord(IlmPropertyKeywords, Word, Rewrite.Property))
      return false;
  }
  const std::optional<RefinementResult> Result = checkRefinement(Rest);
  if (!Result)
    return false;
  IR.Header.Facts |= Rewrite.Ilm.empty() ? Fact::Rewrites : Fact::Expansions;
  Rewrite.Mismatch = Result->Mismatch;
  if (Rewrite.Mismatch != nullptr)
    IR.Rewrites.push_back(std::move(Rewrite));
  return true;
}

void writeRewriteLines(LineBuffer &Lines, const View &IR) {
  for (const auto &[Name, Bit] : CheckedFacts)
    if ((IR.Facts & Bit) != 0)
      Lines.addLine(keyword::Checked, " ", Name);
  for (uint32_t Index = 0; Index < IR.RewriteCount; ++Index) {
    const WrongRewrite &Rewrite = IR.Rewrites[Index];
    std::string Ilm = Rewrite.Ilm.empty() ? "" : " " + Rewrite.Ilm;
    if (Rewrite.Property != IlmProperty::Value)
      (Ilm += '/') +=
          IlmPropertyKeywords[static_cast<size_t>(Rewrite.Property)];
    Lines.addLine(Rewrite.Ilm.empty() ? keyword::Rewrite : keyword::Expansion,
                  " ", Rewrite.Result, " ", Rewrite.Line, Ilm, " ",
                  formatCounterexample(*Rewrite.Mismatch).Rewrite);
  }
}

void writeOpcode(LineBuffer &Lines, const OpcodeInfo &Info) {
  const Signature &Declared = Info.Declared;
  std::string Operands;
  for (unsigned Operand = 1; Operand <= Info.OperandCount; ++Operand)
    Operands.append(" ").append(getSpelling(Info.getOperand(Operand)));
  if (Declared.Bridge != BridgeSupport::AsUpstream)
    Operands.append(" ").append(Declared.Bridge == BridgeSupport::Bridged
                                    ? keyword::Bridged
                                    : keyword::Unbridged);
  Lines.addLine(keyword::Opcode, " ", Info.getName(), " ",
                getSpelling(Declared.Class), " ", getSpelling(Declared.Result),
                " ", getSpelling(Declared.Atomic), Operands);
}

std::optional<OperandType> parseOperandType(std::string_view Word) {
  for (const OperandClass Class :
       {OperandClass::Symbol, OperandClass::Scalar, OperandClass::Name})
    if (getSpelling(OperandType{Class}) == Word)
      return OperandType{Class};
  const OperandClass Class =
      endsWith(Word, "lnk") ? OperandClass::Link : OperandClass::Register;
  for (unsigned ValueKind = 1; ValueKind < FlangKindCount; ++ValueKind)
    if (const OperandType Type{Class, static_cast<Kind>(ValueKind)};
        getSpelling(Type) == Word)
      return Type;
  return std::nullopt;
}

bool parseOpcode(llvm::StringRef Line, OpcodeTableBuilder &Opcodes) {
  const std::string_view Name = takeWord(Line);
  const auto Class = parseSpelling<OpClass>(
      takeWord(Line), static_cast<unsigned>(OpClass::PackedStore) + 1);
  const auto Result = parseSpelling<Kind>(takeWord(Line), FlangKindCount);
  const auto Atomic = parseSpelling<Atomicity>(
      takeWord(Line), static_cast<unsigned>(Atomicity::CompareExchange) + 1);
  if (!Class || !Result || !Atomic)
    return false;
  Signature Declared{*Class, *Result, *Atomic};
  if (Line.consume_back(keyword::Unbridged))
    Declared.Bridge = BridgeSupport::Unbridged;
  else if (Line.consume_back(keyword::Bridged))
    Declared.Bridge = BridgeSupport::Bridged;
  Line.consume_back(" ");
  for (OperandType &Operand : Declared.Operands) {
    if (Line.empty())
      break;
    const std::optional<OperandType> Type = parseOperandType(takeWord(Line));
    if (!Type)
      return false;
    Operand = *Type;
  }
  return Line.empty() && Opcodes.add(Name, Declared);
}

/// Parses the version at the start of \p Rest, and sets \p HostTraits to its
/// default. Returns an error if the version is not supported.
std::optional<std::string> parseVersion(llvm::StringRef Rest,
                                        uint32_t &HostTraits) {
  const std::string_view Version = takeWord(Rest);
  if (!isKnownVersion(Version))
    return "this release reads snapshots up to version " +
           std::to_string(SnapshotVersion);
  HostTraits = *parseNumber<unsigned>(Version) < 3
                   ? uint32_t{HostTrait::BeforeVersion3}
                   : 0;
  return std::nullopt;
}

} // namespace

std::map<int32_t, std::string_view> getSourceFiles(const Routine &R) {
  const View &IR = R.getView();
  std::map<int32_t, std::string_view> Files;
  const auto AddFile = [&](uint32_t Index) {
    const auto File = static_cast<int32_t>(Index);
    if (Files.count(File) == 0)
      if (const Text Path = IR.Names->getFilePath(File); Path.Size != 0)
        Files.emplace(File, str(Path));
  };
  // File 1 is the one that was compiled, which a baseline entry names.
  AddFile(1);
  for (const Block &B : R.blocks())
    AddFile(IR.Blocks.getField(B.getId(), IR.Blocks.File));
  for (const Statement &Stmt : R.statements())
    AddFile(IR.Statements.getField(Stmt.getId(), IR.Statements.File));
  return Files;
}

void writeSnapshotLines(LineBuffer &Lines, const Routine &R,
                        const SnapshotHeader &Header) {
  const View &IR = R.getView();
  Lines.addLine(keyword::Routine, " ", str(IR.RoutineName));
  writeHeaderLines(Lines, Header);
  Lines.Out += formatHostLine(IR.HostTraits);
  if ((IR.Facts & Fact::OptLevel) != 0)
    Lines.addLine(keyword::Level, " ", IR.OptLevel);
  if (IR.CopiesLowered)
    Lines.addLine(keyword::CopiesLowered);
  writeRewriteLines(Lines, IR);
  for (const auto &[Name, Bit] : DefaultFacts)
    if ((IR.Facts & Bit) == 0)
      Lines.addLine(keyword::Lacks, " ", Name);
  if (IR.HasUnknownBridge)
    Lines.addLine(keyword::Lacks, " ", keyword::Bridge);
  for (const auto &[File, Path] : getSourceFiles(R))
    Lines.addLine(keyword::File, " ", File, " ", Path);

  // Each routine lists the opcodes that it uses, so that it can be read alone.
  std::vector<bool> IsUsed(IR.Opcodes.Count);
  for (NodeId Id = 1; Id < IR.Nodes.Count; ++Id)
    if (const Node N(IR, Id); N.isValid())
      IsUsed[N.getRawOpcode()] = true;
  for (uint32_t Opcode = 1; Opcode < IR.Opcodes.Count; ++Opcode)
    if (IsUsed[Opcode])
      writeOpcode(Lines, IR.Opcodes.Rows[Opcode]);

  writeSymbolLines(Lines, R);
  if (R.blocks().empty())
    Lines.addLine(keyword::FirstBlock, " ", IR.FirstBlock);
}

std::string writeOpcodeTable(const OpcodeTable &Table, uint32_t HostTraits) {
  LineBuffer Lines;
  Lines.addLine(OpcodesHeader, SnapshotVersion, " *****");
  Lines.Out += formatHostLine(HostTraits);
  for (uint32_t Opcode = 1; Opcode < Table.Count; ++Opcode)
    if (Table.Rows[Opcode].isValid())
      writeOpcode(Lines, Table.Rows[Opcode]);
  return std::move(Lines.Out);
}

std::optional<std::string>
SnapshotLineParser::beginRoutine(llvm::StringRef Version) {
  IR.Header.Facts = Fact::None;
  for (const auto &Default : DefaultFacts)
    IR.Header.Facts |= Default.second;
  IR.Header.SymbolCount = IR.Header.NameCount = IR.Header.TypeCount = INT32_MAX;
  Header = {};
  Header.CreationSites = &CreationSites;
  CreationSites.clear();
  Opcodes.clear();
  return parseVersion(Version, IR.Header.HostTraits);
}

bool SnapshotLineParser::parseLine(llvm::StringRef Line) {
  const std::string_view Keyword = takeWord(Line);
  Line = trim(Line);
  if (Keyword == keyword::Opcode)
    return parseOpcode(Line, Opcodes);
  if (Keyword == keyword::CreationSite)
    return CreationSites.parseSiteLine(Line);
  if (Keyword == keyword::Frame)
    return CreationSites.parseFrameLine(Line);
  if (Keyword == keyword::Serial)
    return takeInteger(Line, Header.Serial);
  if (Keyword == keyword::Finding)
    return parseStoredFinding(Line, Header.StoredFindings.emplace_back());
  if (Keyword == keyword::Rewrite || Keyword == keyword::Expansion)
    return parseRewriteLine(Keyword, Line, IR);
  if (Keyword == keyword::Host)
    return parseHostLine(Line, IR.Header.HostTraits);
  if (Keyword == keyword::Limits)
    return takeInteger(Line, IR.Header.SymbolCount) &&
           takeInteger(Line, IR.Header.NameCount) &&
           takeInteger(Line, IR.Header.TypeCount);
  if (Keyword == keyword::Level) {
    IR.Header.Facts |= Fact::OptLevel;
    return takeInteger(Line, IR.Header.OptLevel);
  }
  if (Keyword == keyword::Checked) {
    IR.Header.Facts |= lookupKeyword(CheckedFacts, Line);
    return lookupKeyword(CheckedFacts, Line) != 0;
  }
  if (Keyword == keyword::Lacks) {
    const bool IsBridge = std::string_view(Line) == keyword::Bridge;
    IR.Header.HasUnknownBridge |= IsBridge;
    IR.Header.Facts &= ~lookupKeyword(DefaultFacts, Line);
    return IsBridge || lookupKeyword(DefaultFacts, Line) != 0;
  }

  // With a malformed number, these two fail as unknown symbol lines.
  if (int32_t File = 0; Keyword == keyword::File && takeInteger(Line, File))
    IR.Names.FilePaths.set(File, trim(Line));
  else if (uint32_t Block = 0;
           Keyword == keyword::FirstBlock && takeInteger(Line, Block))
    Lists.overrideFirstBlock(Block);
  else if (Keyword == keyword::Routine)
    IR.Header.RoutineName = toText(Line);
  else if (Keyword == keyword::CopiesLowered)
    IR.Header.CopiesLowered = true;
  else if (const auto String = lookupKeyword(HeaderStrings, Keyword))
    Header.*String = Line;
  else if (const auto List = lookupKeyword(HeaderLists, Keyword))
    (Header.*List).push_back(Line);
  else if (const auto Flag = lookupKeyword(HeaderFlags, Keyword))
    Header.*Flag = true;
  else
    return parseSymbolLine(Keyword, Line, IR);
  return true;
}

std::optional<FileError> readOpcodeTable(std::string_view Snapshot,
                                         OpcodeTableBuilder &Opcodes,
                                         uint32_t *HostTraits) {
  Opcodes.clear();
  uint32_t Traits = 0;
  bool IsInTable = false;
  llvm::StringRef Lines = Snapshot;
  for (uint32_t Number = 1; !Lines.empty(); ++Number) {
    llvm::StringRef Line = takeLine(Lines);
    if (!IsInTable && Line.consume_front(OpcodesHeader)) {
      if (std::optional<std::string> Error = parseVersion(Line, Traits))
        return FileError{Number, std::move(*Error)};
      IsInTable = true;
    } else if (IsInTable && getMarker(Line) != Marker::None) {
      if (HostTraits != nullptr)
        *HostTraits = Traits;
      return std::nullopt;
    } else if (IsInTable && !Line.empty()) {
      const std::string_view Keyword = takeWord(Line);
      if (Keyword == keyword::Host
              ? !parseHostLine(Line, Traits)
              : Keyword != keyword::Opcode || !parseOpcode(Line, Opcodes))
        return FileError{Number, "malformed opcode line"};
    }
  }
  return FileError{1, IsInTable ? "the opcode table is truncated"
                                : "not a snapshot: it has no opcode table"};
}

} // namespace ili
