#include "Support/Builders.h"
#include "Support/Files.h"
#include "Support/Findings.h"
#include "ili/Dump/Writer.h"

namespace ili::test {
namespace {

/// Two users of one node whose operand is of the wrong kind.
struct SharedInvalidNode {
  Store IR;
  NodeId Invalid = IR.addNode(Op::INEG, {IR.addNode(Op::FCON, {2})});
  NodeId First = IR.addNode(Op::IADD, {Invalid, Invalid});
  NodeId Second = IR.addNode(Op::IABS, {Invalid});
  Verifier Checks;

  size_t countFindings(NodeId Root) {
    return Checks.verifyNode(IR.view(), Root).Findings.size();
  }
};

} // namespace

TEST_CASE_METHOD(SharedInvalidNode, "a shared node is checked once per Walk") {
  CHECK(countFindings(First) == 1);
  CHECK(countFindings(Second) == 1);
  {
    const Verifier::Walk Outer(Checks);
    CHECK(countFindings(First) == 1);
    {
      const Verifier::Walk Inner(Checks);
      CHECK(countFindings(Second) == 0);
    }
    // The end of an inner Walk keeps the visited set.
    CHECK(countFindings(Invalid) == 0);
  }
  CHECK(countFindings(Invalid) == 1);
}

TEST_CASE_METHOD(SharedInvalidNode, "a modified node is checked again") {
  REQUIRE(countFindings(First) == 1);
  IR.Nodes[1].Opcode = static_cast<uint16_t>(Op::ICON);
  CHECK(countFindings(First) == 0);
}

TEST_CASE("a routine inside a walk repeats no finding") {
  RoutineBuilder IR;
  const NodeId Lowest = IR.addDiamondChain(3);
  IR.finish();
  IR.Nodes[Lowest].Operands[0] = 0;
  Verifier Checks;
  const Verifier::Walk Outer(Checks);
  CHECK(Checks.verifyBlock(IR.view(), 2).Findings.size() == 1);
  CHECK(Checks.verifyRoutine(IR.view()).Findings.empty());
}

TEST_CASE("a deep DAG is checked in linear time", "[large]") {
  // There are 2 to the power of 2,000,000 paths to the lowest node.
  RoutineBuilder IR;
  const NodeId Lowest = IR.addDiamondChain(2'000'000);
  IR.finish();
  CHECK(collectFindings(IR) == Findings{});
  IR.Nodes[Lowest].Operands[1] = static_cast<int32_t>(Lowest + 1);
  CHECK(collectFindings(IR) == Findings{"link-acyclic 4:2"});
}

TEST_CASE("100,000 blocks of loops are checked in full", "[large]") {
  RoutineBuilder IR;
  IR.addLoops(50'000, GENERATE(false, true));
  IR.finish();
  const Result Outcome = Verifier().verifyRoutine(IR.view());
  CHECK(formatFindings(IR.view(), Outcome) == Findings{});
  CHECK(Outcome.getMissingFacts(Rule::LoopTempInit) == 0);
}

TEST_CASE("calls that share long chains are checked in full", "[large]") {
  RoutineBuilder IR;
  const NodeId Leak =
      IR.addNode(Op::GARG, {IR.addNode(Op::ACON, {IR.addAddress(".S0000")}), 1,
                            AddressType});
  const auto [Plain, Generic] = IR.addChains(500, Leak);
  for (unsigned Count = 0; Count < 500; ++Count)
    IR.addCall("f90_stop08a", Plain, Generic);
  IR.finish();
  const Result Outcome = Verifier().verifyRoutine(IR.view());
  CHECK_FALSE(Outcome.exceededBudget());
  REQUIRE(Outcome.Findings.size() == 500);
  CHECK(Outcome.Findings.back().RuleId == Rule::StaticLinkLeak);
}

TEST_CASE("a routine that exceeds the budget does not pass", "[large]") {
  RoutineBuilder IR;
  const auto [Plain, Generic] = IR.addChains(12'000, 1);
  for (unsigned Count = 0; Count < 12'000; ++Count)
    IR.addCall("solve", Plain, Generic);
  IR.finish();
  const Result Outcome = Verifier().verifyRoutine(IR.view());
  CHECK(formatFindings(IR.view(), Outcome) == Findings{});
  CHECK(Outcome.getMissingFacts(Rule::AltArguments) == Fact::WithinBudget);
  CHECK(Outcome.hasErrors());

  const TempDirectory Directory;
  Directory.write("wide.ili", writeDump(IR.view()));
  const auto Run = Directory.run("ili-verify wide.ili");
  CHECK(Run.Status == 2);
  CHECK(contains(Run.Err, "not checked in full"));
}

TEST_CASE("a cycle through the alternates of calls is found") {
  const std::string Calls = "> 3 JSR 11~<outer> 1^ 6^-alt\n"
                            "4 DFRIR 3^ ir( 1)\n"
                            "5 GARG 4^ 1^ 6 1~ <?vol>\n"
                            "6 GJSR 11~<outer> 5^ 0~";
  CHECK(collectFindings(Calls) == Findings{"link-acyclic 4:1"});
  CHECK(collectFindings(replaceAll(
            replaceAll(Calls, "GARG 4^ 1^", "GARG 4^ 5^"), "DFRIR 3^ ir( 1)",
            "ICON 12~<1>")) == Findings{"link-acyclic 5:2"});
}

} // namespace ili::test
