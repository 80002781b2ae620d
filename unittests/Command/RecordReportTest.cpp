// What the command reports about version 3 records.
#include "Command/Workspace.h"
#include "ili/Dump/CompileRecord.h"
#include "ili/Dump/Writer.h"

#include <nlohmann/json.hpp>

namespace ili::test {
namespace {

struct RecordFixture : Workspace {
  RecordFixture() {
    write("a.f90", "subroutine example\n  x = 1\nend\n");
    Record.Id = "0123456789abcdef";
    Record.Status = CompileEnd::Finished;
    Record.Routines = 1;
    Record.Directory = fs::canonical(getPath("")).string();
    Record.ReportDirectory = Record.Directory + "/ili";
    Record.Inputs = {{"a.f90", hashInputFile(getPath("a.f90")).value_or("")}};
    Header.Phase = "expand";
    Header.Source = "a.f90";
    Header.Serial = 1;
    Header.IsInRecord = Header.AreSkipsCounted = true;
  }
  void addSnapshot(const std::string &Shorthand) {
    withRoutine(expandShorthand(Shorthand), [&](const DumpRoutine &Parsed) {
      Snapshots += writeSnapshot(Parsed.IR.view(), Header);
    });
  }
  void writeRecord(const std::string &Name = "a") const {
    write("ili/" + Name + ".ili",
          CompileStart{Record.Id, CompileStart::Record, "a.f90"}.write() +
              Record.writeProperties() + Snapshots + Record.write());
  }
  nlohmann::json getJson(const std::string &Format = "json") const {
    return nlohmann::json::parse(run("ili-verify ili --format=" + Format).Out);
  }

