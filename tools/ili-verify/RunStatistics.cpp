#include "RunStatistics.h"

#include "Support/StringUtils.h"

#include <llvm/ADT/STLExtras.h>

namespace ili::tool {

void RunStatistics::addRecord(const CompileRecord &Record,
                              CheckedChunk &Chunk) {
  const std::string &File = Chunk.Info.File;
  ++Totals.Compiles;
  if (std::optional<std::string> Message = Record.checkInputs(File)) {
    ++Totals.StaleCompiles;
    Chunk.Problems.push_back({File, Record.Line, std::move(*Message)});
  }
  if (Record.Crash)
    Chunk.Crashes.emplace_back(describeCrash(Record)).File = File;
  for (const auto &[Key, Count] : Record.SkippedRules)
    if (const std::optional<Rule> Id = findRule(Key.first);
        Id ? !Config.Rules.isDisabled(*Id)
           : !llvm::is_contained(Config.Opts.DisabledUnknownRules, Key.first))
      Totals.Skipped[Key].Routines += Count;
  if (Record.Status != CompileEnd::Finished)
    ++Totals.UnfinishedCompiles[Record.Status == CompileEnd::Crashed ? "crashed"
                                : Record.Status == CompileEnd::Failed
                                    ? "failed"
                                    : "stopped"];
  for (const std::string &Option : Record.PartialCheckOptions)
    Totals.Partial[Option] += Record.Routines;
  // A record does not name its clean routines, so --routine cannot select them.
  if (Config.Opts.Routine.empty()) {
    Totals.Routines += Record.Routines;
    Totals.Nodes += Record.Nodes;
  }
}

void RunStatistics::add(CheckedChunk &Chunk) {
  LineOffset = CurrentFile.getLineCount();
  Totals.Routines += Chunk.RoutineCount;
  Totals.Nodes += Chunk.NodeCount;
  Totals.UnknownOpcodes.merge(Chunk.InferredOpcodes);
  for (const auto &[Key, Count] : Chunk.RoutinesByFacts)
    RoutinesByFacts[Key] += Count;
  for (const auto &[Name, Count] : Chunk.DisabledRules)
    Totals.Partial["--disable=" + Name] += Count;
  for (Problem &P : Chunk.Problems)
    P.Line += LineOffset;
  for (CheckedRoutine &R : Chunk.Routines)
    for (Diagnostic &D : R.Findings) {
      D.Location.Line += LineOffset;
      for (RelatedNote &Note : D.Notes)
        Note.Location.Line += LineOffset;
    }

  const ChunkInfo &Info = Chunk.Info;
  const auto AddProblem = [&](uint64_t Line, std::string Message) {
    Chunk.Problems.push_back({Info.File, Line, std::move(Message)});
  };
  CurrentFile.add(Chunk.Read, Chunk.ErrorRoutineLines, AddProblem);
  if (Info.Error)
    AddProblem(CurrentFile.getLineCount() + 1, *Info.Error);
  else if (Info.EndsFile)
    CurrentFile.finish(AddProblem);
  if (Info.EndsFile) {
    ++Totals.Files;
    for (const auto &Record : CurrentFile.getRecords())
      addRecord(Record, Chunk);
    for (const uint64_t Line : CurrentFile.getStopLines())
      StoppedCompiles.push_back(
          {Info.File, Line,
           "the compile stopped at an error here, so its later "
           "routines were not checked"});
    CurrentFile = {};
  }
  Totals.Problems += Chunk.Problems.size();
}

void RunStatistics::addSkippedRules(uint32_t Facts, bool IsStockDump,
                                    uint64_t RoutineCount) {
  // The facts that a stock dump lacks and no option of the command supplies.
  constexpr uint32_t SnapshotFacts =
      Fact::InputFacts & ~(Fact::WholeRoutine | Fact::OptLevel);
  Result Outcome;
  Outcome.Facts = Facts;
  Outcome.Depth = Config.Opts.CheckLevel;
  for (const Rule Id : getAllRules()) {
    const uint32_t Missing = Outcome.getMissingFacts(Id);
    if (Missing == 0 || Config.Rules.isDisabled(Id))
      continue;
    Summary::SkipCount &Count =
        Totals.Skipped[{std::string(getRuleInfo(Id).Id),
                        std::string(describeMissingFacts(Missing))}];
    Count.Routines += RoutineCount;
    if (IsStockDump && (Missing & SnapshotFacts) != 0)
      Count.DumpRoutines += RoutineCount;
  }
}

bool RunStatistics::failsOnErrors() const {
  return Totals.getCount(Severity::Error) != 0 && !Config.Opts.NoFail;
}

std::vector<Problem> RunStatistics::finish() {
  const Options &Opts = Config.Opts;
  for (const auto &[Key, Count] : RoutinesByFacts)
    addSkippedRules(Key.first, Key.second, Count);

  // The error explains a stopped compile only if it also fails the run.
  std::vector<Problem> Problems;
  if (!failsOnErrors() && !Opts.CheckExpectations)
    Problems = std::move(StoppedCompiles);
  for (const std::string &Option : Opts.getPartialCheckOptions())
    Totals.Partial[Option] = Totals.Routines;
  // This covers the --routine of the plugin, and that of the command.
  for (const auto &[Option, Count] : Totals.Partial)
    if (llvm::StringRef Name = Option;
        Count == 0 && Name.consume_front("--routine="))
      Problems.push_back({"ili-verify", 0,
                          "the input holds no routine named " +
                              quoteWord(Name) +
                              ", so --routine selected nothing to check"});
  Totals.Problems += Problems.size();
  return Problems;
}

ExitStatus RunStatistics::getExitStatus() const {
  if (Totals.Problems != 0)
    return NotChecked;
  return failsOnErrors() ? FoundErrors : Clean;
}

} // namespace ili::tool
