#include "Support/Builders.h"
#include "Support/Findings.h"
#include "ili/Analysis/Accesses.h"
#include "ili/Analysis/ControlFlow.h"
#include "ili/Analysis/Uses.h"
#include "ili/Report/Diagnostic.h"
#include "ili/Rules/RuleContext.h"

#include <algorithm>

namespace ili::test {
namespace {

/// A fork's rule, which runs after the built-in ones. In a routine named
/// `probe`, it reports which analyses were cached, and then uses each of them.
void checkAnalysisProbe(const Routine &R, RuleContext &Context) {
  if (str(R.getView().RoutineName) != "probe")
    return;
  FindingBuilder &Builder = Context.emitFinding(
      R.getBlock(0),
      "cached:", R.hasCachedAnalysis<ControlFlow>() ? " cfg" : "",
      R.hasCachedAnalysis<AccessFinder>() ? " accesses" : "",
      R.hasCachedAnalysis<UseFinder>() ? " uses" : "");
  const auto Count = [](const auto &Range) {
    return static_cast<int64_t>(Range.size());
  };
  Builder.setMessage(
      "; branches: ", Count(R.getAnalysis<ControlFlow>().branches()),
      ", accesses: ", Count(R.getAnalysis<AccessFinder>().accesses()),
      ", uses: ", Count(R.getAnalysis<UseFinder>().uses()));
}

const RuleRegistration
    AnalysisProbe(RuleInfo("analysis-probe").setCheck(checkAnalysisProbe));

/// Returns the probe's message for a loop, with only the built-in \p Enabled.
std::string runAnalysisProbe(const std::vector<Rule> &Enabled) {
  RoutineBuilder Builder;
  Builder.Header.RoutineName = toText("probe");
  Builder.addLoops(1, /*AreNested=*/false);
  Builder.finish();
  Policy Rules;
  for (const Rule Id : BuiltinRules)
    if (std::count(Enabled.begin(), Enabled.end(), Id) == 0)
      Rules.disable(Id);
  const View IR = Builder.view();
  Verifier Checks(Rules);
  // The second check must not see the analyses of the first.
  Checks.verifyRoutine(IR);
  const Result Outcome = Checks.verifyRoutine(IR);
  REQUIRE(Outcome.Findings.size() == 1);
  return describe(IR, Outcome.Findings[0]).Message;
}

} // namespace

TEST_CASE("only the analyses of enabled rules are computed") {
  const std::string Counts = "; branches: 1, accesses: 3, uses: 2";
  CHECK(runAnalysisProbe({Rule::LinkKind}) == "cached:" + Counts);
  CHECK(runAnalysisProbe({Rule::LoopHead}) == "cached: cfg" + Counts);
  CHECK(runAnalysisProbe({Rule::BadAddress}) == "cached: accesses" + Counts);
  CHECK(runAnalysisProbe({Rule::CallStale}) == "cached: uses" + Counts);
}

TEST_CASE("a Routine built from a View has the facts of a deep check") {
  for (const Rule Id : BuiltinRules)
    withRoutine(expandShorthand(getExample(Id)),
                [&](const DumpRoutine &Parsed) {
                  const View IR = Parsed.IR.view();
                  const uint32_t Expected = Verifier().verifyRoutine(IR).Facts;
                  const Routine R(IR);
                  uint32_t Actual = 0;
                  for (uint32_t Bit = 1; Bit != 0; Bit <<= 1)
                    Actual |= R.hasFacts(Bit) ? Bit : 0;
                  CAPTURE(getRuleInfo(Id).Id);
                  CHECK(Actual == Expected);
                });
}

TEST_CASE("an analysis is computed on first use") {
  RoutineBuilder Builder;
  Builder.addLoops(1, /*AreNested=*/false);
  Builder.finish();
  const View IR = Builder.view();
  const Routine R(IR);
  CHECK(R.hasFacts(Fact::ValidLists | Fact::ValidNodes));
  CHECK_FALSE(R.hasCachedAnalysis<ControlFlow>());
  CHECK(R.hasFacts(Fact::ControlFlow));
  CHECK(R.hasCachedAnalysis<ControlFlow>());
  CHECK_FALSE(R.hasCachedAnalysis<AccessFinder>());
  CHECK(R.getAnalysis<AccessFinder>().accesses().size() == 3);
  CHECK(R.hasCachedAnalysis<AccessFinder>());
}

} // namespace ili::test
