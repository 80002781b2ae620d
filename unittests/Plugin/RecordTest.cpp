// The files that compiles leave, and the report on a whole build.
#include "Plugin/MockCompile.h"
#include "Support/Builders.h"

#include <nlohmann/json.hpp>

#include <sys/wait.h>
#include <unistd.h>

namespace ili::test {
namespace {

struct RecordedBuild : MockBuild {
  nlohmann::json getJsonReport(const std::string &Format) const {
    return nlohmann::json::parse(runReport("--format=" + Format).Out);
  }
};

} // namespace

TEST_CASE_METHOD(TempDirectory,
                 "sources of one name keep their own snapshots") {
  const auto CompileAndCheck = [&](const char *Source,
                                   std::initializer_list<Op> Routines) {
    MockCompile(*this, {PluginFlag::Snapshots, {}, Source})
        .compileAll(Routines);
    return run("ili-verify .").Status;
  };
  CHECK(CompileAndCheck("a/util.f90", {Op::FCON}) == 1);
  CHECK(run("ls").Out == "util.snapshot.ili\n");
  CHECK(CompileAndCheck("b/util.f90", {Op::ICON}) == 1);
  CHECK(CompileAndCheck("b/util.f90", {Op::FCON}) == 1);
  CHECK(
      contains(run("ili-verify .").Out, "2 errors, 0 warnings in 2 routines"));
  // A recompile leaves nothing stale, even if it has no routine.
  CHECK(CompileAndCheck("./a/util.f90", {}) == 1);
  CHECK(CompileAndCheck("b/util.f90", {}) == 0);
}

TEST_CASE_METHOD(RecordedBuild, "parallel compiles lose no routine") {
  constexpr int Compiles = 16;
  for (int Child = 0; Child < Compiles; ++Child)
    if (fork() == 0) {
      // Each source is compiled twice.
      MockCompile(*this,
                  makeRecordedJob(std::to_string(Child / 2) + "/util.f90",
                                  "--snapshots"))
          .compileAll({Op::FCON, Op::ICON, Op::FCON});
      _exit(0);
    }
  while (wait(nullptr) > 0) {
  }
  for (const std::string Paths : {"out", "*.snapshot.ili"}) {
    const CommandResult Run = run("ili-verify " + Paths);
    CHECK(Run.Status == 1);
    CHECK(contains(Run.Out, "16 errors, 0 warnings in 24 routines"));
  }
}

TEST_CASE_METHOD(RecordedBuild, "a clean compile leaves a small record") {
  MockCompile(*this, makeRecordedJob("a.f90")).compileAll({Op::ICON, Op::ICON});
  MockCompile(*this, makeRecordedJob("module.f90")).compileAll({});
  CHECK(run("ls; ls out/records | wc -l; find out -type f -size +8192c").Out ==
        "out\n2\n");
  const CommandResult Run = runReport();
  CHECK(Run.Status == 0);
  CHECK(contains(Run.Out,
                 "0 errors, 0 warnings in 2 routines (10 nodes, 2 files)\n"
                 "  checked: 2 compiles\n"));
}

TEST_CASE_METHOD(RecordedBuild,
                 "a recompile replaces its own record and no other") {
  const auto Run = [&](const char *Source, const char *Level,
                       const char *Temporary, Op Constant) {
    write(Temporary, "ILM");
    const fs::path Input = getPath(Temporary);
    MockJob Job = makeRecordedJob(Source);
    Job.Arguments = {{Argument::Option, Level},
                     {Argument::Input, Input.c_str()}};
    MockCompile(*this, Job).compileAll({Constant});
    const nlohmann::json Totals = getJsonReport("json")["summary"];
    return std::pair<int, int>(Totals["compiles"], Totals["errors"]);
  };
  CHECK(Run("a/util.f90", "-O2", "1.ilm", Op::FCON) == std::pair(1, 1));
  CHECK(Run("b/util.f90", "-O2", "2.ilm", Op::ICON) == std::pair(2, 1));
  CHECK(Run("a/util.f90", "-O0", "3.ilm", Op::ICON) == std::pair(3, 1));
  CHECK(Run("a/util.f90", "-O2", "4.ilm", Op::ICON) == std::pair(3, 0));
  CHECK(run("ls out/records | wc -l").Out == "3\n");
}

TEST_CASE_METHOD(RecordedBuild, "the report shows a compile that ends early") {
  MockCompile Run(*this, makeRecordedJob("a.f90"));
  int Status = 2;
  std::string Output = "'a.f90' crashed";
  std::string Errors = "0 errors";
  SECTION("by a signal") { Run.beginConversion(Op::ICON); }
  SECTION("by a signal, after an invalid node") {
    Run.beginConversion(Op::FCON);
    Errors = "1 error,";
  }
  SECTION("by a signal, after errors of two rules") {
    Run.beginConversion(Op::FCON);
    Run.addNode(Op::IKMV, 77);
    Errors = "2 errors";
  }
  SECTION("by a fatal error") {
    Run.beginConversion(Op::ICON);
    Run.getSession().finish(1, false);
    Output = "'a.f90' failed";
  }
  SECTION("by a fatal error after a routine with a finding") {
    Run.beginConversion(Op::FCON);
    Run.endExpansion();
    Run.getSession().endLastPhase();
    Run.getSession().finish(1, false);
    Output = "'a.f90' failed";
    Errors = "1 error,";
  }
  SECTION("after skipping a routine") {
    Run.getSession().skipRoutine();
    Run.compileAll({Op::ICON});
    Output = "'a.f90' failed";
  }
  SECTION("by a severe error after which it reads all input") {
    Run.beginConversion(Op::ICON);
    Run.getSession().handleCompilerMessage(
        toText("F90-S-0155-Invalid atomic update statement.  (a.f90: 4)\n"));
    Run.endExpansion();
    Run.translateRoutine();
    Run.getSession().finish(1, true);
    Output = "'a.f90' failed (Invalid atomic update statement. (a.f90: 4))";
  }
  SECTION("by an exit status that nothing explains") {
    Run.getSession().finish(1, true);
    Output = "'a.f90' failed (exit status 1)";
  }
  SECTION("by a fatal error that a finding explains") {
    Run.beginConversion(Op::FCON);
    Run.getSession().finish(1, false);
    Status = 1;
    Output = "";
    Errors = "1 error,";
  }
  const CommandResult Report = runReport();
  CHECK(Report.Status == Status);
  CHECK(contains(Report.Err, Output));
  CHECK(contains(Report.Out, Errors));
  CHECK(contains(Report.Out, "1 compile, of which 1 ended early"));
  CHECK(runReport("--no-fail").Status == 2);
}

TEST_CASE_METHOD(RecordedBuild,
                 "the plugin checks wide calls in full, or says that it cannot",
                 "[large]") {
  const unsigned Width = GENERATE(500U, 12'000U);
  RoutineBuilder IR;
  const NodeId Link = IR.addNode(Op::ACON, {IR.addAddress(".S0000")});
  const auto [Plain, Generic] =
      IR.addChains(Width, IR.addNode(Op::GARG, {Link, 1, AddressType}));
  for (unsigned Count = 0; Count < Width; ++Count)
    IR.addCall("f90_stop08a", Plain, Generic);
  IR.finish();
  MockCompile Run(*this, makeRecordedJob("a.f90"));
  Run.compileView(IR.view());
  const bool IsWithinBudget = Width == 500;
  CHECK(contains(Run.takeOutput(), IsWithinBudget ? "[static-link-leak]"
                                                  : "not checked in full"));
  CHECK((Run.takeErrorCount() == 0) == IsWithinBudget);
  CHECK(runReport().Status == (IsWithinBudget ? 0 : 2));
}

TEST_CASE_METHOD(RecordedBuild, "a record that is truncated is a problem") {
  MockCompile(*this, makeRecordedJob("a.f90")).compileAll({Op::ICON});
  CHECK(run("sed -i '$d' out/records/*; ili-verify out").Status == 2);
}

TEST_CASE_METHOD(RecordedBuild, "a record lists the rules that were disabled") {
  MockCompile Run(*this, makeRecordedJob("a.f90", "--disable=link-kind"));
  Run.beginConversion(Op::FCON);
  Run.Compiler.addStatement(77);
  Run.endExpansion();
  Run.getSession().finish(1, false);
  const std::string Output = runReport().Out;
  CHECK(contains(Output, "by rule: link-range 1\n"));
  CHECK(contains(Output, "partial check: --disable=link-kind"));
}

TEST_CASE_METHOD(RecordedBuild, "a build's findings are grouped by cause") {
  // Three lines use the invalid value that line 3 creates.
  MockCompile(*this, makeRecordedJob("small.f90"))
      .compileAll({Op::ICON, Op::FCON, Op::KCON});
  MockCompile Large(*this, makeRecordedJob("large.f90"));
  Large.beginConversion(Op::FCON);
  Large.addNode(Op::IKMV, 3);
  Large.addNode(Op::IKMV, 3);
  Large.endExpansion();
  Large.getSession().endLastPhase();
  Large.compileAll({});

  const CommandResult Run = runReport();
  CHECK(Run.Status == 1);
  CHECK(Run.Out.rfind(
            "cause 1: link-kind from makeNode at mock dir/mock.cpp:3, 4 "
            "errors in 2 compiles\n"
            "cause 2: link-kind from makeNode at mock dir/mock.cpp:4, 1 "
            "warning in 1 compile\n",
            0) == 0);
  CHECK(contains(Run.Out, "compiles; the smallest:\nout/records/small."));
  CHECK_FALSE(contains(Run.Out, "records/large."));
  CHECK(contains(Run.Out, ".sh --stop-at=2:n3\n"));
  CHECK(contains(runReport("--max-findings=0").Out, "records/large."));

  const nlohmann::json Json = getJsonReport("json");
  CHECK(Json["findings"].size() == 5);
  CHECK(Json["findings"][0]["made_by"][0]["frames"][1]["function"] == "caller");
  CHECK(Json["causes"][0]["findings"] == 4);
  CHECK(Json["causes"][0]["place"]["line"] == 3);

  const nlohmann::json Alerts = getJsonReport("sarif")["runs"][0]["results"];
  REQUIRE(Alerts.size() == 2);
  const nlohmann::json &Location =
      Alerts[0]["locations"][0]["physicalLocation"];
  CHECK(Location["artifactLocation"]["uri"] == "mock%20dir/mock.cpp");
  CHECK(Location["region"]["startLine"] == 3);
  CHECK(Alerts[0]["partialFingerprints"]["primaryLocationLineHash"] !=
        Alerts[1]["partialFingerprints"]["primaryLocationLineHash"]);
}

TEST_CASE_METHOD(RecordedBuild, "the command's other options work on records") {
  MockCompile(*this, makeRecordedJob("a.f90")).compileAll({Op::FCON});
  write("waivers", "link-kind -- known\n");
  CHECK(runReport("--no-fail").Status == 0);
  CHECK(runReport("--waivers=waivers").Status == 0);
  REQUIRE(runReport("--write-baseline=known").Status == 0);
  CHECK(runReport("--baseline=known").Status == 0);
  CHECK(contains(runReport("--graph=expr").Out, "color=red"));
  CHECK(contains(runReport("--reduce | ili-verify -").Out,
                 "1 error, 0 warnings in 1 routine"));
  MockCompile(*this, makeRecordedJob("b.f90")).compileAll({Op::FCON});
  CHECK(runReport("--baseline=known").Status == 1);
}

TEST_CASE_METHOD(RecordedBuild,
                 "the command that the report prints runs the compile again") {
  write("gone.ilm", "ILM\n");
  write("it's mock",
        "#!/bin/sh\necho \"$ILI_VERIFY_OPTIONS|$1|$3\"; cat \"$2\"\n");
  const fs::path Program = getPath("it's mock");
  const fs::path Input = getPath("gone.ilm");
  MockJob Job = makeRecordedJob("a b.f90");
  Job.Arguments = {{Argument::Option, Program.c_str()},
                   {Argument::Option, "$(no) *"},
                   {Argument::Input, Input.c_str()},
                   {Argument::Output, "a.ll"}};
  MockCompile(*this, Job).compileAll({Op::FCON});
  CHECK(run("rm gone.ilm; chmod +x it*; ili-verify out | sed -n 's/.*in gdb: "
            "//p' | DEBUGGER= sh")
            .Out == "--no-fail --stop-at=1:n4|$(no) *|/dev/null\nILM\n");
}

TEST_CASE_METHOD(RecordedBuild,
                 "a dump, snapshots and a record of one compile count once") {
  MockCompile Run(*this, makeRecordedJob("a.f90", "--snapshots"));
  const std::string Start = Run.Compiler.Dump;
  const std::string End =
      Run.compileAll({Op::FCON}).Compiler.Dump.substr(Start.size());
  const std::string Dump =
      Start + readBugDump("scale-reversed-conversion") + End;
  write("a.qdbg", Dump);
  CHECK(contains(run("ili-verify .").Out, "1 error, 0 warnings in 1 routine "));
  CHECK(contains(run("ili-verify a.qdbg a.snapshot.ili").Out, "1 error,"));
  CHECK(run("ili-verify a.qdbg").Status == 1);
  // This one holds more than that compile.
  write("a.qdbg", Dump + readBugDump("scale-reversed-conversion"));
  CHECK(contains(run("ili-verify .").Out, "3 errors"));
}

} // namespace ili::test
