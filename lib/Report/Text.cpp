// The text format, in the style of Clang: one diagnostic, and the report, which
// has the findings in input order, then the causes, then the totals.
#include "Support/Formatting.h"
#include "ili/Report/FindingGroups.h"
#include "ili/Report/Report.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace ili {

constexpr size_t ExcerptIndent = 4;

static std::string applyColor(bool UsesColor, const char *Escape,
                              const std::string &Text) {
  return UsesColor ? Escape + Text + "\x1b[0m" : Text;
}

static std::string formatBold(bool UsesColor, const std::string &Text) {
  return applyColor(UsesColor, "\x1b[1m", Text);
}

std::string formatProblem(const Problem &P, bool UsesColor, Severity S) {
  constexpr std::array Colors = {"\x1b[1;36m", "\x1b[1;35m", "\x1b[1;31m"};
  return formatBold(UsesColor,
                    escapeText(P.File) + ":" +
                        (P.Line != 0 ? std::to_string(P.Line) + ":" : "")) +
         " " +
         applyColor(UsesColor, Colors[static_cast<size_t>(S)],
                    std::string(getSpelling(S)) + ":") +
         " " +
         formatBold(UsesColor && S != Severity::Note, escapeText(P.Message)) +
         "\n";
}

static std::string formatHeadline(const Diagnostic &D, bool UsesColor) {
  // The form is FILE:LINE even if the compiler does not know the line.
  return formatProblem({D.File, std::max<uint64_t>(D.Location.Line, 1),
                        D.Message + " [" + D.RuleName + "]"},
                       UsesColor, D.Severity);
}

static std::string formatContextLine(const Diagnostic &D) {
  const DiagnosticLocation &Location = D.Location;
  std::string Out = D.IsCrash && D.Routine.empty()
                        ? "  outside any routine"
                        : "  in routine '" + D.Routine + "'";
  if (Location.Block != 0)
    Out += ", block " + std::to_string(Location.Block);
  if (Location.Statement != 0)
    Out += ", statement " + std::to_string(Location.Statement);
  if (!D.Phase.empty())
    Out += ", phase " + D.Phase;
  if (!D.CrashIlm.empty())
    Out += ", expanding ILM " + D.CrashIlm;
  if (Location.SourceLine != 0)
    Out += (Location.IsSourceLineExact ? ", from " : ", near ") +
           (Location.SourceFile.empty()
                ? "line "
                : truncateText(Location.SourceFile) + ":") +
           std::to_string(Location.SourceLine);
  return escapeText(Out) + "\n";
}

static std::string formatUnderline(const Excerpt &E, size_t Indent,
                                   bool UsesColor) {
  if (E.MarkLength == 0)
    return {};
  const std::string_view Line = E.Lines[0];
  const size_t Column = escapeText(Line.substr(0, E.MarkOffset)).size();
  const size_t Width =
      escapeText(Line.substr(E.MarkOffset, E.MarkLength)).size();
  return std::string(Indent + Column, ' ') +
         applyColor(UsesColor, "\x1b[1;32m",
                    "^" + std::string(Width - 1, '~')) +
         "\n";
}

static std::string formatIndentedLine(std::string_view Line) {
  return std::string(ExcerptIndent, ' ') + escapeText(Line) + "\n";
}

static std::string formatSourceLine(const Diagnostic &D,
                                    const TextOptions &Options) {
  std::optional<std::string> Line;
  if (Options.ReadSource && D.Location.SourceLine != 0)
    Line = Options.ReadSource(D);
  if (!Line)
    return {};
  std::replace(Line->begin(), Line->end(), '\t', ' ');
  return formatIndentedLine(std::to_string(D.Location.SourceLine) + " | " +
                            truncateText(*Line));
}

static std::string formatWaiverLine(const Diagnostic &D) {
  if (D.WaivedBy == nullptr)
    return {};
  return (D.WaivedBy->reportsOnce() ? "  waived, and reported only once: "
                                    : "  waived: ") +
         escapeText(D.WaivedBy->Reason) + "\n";
}

/// Returns `FUNCTION at FILE:LINE`, not escaped.
static std::string formatFrame(const CodeFrame &Frame) {
  return Frame.Function + " at " + Frame.File +
         (Frame.Line != 0 ? ":" + std::to_string(Frame.Line) : "");
}

