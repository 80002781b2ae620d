#include "Compare.h"

#include "CompareInputs.h"
#include "Output.h"
#include "Pipeline.h"
#include "ProblemPrinter.h"
#include "ProgressLine.h"
#include "Support/Formatting.h"
#include "ili/Compare/CompileComparator.h"
#include "ili/Dump/CompileLog.h"
#include "ili/Report/ComparisonReport.h"

#include <llvm/ADT/STLExtras.h>

#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>

namespace ili::tool {
namespace {

/// Reads and checks one side's files, and passes their routines and findings to
/// a comparator.
class SideReader {
public:
  SideReader(const RunConfig &Config, ComparisonSide Side,
             CompileComparator &Comparator)
      : Side(Side), Comparator(Comparator),
        Checker(Config, [this](const std::string &, const DumpRoutine &Parsed,
                               const Result &CheckResult, Verifier &) {
          addRoutine(Parsed, CheckResult);
        }) {}

  void open(const std::string &Path);
  bool atEnd() const { return Chunks->atEnd(); }
  void readChunk();
  /// Returns the file's record, or null. Adds its problems to \p Out.
  const CompileRecord *close(BuildComparison &Out);

private:
  void addRoutine(const DumpRoutine &, const Result &);
  void addProblem(uint64_t Line, std::string Message) {
    Problems.push_back({Files[0].Path, Line, std::move(Message)});
  }

  ComparisonSide Side;
  CompileComparator &Comparator;
  Worker Checker;
  std::vector<ListedInput> Files;
  std::optional<InputReader> Chunks;
  DumpText Text;
  CompileLog Log;
  std::vector<InputProblem> Problems;
  /// The routine that was read last, and its findings in earlier phases.
  std::pair<uint32_t, std::string> CurrentRoutine;
  std::multiset<std::string> KnownFindings;
};

void SideReader::open(const std::string &Path) {
  Files = {{Path, std::nullopt}};
  Chunks.emplace(Files);
  Log = {};
  CurrentRoutine = {};
}

void SideReader::addRoutine(const DumpRoutine &Parsed,
                            const Result &CheckResult) {
  Comparator.addRoutine(Side, Parsed);
  const std::pair Routine(Parsed.Snapshot ? Parsed.Snapshot->Serial : 0,
                          std::string(str(Parsed.IR.Header.RoutineName)));
  if (std::exchange(CurrentRoutine, Routine) != Routine)
    KnownFindings.clear();
  std::multiset<std::string> EarlierFindings = KnownFindings;
  for (const Finding &F : CheckResult.Findings) {
    Diagnostic Diag = describe(Parsed, F);
    std::string Key = Diag.PhaseKey;
    if (const auto It = EarlierFindings.find(Key);
        It != EarlierFindings.end()) {
      EarlierFindings.erase(It);
      continue;
    }
    KnownFindings.insert(std::move(Key));
    Comparator.addFinding(Side, {{{}, {}, Routine.second},
                                 std::string(getRuleInfo(F.RuleId).Id),
                                 Diag.Severity,
                                 std::move(Diag.Message),
                                 std::move(Diag.Fingerprint),
                                 Diag.Location.SourceLine,
                                 Diag.CreationNotes.empty()
                                     ? CreationSite()
                                     : std::move(Diag.CreationNotes[0].Site)});
  }
}

void SideReader::readChunk() {
  CheckedChunk Chunk;
  Chunks->readChunk(Text, Chunk.Info);
  Checker.check(Text, Chunk);
  for (Problem &P : Chunk.Problems)
    addProblem(Log.getLineCount() + P.Line, std::move(P.Message));
  const auto AddProblem = [&](uint64_t Line, std::string Message) {
    addProblem(Line, std::move(Message));
  };
  Log.add(Chunk.Read, Chunk.ErrorRoutineLines, AddProblem);
  if (Chunk.Info.Error)
    addProblem(Log.getLineCount() + 1, *Chunk.Info.Error);
  else if (Chunk.Info.EndsFile)
    Log.finish(AddProblem);
}

const CompileRecord *SideReader::close(BuildComparison &Out) {
  const std::vector<CompileRecord> &Records = Log.getRecords();
  const CompileRecord *Record = Records.empty() ? nullptr : Records.data();
  if (Record != nullptr) {
    // A failure whose cause is recorded is a result to compare.
    if (hasKnownOutcome(*Record))
      llvm::erase_if(Problems, [&](const InputProblem &P) {
        return P.Line == Record->Line;
      });
    if (std::optional<std::string> Stale = Record->checkInputs(Files[0].Path))
      addProblem(Record->Line, std::move(*Stale));
  }
  if (Records.size() > 1)
    addProblem(Records[1].Line, "the file holds the records of several "
                                "compiles; compare their directories");
  if (!Log.getStopLines().empty())
    Out.Limitations.insert(
        "a compile stopped at an error finding, so its later "
        "routines are not compared; compile with --no-fail");
  for (InputProblem &P : std::exchange(Problems, {}))
    Out.Problems.push_back(std::move(P));
  return Record;
}

/// Each thread takes whole compiles, and merges their results into \p Total.
void compareInParallel(const RunConfig &Config,
                       const std::vector<ComparedItem> &Pairs,
                       BuildComparison &Total) {
  std::atomic<size_t> NextIndex = 0;
  std::mutex TotalMutex;
  ProgressLine Progress;
  const auto RunThread = [&] {
    CompileComparator Comparator;
    std::array<SideReader, 2> Readers = {
        SideReader(Config, BeforeSide, Comparator),
        SideReader(Config, AfterSide, Comparator)};
    for (size_t Index = NextIndex++; Index < Pairs.size();
         Index = NextIndex++) {
      Comparator.begin(Pairs[Index]);
      for (const ComparisonSide Side : ComparisonSides)
        Readers[Side].open(Pairs[Index].Files[Side]);
      while (!Readers[BeforeSide].atEnd() || !Readers[AfterSide].atEnd()) {
        const ComparisonSide Side = Comparator.getLaggingSide();
        Readers[Readers[Side].atEnd() ? 1 - Side : Side].readChunk();
        const std::lock_guard Lock(TotalMutex);
        Progress.update([&] {
          return "compared " + std::to_string(Total.CompileCount) + " of " +
                 formatCount(Pairs.size(), "compile");
        });
      }
      BuildComparison Notes;
      const std::array Records = {Readers[BeforeSide].close(Notes),
                                  Readers[AfterSide].close(Notes)};
      BuildComparison Compared =
          Comparator.finish(Records, !Notes.Problems.empty());
      const std::lock_guard Lock(TotalMutex);
      Total.merge(std::move(Notes));
      Total.merge(std::move(Compared));
    }
  };
  std::vector<std::thread> Threads;
  try {
    while (Threads.size() + 1 <
           std::min<size_t>(getJobCount(Config.Opts), Pairs.size()))
      Threads.emplace_back(RunThread);
  } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch)
    // The threads that have started do all the work.
  }
  RunThread();
  for (std::thread &Thread : Threads)
    Thread.join();
  Progress.erase();
}

} // namespace

