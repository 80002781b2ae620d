// The command's reports.
#include "Command/Workspace.h"

#include <nlohmann/json.hpp>

namespace ili::test {

using nlohmann::json;

TEST_CASE_METHOD(Workspace, "text shows the Fortran line if its file exists") {
  CHECK_FALSE(contains(run("ili-verify bad.ili").Out, " | "));
  write("repro.f90",
        readFile(getInputPath("bugs/scale-reversed-conversion/repro.f90")));
  CHECK(contains(run("ili-verify bad.ili").Out, "    4 |   y = scale(x, k)\n"));

  // A dump cannot make the command print a file that is not Fortran.
  write("secret", "1\n2\n3\npassword\n");
  write("other.ili", replaceAll(Bad, "repro.f90", "secret"));
  CHECK_FALSE(contains(run("ili-verify other.ili").Out, "password"));
}

TEST_CASE_METHOD(Workspace, "color is for a terminal, unless NO_COLOR is set") {
  const auto HasColor = [&](const std::string &Command) {
    return contains(run(Command).Out, "\x1B[1;31merror:");
  };
  const std::string OnTerminal =
      " TERM=xterm script -qc 'ili-verify bad.ili' log";
  CHECK_FALSE(HasColor("ili-verify bad.ili"));
  CHECK(HasColor("ili-verify --color=always bad.ili"));
  CHECK(HasColor("NO_COLOR=" + OnTerminal));
  CHECK_FALSE(HasColor("NO_COLOR=1" + OnTerminal));
}

TEST_CASE_METHOD(Workspace, "a long run shows progress, on a terminal only") {
  const std::string SlowCommand = "{ sleep 1; cat good.ili; } | ili-verify -";
  CHECK(contains(run("script -qc '" + SlowCommand + "' log").Out,
                 "checked 0 MiB"));
  CHECK(run(SlowCommand).Err.empty());
}

TEST_CASE_METHOD(Workspace, "text groups, caps and counts its findings") {
  write("alike.ili", expandShorthand("3 FCON 11~<1.0>\n4 IKMV 3^\n5 IKMV 3^\n"
                                     "6 IKMV 3^\n7 IKMV 3^"));
  CHECK(contains(
      run("ili-verify alike.ili").Out,
      "note: 3 similar findings in this routine, at lines 12, 13, 14"));
  CHECK_FALSE(
      contains(run("ili-verify --max-findings=0 alike.ili").Out, "similar"));

  write("waived.ili", readBugDump("live-isnan-double-result-kind"));
  const std::string Capped =
      run("ili-verify --max-findings=1 waived.ili waived.ili bad.ili").Out;
  for (const char *Part :
       {"bad.ili:32: error", "1 more finding not shown",
        "1 error, 2 warnings in 3 routines", "by rule: link-kind 3",
        "by waiver: st-of-kr 2",
        "skipped in 3 routines: they require the plugin or a snapshot"})
    CHECK(contains(Capped, Part));
}

TEST_CASE_METHOD(Workspace, "a listing has each finding under its node") {
  const std::string Out = run("ili-verify --listing bad.ili").Out;
  CHECK(contains(Out, "        9    IKMV          8^\n"
                      "                           ^~\n"
                      "bad.ili:32: error: "));
  CHECK(contains(Out, "EXIT"));
}

TEST_CASE_METHOD(Workspace, "JSON has the documented fields") {
  const json Report =
      json::parse(run("ili-verify --format=json bad.ili missing").Out);
  CHECK(Report["version"] == 1);
  REQUIRE(Report["findings"].size() == 1);
  const json Expected = {{"rule", "link-kind"},  {"severity", "error"},
                         {"file", "bad.ili"},    {"line", 32},
                         {"routine", "rescale"}, {"block", 2},
                         {"statement", 2},       {"node", 9},
                         {"operand", 1},         {"wanted", "ir"}};
  for (const auto &Field : Expected.items())
    CHECK(Report["findings"][0][Field.key()] == Field.value());
  CHECK(Report["findings"][0]["source"]["file"] == "repro.f90");
  const json &Totals = Report["summary"];
  CHECK(json{Totals["files"], Totals["routines"], Totals["errors"],
             Totals["warnings"]} == json{2, 1, 1, 0});
  CHECK(Totals["nodes"] > 9);
  CHECK(Report["problems"][0]["file"] == "missing");
}

TEST_CASE_METHOD(Workspace,
                 "SARIF points at the Fortran line in its repository") {
  write("checkout/.git", "");
  write("checkout/src/a b#.f90", "end\n");
  const auto GetSarifLog = [&](const std::string &Dump) {
    write("out-of-tree/a.qdbg",
          replaceAll(Dump, "repro.f90", "../checkout/src/a b#.f90"));
    return json::parse(run("ili-verify --format=sarif out-of-tree").Out);
  };
  const json Log = GetSarifLog(Bad + Bad);
  CHECK(Log["version"] == "2.1.0");
  const json &Run = Log["runs"][0];
  const json &FirstResult = Run["results"][0];
  const json &Rules = Run["tool"]["driver"]["rules"];
  CHECK(Rules[FirstResult["ruleIndex"].get<size_t>()]["id"] == "link-kind");
  const json &Location = FirstResult["locations"][0]["physicalLocation"];
  CHECK(Location["artifactLocation"]["uri"] == "src/a%20b%23.f90");
  CHECK(Location["region"]["startLine"] == 4);
  CHECK(FirstResult["relatedLocations"][0]["physicalLocation"]["region"]
                   ["startLine"] == 32);
  CHECK(Run["invocations"][0]["executionSuccessful"] == true);
  for (const json &Descriptor : Rules)
    for (const char *Text : {"shortDescription", "fullDescription"})
      CHECK(Descriptor[Text]["text"].get<std::string>().size() <= 1024);

  const auto GetHash = [](const json &Sarif, size_t Index) {
    return Sarif["runs"][0]["results"][Index]["partialFingerprints"].at(
        "primaryLocationLineHash");
  };
  CHECK(GetHash(Log, 0) != GetHash(Log, 1));
  CHECK(
      GetHash(GetSarifLog(Good + replaceAll(Bad, "line:     4", "line:    40")),
              0) == GetHash(Log, 0));
}

TEST_CASE_METHOD(Workspace,
                 "SARIF keeps the most severe results within GitHub's limit",
                 "[large]") {
  std::string Waived = "3 KCON 11~<1>";
  for (unsigned Id = 4; Id < 25'010; ++Id)
    Waived += "\n" + std::to_string(Id) + " IKMV 3^";
  write("many.ili", expandShorthand(Waived));
  const json Run = json::parse(
      run("ili-verify --format=sarif many.ili bad.ili").Out)["runs"][0];
  CHECK(Run["results"].size() == 25'000);
  CHECK(Run["results"][0]["level"] == "error");
  CHECK(contains(Run["invocations"].dump(), "limit: 7 results"));
}

TEST_CASE_METHOD(Workspace, "names stay text in every output") {
  const std::string Name = "\x1B[2J\xFF\\N&lt;{0}<b";
  write("odd.ili",
        replaceAll(replaceAll(Bad, "\"rescale\"", "\"\"]; " + Name + "\""),
                   "<k>", "<" + Name + ">"));
  for (const char *Options :
       {"", "--listing", "--graph=cfg", "--graph=expr", "--reduce"}) {
    const std::string Out =
        run(std::string("ili-verify odd.ili ") + Options).Out;
    CHECK(contains(Out, "x1B[2J"));
    CHECK(Out.find_first_of("\x1B\xFF") == std::string::npos);
  }
  CHECK(json::parse(run("ili-verify --format=json odd.ili")
                        .Out)["findings"][0]["routine"] ==
        "\"]; " + replaceAll(Name, "\xFF", "\xEF\xBF\xBD"));
  CHECK(json::accept(run("ili-verify --format=sarif odd.ili").Out));
  REQUIRE(getExitStatus("--graph=expr -o odd.svg odd.ili") == 1);
  CHECK(contains(read("odd.svg"), R"(\xFF\N&amp;lt;{0}&lt;b)"));
}

TEST_CASE_METHOD(Workspace, "the rules are listed and explained") {
  CHECK(contains(run("ili-verify --list-rules").Out, "\nlink-kind "));
  // The example in an explanation is a dump.
  const CommandResult Run =
      run("ili-verify --explain=loop-counted | ili-verify -");
  CHECK(Run.Status == 1);
  CHECK(contains(Run.Out, "[loop-counted]"));
}

TEST_CASE_METHOD(Workspace, "the manual page has every option") {
  const std::string Page =
      replaceAll(readFile(getProjectPath("docs/ili-verify.1")), "\\-", "-");
  const std::string Help = run("ili-verify --help").Out;
  for (size_t Index = Help.find("--"); Index != std::string::npos;
       Index = Help.find("--", Index + 2))
    CHECK(contains(
        Page, Help.substr(Index, Help.find_first_of(" \n", Index) - Index)));
}

TEST_CASE_METHOD(Workspace, "--reduce escapes the names in a snapshot",
                 "[command]") {
  write("odd.ili", replaceAll(readFile(getInputPath("baseline-v2/bes.ili")),
                              "bes.f90", "\x1B[2Jbes.f90"));
  const std::string Reduced = run("ili-verify --reduce odd.ili").Out;
  CHECK(contains(Reduced, "[2Jbes.f90"));
  CHECK_FALSE(contains(Reduced, "\x1B"));
  write("small.ili", Reduced);
  CHECK(getExitStatus("small.ili") == 1);
}

} // namespace ili::test
