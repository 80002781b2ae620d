#include "Worker.h"

#include <llvm/ADT/STLExtras.h>

namespace ili::tool {

static bool isUnfinished(const DumpRoutine &R) {
  return R.Snapshot && R.Snapshot->IsUnfinished;
}

/// If the compiler died during a phase, repeats only the checks that the plugin
/// runs during a phase.
static Result verifyDumpRoutine(Verifier &Checks, const DumpRoutine &R,
                                Level Depth) {
  const View IR = R.IR.view();
  if (!isUnfinished(R))
    return Checks.verifyRoutine(IR, Depth);
  Result All;
  if (Depth < Level::Shallow)
    return All;
  const auto Append = [&](Result Part) {
    llvm::move(Part.Findings, std::back_inserter(All.Findings));
    llvm::append_range(All.SuppressedBy, Part.SuppressedBy);
  };
  for (NodeId Id = 1; Id < IR.Nodes.Count; ++Id)
    Append(Checks.verifyNewNode(IR, Id));
  Append(Checks.verifyRewrites(IR));
  return All;
}

Worker::Worker(const RunConfig &Config, Inspector Inspect)
    : Config(Config), Opts(Config.Opts),
      DumpReader(Config.Opcodes,
                 Opts.OpcodeTarget == Target::Any && Opts.OpcodeFile.empty()
                     ? Reader::Infer
                     : Reader::Reject),
      Rules(Config.Rules), Checks(Rules), Inspect(std::move(Inspect)) {}

void Worker::selectPolicy(const DumpRoutine &R) {
  std::vector<std::string> Disabled;
  if (R.Snapshot)
    Disabled = {R.Snapshot->Disabled.begin(), R.Snapshot->Disabled.end()};
  if (Disabled != SnapshotDisabledRules) {
    SnapshotDisabledRules = std::move(Disabled);
    Rules = Config.Rules;
    for (const std::string &Name : SnapshotDisabledRules)
      if (const std::optional<Rule> Id = findRule(Name))
        Rules.disable(*Id);
    Checks = Verifier(Rules);
  }
  Rules.HasInferredOpcodes = !R.InferredOpcodes.empty();
}

/// Returns a rule that gave an error in the compiler, but that the snapshot
/// does not reproduce under any policy.
std::optional<std::string_view>
Worker::findUnreproducedRule(const DumpRoutine &R,
                             const Result &Outcome) const {
  if (!R.Snapshot)
    return std::nullopt;
  for (const std::string_view Name : R.Snapshot->Reported) {
    const std::optional<Rule> Id = findRule(Name);
    if (!Id) {
      if (llvm::none_of(
              R.Snapshot->StoredFindings,
              [&](const StoredFinding &F) { return F.RuleId == Name; }))
        return Name;
      continue;
    }
    const auto IsReproducedBy = [&](const Result &Check) {
      return Check.hasErrors() ||
             llvm::any_of(Check.Findings,
                          [&](const Finding &F) { return F.RuleId == *Id; });
    };
    if (IsReproducedBy(Outcome))
      continue;
    Policy StrictPolicy;
    StrictPolicy.Strict = true;
    Verifier StrictChecks(StrictPolicy);
    if (!IsReproducedBy(verifyDumpRoutine(StrictChecks, R, Level::Deep)))
      return Name;
  }
  return std::nullopt;
}

void Worker::countRoutine(const DumpRoutine &R, const Result &Outcome,
                          CheckedChunk &Chunk) const {
  const bool IsInRecord = R.Snapshot && R.Snapshot->IsInRecord;
  // The footer of a record has the totals of all its routines.
  if (!IsInRecord || !Opts.Routine.empty()) {
    ++Chunk.RoutineCount;
    Chunk.NodeCount += R.IR.Nodes.size() - 1;
  }
  if (!IsInRecord)
    for (const std::string &Name : SnapshotDisabledRules)
      ++Chunk.DisabledRules[Name];
  if (!isUnfinished(R) && !(R.Snapshot && R.Snapshot->AreSkipsCounted))
    ++Chunk.RoutinesByFacts[{Outcome.Facts, !R.Snapshot}];
  for (const std::string_view Name : R.InferredOpcodes)
    Chunk.InferredOpcodes.emplace(Name);
  if (Config.HasUnknownOpcodeWaivers) {
    const OpcodeTable Table = R.IR.view().Opcodes;
    for (uint32_t Index = 0; Index < Table.Count; ++Index)
      if (Table.Rows[Index].Opcode == Op::Foreign)
        Chunk.ForkOpcodes.emplace(Table.Rows[Index].getName());
  }
}

void Worker::checkRoutine(const DumpRoutine &R, CheckedChunk &Chunk) {
  View &Header = R.IR.Header;
  if (!Opts.Routine.empty() && Opts.Routine != str(Header.RoutineName))
    return;
  if (Opts.OptLevel && (Header.Facts & Fact::OptLevel) == 0) {
    Header.Facts |= Fact::OptLevel;
    Header.OptLevel = *Opts.OptLevel;
  }
  if (!R.Snapshot)
    Header.HostTraits |= Config.HostTraits;
  selectPolicy(R);
  const Result Outcome = verifyDumpRoutine(Checks, R, Opts.CheckLevel);
  countRoutine(R, Outcome, Chunk);

  const std::string &File = Chunk.Info.File;
  if (const auto Name = findUnreproducedRule(R, Outcome))
    Chunk.Problems.push_back(
        {File, R.Line,
         "the plugin reported an error of rule '" + std::string(*Name) +
             "' that this command cannot reproduce; see the build log"});
  std::vector<Diagnostic> PluginFindings = describeUnknownRuleFindings(R);
  if (Outcome.exceededBudget())
    Chunk.Problems.push_back({File, R.Line, formatBudgetError(R.IR.view())});
  else if (Outcome.hasErrors() ||
           llvm::any_of(PluginFindings, [](const Diagnostic &D) {
             return D.Severity == Severity::Error;
           }))
    Chunk.ErrorRoutineLines.push_back(R.Line);
  if (Inspect)
    return Inspect(File, R, Outcome, Checks);

  CheckedRoutine Checked;
  for (const Finding &F : Outcome.Findings)
    Checked.Findings.push_back(describe(R, F));
  llvm::move(PluginFindings, std::back_inserter(Checked.Findings));
  for (Diagnostic &D : Checked.Findings)
    D.File = File;
  Checked.SuppressedBy = Outcome.SuppressedBy;
  if (Checked.Findings.empty() && Checked.SuppressedBy.empty() &&
      !Opts.PrintListing)
    return;
  Checked.Line = R.Line;
  if (R.Snapshot) {
    Checked.SnapshotKey.emplace(R.Snapshot->Serial, str(Header.RoutineName));
    Checked.Phase = R.Snapshot->Phase;
  }
  if (Opts.PrintListing)
    Checked.RoutineListing = makeListing(R.IR.view(), Checked.Phase);
  Chunk.Routines.push_back(std::move(Checked));
}

void Worker::check(const DumpText &Text, CheckedChunk &Chunk) {
  const Reader::OnProblem AddProblem = [&](uint32_t Line, std::string Message) {
    Chunk.Problems.push_back({Chunk.Info.File, Line, std::move(Message)});
  };
  Chunk.Read = DumpReader.read(
      Text, [&](const DumpRoutine &R) { checkRoutine(R, Chunk); }, AddProblem);
  if (Opts.CheckExpectations)
    Chunk.Expectations = findExpectations(Text.getText(), AddProblem);
}

} // namespace ili::tool
