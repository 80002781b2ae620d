#include "ili/Verify/Baseline.h"

#include "Target/NamePatterns.h"
#include "Verify/EntryFile.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace ili {

/// Returns whether \p C is printable ASCII other than a space.
static bool isGraphic(char C) { return C > ' ' && C <= '~'; }

/// Appends \p C, or if \p IsMasked, one `#` for a whole run of digits.
static void appendMasked(std::string &Out, char C, bool IsMasked) {
  if (!IsMasked || !llvm::isDigit(C))
    Out += C;
  else if (Out.back() != '#')
    Out += '#';
}

/// Appends \p Name as one word. The digits of a compiler-generated name, and of
/// a suffix or subscript, come from symbol or line numbers and are masked.
static void appendStableName(std::string &Out, std::string_view Name) {
  constexpr size_t MaxLength = 200;
  bool IsMasked = matchesNameClass<NameClass::Numbered>(Name);
  for (const char C : Name.substr(0, MaxLength)) {
    IsMasked |= C == '$' || C == '.' || C == '[';
    appendMasked(Out, isGraphic(C) ? C : '?', IsMasked);
  }
}

/// Appends the opcode of \p N, and the variable or callee that it names.
/// Constants are omitted, because I/O calls pass line numbers.
static void appendNodeShape(std::string &Out, Node N) {
  Out += N.isValid() ? N.getInfo().getName() : "?";
  std::string_view Name;
  if (N.getInfo().AddressOperand != 0)
    Name = str(N.getSymbols().getNameText(N.getName()));
  else if (N.is(Op::JSR, Op::QJSR, Op::GJSR))
    Name = str(N.getSymbols().getSymbolText(N.getOperand(1)));
  if (Name.empty())
    return;
  Out += '<';
  appendStableName(Out, Name);
  Out += '>';
}

static void appendFindingShape(std::string &Out, const View &IR,
                               const IRLocation &Location) {
  if (Location.Node == 0) {
    Out += Location.Statement != 0 ? "statement" : "block";
    return;
  }
  const Node N(IR, Location.Node);
  appendNodeShape(Out, N);
  char Separator = '(';
  for (const unsigned Operand : OperandRange(N.getInfo().LinkMask)) {
    // An argument chain is omitted, because it changes with any argument.
    const Node Target = N.getLink(Operand);
    if (Target.getKind() == Kind::Structural && Target.role() != Role::Call)
      continue;
    Out += std::exchange(Separator, ',');
    appendNodeShape(Out, Target);
  }
  if (Separator == ',')
    Out += ')';
  if (Location.Operand != 0)
    Out += ":" + std::to_string(Location.Operand);
}

/// Masks the digits of each compiler-generated name inside an expression, as in
/// `*(__nv_f_F1L5_2Arg1+i)`. Baselines before version 3 hold them unmasked.
static std::string maskEmbeddedNumbers(std::string_view Fingerprint) {
  std::string Out;
  bool IsInIdentifier = false;
  bool IsMasked = false;
  for (size_t Index = 0; Index < Fingerprint.size(); ++Index) {
    const char C = Fingerprint[Index];
    const bool IsIdentifierChar =
        llvm::isAlnum(C) || llvm::StringRef("_#$%.").contains(C);
    if (!std::exchange(IsInIdentifier, IsIdentifierChar))
      IsMasked = IsIdentifierChar && matchesNameClass<NameClass::Numbered>(
                                         Fingerprint.substr(Index));
    appendMasked(Out, C, IsMasked);
  }
  return Out;
}

std::string getFingerprint(const View &IR, const Finding &F) {
  std::string Out(getRuleInfo(F.RuleId).Id);
  Out += ' ';
  appendStableName(Out, IR.RoutineName.Size != 0 ? str(IR.RoutineName) : "?");
  Out += ' ';
  if (F.Subject.empty())
    appendFindingShape(Out, IR, F.Location);
  else
    for (const char C : F.Subject)
      Out += isGraphic(C) ? C : '?';
  return maskEmbeddedNumbers(Out);
}

constexpr std::string_view BaselineHeader = "ili-verify baseline, version ";

