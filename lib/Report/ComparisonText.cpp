// The comparison as text and as Markdown, which have the same lines.
#include "Support/Formatting.h"
#include "Support/StringUtils.h"
#include "ili/Report/ComparisonReport.h"
#include "ili/Report/Report.h"

#include <algorithm>
#include <utility>

namespace ili {
namespace {

/// Causes beyond MaxCauses get one line each, up to this many.
constexpr size_t MaxBriefCauses = 6;
constexpr size_t MaxListedItems = 3;
constexpr size_t MaxShownOrigins = 3;

/// A heading and the lines below it, not yet escaped.
struct ComparisonSection {
  std::string Heading;
  std::vector<std::string> Lines;
};

std::string formatCodeFrame(const CodeFrame &Frame) {
  return Frame.Function + " (" + Frame.File.substr(Frame.File.rfind('/') + 1) +
         (Frame.Line != 0 ? ":" + std::to_string(Frame.Line) : "") + ")";
}

std::string formatCallers(const CreationSite &Site) {
  constexpr size_t MaxFrames = 4;
  std::string Text;
  for (size_t Index = 0; Index < std::min(Site.Frames.size(), MaxFrames);
       ++Index)
    Text += (Index == 0 ? "" : " < ") + formatCodeFrame(Site.Frames[Index]);
  return Text + (Site.Ilm.empty() ? "" : ", ILM " + Site.Ilm);
}

std::string formatComparedItem(const ComparedItem &Item) {
  const std::string &File =
      Item.Files[Item.Files[AfterSide].empty() ? BeforeSide : AfterSide];
  return (Item.Source.empty() ? File : Item.Source) +
         (Item.Routine.empty() ? "" : ": " + truncateText(Item.Routine));
}

/// Like formatComparedItem(), with \p Line after the source file.
std::string formatItemAtLine(ComparedItem Item, int32_t Line) {
  if (!Item.Source.empty() && Line > 0)
    Item.Source += ":" + std::to_string(Line);
  return formatComparedItem(Item);
}

std::string formatComparedFinding(const ComparedFinding &Finding) {
  const std::vector<CodeFrame> &Frames = Finding.Site.Frames;
  return Finding.RuleId +
         (Frames.empty() ? "" : " from " + formatCodeFrame(Frames[0])) + ": " +
         formatItemAtLine(Finding.Item, Finding.SourceLine) + ": " +
         std::string(getSpelling(Finding.Severity)) + ": " +
         truncateText(Finding.Message);
}

std::string formatUnpairedCompile(const ComparedItem &Item) {
  return Item.Files[BeforeSide] + Item.Files[AfterSide] +
         (Item.Source.empty() ? "" : " (" + Item.Source + ")");
}

ComparisonSection formatTotals(const BuildComparison &Result) {
  uint64_t RoutineCount = 0;
  std::string Counts;
  for (const ComparisonVerdict Verdict :
       {ComparisonVerdict::Same, ComparisonVerdict::Equivalent,
        ComparisonVerdict::Different, ComparisonVerdict::Undecided}) {
    RoutineCount += Result.getCount(Verdict);
    Counts += (Counts.empty() ? ": " : ", ") +
              std::to_string(Result.getCount(Verdict)) + " " +
              std::string(getSpelling(Verdict));
  }
  ComparisonSection Totals;
  Totals.Heading = "compared " + formatCount(RoutineCount, "routine") + " in " +
                   formatCount(Result.CompileCount, "compile") + Counts;
  std::string Others;
  const auto AddCount = [&](size_t Count, const char *Noun) {
    if (Count != 0)
      Others += (Others.empty() ? "" : ", ") + formatCount(Count, Noun);
  };
  AddCount(Result.NewFailures.size(), "new failure");
  AddCount(Result.FixedFailures.size(), "fixed failure");
  AddCount(Result.ChangedOutputs.size(), "unexplained output change");
  AddCount(Result.UnpairedRoutines[0].size() +
               Result.UnpairedRoutines[1].size(),
           "unpaired routine");
  AddCount(Result.UnpairedCompiles[0].size() +
               Result.UnpairedCompiles[1].size(),
           "unpaired compile");
  AddCount(Result.UnpairedFindings[AfterSide].size(), "new finding");
  AddCount(Result.UnpairedFindings[BeforeSide].size(), "fixed finding");
  AddCount(Result.Problems.size(), "input error");
  if (!Others.empty())
    Totals.Lines.push_back(Others);
  if (Result.getExitStatus() == 2)
    Totals.Lines.emplace_back("the comparison is incomplete: some input could "
                              "not be compared");
  if (Result.getCount(ComparisonVerdict::Equivalent) != 0)
    Totals.Lines.emplace_back("note: equivalence is tested on sampled values, "
                              "and is not proved");
  for (const std::string &Limitation : Result.Limitations)
    Totals.Lines.push_back("note: " + Limitation);
  return Totals;
}

std::vector<std::string> formatExample(const ComparisonCause &Cause,
                                       const ComparisonReportOptions &Options) {
  const CauseExample &Example = Cause.Example;
  const RoutineDifference &Difference = Example.Difference;
  ComparedItem Location = Example.Item;
  if (!Difference.SourceFile.empty())
    Location.Source = Difference.SourceFile;
  const bool IsUndecided = Difference.Verdict == ComparisonVerdict::Undecided;
  std::vector<std::string> Lines = {
      "  " + formatItemAtLine(Location, Difference.SourceLine) +
      (IsUndecided ? ": undecided: " : ": ") + Difference.Message};
  if (const std::optional<std::string> Source =
          Options.ReadSource ? Options.ReadSource(Example) : std::nullopt)
    Lines.push_back("  | " + truncateText(trim(*Source)));
  for (const ComparisonSide Side : ComparisonSides)
    if (!Difference.Statements[Side].empty())
      Lines.push_back((Side == BeforeSide ? "-   " : "+   ") +
                      Difference.Statements[Side]);
  if (!Difference.Counterexample.empty())
    Lines.push_back("  counterexample: " +
                    truncateText(Difference.Counterexample));

  // A site that two origins share is shown once.
  std::set<std::string> ShownSites;
  std::array<bool, 2> HasNode{};
  for (const DifferenceOrigin &Origin : Difference.Origins) {
    const std::string Label =
        std::string(Origin.Side == BeforeSide ? "  before, " : "  ") +
        (Origin.Key.empty()                          ? "in "
         : Origin.Key[0] == 's'                      ? "statement added by "
         : std::exchange(HasNode[Origin.Side], true) ? "used by "
                                                     : "created by ");
    const std::string Callers = formatCallers(Origin.Site);
    if (ShownSites.size() < MaxShownOrigins &&
        ShownSites.insert(Callers).second)
      Lines.push_back(Label + Callers);
  }
  if (!Example.Command.empty())
    Lines.push_back((Cause.Kind == CauseKind::Failure
                         ? "  to repeat it: "
                         : "  to stop there in gdb: ") +
                    Example.Command);
  return Lines;
}

std::string formatCauseTitle(const ComparisonCause &Cause) {
  const std::string Compiles = formatCount(Cause.CompileCount, "compile");
  const bool HasFrame = !Cause.Frame.Function.empty();
  const std::string Frame = formatCodeFrame(Cause.Frame);
  if (Cause.Kind == CauseKind::Failure)
    return "failure" + (HasFrame ? " in " + Frame : "") + ": " + Compiles;
  if (Cause.Kind == CauseKind::Output)
    return "same ILI, other output, so the change is in the bridge or in "
           "data: " +
           Compiles;
  return std::string(getSpelling(Cause.Example.Difference.Kind)) +
         (HasFrame ? " from " + Frame : "") + ": " +
         formatCount(Cause.DifferenceCount, "difference") + " in " +
         formatCount(Cause.RoutineCount, "routine") + " of " + Compiles;
}

/// Returns the totals, then the causes, then the lists of items.
std::vector<ComparisonSection>
makeSections(const BuildComparison &Result,
             const ComparisonReportOptions &Options) {
  std::vector<ComparisonSection> Sections = {formatTotals(Result)};
  const bool ShowsAll = Options.MaxCauses == 0;
  const std::vector<const ComparisonCause *> Causes = Result.getSortedCauses();
  std::vector<std::string> BriefCauses;
  for (size_t Index = 0; Index < Causes.size(); ++Index) {
    const std::string Title = "cause " + std::to_string(Index + 1) + ": " +
                              formatCauseTitle(*Causes[Index]);
    if (ShowsAll || Index < Options.MaxCauses)
      Sections.push_back({Title, formatExample(*Causes[Index], Options)});
    else if (BriefCauses.size() < MaxBriefCauses)
      BriefCauses.push_back("  " + Title);
  }
  if (!BriefCauses.empty())
    Sections.push_back(
        {formatCount(Causes.size() - Options.MaxCauses, "more cause") +
             " (--max-findings=0 shows all):",
         BriefCauses});

  const auto AddList = [&](const char *Heading, const auto &Items,
                           auto Format) {
    if (Items.empty())
      return;
    const size_t Count =
        ShowsAll ? Items.size() : std::min(Items.size(), MaxListedItems);
    ComparisonSection &List = Sections.emplace_back();
    List.Heading =
        std::string(Heading) + " (" +
        (Count < Items.size() ? std::to_string(Count) + " of " : "") +
        std::to_string(Items.size()) + "):";
    for (size_t Index = 0; Index < Count; ++Index)
      List.Lines.push_back("  " + Format(Items[Index]));
  };
  AddList("compiles that now fail", Result.NewFailures, formatComparedItem);
  AddList("compiles that no longer fail", Result.FixedFailures,
          formatComparedItem);
  AddList("compiles that fail on both sides, compared up to the failure",
          Result.UnchangedFailures, formatComparedItem);
  AddList("compiles only before", Result.UnpairedCompiles[BeforeSide],
          formatUnpairedCompile);
  AddList("compiles only after", Result.UnpairedCompiles[AfterSide],
          formatUnpairedCompile);
  AddList("routines only before", Result.UnpairedRoutines[BeforeSide],
          formatComparedItem);
  AddList("routines only after", Result.UnpairedRoutines[AfterSide],
          formatComparedItem);
  AddList("new findings", Result.UnpairedFindings[AfterSide],
          formatComparedFinding);
  AddList("fixed findings", Result.UnpairedFindings[BeforeSide],
          formatComparedFinding);
  return Sections;
}

/// Returns a run of backticks that is longer than any in \p Text.
std::string makeCodeFence(std::string_view Text, size_t MinLength) {
  size_t RunLength = 0;
  for (const char Byte : Text) {
    RunLength = Byte == '`' ? RunLength + 1 : 0;
    MinLength = std::max(MinLength, RunLength + 1);
  }
  std::string Fence(MinLength, '`');
  return Fence;
}

} // namespace

std::string formatComparisonText(const BuildComparison &Result,
                                 const ComparisonReportOptions &Options) {
  std::string Text;
  const auto AddLine = [&](const std::string &Line, const char *Color) {
    const bool IsColored = Options.UsesColor && Color != nullptr;
    Text += (IsColored ? Color : "") + escapeText(Line) +
            (IsColored ? "\x1b[0m\n" : "\n");
  };
  bool FollowsList = false;
  for (const ComparisonSection &Section : makeSections(Result, Options)) {
    const bool IsList = Section.Heading.back() == ':';
    if (!Text.empty() && !(IsList && FollowsList))
      Text += '\n';
    FollowsList = IsList;
    // The first bytes of a report identify it, so they have no escape code.
    AddLine(Section.Heading, Text.empty() ? nullptr : "\x1b[1m");
    for (const std::string &Line : Section.Lines)
      AddLine(Line, Line[0] == '-'   ? "\x1b[31m"
                    : Line[0] == '+' ? "\x1b[32m"
                                     : nullptr);
  }
  return Text;
}

std::string formatComparisonMarkdown(const BuildComparison &Result,
                                     const ComparisonReportOptions &Options) {
  std::vector<ComparisonSection> Sections = makeSections(Result, Options);
  if (!Result.Problems.empty()) {
    Sections.push_back({"input errors:", {}});
    for (const InputProblem &Problem : Result.Problems)
      if (Options.MaxCauses == 0 ||
          Sections.back().Lines.size() < MaxListedItems)
        Sections.back().Lines.push_back("  " + Problem.File + ": " +
                                        Problem.Message);
  }
  // The totals hold no text from the input. All other text is inside code.
  std::string Text = "<!-- ili-verify comparison -->\n### ili-verify " +
                     Sections[0].Heading + "\n";
  for (const std::string &Line : Sections[0].Lines)
    Text += "- " + Line + "\n";
  for (size_t Index = 1; Index < Sections.size(); ++Index) {
    const std::string Heading = escapeText(Sections[Index].Heading);
    std::string Body;
    for (const std::string &Line : Sections[Index].Lines)
      Body += escapeText(Line) + "\n";
    const std::string Span = makeCodeFence(Heading, 1);
    const std::string Fence = makeCodeFence(Body, 3);
    Text.append("\n#### ").append(Span).append(Heading).append(Span);
    Text.append("\n").append(Fence).append("diff\n").append(Body);
    Text.append(Fence).append("\n");
  }
  return Text;
}

} // namespace ili
