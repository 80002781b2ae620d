#include "ChunkFilter.h"
#include "Commands.h"
#include "ExpectationMatcher.h"
#include "Pipeline.h"
#include "ProblemPrinter.h"
#include "ProgressLine.h"
#include "RunStatistics.h"
#include "ili/Report/Report.h"

namespace ili::tool {

static std::unique_ptr<Report> makeReport(RunConfig &Config, bool UsesColor) {
  if (Config.Opts.Format == ReportFormat::Json)
    return makeJsonReport();
  if (Config.Opts.Format == ReportFormat::Sarif)
    return makeSarifReport(ILI_VERSION);
  return makeTextReport(
      {UsesColor, Config.Opts.MaxFindings,
       [&](const Diagnostic &D) { return Config.Sources.getSourceLine(D); }});
}

namespace {

class CheckRun {
public:
  explicit CheckRun(RunConfig &Config)
      : Config(Config), Opts(Config.Opts),
        Out(Opts.OutputFile.empty() && Opts.NewBaselineFile == "-"
                ? "/dev/stderr"
                : Opts.OutputFile),
        Writer(makeReport(Config, shouldUseColor(Opts, Out))), Filter(Config),
        Stats(Config), Problems(Opts.MaxFindings == 0),
        Matcher(shouldUseColor(Opts, Out)) {}

  ExitStatus run();

private:
  bool consumeChunk(CheckedChunk &);
  void reportProblems(const std::vector<Problem> &);
  bool writeBaseline(ExitStatus) const;

  RunConfig &Config;
  const Options &Opts;
  Output Out;
  std::unique_ptr<Report> Writer;
  ChunkFilter Filter;
  RunStatistics Stats;
  ProblemPrinter Problems;
  ExpectationMatcher Matcher;
  ProgressLine Progress;
  uint64_t ByteCount = 0;
};

} // namespace

ExitStatus CheckRun::run() {
  checkInOrder(Config,
               [&](CheckedChunk &Chunk) { return consumeChunk(Chunk); });
  Progress.erase();
  // After a failed write, the totals cover only part of the input.
  ExitStatus Status = NotChecked;
  if (!Out.hasFailed()) {
    reportProblems(Filter.checkRuleIds(Stats.Totals));
    reportProblems(Stats.finish());
    Filter.finish(Stats.Totals);
    Status = Stats.getExitStatus();
  }
  Problems.finish();
  if (Status != NotChecked && Opts.CheckExpectations)
    Status = Matcher.hasMismatch() ? FoundErrors : Clean;
  if (!Opts.NewBaselineFile.empty() && !writeBaseline(Status))
    Status = NotChecked;

  std::string Text;
  if (Opts.CheckExpectations)
    Text = Matcher.formatSummary();
  else
    Writer->finish(Stats.Totals, Text);
  Out.write(Text);
  return Out.close() ? Status : NotChecked;
}

bool CheckRun::consumeChunk(CheckedChunk &Chunk) {
  Filter.apply(Chunk, Stats.Totals);
  Stats.add(Chunk);
  std::string Text;
  if (Opts.CheckExpectations)
    Matcher.add(Chunk, Stats.getLineOffset(), Text);
  for (const CheckedRoutine &R : Chunk.Routines)
    Writer->addRoutine(R.Findings,
                       R.RoutineListing ? &*R.RoutineListing : nullptr, Text);
  for (const Diagnostic &Crash : Chunk.Crashes)
    Writer->addCrash(Crash);
  if (!Text.empty() || !Chunk.Problems.empty()) {
    Progress.erase();
    Out.write(Text);
    Out.flush();
  }
  reportProblems(Chunk.Problems);
  ByteCount += Chunk.Info.Bytes;
  Progress.update([&] {
    return "checked " + std::to_string(ByteCount >> 20) + " MiB, " +
           std::to_string(Stats.Totals.Routines) + " routines";
  });
  return !Out.hasFailed();
}

void CheckRun::reportProblems(const std::vector<Problem> &List) {
  for (const Problem &P : List) {
    Writer->addProblem(P);
    Problems.add(P);
  }
}

bool CheckRun::writeBaseline(ExitStatus Status) const {
  // The baseline would lack the findings of the unchecked input.
  if (Status == NotChecked) {
    reportError(
        "the baseline was not written, because some input was not checked");
    return false;
  }
  Output File(Opts.NewBaselineFile);
  File.write(Filter.getNewBaseline().write());
  return File.close();
}

ExitStatus runCheck(RunConfig &Config) { return CheckRun(Config).run(); }

} // namespace ili::tool