static EntryError parseBaselineHeader(llvm::StringRef Line, unsigned &Version) {
  if (!Line.consume_front(BaselineHeader))
    return "not a baseline: expected '" + std::string(BaselineHeader) + "N'";
  Version = parseNumber<unsigned>(trim(Line)).value_or(0);
  if (Version == 0 || Version > Baseline::CurrentVersion)
    return "expected a baseline version from 1 to " +
           std::to_string(Baseline::CurrentVersion) + ", found " +
           quoteWord(Line);
  return std::nullopt;
}

bool Baseline::hasBaselineHeader(std::string_view Prefix) {
  bool HasHeader = false;
  forEachEntry(Prefix, [&](llvm::StringRef Line, uint32_t) -> EntryError {
    HasHeader = Line.consume_front(BaselineHeader);
    return "stop after the first entry";
  });
  return HasHeader;
}

std::optional<FileError> Baseline::read(std::string_view Contents) {
  Version = 0;
  const auto ParseEntry = [&](llvm::StringRef Line, uint32_t) -> EntryError {
    if (Version == 0)
      return parseBaselineHeader(Line, Version);
    const std::optional<uint64_t> Count = parseNumber<uint64_t>(takeWord(Line));
    const std::string_view Id = takeWord(Line);
    const std::string_view Routine = takeWord(Line);
    const std::string_view Shape = takeWord(Line);
    const std::string Source(trim(Line));
    const auto IsWord = [](std::string_view Word) {
      return !Word.empty() && llvm::all_of(Word, isGraphic);
    };
    if (!Count || !IsWord(Routine) || !IsWord(Shape) ||
        (Version == 1 && !Source.empty()))
      return Version == 1 ? "expected 'COUNT RULE ROUTINE SHAPE'"
                          : "expected 'COUNT RULE ROUTINE SHAPE FILE'";
    // Version 3 may name a rule that only a fork's plugin has.
    if (Version < 3 && !findRule(Id))
      return "unknown rule " + quoteWord(Id);
    const std::string Fingerprint =
        std::string(Id).append(" ").append(Routine).append(" ").append(Shape);
    Entries[{Source, maskEmbeddedNumbers(Fingerprint)}].Count += *Count;
    return std::nullopt;
  };
  std::optional<FileError> Error = forEachEntry(Contents, ParseEntry);
  if (!Error && Version == 0)
    Error = FileError{1, "not a baseline: the file is empty"};
  return Error;
}

std::vector<std::string> Baseline::getUnmatchedEntries() const {
  std::vector<std::string> Lines;
  for (const auto &[K, E] : Entries)
    if (const auto &[Source, Fingerprint] = K; E.Count > E.MaxMatchCount)
      Lines.push_back(std::to_string(E.Count - E.MaxMatchCount)
                          .append(" ")
                          .append(Fingerprint)
                          .append(Source.empty() ? "" : " ")
                          .append(Source));
  return Lines;
}

std::string Baseline::write() const {
  std::string Out =
      std::string(BaselineHeader) + std::to_string(CurrentVersion) + "\n";
  for (const std::string &Line : getUnmatchedEntries())
    Out.append(Line) += '\n';
  return Out;
}

uint64_t &Baseline::getMatchCount(Entry &E) const {
  if (std::exchange(E.LastCompile, Compile) != Compile)
    E.MatchCount = 0;
  return E.MatchCount;
}

void Baseline::add(const std::string &Fingerprint, const std::string &Source) {
  Entry &E = Entries[{Source, Fingerprint}];
  E.Count = std::max(E.Count, ++getMatchCount(E));
}

bool Baseline::consume(const std::string &Fingerprint,
                       const std::vector<std::string> &SourceNames) {
  const auto ConsumeEntry = [&](const std::string &Source) {
    const auto It = Entries.find({Source, Fingerprint});
    if (It == Entries.end() || getMatchCount(It->second) >= It->second.Count)
      return false;
    Entry &E = It->second;
    E.MaxMatchCount = std::max(E.MaxMatchCount, ++E.MatchCount);
    return true;
  };
  return llvm::any_of(SourceNames, ConsumeEntry) || ConsumeEntry({});
}

} // namespace ili