  CompileRecord Record;
  SnapshotHeader Header;
  std::string Snapshots;
};

} // namespace

TEST_CASE_METHOD(RecordFixture, "a record whose source has changed is stale",
                 "[command]") {
  writeRecord();
  CHECK(getExitStatus("ili") == 0);
  write("a.f90", "syntax error\n");
  const CommandResult Run = run("ili-verify ili");
  CHECK(Run.Status == 2);
  CHECK(contains(Run.Err, "stale"));
  CHECK(contains(Run.Out, "checked: 1 compile; 1 stale record\n"));
  CHECK(getJson()["summary"]["stale_compiles"] == 1);
  CHECK(getExitStatus("--write-baseline=known ili") == 2);
  fs::remove(getPath("a.f90"));
  CHECK(getExitStatus("ili") == 0);
}

TEST_CASE_METHOD(RecordFixture,
                 "a clean record lists its skipped and disabled rules",
                 "[command]") {
  Record.SkippedRules[{"ilm-value", "-x 68 1"}] = 1;
  Record.PartialCheckOptions = {"--disable=link-kind"};
  writeRecord();
  const CommandResult Run = run("ili-verify ili");
  CHECK(Run.Status == 0);
  CHECK(contains(Run.Out,
                 "  ilm-value skipped in 1 routine: it requires -x 68 1\n"));
  CHECK(contains(
      Run.Out, "  partial check: --disable=link-kind applied to 1 routine\n"));
}

TEST_CASE_METHOD(RecordFixture,
                 "the plugin's --routine must select a routine in some compile",
                 "[command]") {
  Record.PartialCheckOptions = {"--routine=BES"};
  Record.Routines = 0;
  writeRecord();
  const CommandResult Run = run("ili-verify ili");
  CHECK(Run.Status == 2);
  CHECK(contains(Run.Err, "no routine named 'BES'"));
  Record.Routines = 1;
  writeRecord("b");
  CHECK(getExitStatus("ili") == 0);
}

TEST_CASE_METHOD(RecordFixture, "equal crashes are one cause in every format",
                 "[command]") {
  Record.Status = CompileEnd::Crashed;
  Record.HasRerunScript = true;
  Record.Crash = {
      "signal SIGSEGV",
      "example",
      "expand",
      "a.f90",
      2,
      {{{"exp_load", "expand.cpp", 10}, {"eval_ilm", "expand.cpp", 20}},
       "ILD"}};
  writeRecord("a");
  writeRecord("b");
  Record.Crash->Site = {};
  writeRecord("c");

  const CommandResult Run = run("ili-verify ili");
  CHECK(Run.Status == 2);
  for (const char *Expected :
       {"cause 1: compiler-crash from exp_load at expand.cpp:10, in 2 "
        "compiles; the first:\n",
        ": error: signal SIGSEGV [compiler-crash]\n"
        "  in routine 'example', phase expand, expanding ILM ILD, from "
        "a.f90:2\n"
        "    2 |   x = 1\n"
        "expand.cpp:10: note: the compiler stopped in exp_load\n"
        "    called by eval_ilm at expand.cpp:20\n"
        "  to repeat it in gdb: sh ili/a.sh\n",
        "cause 2: compiler-crash, in 1 compile",
        "checked: 3 compiles, of which 3 ended early (crashed 3)\n"}) {
    CAPTURE(Run.Out, Expected);
    CHECK(contains(Run.Out, Expected));
  }

  const nlohmann::json Cause = getJson()["causes"][0];
  CHECK(Cause["compiles"] == 2);
  CHECK(Cause["place"]["line"] == 10);
  CHECK(Cause["script"] == "ili/a.sh");
  CHECK(Cause["example"]["ilm"] == "ILD");
  CHECK(Cause["example"]["stack"][1]["function"] == "eval_ilm");

  const nlohmann::json Results = getJson("sarif")["runs"][0]["results"];
  REQUIRE(Results.size() == 2);
  CHECK(Results[0]["locations"][0]["physicalLocation"]["artifactLocation"]
               ["uri"] == "a.f90");
  CHECK(Results[1]["ruleId"] == "compiler-crash");
  CHECK(Results[1]["stacks"][0]["frames"].size() == 2);
}

TEST_CASE_METHOD(RecordFixture,
                 "a rule that only the plugin has is reported from the record",
                 "[command]") {
  const Severity Stored = GENERATE(Severity::Warning, Severity::Error);
  Header.StoredFindings = {{"fork-only", Stored, 0, 0, 3, 0, 2,
                            "fork-only example ICON", "",
                            "ICON 3^ is too large", "a", "b"}};
  if (Stored == Severity::Error)
    Header.Reported = {"fork-only"};
  addSnapshot("3 ICON 11~<9>\n> 4 FREEIR 3^");
  writeRecord();
  const CommandResult Run = run("ili-verify ili");
  CHECK(Run.Status == (Stored == Severity::Error ? 1 : 0));
  CHECK(contains(Run.Out, std::string(getSpelling(Stored)) +
                              ": ICON 3^ is too large [fork-only]\n"));
  CHECK(getJson()["findings"][0]["node"] == 3);
  CHECK(getJson("sarif")["runs"][0]["results"][0]["ruleId"] == "fork-only");
  REQUIRE(getExitStatus("--write-baseline=known ili") == 0);
  CHECK(contains(run("ili-verify --baseline=known ili").Out,
                 "0 errors, 0 warnings"));
}

TEST_CASE_METHOD(RecordFixture,
                 "a rule that only the plugin has can be disabled and waived",
                 "[command]") {
  Header.StoredFindings = {{"fork-only", Severity::Error, 0, 0, 3, 0, 2,
                            "fork-only example ICON", "",
                            "ICON 3^ is too large", "a", "b"}};
  addSnapshot("3 ICON 11~<9>\n> 4 FREEIR 3^");
  writeRecord();
  const CommandResult Disabled = run("ili-verify --disable=fork-only ili");
  CHECK(Disabled.Status == 0);
  CHECK(Disabled.Err.empty());
  CHECK(contains(Disabled.Out, "0 errors, 0 warnings"));

  const auto RunWithWaiver = [&](const std::string &Waiver) {
    write("waivers", Waiver + " name=large -- accepted\n");
    return run("ili-verify --waivers=waivers ili");
  };
  const CommandResult Waived =
      RunWithWaiver("fork-only opcode=ICON routine=ex*");
  CHECK(Waived.Status == 0);
  CHECK(Waived.Err.empty());
  CHECK(contains(Waived.Out, "warning: ICON 3^ is too large (waiver large)"));
  for (const std::string Key : {"opcode=KCON", "operand=1", "routine=other"})
    CHECK(RunWithWaiver("fork-only " + Key).Status == 1);
  CHECK(contains(RunWithWaiver("fork-only found=kr").Err, "only the plugin"));

  const CommandResult Misspelt = RunWithWaiver("fork-onyl");
  CHECK(Misspelt.Status == 1);
  CHECK(contains(Misspelt.Err, "waivers:1: warning: unknown rule 'fork-onyl'"));
  CHECK(contains(run("ili-verify --disable=fork-onyl ili").Err,
                 "unknown rule 'fork-onyl'"));
  // Without a record, nothing suggests that the id is a fork's.
  for (const char *Arguments :
       {"--waivers=waivers good.ili", "--disable=fork-onyl --reduce bad.ili",
        "--disable=fork-onyl --list-rules",
        "--waivers=waivers --compare good.ili good.ili"}) {
    CAPTURE(Arguments);
    CHECK(getExitStatus(Arguments) == 2);
  }
}

TEST_CASE_METHOD(RecordFixture,
                 "every mode counts a finding once over all phases",
                 "[command]") {
  for (const char *Phase : {"expand", "optimize"}) {
    Header.Phase = Phase;
    addSnapshot("3 DCON 11~< 1.0>\n4 INEG 3^\n> 5 FREEIR 4^");
  }
  writeRecord();
  CHECK(getJson()["summary"]["errors"] == 1);
  REQUIRE(getExitStatus("--write-baseline=known ili") == 0);
  CHECK(getExitStatus("--baseline=known ili") == 0);
  CHECK(getExitStatus("--baseline=known --graph=cfg ili") == 0);
}

} // namespace ili::test
