#include "ChunkFilter.h"

#include "Output.h"
#include "Support/StringUtils.h"
#include "ili/Report/Report.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace ili::tool {

static FindingFilter makeFindingFilter(RunConfig &Config,
                                       Baseline &NewBaseline) {
  if (!Config.Opts.NewBaselineFile.empty())
    return {Config.Rules, &NewBaseline, FindingFilter::AddEntries};
  return {Config.Rules,
          Config.Opts.BaselineFile.empty() ? nullptr : &Config.Accepted};
}

ChunkFilter::ChunkFilter(RunConfig &Config)
    : Config(Config), Filter(makeFindingFilter(Config, NewBaseline)) {}

void ChunkFilter::beginCompile() {
  Filter.beginCompile();
  SnapshotKey.reset();
}

/// Applies the first matching waiver to \p D, a finding of a rule that only the
/// plugin has. A finding that the plugin has waived is not lowered again.
void ChunkFilter::waiveStoredFinding(Diagnostic &D) {
  for (const auto &W : Config.Rules.getUserWaivers()) {
    if (W->UnknownRule != D.RuleName ||
        !W->matchesLocation(D.Opcode, D.Location.Operand, D.Routine))
      continue;
    if (!D.WaiverName.empty()) {
      UsedWaivers.insert(W.get());
    } else if (!W->OperandPattern.empty()) {
      UndecidedWaivers.insert(W.get());
    } else {
      D.WaivedBy = W.get();
      D.WaiverName = W->Name;
      D.Severity =
          D.Severity == Severity::Error ? Severity::Warning : Severity::Note;
      D.Message += " (waiver " + D.WaiverName + ")";
      D.GroupKey += " waived";
      return;
    }
  }
}

void ChunkFilter::filterRoutine(CheckedRoutine &R, Summary &Totals) {
  if (!R.SnapshotKey || R.SnapshotKey != SnapshotKey) {
    SnapshotKey = R.SnapshotKey;
    SuppressedBy.clear();
    Filter.beginRoutine();
  }
  if (std::exchange(Phase, R.Phase) != R.Phase)
    Filter.beginCheck();
  for (const Waiver *W : R.SuppressedBy)
    if (SuppressedBy.insert(W).second)
      ++Totals.Suppressed[std::string(W->Name)];

  for (Diagnostic &D : R.Findings)
    if (!findRule(D.RuleName)) {
      StoredRules.insert(D.RuleName);
      waiveStoredFinding(D);
    }
  llvm::erase_if(R.Findings, [&](const Diagnostic &D) {
    if (llvm::is_contained(Config.Opts.DisabledUnknownRules, D.RuleName))
      return true;
    // --reduce and --graph can select any occurrence.
    if (Config.Opts.isExtracting())
      Filter.resetReportOnceWaivers();
    UsedWaivers.insert(D.WaivedBy);
    const FilterDecision Decision = Filter.classify(
        D, [&]() -> const auto & {
          return Config.Sources.getBaselineNames(D);
        });
    if (Decision == FilterDecision::InBaseline)
      ++Totals.Baselined;
    else if (Decision == FilterDecision::Report)
      Totals.add(D);
    return Decision != FilterDecision::Report;
  });
}

void ChunkFilter::apply(CheckedChunk &Chunk, Summary &Totals) {
  ForkOpcodes.merge(Chunk.ForkOpcodes);
  auto NextRoutine = Chunk.Routines.begin();
  const auto FilterRoutinesBefore = [&](uint32_t Line) {
    for (; NextRoutine != Chunk.Routines.end() && NextRoutine->Line < Line;
         ++NextRoutine)
      filterRoutine(*NextRoutine, Totals);
  };
  // A build log holds many compiles.
  for (const CompileEvent &Event : Chunk.Read.Events) {
    const bool IsSymbolTable = Event.Kind == CompileEvent::SymbolTable;
    const bool WasSymbolTable = std::exchange(IsInSymbolTables, IsSymbolTable);
    if (Event.Kind == CompileEvent::Start ||
        (IsSymbolTable && !WasSymbolTable)) {
      FilterRoutinesBefore(Event.Line);
      beginCompile();
    }
  }
  FilterRoutinesBefore(UINT32_MAX);
  if (!Chunk.Info.EndsFile)
    return;
  beginCompile();
  // The expectations of one file must not depend on the other files.
  if (Config.Opts.CheckExpectations)
    Filter.resetReportOnceWaivers();
}

std::vector<Problem> ChunkFilter::checkRuleIds(Summary &Totals) const {
  std::vector<Problem> Problems;
  const auto CheckId = [&](const std::string &Id, Problem P) {
    if (StoredRules.count(Id) != 0 ||
        Totals.Partial.count("--disable=" + Id) != 0)
      return;
    P.Message +=
        "unknown rule " + quoteWord(Id) +
        ": it is not in --list-rules, and the input has no finding of it";
    if (Totals.Compiles != 0)
      writeToStderr(formatProblem(P, false, Severity::Warning));
    else
      Problems.push_back(std::move(P));
  };
  for (const std::string &Id : Config.Opts.DisabledUnknownRules)
    CheckId(Id, {"ili-verify", 0, "--disable: "});
  for (const auto &W : Config.Rules.getUserWaivers())
    if (!W->UnknownRule.empty())
      CheckId(std::string(W->UnknownRule), {W->File, W->Line, ""});
  Totals.Problems += Problems.size();
  return Problems;
}

void ChunkFilter::finish(Summary &Totals) const {
  const Options &Opts = Config.Opts;
  if (Opts.ListUnusedWaivers)
    Totals.UnusedWaivers.emplace();
  for (const auto &W : Config.Rules.getUserWaivers()) {
    if (Totals.UnusedWaivers && UsedWaivers.count(W.get()) == 0)
      Totals.UnusedWaivers->push_back(W.get());
    auto Message = diagnoseWaiver(*W, [&](std::string_view Name) {
      return ForkOpcodes.count(std::string(Name)) != 0;
    });
    if (!Message && UndecidedWaivers.count(W.get()) != 0)
      Message = "only the plugin can match 'found' for this rule; give it the "
                "waiver file";
    if (Message)
      writeToStderr(formatProblem({W->File, W->Line, *Message}, false,
                                  Severity::Warning));
  }
  // A run on one routine cannot match the entries of the others.
  if (Opts.NewBaselineFile.empty() && Opts.Routine.empty())
    Totals.UnmatchedEntries = Config.Accepted.getUnmatchedEntries();
}

} // namespace ili::tool
