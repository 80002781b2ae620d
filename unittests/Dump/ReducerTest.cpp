#include "ili/Dump/Reducer.h"

#include "Support/Builders.h"
#include "Support/Findings.h"

#include <algorithm>

namespace ili::test {
namespace {

std::optional<std::string> reduceFirstFinding(const DumpRoutine &Parsed) {
  Verifier Checker;
  return reduceRoutine(
      Parsed, Checker.verifyRoutine(Parsed.IR.view()).Findings.at(0), Checker);
}

std::string getOnlyRuleId(const std::optional<std::string> &Dump) {
  const Findings Actual = collectDumpFindings(Dump.value_or(""));
  return Actual.size() == 1 ? Actual[0].substr(0, Actual[0].find(' ')) : "";
}

} // namespace

TEST_CASE("a reduced example still breaks its rule and no other") {
  for (const Rule RuleId : BuiltinRules)
    withRoutine(expandShorthand(getRuleInfo(RuleId).Example),
                [&](const DumpRoutine &Parsed) {
                  const bool IsListRule = RuleId == Rule::BlockList ||
                                          RuleId == Rule::StatementList ||
                                          RuleId == Rule::ListPrev;
                  CHECK(getOnlyRuleId(reduceFirstFinding(Parsed)) ==
                        (IsListRule ? "" : getRuleInfo(RuleId).Id));
                });
}

TEST_CASE("a fault deep in a large routine reduces to a few lines") {
  RoutineBuilder IR;
  IR.addLoops(1000, false);
  const NodeId Lowest = IR.addDiamondChain(5000);
  IR.addLoops(20, true);
  IR.finish();
  IR.Nodes[Lowest].Operands[0] = 2;
  const std::optional<std::string> Reduced =
      reduceFirstFinding({IR, 1, std::nullopt});
  REQUIRE(getOnlyRuleId(Reduced) == "link-kind");
  CHECK(std::count(Reduced->begin(), Reduced->end(), '\n') <= 16);
}

} // namespace ili::test