static std::string formatCreationNote(const Diagnostic &D,
                                      const CreationNote &Note,
                                      bool UsesColor) {
  const std::vector<CodeFrame> &Frames = Note.Site.Frames;
  const std::string &Ilm = Note.Site.Ilm;
  const std::string Message =
      D.IsCrash ? "the compiler stopped in " + Frames[0].Function
                : Frames[0].Function + " made " + Note.Description +
                      (Ilm.empty() ? "" : ", expanding ILM " + Ilm) + " (" +
                      D.getStopOption(Note) + ")";
  std::string Out = formatProblem({Frames[0].File, Frames[0].Line, Message},
                                  UsesColor, Severity::Note);
  for (size_t Index = 1; Index < Frames.size(); ++Index)
    Out += formatIndentedLine("called by " + formatFrame(Frames[Index]));
  return Out;
}

std::string formatDiagnostic(const Diagnostic &D, const TextOptions &Options) {
  std::string Out = formatHeadline(D, Options.UsesColor) +
                    formatContextLine(D) + formatWaiverLine(D) +
                    formatSourceLine(D, Options);
  const std::vector<std::string> &Lines = D.Expression.Lines;
  for (size_t Index = 0; Index < Lines.size(); ++Index) {
    Out += formatIndentedLine(Lines[Index]);
    if (Index == 0)
      Out += formatUnderline(D.Expression, ExcerptIndent, Options.UsesColor);
  }
  for (const RelatedNote &Note : D.Notes)
    Out += formatProblem({D.File, std::max<uint64_t>(Note.Location.Line, 1),
                          Note.Message},
                         Options.UsesColor, Severity::Note) +
           formatIndentedLine(Note.Line);
  for (const CreationNote &Note : D.CreationNotes)
    Out += formatCreationNote(D, Note, Options.UsesColor);
  return Out;
}

/// Returns `a 1, b 2`.
static std::string formatCountMap(const Summary::CountMap &Counts) {
  std::vector<std::string> Items;
  for (const auto &[Name, Count] : Counts)
    Items.push_back(Name + " " + std::to_string(Count));
  return llvm::join(Items, ", ");
}

static std::string formatCompileCounts(const Summary &Totals) {
  std::string Out = "checked: " + formatCount(Totals.Compiles, "compile");
  if (Totals.getUnfinishedCount() != 0)
    Out += ", of which " + std::to_string(Totals.getUnfinishedCount()) +
           " ended early (" + formatCountMap(Totals.UnfinishedCompiles) + ")";
  if (Totals.StaleCompiles != 0)
    Out += "; " + formatCount(Totals.StaleCompiles, "stale record");
  return Out;
}

/// Appends one line for the rules with equal requirements and counts.
static void addSkippedRules(const Summary &Totals,
                            std::vector<std::string> &Lines) {
  std::map<std::pair<std::string, uint64_t>, std::vector<std::string>> Groups;
  for (const auto &[Key, Count] : Totals.Skipped)
    Groups[{Count.DumpRoutines == Count.Routines ? "the plugin or a snapshot"
                                                 : Key.second,
            Count.Routines}]
        .push_back(Key.first);
  for (const auto &[Key, Rules] : Groups)
    Lines.push_back(llvm::join(Rules, ", ") + " skipped in " +
                    formatCount(Key.second, "routine") +
                    (Rules.size() == 1 ? ": it requires " : ": they require ") +
                    Key.first);
}

