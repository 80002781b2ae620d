#include "ili/Plugin/Session.h"

#include "Plugin/DiagnosticEmitter.h"
#include "Plugin/Recorder.h"
#include "Support/StringUtils.h"
#include "ili/Analysis/Routine.h"
#include "ili/Analysis/RoutineSummaries.h"

#include <algorithm>

namespace ili {
namespace {

Level toLevel(int Depth) {
  return static_cast<Level>(
      std::clamp(Depth, 0, static_cast<int>(Level::Deep)));
}

/// The reasons to check the routine when the current phase ends.
struct CheckReason {
  enum : uint8_t { Expansion = 1, InvalidNode = 2, EveryPhase = 4 };
};

enum class SnapshotKind : uint8_t {
  /// After a check of the routine.
  Checked,
  /// The same, but it is added to the record even without a finding.
  Bridge,
  /// Only new nodes were checked.
  NodesOnly,
  /// The same, in case the compiler dies before the phase ends.
  Provisional
};

} // namespace

struct Session::State {
  State(Host &Compiler, uint32_t Flags)
      : Compiler(Compiler), OptionsProblem(Options.parse(Compiler, Flags)) {}

  /// Reports \p Failure, if it is set. Returns true if it is not.
  bool expectSuccess(const std::optional<Problem> &Failure) {
    if (!Failure)
      return true;
    Emitter.reportFatalError(*Failure);
    HasFailed = true;
    return false;
  }
  bool isSelected(const View &IR) const {
    return Options.Routine.empty() || Options.Routine == str(IR.RoutineName);
  }
  bool isEnabled(Rule RuleId) const {
    return !Emitter.getPolicy().isDisabled(RuleId) &&
           Options.CheckLevel >= getRuleInfo(RuleId).MinLevel;
  }
  void checkRoutine(SnapshotKind Kind);
  void countRoutine(const View &IR, const Result &Outcome);
  void endPhase(uint8_t ReasonMask);
  void emitDuringPhase(const View &IR, const Result &Outcome);
  void takeSnapshot(const View &IR, SnapshotKind Kind);
  void respond(const View &IR, const Result &Outcome, CallerKind Caller,
               const std::string &Subject);
  CompileEnd::Outcome getOutcome(int ExitStatus, bool HasReadAllInput) const;

