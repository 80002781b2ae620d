#include "Plugin/DiagnosticEmitter.h"

#include "ili/Report/Report.h"

#include <utility>

namespace ili {

/// Makes \p Location refer to the Fortran source, with \p Default for the parts
/// that the IR does not give.
static void useSourceLocation(DiagnosticLocation &Location,
                              SourcePosition Default) {
  if (Location.SourceLine == 0) {
    Location.SourceLine = Default.Line;
    Location.IsSourceLineExact = Location.Block == 0;
  }
  if (Location.SourceFile.empty())
    Location.SourceFile = str(Default.File);
  Location.Line = static_cast<uint64_t>(std::max(Location.SourceLine, 0));
}

std::optional<Problem> DiagnosticEmitter::loadPolicy() {
  if (!Options.BaselineFile.empty())
    Sources = SourceFiles(Options.BaselineFile);
  if (std::optional<Problem> Failure = Options.load(Rules, Accepted))
    return Failure;
  const auto IsHostOpcode = [&](std::string_view Name) {
    const OpcodeTable Table = Compiler.getRoutine().Opcodes;
    return std::any_of(
        Table.Rows, Table.Rows + Table.Count,
        [&](const OpcodeInfo &Row) { return Row.getName() == Name; });
  };
  for (const auto &W : Rules.getUserWaivers())
    if (const std::optional<std::string> Message =
            diagnoseWaiver(*W, IsHostOpcode))
      Compiler.print(
          toText(formatProblem({W->File, W->Line, *Message},
                               /*UsesColor=*/false, Severity::Warning)));
  return std::nullopt;
}

void DiagnosticEmitter::beginRoutine() {
  Filter.beginRoutine();
  ++Current.Serial;
  Current.HasErrors = false;
  if (!Current.FindingSites.empty())
    Current.FindingSites.clear();
  if (Current.Unrecorded.NeedsSnapshot)
    Current.Unrecorded = {};
}

void DiagnosticEmitter::countError(bool MustStop) {
  if (Options.NoFail)
    return;
  ++PendingStatus.Errors;
  PendingStatus.MustStop |= MustStop;
}

void DiagnosticEmitter::reportFatalError(const Problem &Failure) {
  Compiler.print(toText(formatProblem(Failure)));
  ++PendingStatus.Errors;
  PendingStatus.MustStop = true;
}

Problem DiagnosticEmitter::makeProblem(std::string Message) const {
  const SourcePosition Position = Compiler.getPosition();
  return {std::string(str(Position.File)), static_cast<uint64_t>(Position.Line),
          std::move(Message)};
}

Diagnostic DiagnosticEmitter::makeDiagnostic(const View &IR, const Finding &F,
                                             const char *Phase) {
  Diagnostic Diag = describe(IR, F);
  Diag.Phase = Phase;
  Diag.Serial = Current.Serial;
  Diag.SourceUnit = Compiler.getInvocation().Source;
  Diag.Directory = Compiler.getInvocation().Directory;
  return Diag;
}

void DiagnosticEmitter::print(const View &IR, const Finding &F,
                              Diagnostic Diag) {
  const SourcePosition Position = Compiler.getPosition();
  useSourceLocation(Diag.Location, Position);
  Diag.File = Diag.Location.SourceFile;
  for (RelatedNote &Note : Diag.Notes)
    useSourceLocation(Note.Location, {Position.File, Diag.Location.SourceLine});
  addCreationNotes(Diag, IR, F, [&](std::string_view Key) {
    const std::optional<IRUnit> Unit = parseCreationKey(Key);
    return Unit ? Compiler.getCreationSite(*Unit)
                : Current.FindingSites.find(Key);
  });
  const auto GetSourceLine = [&](const Diagnostic &Printed) {
    return Sources.getSourceLine(Printed);
  };
  Compiler.print(toText(formatDiagnostic(Diag, {false, 0, GetSourceLine})));
}

void DiagnosticEmitter::addToRecord(const View &IR, const Finding &F) {
  const std::string_view RuleId = getRuleInfo(F.RuleId).Id;
  const std::string WaiverName(F.WaivedBy != nullptr ? F.WaivedBy->Name : "");
  Current.Unrecorded.NeedsSnapshot = true;
  if (F.WaivedBy != nullptr)
    ++WaivedFindings[WaiverName];
  if (F.Severity == Severity::Error) {
    Current.HasErrors = true;
    Current.Unrecorded.ErrorRules.insert(RuleId);
  }
  if (static_cast<size_t>(F.RuleId) < BuiltinRules.size())
    return;
  const Diagnostic Diag = describe(IR, F);
  const DiagnosticLocation &At = Diag.Location;
  Current.Unrecorded.OfRegisteredRules.push_back(
      {std::string(RuleId), F.Severity, At.Block, At.Statement, At.Node,
       At.Operand, At.SourceLine, Diag.Fingerprint, WaiverName, Diag.Message,
       Diag.Expected, Diag.Actual});
}

bool DiagnosticEmitter::emit(const View &IR, const Result &Outcome,
                             const char *Phase, bool PrintAll) {
  if (Outcome.exceededBudget()) {
    Compiler.print(toText(formatProblem(makeProblem(formatBudgetError(IR)))));
    Current.Unrecorded.NeedsSnapshot = true;
    countError(false);
  }
  Current.Unrecorded.NeedsSnapshot |= !Outcome.SuppressedBy.empty();
  Filter.beginCheck();
  bool HasNewError = false;
  for (const Finding &F : Outcome.Findings) {
    const FilterDecision Decision = Filter.classify(
        getIdentity(IR, F), [&]() -> const auto & {
          return Sources.getBaselineNames(makeDiagnostic(IR, F, Phase));
        });
    if (Decision != FilterDecision::SeenInEarlierCheck)
      addToRecord(IR, F);
    if (Decision == FilterDecision::Report || PrintAll)
      print(IR, F, makeDiagnostic(IR, F, Phase));
    if (Decision == FilterDecision::Report && F.Severity == Severity::Error) {
      countError(getRuleInfo(F.RuleId).hasTrait(Trait::Corruption) &&
                 !F.IsRecoverable);
      HasNewError = true;
    }
  }
  return HasNewError;
}

CheckStatus DiagnosticEmitter::takeStatus() {
  return std::exchange(PendingStatus, {});
}

} // namespace ili
