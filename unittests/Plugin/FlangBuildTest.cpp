// A whole build with a real flang2, and debugging from its report.
#include "Support/Files.h"
#include "Support/Findings.h"

namespace ili::test {
namespace {

struct FlangBuild : TempDirectory {
  FlangBuild() {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the tests have one thread.
    const char *Directory = std::getenv("ILI_FLANG_x86_64");
    REQUIRE(Directory != nullptr);
    Exports = "export FLANG_BIN=" + quotePath(fs::absolute(Directory)) +
              " FC=" + quotePath(getProjectPath("utils/flang-compile")) + "; ";
    write("a/util.f90",
          readFile(getInputPath("bugs/live-bessel-jn-int8-order/repro.f90")));
    write("b/util.f90", readFile(getInputPath("forms/sample.f90")));
  }
  CommandResult runWithFlang(const std::string &Command) const {
    return run(Exports + Command);
  }
  CommandResult compile(const std::string &Options,
                        const std::string &Arguments) const {
    return runWithFlang("ILI_VERIFY_OPTIONS='" + Options + "' \"$FC\" " +
                        Arguments);
  }

  std::string Exports;
};

} // namespace

TEST_CASE_METHOD(FlangBuild, "the report on a real build leads to the line",
                 "[.flang]") {
  const std::string Options = "--report-dir=$PWD/ili --no-fail";
  CHECK(compile(Options, "a/util.f90 -O2").Status == 0);
  CHECK(compile(Options, "b/util.f90 -O2").Status == 0);
  CHECK(compile(Options, "b/util.f90 -O0").Status == 0);
  CHECK(compile(Options, "b/util.f90 -O0").Status == 0);
  const CommandResult Report = run("rm util.*; ili-verify ili");
  CHECK(Report.Status == 1);
  CHECK(contains(Report.Out, "checked: 3 compiles\n"));
  CHECK(
      contains(Report.Out, "exp_mac made DAIR 10^, expanding ILM DBESSEL_JN"));
  const std::string Start = "cause 1: link-kind from exp_mac at ";
  REQUIRE(Report.Out.rfind(Start + "tools/flang2/flang2exe/expand.cpp:", 0) ==
          0);
  const std::string Site =
      Report.Out.substr(Start.size(), Report.Out.find(',') - Start.size());

  const std::string DebugCommand =
      "$(ili-verify ili | sed -n 's/.*in gdb: //p') 2>&1";
  const std::string Backtrace = run(DebugCommand).Out;
  CHECK(contains(Backtrace, "SIGTRAP"));
  CHECK(contains(Backtrace, Site));

  write(
      "commands",
      "run\ncall (void) verify_ili(8, 3)\nbreak ili_verify_schedule\ncontinue\n"
      "call (void) verify_ili(10, 3)\n");
  const std::string DebuggerOutput =
      run("DEBUGGER=\"gdb -batch -x $PWD/commands --args\" " + DebugCommand)
          .Out;
  CHECK(contains(DebuggerOutput, "no finding in node 8"));
  CHECK(contains(DebuggerOutput.substr(DebuggerOutput.rfind("Breakpoint 1,")),
                 "[link-kind]"));
}

TEST_CASE_METHOD(FlangBuild,
                 "real compiles keep their snapshots, and count once",
                 "[.flang]") {
  CHECK(runWithFlang("\"$FC\" a/util.f90 -O2 -- -x 160 2 -x 160 8").Status ==
        1);
  CHECK(runWithFlang("\"$FC\" b/util.f90 -O2 -- -x 160 8 -q 10 2").Status == 0);
  const CommandResult Report = run("ili-verify .");
  CHECK(Report.Status == 1);
  CHECK(contains(Report.Out, "1 error, 0 warnings in 2 routines"));
}

TEST_CASE_METHOD(FlangBuild,
                 "a real compile without code rejects a missing file",
                 "[.flang]") {
  write("data.f90", "block data\nend\n");
  CHECK(compile("--report-dir=$PWD/ili", "data.f90").Status == 0);
  CHECK(run("ili-verify ili").Status == 0);
  CHECK(compile("--report-dir=$PWD/ili --waivers=missing", "data.f90").Status ==
        1);
  CHECK(run("ili-verify ili").Status == 2);
}

TEST_CASE_METHOD(FlangBuild, "the C-Vise test accepts only the given cause",
                 "[.flang]") {
  const auto RunTestScript = [&](const std::string &Variables) {
    return runWithFlang(
               "rm -rf records; FFLAGS=-O2 RULE=link-kind " + Variables + " " +
               quotePath(getProjectPath("examples/cvise/still-fails.sh")))
        .Status;
  };
  CHECK(RunTestScript("SOURCE=a/util.f90 MAKER=exp_mac") == 0);
  CHECK(RunTestScript("SOURCE=a/util.f90") == 0);
  CHECK(RunTestScript("SOURCE=a/util.f90 MAKER=exp_ac") == 1);
  CHECK(RunTestScript("SOURCE=b/util.f90") == 1);
}

TEST_CASE_METHOD(FlangBuild,
                 "a real severe error or a changed include fails the report",
                 "[.flang]") {
  const std::string Options = "--report-dir=$PWD/ili --no-fail";
  write("a.f90", "subroutine s(t, a)\n!$omp atomic\ninclude 'b.inc'\nend\n");
  write("b.inc", "t = t + a\n");
  CHECK(compile(Options, "a.f90 -mp -native-atomics").Status == 0);
  CHECK(run("ili-verify ili").Status == 0);
  write("b.inc", "t = a + 1\n");
  CHECK(contains(run("ili-verify ili").Err, "stale"));
  CHECK(compile(Options, "a.f90 -mp -native-atomics").Status == 1);
  const CommandResult Report = run("ili-verify ili");
  CHECK(Report.Status == 2);
  CHECK(contains(Report.Err, "Invalid atomic update"));
}

} // namespace ili::test
