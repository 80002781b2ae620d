#include "ili/Compare/CompileComparator.h"

#include "Compare/RoutineModel.h"
#include "Compare/SymbolIdentity.h"
#include "Semantics/CounterexampleSearch.h"
#include "Support/Formatting.h"
#include "ili/Dump/OutputDigest.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

#include <fnmatch.h>

namespace ili {
namespace {

/// Functions of flang2 that build whatever their callers describe. The plugin
/// has already removed the frames of those that only create a node.
constexpr std::array GenericBuilders = {
    "mk_address",       "mk_kmpc_api_call",
    "mk_function_call", "ll_ad_outlined_func*",
    "makeCall",         "ad_func",
    "add_arg_ili",      "gen_arg_ili",
    "add_gargl",        "jsr_add_arg",
    "gen_load",         "gen_store",
    "ld_sptr",          "ikmove",
    "kimove",           "sel_*"};

/// Returns the innermost frame of \p Site that is not a generic builder.
const CodeFrame &findBlamedFrame(const CreationSite &Site) {
  for (const CodeFrame &Frame : Site.Frames)
    if (llvm::none_of(GenericBuilders, [&](const char *Pattern) {
          return fnmatch(Pattern, Frame.Function.c_str(), 0) == 0;
        }))
      return Frame;
  return Site.Frames.front();
}

std::string getScriptCommand(const std::string &RecordPath) {
  return "sh " +
         quoteShellWord(RecordPath.substr(0, RecordPath.rfind('.')) + ".sh");
}

/// Returns an empty string if the compile succeeded.
std::string describeFailure(const CompileRecord &Record) {
  const int Status = Record.ExitStatus.value_or(0);
  if (Record.Crash)
    return Record.Crash->Description;
  if (Record.Status == CompileEnd::Stopped)
    return "the verifier stopped the compile at an error";
  if (!Record.ErrorMessage.empty())
    return Record.ErrorMessage;
  if (Status != 0)
    return "exit status " + std::to_string(Status);
  return Record.Status == CompileEnd::Finished ? "" : "the compile failed";
}

/// Returns a key that is equal for one failure in two versions of a compiler.
/// An internal error's message ends in a node or symbol number.
std::string getFailureKey(const CompileRecord &Record) {
  std::string Key = describeFailure(Record);
  llvm::erase_if(Key, [](char C) { return C == ' ' || llvm::isDigit(C); });
  if (Record.Crash && !Record.Crash->Site.Frames.empty())
    Key += " " + Record.Crash->Site.Frames[0].Function;
  return Key;
}

} // namespace

struct PendingRoutine {
  compare::RoutineModel Model;
  /// Distinguishes the listings of one routine.
  std::string Phase;
  uint32_t Serial = 0;
  bool HasScript = false;

  std::string getKey(bool KeepsLine) const {
    return Phase + '\n' + compare::removeOutlinedSuffix(Model.Name, KeepsLine);
  }
};

/// The Verdict on the routine User assumes that two outlined routines, with
/// these Names, are paired.
struct OutlinedUse {
  ComparisonVerdict Verdict;
  std::string User;
  std::array<std::string, 2> Names;
};

/// The comparison of one pair of compiles. Only Search outlives it.
class CompileComparator::Implementation {
public:
  ComparedItem getItem(const std::string &Routine) const {
    return {Compile.Files, Compile.Source, Routine};
  }
  void addRoutine(ComparisonSide, const DumpRoutine &);
  BuildComparison finish(std::array<const CompileRecord *, 2>, bool IsDamaged);