  Host &Compiler;
  PluginOptions Options;
  std::optional<Problem> OptionsProblem;
  DiagnosticEmitter Emitter{Compiler, Options};
  Verifier Checks{Emitter.getPolicy()};
  RoutineSummaries Summaries;
  const char *Phase = "";
  /// Null unless the options ask for a record or for snapshots.
  std::unique_ptr<Recorder> Files;
  uint8_t Reasons = 0;
  bool IsInRoutine = false;
  bool HasSelectedRoutine = false;
  /// What takeStatus() has returned to the host.
  bool HasReturnedErrors = false;
  bool HasRequestedStop = false;
  /// The compiler had a severe error in a routine with an error finding.
  bool HasExplainedError = false;
  /// Something was not checked or not written, and no finding explains it.
  bool HasFailed = false;
};

void Session::State::takeSnapshot(const View &IR, SnapshotKind Kind) {
  UnrecordedFindings &Unrecorded = Emitter.Current.Unrecorded;
  const bool IsPermanent = Kind != SnapshotKind::Provisional;
  if (Files) {
    SnapshotHeader Header{{}, Phase, Emitter.Current.Serial};
    Header.Reported.assign(Unrecorded.ErrorRules.begin(),
                           Unrecorded.ErrorRules.end());
    Header.StoredFindings = Unrecorded.OfRegisteredRules;
    Header.IsUnfinished = Kind >= SnapshotKind::NodesOnly;
    Header.CreationSites = &Emitter.Current.FindingSites;
    expectSuccess(Files->addSnapshot(
        IR, std::move(Header),
        Unrecorded.NeedsSnapshot || Kind == SnapshotKind::Bridge, IsPermanent));
  }
  if (IsPermanent && Unrecorded.NeedsSnapshot)
    Unrecorded = {};
}

void Session::State::countRoutine(const View &IR, const Result &Outcome) {
  CompileRecord &Summary = Files->Summary;
  ++Summary.Routines;
  Summary.Nodes += IR.Nodes.Count - 1;
  for (const Rule RuleId : getAllRules()) {
    std::string_view Missing;
    if (const uint32_t Facts = Outcome.getMissingFacts(RuleId))
      Missing = describeMissingFacts(Facts);
    if (RuleId == Rule::IlmValue)
      if (const char *Support = Compiler.getMissingExpansionSupport())
        Missing = Support;
    if (!Missing.empty() && isEnabled(RuleId))
      ++Summary.SkippedRules[{std::string(getRuleInfo(RuleId).Id),
                              std::string(Missing)}];
  }
  for (const Waiver *Suppressor : Outcome.SuppressedBy)
    ++Emitter.WaivedFindings[std::string(Suppressor->Name)];
}

void Session::State::checkRoutine(SnapshotKind Kind) {
  const bool EndsExpansion = (Reasons & CheckReason::Expansion) != 0;
  Reasons &= CheckReason::EveryPhase;
  View IR = Compiler.getRoutine();
  const bool NeedsSummaries =
      Files || isEnabled(Rule::CaptureSlot) || isEnabled(Rule::OptionalAccess);
  if (NeedsSummaries)
    Summaries.attach(IR);
  const bool NeedsRecording = NeedsSummaries && EndsExpansion;
  // A routine that is not checked in full still provides facts for the others.
  const bool IsDeepCheck = isSelected(IR) && Options.CheckLevel == Level::Deep;
  if (NeedsRecording && !IsDeepCheck)
    Summaries.record(Routine(IR));
  if (!isSelected(IR))
    return;
  HasSelectedRoutine = true;
  const Result Outcome = Checks.verifyRoutine(IR, Options.CheckLevel);
  if (NeedsRecording && IsDeepCheck)
    Summaries.record(Checks.getRoutine());
  if (EndsExpansion && Files)
    countRoutine(IR, Outcome);
  Emitter.emit(IR, Outcome, Phase);
  takeSnapshot(IR, Kind);
}

void Session::State::endPhase(uint8_t ReasonMask) {
  if ((Reasons & ReasonMask) != 0)
    checkRoutine(SnapshotKind::Checked);
  else if (Emitter.Current.Unrecorded.NeedsSnapshot)
    takeSnapshot(Compiler.getRoutine(), SnapshotKind::NodesOnly);
}

void Session::State::emitDuringPhase(const View &IR, const Result &Outcome) {
  if ((Outcome.Findings.empty() && Outcome.SuppressedBy.empty()) ||
      !isSelected(IR))
    return;
  if (!Outcome.Findings.empty())
    Reasons |= CheckReason::InvalidNode;
  const std::set<std::string_view> &ErrorRules =
      Emitter.Current.Unrecorded.ErrorRules;
  const size_t OldRuleCount = ErrorRules.size();
  const bool HasNewError = Emitter.emit(IR, Outcome, Phase);
  // One snapshot for each rule, not each finding, keeps the time linear.
  if (ErrorRules.size() != OldRuleCount)
    takeSnapshot(IR, SnapshotKind::Provisional);
  if (HasNewError && Options.TrapsAtInvalidNodes)
    Compiler.trap();
}

void Session::State::respond(const View &IR, const Result &Outcome,
                             CallerKind Caller, const std::string &Subject) {
  if (Caller == Pass)
    return emitDuringPhase(IR, Outcome);
  Emitter.emit(IR, Outcome, Phase, /*PrintAll=*/true);
  if (Outcome.Findings.empty() && !Outcome.exceededBudget())
    Compiler.print(toText("ili-verify: no finding in " + Subject + "\n"));
}

Session::Session(Host &Compiler, uint32_t Flags)
    : Impl(std::make_unique<State>(Compiler, Flags)) {
  State &S = *Impl;
  if (!S.expectSuccess(S.OptionsProblem))
    return;
  // The record is created first, so that it shows a failure to load the policy.
  if (S.Options.WritesSnapshots || !S.Options.ReportDirectory.empty()) {
    S.Files = std::make_unique<Recorder>(Compiler, S.Options, S.Phase);
    if (!S.expectSuccess(S.Files->begin()))
      return;
  }
  S.expectSuccess(S.Emitter.loadPolicy());
}

Session::~Session() = default;

void Session::beginRoutine() {
  Impl->Emitter.beginRoutine();
  beginPhase("expand");
  Impl->Reasons |= CheckReason::Expansion;
  Impl->IsInRoutine = true;
}

void Session::beginPhase(const char *Name) {
  Impl->Phase = Name;
  Impl->Reasons = Impl->Options.ChecksEveryPhase ? CheckReason::EveryPhase : 0;
}

void Session::endPhase() { Impl->endPhase(UINT8_MAX); }

void Session::enterBridge() {
  if (!Impl->Options.RecordsAll)
    return;
  const char *OuterPhase = std::exchange(Impl->Phase, BridgePhase);
  Impl->checkRoutine(SnapshotKind::Bridge);
  Impl->Phase = OuterPhase;
}

void Session::endLastPhase() {
  Impl->endPhase(CheckReason::InvalidNode);
  Impl->IsInRoutine = false;
  Impl->Phase = "";
}

void Session::skipRoutine() { Impl->HasFailed = true; }

void Session::reportMissedRoutine() {
  Impl->expectSuccess(Impl->Emitter.makeProblem(
      "a routine was not checked: this compiler finished it without expand() "
      "or schedule()"));
}

void Session::handleCompilerMessage(Text Line) {
  State &S = *Impl;
  const std::optional<CompilerError> Error = parseCompilerError(str(Line));
  if (!Error)
    return;
  if (S.IsInRoutine && S.Emitter.Current.HasErrors)
    S.HasExplainedError = true;
  else
    S.HasFailed = true;
  if (S.Files)
    S.Files->addCompilerError(*Error);
}

CompileEnd::Outcome Session::State::getOutcome(int ExitStatus,
                                               bool HasReadAllInput) const {
  if (HasFailed)
    return CompileEnd::Failed;
  if (HasExplainedError)
    return CompileEnd::Stopped;
  if (HasReadAllInput && !IsInRoutine)
    return ExitStatus == 0 || HasReturnedErrors ? CompileEnd::Finished
                                                : CompileEnd::Failed;
  return Emitter.Current.HasErrors && (IsInRoutine || HasRequestedStop)
             ? CompileEnd::Stopped
             : CompileEnd::Failed;
}

void Session::finish(int ExitStatus, bool HasReadAllInput) {
  State &S = *Impl;
  if (!S.Options.Routine.empty() && !S.HasSelectedRoutine)
    S.Compiler.print(toText("ili-verify: warning: no routine of " +
                            quoteWord(S.Compiler.getInvocation().Source) +
                            " is named " + quoteWord(S.Options.Routine) +
                            ", so nothing was checked\n"));
  if (!S.Files)
    return;
  CompileRecord &Summary = S.Files->Summary;
  Summary.Status = S.getOutcome(ExitStatus, HasReadAllInput);
  Summary.ExitStatus = ExitStatus;
  Summary.WaivedFindings = S.Emitter.WaivedFindings;
  S.expectSuccess(S.Files->finish());
}

void Session::checkNewNode(NodeId Id) {
  State &S = *Impl;
  if (S.Options.CheckLevel < Level::Shallow)
    return;
  const View &IR = S.Compiler.getRoutine();
  S.emitDuringPhase(IR, S.Checks.verifyNewNode(IR, Id));
}

void Session::reportExternalFinding(const Finding &External,
                                    const CreationSite &Site) {
  State &S = *Impl;
  const View &IR = S.Compiler.getRoutine();
  const std::string Key =
      getCreationKey(External.RuleId, getIRUnit(IR, External.Location));
  S.Emitter.Current.FindingSites.add(Key, Site);
  const Policy &Rules = S.Emitter.getPolicy();
  Result Outcome{{External}};
  Rules.apply(IR, Outcome.Findings);
  if (Outcome.Findings.empty() && !Rules.isDisabled(External.RuleId))
    Outcome.SuppressedBy.push_back(Rules.findTaggedWaiver(External));
  S.emitDuringPhase(IR, Outcome);
  if (S.Options.StopSerial == S.Emitter.Current.Serial &&
      S.Options.StopKey == Key)
    S.Compiler.trap();
}

bool Session::isRuleEnabled(const char *RuleId) const {
  const std::optional<Rule> Match = findRule(RuleId);
  return Match && Impl->isEnabled(*Match);
}

bool Session::checksEveryPhase() const {
  return Impl->Options.ChecksEveryPhase;
}

bool Session::needsWaivedFindings() const {
  return Impl->Options.Strict || Impl->Files;
}

bool Session::needsParameterKinds() const {
  return Impl->isEnabled(Rule::ArgumentAddress) || Impl->Files;
}

IRUnit Session::getStopPoint() const {
  const IRUnit None{IRUnit::Node, 0};
  return Impl->Options.StopSerial == Impl->Emitter.Current.Serial
             ? parseCreationKey(Impl->Options.StopKey).value_or(None)
             : None;
}

void Session::verifyNode(NodeId Id, int Depth, CallerKind Caller) {
  const View &IR = Impl->Compiler.getRoutine();
  Impl->respond(IR, Impl->Checks.verifyNode(IR, Id, toLevel(Depth)), Caller,
                "node " + std::to_string(Id));
}

void Session::verifyStatement(StatementId Id, int Depth, CallerKind Caller) {
  const View &IR = Impl->Compiler.getRoutine();
  Impl->respond(IR, Impl->Checks.verifyStatement(IR, Id, toLevel(Depth)),
                Caller, "statement " + std::to_string(Id));
}

void Session::verifyBlock(BlockId Id, int Depth, CallerKind Caller) {
  const View &IR = Impl->Compiler.getRoutine();
  Impl->respond(IR, Impl->Checks.verifyBlock(IR, Id, toLevel(Depth)), Caller,
                "block " + std::to_string(Id));
}

void Session::verifyRoutine(int Depth, CallerKind Caller) {
  State &S = *Impl;
  View IR = S.Compiler.getRoutine();
  S.Summaries.attach(IR);
  if ((S.Reasons & CheckReason::Expansion) == 0)
    return S.respond(IR, S.Checks.verifyRoutine(IR, toLevel(Depth)), Caller,
                     "the routine");
  // The routine has no exit yet, and it uses labels that are not yet defined.
  const Routine Partial(IR);
  const Verifier::Walk SharedWalk(S.Checks);
  Result Combined;
  for (const Statement &Stmt : Partial.statements()) {
    const Result Outcome =
        S.Checks.verifyStatement(IR, Stmt.getId(), toLevel(Depth));
    llvm::append_range(Combined.Findings, Outcome.Findings);
    Combined.Facts &= Outcome.Facts;
  }
  S.respond(IR, Combined, Caller, "the statements so far");
}

CheckStatus Session::takeStatus() {
  const CheckStatus Status = Impl->Emitter.takeStatus();
  Impl->HasReturnedErrors |= Status.Errors != 0;
  Impl->HasRequestedStop |= Status.MustStop;
  return Status;
}

} // namespace ili