static std::string formatSummary(const Summary &Totals, bool ShowsAll) {
  std::vector<std::string> Lines;
  if (Totals.Compiles != 0)
    Lines.push_back(formatCompileCounts(Totals));
  if (Totals.Problems != 0)
    Lines.push_back("not checked: " + formatCount(Totals.Problems, "input") +
                    (Totals.Problems == 1 ? " or routine" : " or routines"));
  for (const auto &[Option, Count] : Totals.Partial)
    Lines.push_back("partial check: " + Option + " applied to " +
                    formatCount(Count, "routine"));
  if (!Totals.UnknownOpcodes.empty())
    Lines.push_back(
        "unknown opcodes, whose kinds were not checked (see --opcodes): " +
        llvm::join(Totals.UnknownOpcodes, " "));
  if (Totals.Baselined != 0)
    Lines.push_back("in the baseline: " +
                    formatCount(Totals.Baselined, "finding"));
  if (!Totals.ByRule.empty())
    Lines.push_back("by rule: " + formatCountMap(Totals.ByRule));
  if (!Totals.ByWaiver.empty())
    Lines.push_back("by waiver: " + formatCountMap(Totals.ByWaiver));
  if (!Totals.Suppressed.empty())
    Lines.push_back("routines with suppressed findings (see --strict): " +
                    formatCountMap(Totals.Suppressed));
  addSkippedRules(Totals, Lines);
  if (Totals.UnusedWaivers)
    for (const Waiver *W : *Totals.UnusedWaivers)
      Lines.push_back("unused waiver: " + std::string(W->Name));
  const size_t UnmatchedCount = Totals.UnmatchedEntries.size();
  const size_t ListedCount =
      ShowsAll ? UnmatchedCount : std::min(UnmatchedCount, MaxItemsPerKind);
  for (size_t Index = 0; Index < ListedCount; ++Index)
    Lines.push_back("baseline entry that no longer matches: " +
                    Totals.UnmatchedEntries[Index]);
  if (ListedCount != UnmatchedCount)
    Lines.push_back("and " + std::to_string(UnmatchedCount - ListedCount) +
                    " more; --max-findings=0 shows all");

  std::string Out = formatCount(Totals.getCount(Severity::Error), "error") +
                    ", " +
                    formatCount(Totals.getCount(Severity::Warning), "warning");
  if (Totals.getCount(Severity::Note) != 0)
    Out += ", " + formatCount(Totals.getCount(Severity::Note), "note");
  Out += " in " + formatCount(Totals.Routines, "routine") + " (" +
         formatCount(Totals.Nodes, "node") + ", " +
         formatCount(Totals.Files, "file") + ")\n";
  for (const std::string &Line : Lines)
    Out += "  " + escapeText(Line) + "\n";
  return Out;
}

static std::string formatCauseLine(size_t Index, const FindingGroup &Group) {
  const Diagnostic &D = Group.Example;
  return escapeText(
      "cause " + std::to_string(Index + 1) + ": " + D.RuleName +
      (Group.Frame.File.empty() ? "" : " from " + formatFrame(Group.Frame)) +
      ", " +
      (D.IsCrash
           ? ""
           : formatCount(Group.FindingCount, getSpelling(D.Severity)) + " ") +
      "in " + formatCount(Group.Files.size(), "compile"));
}

/// Returns the command that repeats the compile of the example in gdb.
static std::string formatRerunLine(const FindingGroup &Group) {
  const Diagnostic &D = Group.Example;
  if (!D.HasRerunScript)
    return {};
  const std::string Command = "sh " + quoteShellWord(D.getRerunScript());
  if (D.IsCrash)
    return escapeText("  to repeat it in gdb: " + Command) + "\n";
  for (const CreationNote &Note : D.CreationNotes)
    if (formatFrame(Note.Site.Frames[0]) == formatFrame(Group.Frame))
      return escapeText("  to stop there in gdb: " + Command + " " +
                        quoteShellWord(D.getStopOption(Note))) +
             "\n";
  return {};
}

namespace {

class TextReport final : public Report {
public:
  explicit TextReport(TextOptions Options) : Options(std::move(Options)) {}

  void addRoutine(const std::vector<Diagnostic> &Findings,
                  const Listing *RoutineListing, std::string &Out) override {
    if (RoutineListing != nullptr)
      printListing(Findings, *RoutineListing, Out);
    else if (showsAll() || Findings.empty() || !Findings[0].IsInRecord)
      printFindings(Findings, Out);
    else
      for (const Diagnostic &D : Findings)
        Causes.add(D);
  }
  void addCrash(const Diagnostic &D) override { Causes.add(D); }
  void finish(const Summary &Totals, std::string &Out) override {
    printCauses(Out);
    if (OmittedCount != 0)
      Out += formatCount(OmittedCount, "more finding") +
             " not shown; --max-findings=0 shows all\n";
    Out += formatSummary(Totals, showsAll());
  }

private:
  bool showsAll() const { return Options.MaxFindings == 0; }
  /// Counts an item that stands for \p FindingCount findings, and returns
  /// whether it is within the limit of its severity.
  bool countItem(Severity S, uint64_t FindingCount) {
    if (showsAll() ||
        ++ItemCounts[static_cast<size_t>(S)] <= Options.MaxFindings)
      return true;
    OmittedCount += FindingCount;
    return false;
  }
  void printFindings(const std::vector<Diagnostic> &, std::string &Out);
  void printListing(const std::vector<Diagnostic> &, const Listing &,
                    std::string &Out) const;
  void printCauses(std::string &Out);

