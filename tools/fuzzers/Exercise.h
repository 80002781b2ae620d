// Runs the verifier and every report on one routine.
#ifndef ILI_TOOLS_FUZZERS_EXERCISE_H
#define ILI_TOOLS_FUZZERS_EXERCISE_H

#include "ili/Dump/Reducer.h"
#include "ili/Dump/Writer.h"
#include "ili/Report/Graph.h"
#include "ili/Report/Report.h"
#include "ili/Verify/Verifier.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <tuple>

namespace ili::fuzz {

inline void require(bool Condition, const char *Property) {
  if (Condition)
    return;
  std::fprintf(stderr, "property violated: %s\n", Property);
  std::abort();
}

inline bool haveSameFindings(const Result &LHS, const Result &RHS) {
  const auto GetKey = [](const Finding &F) {
    return std::tie(F.RuleId, F.Location.Block, F.Location.Statement,
                    F.Location.Node, F.Location.Operand);
  };
  return std::equal(LHS.Findings.begin(), LHS.Findings.end(),
                    RHS.Findings.begin(), RHS.Findings.end(),
                    [&](const Finding &First, const Finding &Second) {
                      return GetKey(First) == GetKey(Second);
                    });
}

inline void runReports(const View &IR,
                       const std::vector<Diagnostic> &Diagnostics) {
  Summary Totals;
  for (const Diagnostic &Diag : Diagnostics)
    Totals.add(Diag);
  const Listing RoutineListing = makeListing(IR);
  const auto Render = [&](const std::unique_ptr<Report> &Format) {
    std::string Out;
    Format->addRoutine(Diagnostics, nullptr, Out);
    Format->addRoutine(Diagnostics, &RoutineListing, Out);
    Format->finish(Totals, Out);
    return Out;
  };
  std::string Output = Render(makeTextReport({})) + Render(makeJsonReport()) +
                       drawControlFlow(IR, Diagnostics) +
                       drawExpression(IR, IR.Nodes.Count - 1, Diagnostics);
  // One report for the whole run, because its preamble takes long to make.
  static const std::unique_ptr<Report> Sarif = makeSarifReport("0");
  Sarif->addRoutine(Diagnostics, nullptr, Output);
  require(Output.find('\x1b') == std::string::npos,
          "no report contains an ESC character");
}

inline void exercise(const DumpRoutine &Parsed, Verifier &Checker) {
  const View IR = Parsed.IR.view();
  for (const Level CheckLevel :
       {Level::Block, Level::Statement, Level::Shallow})
    Checker.verifyRoutine(IR, CheckLevel);
  const Result CheckResult = Checker.verifyRoutine(IR);
  require(haveSameFindings(Checker.verifyRoutine(IR), CheckResult),
          "a second check has the same findings");

  // After the first few, further findings add time and little coverage.
  std::vector<Diagnostic> Diagnostics;
  for (const Finding &F : CheckResult.Findings)
    if (Diagnostics.size() < 3 || &F == &CheckResult.Findings.back())
      Diagnostics.push_back(describe(Parsed, F));
  runReports(IR, Diagnostics);
  writeDump(IR);
  writeSnapshot(IR, {});
  // Reduction checks the routine many times over, so only some inputs get it.
  if (!CheckResult.Findings.empty() && IR.Nodes.Count < 32 &&
      IR.Nodes.Count % 4 == 0)
    reduceRoutine(Parsed, CheckResult.Findings.back(), Checker);

  // An out-of-range link could refer to the added node.
  if (std::none_of(
          CheckResult.Findings.begin(), CheckResult.Findings.end(),
          [](const Finding &F) { return F.RuleId == Rule::LinkRange; })) {
    Parsed.IR.Nodes.push_back({DeletedOpcode, {}, 0});
    require(
        haveSameFindings(Checker.verifyRoutine(Parsed.IR.view()), CheckResult),
        "an unused node changes no finding");
    Parsed.IR.Nodes.pop_back();
  }
}

} // namespace ili::fuzz

#endif
