// When the plugin checks, and what it prints.
#include "Plugin/EmittedNodeSet.h"
#include "Plugin/MockCompile.h"

namespace ili::test {

TEST_CASE_METHOD(TempDirectory, "a clean compile prints and writes nothing") {
  MockCompile Run(*this, {PluginFlag::EveryPhase | PluginFlag::Trap});
  Run.beginConversion(Op::ICON);
  Run.endExpansion();
  Run.runPhase("unsplit", [] {});
  Run.getSession().finish(0, true);
  CHECK(Run.takeOutput().empty());
  CHECK(Run.Compiler.Dump.empty());
  CHECK(run("ls").Out.empty());
  CHECK(Run.takeErrorCount() == 0);
}

TEST_CASE_METHOD(TempDirectory,
                 "an invalid node is reported once, when it is created") {
  const uint32_t Trap = GENERATE(0U, uint32_t{PluginFlag::Trap});
  MockCompile Run(*this, {PluginFlag::EveryPhase | Trap});
  Run.beginConversion(Op::FCON);
  const std::string Output = Run.takeOutput();
  CHECK(Output.rfind("mock.f90:7: error: ", 0) == 0);
  CHECK(contains(Output, "phase expand"));
  CHECK(Run.Compiler.TrapCount == (Trap != 0 ? 1U : 0U));
  Run.endExpansion();
  Run.runPhase("unsplit", [] {});
  CHECK(Run.takeOutput().empty());
  const CheckStatus Outcome = Run.getSession().takeStatus();
  CHECK(Outcome.Errors == 1);
  CHECK_FALSE(Outcome.MustStop);
}

TEST_CASE_METHOD(TempDirectory,
                 "a routine that reached no hook stops the compile") {
  MockCompile Run(*this, {PluginFlag::EveryPhase});
  Run.getSession().reportMissedRoutine();
  CHECK(contains(Run.takeOutput(), "a routine was not checked"));
  CHECK(Run.getSession().takeStatus().MustStop);
}

TEST_CASE_METHOD(
    TempDirectory,
    "an invalid `last` field stops the compile only if it is out of range") {
  MockCompile Run(*this, {PluginFlag::EveryPhase});
  Run.beginConversion(Op::ICON);
  Run.endExpansion();
  const bool IsOutOfRange = GENERATE(false, true);
  Run.runPhase("unsplit", [&] {
    Run.Compiler.Blocks[1].Last = IsOutOfRange ? 1 << 30 : 1;
  });
  CHECK(contains(Run.takeOutput(), "[statement-list]"));
  const CheckStatus Outcome = Run.getSession().takeStatus();
  CHECK(Outcome.Errors == 1);
  CHECK(Outcome.MustStop == IsOutOfRange);
}

TEST_CASE_METHOD(
    TempDirectory,
    "a finding and its snapshot name the phase that introduced it") {
  MockCompile Run(*this, {PluginFlag::EveryPhase | PluginFlag::Snapshots});
  Run.beginConversion(Op::ICON);
  Run.endExpansion();
  MockHost &Compiler = Run.Compiler;
  const int Fault = GENERATE(0, 1, 2);
  Run.runPhase("unsplit", [&] {
    if (Fault == 0)
      Compiler.Nodes[4].Operands[0] = 4;
    else if (Fault == 1)
      Compiler.Nodes[4].Operands[0] = 1 << 30;
    else
      Compiler.Statements[2].Next = 1;
  });
  const std::string Rule =
      std::array{"[link-acyclic]", "[link-range]", "[statement-list]"}[Fault];
  const std::string Output = Run.takeOutput();
  CHECK(contains(Output, Rule));
  CHECK(contains(Output, "phase unsplit"));
  Run.runPhase("rm-smove", [] {});
  CHECK(Run.takeOutput().empty());
  CHECK(Run.getSession().takeStatus().MustStop);
  Run.getSession().finish(1, false);

  const CommandResult Report = run("ili-verify mock.snapshot.ili");
  CHECK(Report.Status == 1);
  CHECK(contains(Report.Out, Rule));
  CHECK(contains(Report.Out, "phase unsplit"));
  CHECK(contains(Report.Out, "1 error, 0 warnings in 3 routines"));
}

TEST_CASE_METHOD(TempDirectory, "later phases are checked only on request") {
  const bool ChecksEveryPhase = GENERATE(false, true);
  MockCompile Run(*this, makeJob(ChecksEveryPhase ? "--every-phase" : ""));
  Run.beginConversion(Op::ICON);
  Run.endExpansion();
  Run.runPhase("unsplit", [&] { Run.Compiler.Nodes[4].Operands[0] = 0; });
  CHECK(contains(Run.takeOutput(), "[link-range]") == ChecksEveryPhase);
}

TEST_CASE_METHOD(TempDirectory,
                 "a debugger gets every finding, and a pass only new ones") {
  MockCompile Run(*this);
  Run.beginConversion(Op::FCON);
  Run.Compiler.addStatement(4);
  Run.endExpansion();
  Run.takeOutput();
  Session &Checks = Run.getSession();
  const auto VerifyInDebugger = [&](auto Verify, auto... Subject) {
    (Checks.*Verify)(Subject..., 3, Session::Pass);
    CHECK(Run.takeOutput().empty());
    (Checks.*Verify)(Subject..., 3, Session::Debugger);
    return Run.takeOutput();
  };
  CHECK(Run.takeErrorCount() != 0);
  CHECK(contains(VerifyInDebugger(&Session::verifyNode, 4U), "[link-kind]"));
  CHECK(
      contains(VerifyInDebugger(&Session::verifyStatement, 2U), "[link-kind]"));
  CHECK(contains(VerifyInDebugger(&Session::verifyBlock, 1U), "[link-kind]"));
  CHECK(contains(VerifyInDebugger(&Session::verifyRoutine), "[link-kind]"));
  CHECK(VerifyInDebugger(&Session::verifyNode, 3U) ==
        "ili-verify: no finding in node 3\n");
  CHECK(
      contains(VerifyInDebugger(&Session::verifyStatement, 1U), "no finding"));
  CHECK(Run.takeErrorCount() == 0);
}

TEST_CASE_METHOD(TempDirectory,
                 "a routine that is still being expanded needs no exit yet") {
  MockCompile Run(*this);
  Run.beginRoutine();
  Run.getSession().verifyRoutine(3, Session::Pass);
  CHECK(Run.takeOutput().empty());
  Run.Compiler.addStatement(77);
  Run.getSession().verifyRoutine(3, Session::Pass);
  CHECK(contains(Run.takeOutput(), "[link-range]"));
}

TEST_CASE_METHOD(
    TempDirectory,
    "a finding names its creation sites and their --stop-at values") {
  const std::string Notes = "mock dir/mock.cpp:4: note: makeNode made IKMV 4^, "
                            "expanding ILM IADD (--stop-at=2:n4)\n"
                            "    called by caller at mock dir/mock.cpp:100\n"
                            "mock dir/mock.cpp:3: note: makeNode made FCON 3^";
  CHECK(contains(MockCompile(*this, {PluginFlag::Snapshots})
                     .compileAll({Op::ICON, Op::FCON})
                     .takeOutput(),
                 Notes));
  CHECK(contains(run("ili-verify mock.snapshot.ili").Out, Notes));

  MockCompile Rerun(*this, makeJob("--stop-at=2:n4"));
  Rerun.beginConversion(Op::ICON);
  CHECK(Rerun.Compiler.TrapCount == 0);
  Rerun.beginConversion(Op::ICON);
  CHECK(Rerun.Compiler.TrapCount == 1);
}

TEST_CASE_METHOD(TempDirectory,
                 "a finding from outside the Verifier is not lost") {
  MockCompile Run(*this, makeJob("--snapshots --stop-at=1:alt-call@n4"));
  Run.beginConversion(Op::ICON);
  Run.getSession().reportExternalFinding(
      {Rule::AltCall, Severity::Error, {0, 0, 4, 0}, {}, {}, {}},
      {{{"fold", "fold.cpp", 12}}, ""});
  Run.endExpansion();
  Run.getSession().finish(1, false);
  CHECK(
      contains(Run.takeOutput(),
               "fold.cpp:12: note: fold made this (--stop-at=1:alt-call@n4)"));
  CHECK(Run.Compiler.TrapCount == 1);
  CHECK(Run.takeErrorCount() == 1);
  CHECK(contains(read("mock.snapshot.ili"), " alt-call@n4\n"));
  // No line of the snapshot shows the fault itself.
  const CommandResult Report = run("ili-verify mock.snapshot.ili");
  CHECK(Report.Status == 2);
  CHECK(contains(Report.Err, "'alt-call'"));
}

TEST_CASE_METHOD(TempDirectory, "the plugin accepts the command's options") {
  const auto CountErrors = [&](const MockJob &Job, Op Constant = Op::FCON) {
    return MockCompile(*this, Job).compileAll({Constant}).takeErrorCount();
  };
  write("my waivers", "link-kind opcode=IKMV -- known\n");
  const std::string Waivers = getPath("my waivers");
  CHECK(CountErrors(makeJob("")) == 1);
  CHECK(CountErrors(makeJob("--disable=alt-call,link-kind")) == 0);
  CHECK(CountErrors(makeJob("--level block\n--strict\n")) == 0);
  CHECK(CountErrors(makeJob("--routine=other")) == 0);
  CHECK(CountErrors(makeJob("--waivers " + quotePath(Waivers))) == 0);
  CHECK(CountErrors({0, {{"ILI_VERIFY_WAIVERS", Waivers}}}) == 0);
  CHECK(CountErrors({}, Op::KCON) == 0);
  CHECK(CountErrors({PluginFlag::Strict}, Op::KCON) == 1);
  CHECK(CountErrors(makeJob("--strict"), Op::KCON) == 1);

  MockCompile NoFail(*this, makeJob("--no-fail"));
  CHECK(contains(NoFail.compileAll({Op::FCON}).takeOutput(), "error:"));
  CHECK(NoFail.takeErrorCount() == 0);
}

TEST_CASE_METHOD(TempDirectory,
                 "an invalid option or file stops the compile at its start") {
  write("malformed", "\nlink-kind\n");
  write("file", "");
  const std::string Missing = getPath("missing");
  const std::vector<std::pair<MockJob, std::string>> Cases = {
      {{0, {{"ILI_VERIFY_WAIVERS", Missing}}}, "missing: error: cannot open"},
      {{0, {{"ILI_VERIFY_BASELINE", Missing}}}, "missing: error: cannot open"},
      {{0, {{"ILI_VERIFY_WAIVERS", getPath("malformed")}}},
       "malformed:2: error:"},
      {makeJob("--no-fail --baseline=" + Missing), "cannot open"},
      {makeJob("--report-dir=" + getPath("file").string()), "cannot create"},
      {makeJob("--disable=no-such"), "unknown rule 'no-such'"},
      {makeJob("--format=json"),
       "'--format=json' is not an option of the plugin"},
      {makeJob("--strict stray"), "'stray' is not an option of the plugin"},
      {makeJob("--baseline"), "needs a value"},
      {makeJob("--report-dir="), "empty"},
      {makeJob("--report-dir=ili"), "'ili' is not an absolute path"},
      {makeJob("--report-dir ./ili"), "'./ili' is not an absolute path"},
      {makeJob("--report-dir=~/ili"), "write $HOME for ~"},
      {makeJob("--record-all"), "needs --report-dir"},
      {makeJob("--stop-at=17"), "3:n17"},
      {makeJob("--routine='open"), "quote"}};
  for (const auto &[Job, Expected] : Cases) {
    CAPTURE(Expected);
    MockCompile Run(*this, Job);
    CHECK(contains(Run.takeOutput(), Expected));
    CHECK(Run.getSession().takeStatus().MustStop);
  }
}

TEST_CASE_METHOD(TempDirectory,
                 "a baseline covers only its own file in the plugin") {
  write("a/main.f90", "end\n");
  write("b/main.f90", "end\n");
  MockCompile(*this, {PluginFlag::Snapshots, {}, "a/main.f90"})
      .compileAll({Op::FCON});
  REQUIRE(run("ili-verify --write-baseline=known main.snapshot.ili").Status ==
          0);
  for (const std::string Source : {"a/main.f90", "b/main.f90"}) {
    MockCompile Run(*this,
                    {0, {{"ILI_VERIFY_BASELINE", getPath("known")}}, Source});
    const bool IsKnown = Source[0] == 'a';
    CHECK(Run.compileAll({Op::FCON}).takeOutput().empty() == IsKnown);
    CHECK(Run.takeErrorCount() == (IsKnown ? 0 : 1));
  }
}

TEST_CASE_METHOD(TempDirectory,
                 "the source is read once for all its findings") {
  write("mock.f90", "\n\n\n\n\n\n  k = x\n");
  MockCompile Run(*this);
  Run.beginConversion(Op::FCON);
  CHECK(contains(Run.takeOutput(), "7 |   k = x"));
  fs::remove(getPath("mock.f90"));
  Run.beginConversion(Op::FCON);
  CHECK(contains(Run.takeOutput(), "7 |   k = x"));
}

TEST_CASE_METHOD(TempDirectory,
                 "a --routine that matches nothing gives a warning") {
  CHECK(contains(MockCompile(*this, makeJob("--routine=BES"))
                     .compileAll({Op::FCON})
                     .takeOutput(),
                 "warning: no routine of 'mock.f90' is named 'BES'"));
}

TEST_CASE_METHOD(TempDirectory,
                 "a waiver that can match nothing gives a warning") {
  write("waivers", "link-kind opcode=DAIRR -- known\n");
  MockCompile Run(*this, {0, {{"ILI_VERIFY_WAIVERS", getPath("waivers")}}});
  CHECK(contains(Run.takeOutput(), "waivers:1: warning:"));
  CHECK(Run.takeErrorCount() == 0);
}

TEST_CASE("the emitted nodes are incomplete without the hook on chk_block") {
  EmittedNodeSet Nodes;
  Nodes.beginRoutine(true);
  Nodes.addReplacement(3, 10);
  CHECK(Nodes.contains(3));
  CHECK_FALSE(Nodes.isComplete());
  Nodes.add(4, 10);
  CHECK(Nodes.isComplete());
  Nodes.beginRoutine(false);
  CHECK_FALSE(Nodes.contains(4));
  CHECK_FALSE(Nodes.isComplete());
}

} // namespace ili::test