  TextOptions Options;
  FindingGroups Causes;
  /// By severity, so that warnings cannot displace an error.
  std::array<uint64_t, 3> ItemCounts{};
  uint64_t OmittedCount = 0;
};

} // namespace

void TextReport::printFindings(const std::vector<Diagnostic> &Findings,
                               std::string &Out) {
  constexpr size_t MinGroupSize = 4;
  std::map<std::string_view, std::vector<const Diagnostic *>> Groups;
  for (const Diagnostic &D : Findings)
    Groups[D.GroupKey].push_back(&D);

  for (const Diagnostic &D : Findings) {
    const std::vector<const Diagnostic *> &Group = Groups[D.GroupKey];
    const bool IsGrouped = !showsAll() && Group.size() >= MinGroupSize;
    if ((IsGrouped && Group[0] != &D) ||
        !countItem(D.Severity, IsGrouped ? Group.size() : 1))
      continue;
    Out += formatDiagnostic(D, Options);
    if (!IsGrouped)
      continue;
    std::string Message = std::to_string(Group.size() - 1) +
                          " similar findings in this routine, at lines ";
    for (size_t Index = 1; Index < Group.size() && Index <= MaxItemsPerKind;
         ++Index)
      Message +=
          (Index > 1 ? ", " : "") + std::to_string(Group[Index]->Location.Line);
    if (Group.size() > MaxItemsPerKind + 1)
      Message += ", ...";
    Out += formatProblem({D.File, Group[1]->Location.Line, Message},
                         Options.UsesColor, Severity::Note);
  }
}

void TextReport::printListing(const std::vector<Diagnostic> &Findings,
                              const Listing &RoutineListing,
                              std::string &Out) const {
  using Key = std::tuple<uint32_t, uint32_t, uint32_t>;
  const auto GetKey = [](const auto &Location) {
    if (Location.Node != 0)
      return Key{0, 0, Location.Node};
    return Location.Statement != 0 ? Key{0, Location.Statement, 0}
                                   : Key{Location.Block, 0, 0};
  };
  std::map<Key, std::string> Annotations;
  for (const Diagnostic &D : Findings)
    Annotations[GetKey(D.Location)] +=
        formatUnderline(D.Expression, Listing::NodeIndent, Options.UsesColor) +
        formatHeadline(D, Options.UsesColor) + formatWaiverLine(D);

  Out += formatBold(Options.UsesColor, escapeText(RoutineListing.Title)) + "\n";
  for (const ListingRow &Row : RoutineListing.Rows) {
    Out += escapeText(Row.Text) + "\n";
    if (const auto Entry = Annotations.extract(GetKey(Row)))
      Out += Entry.mapped();
  }
  for (const auto &[UnlistedKey, Text] : Annotations)
    Out += Text;
  Out += "\n";
}

void TextReport::printCauses(std::string &Out) {
  const std::vector<FindingGroup> Groups = Causes.getSorted();
  // Each example takes half a screen, so an index precedes them.
  if (Groups.size() > 1) {
    for (size_t Index = 0; Index < std::min(Groups.size(), MaxItemsPerKind);
         ++Index)
      Out += formatCauseLine(Index, Groups[Index]) + "\n";
    if (Groups.size() > MaxItemsPerKind)
      Out += "and " +
             formatCount(Groups.size() - MaxItemsPerKind, "more cause") + "\n";
    Out += "\n";
  }
  for (size_t Index = 0; Index < Groups.size(); ++Index)
    if (const FindingGroup &Group = Groups[Index];
        countItem(Group.Example.Severity, Group.FindingCount))
      Out += formatBold(Options.UsesColor, formatCauseLine(Index, Group)) +
             (Group.Example.IsCrash ? "; the first:\n" : "; the smallest:\n") +
             formatDiagnostic(Group.Example, Options) + formatRerunLine(Group) +
             "\n";
}

std::unique_ptr<Report> makeTextReport(TextOptions Options) {
  return std::make_unique<TextReport>(std::move(Options));
}

} // namespace ili
