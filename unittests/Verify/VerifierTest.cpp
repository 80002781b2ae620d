#include "Support/Builders.h"
#include "Support/Findings.h"

namespace ili::test {
namespace {

/// One statement with a fault for each level to find.
struct FaultAtEachLevel {
  FaultAtEachLevel() {
    const NodeId Deep = IR.addNode(Op::INEG, {IR.addNode(Op::FCON, {90})});
    Root = IR.addNode(Op::FREESP, {Deep});
    Stmt = IR.addStatement(Root, makeMask(StatementFlag::Stores));
    IR.finish();
    IR.Statements[Stmt].List.Next = 77;
  }
  Findings formatResult(const Result &Outcome) const {
    return formatFindings(IR.view(), Outcome);
  }

  RoutineBuilder IR;
  NodeId Root;
  StatementId Stmt;
  Verifier Checks;
};

} // namespace

TEST_CASE_METHOD(FaultAtEachLevel,
                 "each level adds findings to those of the previous one") {
  const auto Check = [&](Level Depth, const Findings &Expected) {
    CHECK(formatResult(Checks.verifyRoutine(IR.view(), Depth)) == Expected);
    CHECK(formatResult(Checks.verifyBlock(IR.view(), 2, Depth)) == Expected);
    // A statement on its own is in no list.
    CHECK(formatResult(Checks.verifyStatement(IR.view(), Stmt, Depth)) ==
          Findings(Expected.begin() + 1, Expected.end()));
  };
  Check(Level::Block, {"statement-list s2"});
  Check(Level::Statement, {"statement-list s2", "flag-store 5"});
  Check(Level::Shallow, {"statement-list s2", "flag-store 5", "link-kind 5:1"});
  Check(Level::Deep, {"statement-list s2", "link-kind 4:1", "flag-store 5",
                      "link-kind 5:1"});

  CHECK(formatResult(Checks.verifyNode(IR.view(), Root, Level::Statement)) ==
        Findings{});
  CHECK(formatResult(Checks.verifyNode(IR.view(), Root, Level::Shallow)) ==
        Findings{"link-kind 5:1"});
  CHECK(formatResult(Checks.verifyNode(IR.view(), Root, Level::Deep)) ==
        Findings{"link-kind 4:1", "link-kind 5:1"});
}

TEST_CASE_METHOD(FaultAtEachLevel,
                 "a finding names its block and its statement") {
  const Level Depth = GENERATE(Level::Shallow, Level::Deep);
  const IRLocation Location =
      Checks.verifyRoutine(IR.view(), Depth).Findings.back().Location;
  CHECK(Location.Block == 2);
  CHECK(Location.Statement == Stmt);
}

TEST_CASE_METHOD(FaultAtEachLevel,
                 "an entry point checks the index that it is given") {
  const uint32_t InvalidId = GENERATE(0U, 1000U, ~0U);
  const Level Depth = GENERATE(Level::Block, Level::Deep);
  const View IRView = IR.view();
  CHECK(Checks.verifyNode(IRView, InvalidId, Depth).hasErrors());
  CHECK(Checks.verifyStatement(IRView, InvalidId, Depth).hasErrors());
  CHECK(Checks.verifyBlock(IRView, InvalidId, Depth).hasErrors());
}

TEST_CASE("a rule that lacks its facts is skipped, not passed") {
  RoutineBuilder IR;
  IR.finish();
  IR.Header.Facts = Fact::OptLevel;
  const Result Outcome = Verifier().verifyRoutine(IR.view());
  CHECK(Outcome.getMissingFacts(Rule::BranchTarget) == Fact::WholeRoutine);
  CHECK(Outcome.getMissingFacts(Rule::DeclaredType) == Fact::Declarations);
  CHECK(Outcome.getMissingFacts(Rule::BranchEndsBlock) == 0);

  withRoutine(
      expandShorthand(getExample(Rule::SwitchShape, "3^ 20~", "3^ 12~")),
      [](const DumpRoutine &Parsed) {
        CHECK(Verifier()
                  .verifyRoutine(Parsed.IR.view())
                  .getMissingFacts(Rule::LoopHead) == Fact::JumpTables);
      });
}

TEST_CASE("can-throw is checked on built IR", "[throw-flag]") {
  RoutineBuilder IR;
  const int32_t Callee = IR.addSymbol("solve");
  const NodeId Call = IR.addNode(Op::JSR, {Callee, 1});
  IR.setAlternate(Call, IR.addNode(Op::GJSR, {Callee, 1, -1}));
  const StatementId Stmt = IR.addStatement(Call);
  IR.addStatement(IR.addNode(Op::NOP));
  IR.finish();
  CHECK(collectFindings(IR) == Findings{"throw-flag 3"});
  IR.Statements[Stmt].Flags |= makeMask(StatementFlag::CanThrow);
  CHECK(collectFindings(IR) == Findings{});
  IR.Header.Facts |= Fact::OptLevel;
  IR.Header.OptLevel = 2;
  CHECK(collectFindings(IR) == Findings{"throw-ends-block 3"});
}

} // namespace ili::test
