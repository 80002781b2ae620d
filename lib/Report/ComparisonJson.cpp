// The comparison as JSON. docs/comparing.md lists the fields.
#include "Report/JsonStream.h"
#include "ili/Report/ComparisonReport.h"

namespace ili {
namespace {

constexpr std::array<const char *, 2> ComparisonSideNames = {"before", "after"};

Json serializeItem(const ComparedItem &Item) {
  Json Object = Json::object();
  setIfPresent(Object, "source", Item.Source);
  setIfPresent(Object, "routine", Item.Routine);
  setIfPresent(Object, "before_file", Item.Files[BeforeSide]);
  setIfPresent(Object, "after_file", Item.Files[AfterSide]);
  return Object;
}

Json serializeItems(const std::vector<ComparedItem> &Items) {
  return serializeList(Items, serializeItem);
}

Json serializeFinding(const ComparedFinding &Finding) {
  Json Object = serializeItem(Finding.Item);
  Object["line"] = Finding.SourceLine;
  Object["rule"] = Finding.RuleId;
  Object["severity"] = getSpelling(Finding.Severity);
  Object["message"] = Finding.Message;
  if (!Finding.Site.Frames.empty())
    Object["place"] = serializeFrame(Finding.Site.Frames[0]);
  return Object;
}

Json serializeOrigin(const DifferenceOrigin &Origin) {
  Json Object = {{"side", ComparisonSideNames[Origin.Side]}};
  setIfPresent(Object, "key", Origin.Key);
  setIfPresent(Object, "ilm", Origin.Site.Ilm);
  Object["frames"] = serializeList(Origin.Site.Frames, serializeFrame);
  return Object;
}

Json serializeCause(const ComparisonCause &Cause,
                    const ComparisonReportOptions &Options) {
  constexpr std::array<const char *, 3> KindNames = {"failure", "code",
                                                     "output"};
  const RoutineDifference &Difference = Cause.Example.Difference;
  Json Example = serializeItem(Cause.Example.Item);
  if (Cause.Kind == CauseKind::Code) {
    Example["verdict"] = getSpelling(Difference.Verdict);
    Example["kind"] = getSpelling(Difference.Kind);
  }
  Example["message"] = Difference.Message;
  setIfPresent(Example, "file", Difference.SourceFile);
  if (Difference.SourceLine > 0)
    Example["line"] = Difference.SourceLine;
  if (Options.ReadSource)
    setIfPresent(Example, "text",
                 Options.ReadSource(Cause.Example).value_or(""));
  for (const ComparisonSide Side : ComparisonSides)
    setIfPresent(Example, ComparisonSideNames[Side],
                 Difference.Statements[Side]);
  setIfPresent(Example, "counterexample", Difference.Counterexample);
  Example["made_by"] = serializeList(Difference.Origins, serializeOrigin);
  setIfPresent(Example, "command", Cause.Example.Command);

  Json Object = {{"kind", KindNames[static_cast<size_t>(Cause.Kind)]}};
  if (!Cause.Frame.Function.empty())
    Object["place"] = serializeFrame(Cause.Frame);
  Object["differences"] = Cause.DifferenceCount;
  Object["routines"] = Cause.RoutineCount;
  Object["compiles"] = Cause.CompileCount;
  Object["example"] = std::move(Example);
  return Object;
}

} // namespace

std::string formatComparisonJson(const BuildComparison &Result,
                                 const ComparisonReportOptions &Options) {
  Json Totals = {{"status", Result.getExitStatus()},
                 {"compiles", Result.CompileCount}};
  for (size_t Verdict = 0; Verdict < Result.RoutineCounts.size(); ++Verdict)
    Totals[std::string(getSpelling(static_cast<ComparisonVerdict>(Verdict)))] =
        Result.RoutineCounts[Verdict];
  Totals["equivalence"] = "sampled";
  Totals["limitations"] = Result.Limitations;

  Json Root = {{"version", 1}, {"comparison", std::move(Totals)}};
  Root["causes"] = serializeList(Result.getSortedCauses(),
                                 [&](const ComparisonCause *Cause) {
                                   return serializeCause(*Cause, Options);
                                 });
  Root["changed_routines"] =
      serializeList(Result.ChangedRoutines, [](const auto &Changed) {
        Json Object = serializeItem(Changed.first);
        Object["verdict"] = getSpelling(Changed.second);
        return Object;
      });
  Root["new_failures"] = serializeItems(Result.NewFailures);
  Root["fixed_failures"] = serializeItems(Result.FixedFailures);
  Root["unchanged_failures"] = serializeItems(Result.UnchangedFailures);
  Root["changed_outputs"] = serializeItems(Result.ChangedOutputs);
  for (const ComparisonSide Side : ComparisonSides) {
    const std::string Suffix =
        std::string("_only_") + ComparisonSideNames[Side];
    Root["compiles" + Suffix] = serializeItems(Result.UnpairedCompiles[Side]);
    Root["routines" + Suffix] = serializeItems(Result.UnpairedRoutines[Side]);
    Root[Side == AfterSide ? "new_findings" : "fixed_findings"] =
        serializeList(Result.UnpairedFindings[Side], serializeFinding);
  }
  Root["problems"] =
      serializeList(Result.Problems, [](const InputProblem &Problem) {
        return Json{{"file", Problem.File},
                    {"line", Problem.Line},
                    {"message", Problem.Message}};
      });
  return formatJson(Root) + "\n";
}

} // namespace ili