  ComparedItem Compile;
  CounterexampleSearch Search;
  std::array<uint64_t, 2> RoutineCounts{};
  /// By routine and rule, and then by side.
  std::map<std::pair<std::string, std::string>,
           std::array<std::vector<ComparedFinding>, 2>>
      Findings;

private:
  ComparisonCause makeCause(CauseKind Kind, const std::string &Routine,
                            RoutineDifference Difference) const {
    ComparisonCause Cause{Kind, {}, 1, 0, 0, {}};
    Cause.Example = {getItem(Routine), std::move(Difference), Directory, {}};
    Cause.Example.Rank = {0, NodeCounts[BeforeSide], 0};
    return Cause;
  }
  void compare(const PendingRoutine &Before, const PendingRoutine &After);
  void pairRemainingRoutines(std::array<bool, 2> HasFailed);
  void checkOutlinedUses();
  void compareFindings(std::array<bool, 2> HasFailed);
  void checkRecord(ComparisonSide, const CompileRecord &);
  void compareOutcomes(const CompileRecord &Before, const CompileRecord &After);
  void compareOutputs(const CompileRecord &Before, const CompileRecord &After);

  std::string Directory;
  BuildComparison Result;
  /// By PendingRoutine::getKey(true).
  std::array<std::multimap<std::string, PendingRoutine>, 2> Pending;
  std::array<uint64_t, 2> NodeCounts{};
  /// Maps the name of each routine before to its name after.
  std::map<std::string, std::string> PairedNames;
  std::vector<OutlinedUse> OutlinedUses;
};

void CompileComparator::Implementation::compare(const PendingRoutine &Before,
                                                const PendingRoutine &After) {
  RoutineComparison Comparison =
      compare::compareModels({&Before.Model, &After.Model}, Search);
  const std::string &Name = After.Model.Name;
  ++Result.RoutineCounts[static_cast<size_t>(Comparison.Verdict)];
  if (Comparison.Verdict != ComparisonVerdict::Same)
    Result.ChangedRoutines.emplace_back(getItem(Name), Comparison.Verdict);
  if (Comparison.Verdict <= ComparisonVerdict::Equivalent)
    for (const std::array<std::string, 2> &Names : Comparison.OutlinedPairs)
      OutlinedUses.push_back({Comparison.Verdict, Name, Names});
  PairedNames[Before.Model.Name] = Name;

  std::set<std::string> Keys;
  uint64_t Position = 0;
  for (RoutineDifference &Difference : Comparison.Differences) {
    const bool IsUndecided = Difference.Verdict == ComparisonVerdict::Undecided;
    std::string Key(getSpelling(Difference.Kind));
    ComparisonCause Cause =
        makeCause(CauseKind::Code, Name, std::move(Difference));
    CauseExample &Example = Cause.Example;
    Example.Rank = {IsUndecided ? 1U : 0U, After.Model.NodeCount, Position++};
    if (!Example.Difference.Origins.empty()) {
      const DifferenceOrigin &Origin = Example.Difference.Origins[0];
      const PendingRoutine &Routine = Origin.Side == AfterSide ? After : Before;
      Cause.Frame = findBlamedFrame(Origin.Site);
      Key = Cause.Frame.Function + " ";
      if (Routine.HasScript)
        Example.Command = getScriptCommand(Compile.Files[Origin.Side]) +
                          " --stop-at=" + std::to_string(Routine.Serial) + ":" +
                          Origin.Key;
    }
    Cause.RoutineCount = Keys.insert(Key).second ? 1 : 0;
    Result.addCause(Key, std::move(Cause));
  }
}

/// A side whose compile failed lacks the later routines, which is no difference
/// of its own.
void CompileComparator::Implementation::pairRemainingRoutines(
    std::array<bool, 2> HasFailed) {
  // A patch may also change the line in an outlined routine's name.
  std::map<std::string, std::array<std::vector<const PendingRoutine *>, 2>>
      Groups;
  for (const ComparisonSide Side : ComparisonSides)
    for (const auto &[Key, Routine] : Pending[Side])
      Groups[Routine.getKey(false)][Side].push_back(&Routine);
  for (auto &[Key, Group] : Groups) {
    for (std::vector<const PendingRoutine *> &Routines : Group)
      llvm::stable_sort(Routines, [](const auto *A, const auto *B) {
        return A->Serial < B->Serial;
      });
    const size_t PairCount = std::min(Group[0].size(), Group[1].size());
    for (size_t Index = 0; Index < PairCount; ++Index)
      compare(*Group[BeforeSide][Index], *Group[AfterSide][Index]);
    for (const ComparisonSide Side : ComparisonSides)
      for (size_t Index = PairCount; Index < Group[Side].size(); ++Index)
        if (!HasFailed[1 - Side])
          Result.UnpairedRoutines[Side].push_back(
              getItem(Group[Side][Index]->Model.Name));
  }
}

void CompileComparator::Implementation::checkOutlinedUses() {
  std::set<std::string> Reported;
  for (const auto &[Verdict, User, Names] : OutlinedUses) {
    const auto It = PairedNames.find(Names[BeforeSide]);
    if (It == PairedNames.end() || It->second == Names[AfterSide] ||
        !Reported.insert(User).second)
      continue;
    RoutineDifference Difference;
    Difference.Kind = DifferenceKind::Callee;
    Difference.Message = "it refers to another outlined routine";
    Difference.Statements = Names;
    ComparisonCause Cause =
        makeCause(CauseKind::Code, User, std::move(Difference));
    Cause.RoutineCount = 1;
    Result.addCause("outlined", std::move(Cause));
    --Result.RoutineCounts[static_cast<size_t>(Verdict)];
    ++Result.RoutineCounts[static_cast<size_t>(ComparisonVerdict::Different)];
    if (Verdict == ComparisonVerdict::Same)
      Result.ChangedRoutines.emplace_back(getItem(User), Verdict);
  }
  for (auto &[Item, Verdict] : Result.ChangedRoutines)
    if (Reported.count(Item.Routine) != 0)
      Verdict = ComparisonVerdict::Different;
}

/// A fingerprint may hold the name of a temporary, so findings are counted by
/// routine and rule, and fingerprints only select those to show.
void CompileComparator::Implementation::compareFindings(
    std::array<bool, 2> HasFailed) {
  for (const auto &[Key, Group] : Findings) {
    const size_t Side =
        Group[AfterSide].size() > Group[BeforeSide].size() ? 1 : 0;
    if (Side == BeforeSide && HasFailed[AfterSide] && !HasFailed[BeforeSide])
      continue;
    std::multiset<std::string_view> Unmatched;
    for (const ComparedFinding &Finding : Group[1 - Side])
      Unmatched.insert(Finding.Fingerprint);
    size_t Excess = Group[Side].size() - Unmatched.size();
    for (const ComparedFinding &Finding : Group[Side])
      if (const auto It = Unmatched.find(Finding.Fingerprint);
          It != Unmatched.end()) {
        Unmatched.erase(It);
      } else if (Excess != 0) {
        --Excess;
        Result.UnpairedFindings[Side].push_back(Finding);
      }
  }
}

void CompileComparator::Implementation::checkRecord(
    ComparisonSide Side, const CompileRecord &Record) {
  const auto AddProblem = [&](std::string Message) {
    Result.Problems.push_back(
        {Compile.Files[Side], Record.Line, std::move(Message)});
  };
  for (const std::string &Option : Record.PartialCheckOptions)
    if (Option.rfind("--routine", 0) == 0)
      AddProblem(
          "the record holds only one routine; compile without --routine");
  if (!Record.HasAllRoutines)
    AddProblem("the record lacks the routines without findings; compile with "
               "--record-all");
  else if (describeFailure(Record).empty() &&
           RoutineCounts[Side] != Record.Routines)
    AddProblem("the record is damaged: its compile had " +
               formatCount(Record.Routines, "routine") + ", but it holds " +
               std::to_string(RoutineCounts[Side]));
}

void CompileComparator::Implementation::compareOutcomes(
    const CompileRecord &Before, const CompileRecord &After) {
  const std::string Failure = describeFailure(After);
  if (Failure.empty()) {
    if (describeFailure(Before).empty())
      compareOutputs(Before, After);
    else
      Result.FixedFailures.push_back(Compile);
    return;
  }
  if (getFailureKey(Before) == getFailureKey(After) &&
      RoutineCounts[BeforeSide] == RoutineCounts[AfterSide])
    return Result.UnchangedFailures.push_back(Compile);

  Result.NewFailures.push_back(Compile);
  const CompilerCrash Crash = After.Crash.value_or(CompilerCrash());
  RoutineDifference Difference;
  Difference.Message =
      Failure + (Crash.Phase.empty() ? "" : ", in phase " + Crash.Phase);
  Difference.SourceFile = Crash.SourceFile;
  Difference.SourceLine = Crash.SourceLine;
  if (!Crash.Site.Frames.empty())
    Difference.Origins.push_back({AfterSide, {}, Crash.Site});
  ComparisonCause Cause =
      makeCause(CauseKind::Failure, Crash.Routine, std::move(Difference));
  if (!Crash.Site.Frames.empty())
    Cause.Frame = Crash.Site.Frames[0];
  if (After.HasRerunScript)
    Cause.Example.Command = getScriptCommand(Compile.Files[AfterSide]);
  Result.addCause(After.Crash ? Crash.getGroupKey() : getFailureKey(After),
                  std::move(Cause));
}

void CompileComparator::Implementation::compareOutputs(
    const CompileRecord &Before, const CompileRecord &After) {
  if (Before.OutputHash.empty() || After.OutputHash.empty()) {
    Result.Limitations.insert("some records have no hash of their output, so "
                              "changes in the bridge or in data are not seen");
    return;
  }
  // Different ILI accounts for any change of the output.
  if (Result.getExitStatus() != 0)
    return;
  const OutputDifference Output =
      compareOutputDigests(Before.OutputHash, After.OutputHash);
  const uint64_t EquivalentCount =
      Result.getCount(ComparisonVerdict::Equivalent);
  RoutineDifference Difference;
  if (Output.DataDiffers)
    Difference.Message = "its data or type definitions differ";
  else if (Output.ChangedFunctionCount > EquivalentCount)
    Difference.Message = "the bridge translates it to other instructions";
  else if (Output.DebugInfoDiffers && EquivalentCount == 0)
    Difference.Message = "its debug information differs";
  else
    return;
  Result.ChangedOutputs.push_back(Compile);
  const std::string Key = Difference.Message;
  Result.addCause(Key, makeCause(CauseKind::Output, {}, std::move(Difference)));
}

void CompileComparator::Implementation::addRoutine(ComparisonSide Side,
                                                   const DumpRoutine &Dump) {
  const SnapshotHeader Header = Dump.Snapshot.value_or(SnapshotHeader());
  if (Header.IsUnfinished || (Header.IsInRecord && Header.Phase != BridgePhase))
    return;
  const View IR = Dump.IR.view();
  PendingRoutine Routine{
      compare::buildRoutineModel(IR, Header.Source),
      std::string(Header.Phase) +
          (IR.CopiesLowered && !Dump.Snapshot ? "final" : ""),
      Header.Serial, Header.HasRerunScript};
  if (Header.CreationSites != nullptr)
    Routine.Model.CreationSites = *Header.CreationSites;
  if (Side == AfterSide)
    Directory = Header.Directory;
  if (Compile.Source.empty())
    Compile.Source = Header.Source;
  if (!Dump.Snapshot)
    Result.Limitations.insert(
        "a stock dump lacks types, sizes, jump tables, the ends of long "
        "strings and the high bits of scalar operands; those are not compared");
  else if ((IR.Facts & Fact::Attributes) == 0)
    Result.Limitations.insert(
        "snapshots before version 3 lack full types, volatility and case "
        "values; those are not compared");
  ++RoutineCounts[Side];
  NodeCounts[Side] += IR.Nodes.Count;

  auto &OtherSide = Pending[1 - Side];
  const std::string Key = Routine.getKey(true);
  const auto It = OtherSide.lower_bound(Key);
  if (It == OtherSide.end() || It->first != Key) {
    Pending[Side].emplace(Key, std::move(Routine));
    return;
  }
  if (Side == AfterSide)
    compare(It->second, Routine);
  else
    compare(Routine, It->second);
  OtherSide.erase(It);
}

BuildComparison CompileComparator::Implementation::finish(
    std::array<const CompileRecord *, 2> Records, bool IsDamaged) {
  const auto [Before, After] = Records;
  const bool HasRecords = Before != nullptr && After != nullptr;
  std::array<bool, 2> HasFailed{};
  for (const ComparisonSide Side : ComparisonSides) {
    if (Records[Side] == nullptr)
      continue;
    if (!IsDamaged)
      checkRecord(Side, *Records[Side]);
    HasFailed[Side] = !describeFailure(*Records[Side]).empty();
    Directory = Records[Side]->Directory;
  }
  if (!IsDamaged && (Before == nullptr) != (After == nullptr))
    Result.Problems.push_back(
        {Compile.Files[Before == nullptr ? BeforeSide : AfterSide], 0,
         "it is not a record, but the other input is"});
  if (HasRecords &&
      !std::equal(
          Before->Inputs.begin(), Before->Inputs.end(), After->Inputs.begin(),
          After->Inputs.end(),
          [](const auto &A, const auto &B) { return A.Hash == B.Hash; }) &&
      (HasFailed == std::array{false, false} || Before->Inputs.empty() ||
       After->Inputs.empty() ||
       Before->Inputs[0].Hash != After->Inputs[0].Hash))
    Result.Problems.push_back({Compile.Files[AfterSide], 0,
                               "the two builds compiled different texts of '" +
                                   After->Source +
                                   "' or of its INCLUDE files"});
  const bool HasProblems = IsDamaged || !Result.Problems.empty();
  pairRemainingRoutines(HasProblems ? std::array{true, true} : HasFailed);
  checkOutlinedUses();
  if (!HasProblems)
    compareFindings(HasFailed);
  if (HasRecords && !HasProblems && hasKnownOutcome(*Before) &&
      hasKnownOutcome(*After))
    compareOutcomes(*Before, *After);
  Result.CompileCount = 1;
  for (auto &[Key, Cause] : Result.Causes)
    Cause.CompileCount = 1;
  return std::move(Result);
}

CompileComparator::CompileComparator()
    : Impl(std::make_unique<Implementation>()) {}
CompileComparator::~CompileComparator() = default;

void CompileComparator::begin(ComparedItem Compile) {
  const auto Previous = std::exchange(Impl, std::make_unique<Implementation>());
  Impl->Search = std::move(Previous->Search);
  Impl->Compile = std::move(Compile);
}

void CompileComparator::addRoutine(ComparisonSide Side, const DumpRoutine &R) {
  Impl->addRoutine(Side, R);
}

void CompileComparator::addFinding(ComparisonSide Side,
                                   ComparedFinding Finding) {
  Finding.Item = Impl->getItem(Finding.Item.Routine);
  auto &Group = Impl->Findings[{
      compare::removeOutlinedSuffix(Finding.Item.Routine), Finding.RuleId}];
  Group[Side].push_back(std::move(Finding));
}

ComparisonSide CompileComparator::getLaggingSide() const {
  const auto &Counts = Impl->RoutineCounts;
  return Counts[AfterSide] < Counts[BeforeSide] ? AfterSide : BeforeSide;
}

BuildComparison
CompileComparator::finish(std::array<const CompileRecord *, 2> Records,
                          bool IsDamaged) {
  return Impl->finish(Records, IsDamaged);
}

bool hasKnownOutcome(const CompileRecord &Record) {
  return Record.Status != CompileEnd::Crashed || Record.Crash.has_value() ||
         Record.ExitStatus.has_value();
}

} // namespace ili