ExitStatus runCompare(const RunConfig &Config) {
  const Options &Opts = Config.Opts;
  BuildComparison Total;
  compareInParallel(
      Config, listCompilePairs({Opts.Paths[0], Opts.Paths[1]}, Total), Total);
  Total.sortLists();
  ProblemPrinter Printer(Opts.MaxFindings == 0);
  for (const InputProblem &P : Total.Problems)
    Printer.add({P.File, P.Line, P.Message});
  Printer.finish();

  Output Out(Opts.OutputFile);
  SourceFiles Sources;
  ComparisonReportOptions Style;
  Style.UsesColor = shouldUseColor(Opts, Out);
  if (Opts.HasMaxFindings)
    Style.MaxCauses = Opts.MaxFindings;
  Style.ReadSource = [&](const CauseExample &Example) {
    Diagnostic Location;
    Location.File = Example.Item.Files[AfterSide];
    Location.SourceUnit = Example.Item.Source;
    Location.Directory = Example.Directory;
    Location.Location.SourceFile = Example.Difference.SourceFile;
    Location.Location.SourceLine = Example.Difference.SourceLine;
    return Sources.getSourceLine(Location);
  };
  Out.write(Opts.Format == ReportFormat::Json
                ? formatComparisonJson(Total, Style)
            : Opts.Format == ReportFormat::Markdown
                ? formatComparisonMarkdown(Total, Style)
                : formatComparisonText(Total, Style));
  return Out.close() ? static_cast<ExitStatus>(Total.getExitStatus())
                     : NotChecked;
}

} // namespace ili::tool
