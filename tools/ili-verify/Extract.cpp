// --reduce and --graph.
#include "ChunkFilter.h"
#include "Commands.h"
#include "Dot.h"
#include "Output.h"
#include "OutputGuard.h"
#include "ProblemPrinter.h"
#include "RunStatistics.h"
#include "Support/StringUtils.h"
#include "ili/Dump/Reducer.h"
#include "ili/Report/Graph.h"
#include "ili/Report/Report.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>

namespace ili::tool {
namespace {

/// Reduces or draws the first of the most severe selected findings.
class Extractor {
public:
  explicit Extractor(const Options &Opts) : Opts(Opts) {}

  /// \p Reported are the findings of \p Outcome that passed the filter.
  void addRoutine(const DumpRoutine &R, const Result &Outcome,
                  const std::vector<Diagnostic> &Reported, Verifier &Checks);
  std::string getFailureMessage() const;

  std::optional<std::string> Text;

private:
  bool isSelected(const View &, const Finding &) const;
  std::optional<std::string>
  drawStatement(const Store &, const Finding *,
                const std::vector<Diagnostic> &) const;

  const Options &Opts;
  /// The severity of the finding in Text. Unset for a routine without one.
  std::optional<Severity> TextSeverity;
  bool HasIrreducibleFinding = false;
};

} // namespace

/// Marks \p Dump as reduced, and escapes the names that came from the input.
static std::string formatReducedDump(llvm::StringRef Dump) {
  std::string Out(ReducedDumpHeader);
  while (!Dump.empty()) {
    std::string Line(takeUntil(Dump, '\n'));
    std::replace(Line.begin(), Line.end(), '\t', ' ');
    Out.append(escapeText(Line)) += '\n';
  }
  return Out;
}

bool Extractor::isSelected(const View &IR, const Finding &F) const {
  const IRLocation &Location = F.Location;
  return (Opts.SelectedRules.empty() ||
          llvm::is_contained(Opts.SelectedRules, F.RuleId)) &&
         (!Opts.SelectedStatement ||
          *Opts.SelectedStatement ==
              IR.Statements.getNumber(Location.Statement)) &&
         (Opts.Graph != GraphKind::Expression || Location.Node != 0 ||
          Location.Statement != 0);
}

std::optional<std::string>
Extractor::drawStatement(const Store &IR, const Finding *F,
                         const std::vector<Diagnostic> &Reported) const {
  if (F != nullptr)
    return drawExpression(IR.view(),
                          F->Location.Statement != 0
                              ? IR.Statements[F->Location.Statement].Root
                              : F->Location.Node,
                          Reported);
  for (const StatementRecord &Stmt : IR.Statements)
    if (Stmt.List.Number != 0 && Stmt.List.Number == Opts.SelectedStatement)
      return drawExpression(IR.view(), Stmt.Root, Reported);
  return std::nullopt;
}

void Extractor::addRoutine(const DumpRoutine &R, const Result &Outcome,
                           const std::vector<Diagnostic> &Reported,
                           Verifier &Checks) {
  const View IR = R.IR.view();
  std::set<std::string_view> ReportedKeys;
  for (const Diagnostic &D : Reported)
    ReportedKeys.insert(D.PhaseKey);
  const Finding *Selected = nullptr;
  std::optional<Severity> SelectedSeverity;
  for (const Finding &F : Outcome.Findings)
    if (F.Severity > SelectedSeverity && isSelected(IR, F) &&
        ReportedKeys.count(getIdentity(IR, F).PhaseKey) != 0) {
      Selected = &F;
      SelectedSeverity = F.Severity;
    }
  if (Text && SelectedSeverity <= TextSeverity)
    return;

  std::optional<std::string> NewText;
  if (Opts.Graph == GraphKind::ControlFlow) {
    NewText = drawControlFlow(IR, Reported);
  } else if (Opts.Graph == GraphKind::Expression) {
    NewText = drawStatement(R.IR, Selected, Reported);
  } else if (Selected != nullptr) {
    if (const auto Dump = reduceRoutine(R, *Selected, Checks, Opts.CheckLevel))
      NewText = formatReducedDump(*Dump);
    HasIrreducibleFinding |= !NewText;
  }
  if (NewText) {
    Text = std::move(NewText);
    TextSeverity = SelectedSeverity;
  }
}

std::string Extractor::getFailureMessage() const {
  if (HasIrreducibleFinding)
    return "a finding on a corrupt block or statement list cannot be reduced";
  if (Opts.Reduce)
    return "the input has no matching finding to reduce";
  return Opts.SelectedStatement
             ? "the input has no statement " +
                   std::to_string(*Opts.SelectedStatement)
             : "no finding names a node; select a statement with --statement";
}

ExitStatus runExtract(RunConfig &Config) {
  const Options &Opts = Config.Opts;
  Extractor Extracted(Opts);
  std::map<uint32_t, std::vector<Diagnostic>> FindingsByLine;
  Worker FirstPass(Config);
  Worker SecondPass(Config, [&](const std::string &, const DumpRoutine &R,
                                const Result &Outcome, Verifier &Checks) {
    Extracted.addRoutine(R, Outcome, FindingsByLine[R.Line], Checks);
  });
  ChunkFilter Filter(Config);
  RunStatistics Stats(Config);
  ProblemPrinter Problems(Opts.MaxFindings == 0);
  InputReader Input(Config.Files);
  DumpText Text;
  for (CheckedChunk Chunk; Input.readChunk(Text, Chunk.Info); Chunk = {}) {
    FirstPass.check(Text, Chunk);
    Filter.apply(Chunk, Stats.Totals);
    Stats.add(Chunk);
    for (const Problem &P : Chunk.Problems)
      Problems.add(P);
    // The IR is gone after filtering, so a chunk with a candidate is reparsed.
    FindingsByLine.clear();
    for (CheckedRoutine &R : Chunk.Routines)
      if (!R.Findings.empty())
        FindingsByLine[R.Line] = std::move(R.Findings);
    if (!FindingsByLine.empty() || (!Extracted.Text && !Opts.Reduce)) {
      CheckedChunk Discarded;
      SecondPass.check(Text, Discarded);
    }
  }
  for (const Problem &P : Filter.checkRuleIds(Stats.Totals))
    Problems.add(P);
  for (const Problem &P : Stats.finish())
    Problems.add(P);
  Problems.finish();
  Filter.finish(Stats.Totals);
  const ExitStatus Status = Stats.getExitStatus();
  std::optional<std::string> &Contents = Extracted.Text;
  if (!Contents && (Stats.Totals.Routines != 0 || Status != NotChecked))
    reportError(Extracted.getFailureMessage());

  const std::string Extension =
      std::filesystem::path(Opts.OutputFile).extension();
  if (Contents && !Opts.Reduce && (Extension == ".svg" || Extension == ".png"))
    Contents = renderWithDot(*Contents, Extension.substr(1));
  if (!Contents)
    return NotChecked;
  Output Out(Opts.OutputFile);
  Out.write(*Contents);
  return Out.close() ? Status : NotChecked;
}

} // namespace ili::tool
