// What the command reads, what it rejects, and its exit status.
#include "Command/Workspace.h"

#include <algorithm>
#include <sstream>

namespace ili::test {

TEST_CASE_METHOD(Workspace,
                 "the exit status distinguishes findings from failures") {
  write("notes.txt", "nothing to see\n");
  write("cut.ili", Bad.substr(0, Bad.find("9    IKMV")));
  CHECK(getExitStatus("good.ili") == 0);
  CHECK(getExitStatus("good.ili bad.ili") == 1);
  CHECK(getExitStatus("- <bad.ili") == 1);
  for (const char *Arguments :
       {"", "good.ili missing.ili", "good.ili notes.txt",
        "--routine=other good.ili", "--format=xml good.ili",
        "--jobs=0 good.ili", "--disable=no-such-rule good.ili",
        "--baseline '' good.ili", "--reduce --listing bad.ili",
        "--frobnicate good.ili", "--format=markdown good.ili",
        "--compare good.ili", "--compare - -",
        "--compare --routine=rescale good.ili good.ili"}) {
    const CommandResult Run = run(std::string("ili-verify ") + Arguments);
    CAPTURE(Arguments);
    CHECK(Run.Status == 2);
    CHECK(contains(Run.Err, "error: "));
  }

  const CommandResult Mixed = run("ili-verify cut.ili bad.ili");
  CHECK(Mixed.Status == 2);
  CHECK(Mixed.Err == "cut.ili:31: error: routine 'rescale' was not checked: it "
                     "is truncated after node 8\n");
  CHECK(contains(Mixed.Out, "bad.ili:32: error: "));
}

TEST_CASE_METHOD(Workspace,
                 "a form that lacks the facts names the right flag") {
  for (const std::string Form : {"key-value", "pseudo-source"}) {
    const CommandResult Run =
        run("ili-verify good.ili " +
            quotePath(getInputPath("forms/" + Form + ".qdbg")));
    CHECK(Run.Status == 2);
    CHECK(contains(Run.Err, Form));
    CHECK(contains(Run.Err, "-q 10 2"));
  }
}

TEST_CASE_METHOD(Workspace, "directories are searched for dumps, in order") {
  write("tree/b c/\xE9.qdbg", Bad);
  write("tree/a.ili", Bad);
  write("tree/a.f90", "end\n");
  const CommandResult Run = run("ln -s .. tree/up && ili-verify tree");
  CHECK(Run.Status == 1);
  CHECK(Run.Out.rfind("tree/a.ili:32: error", 0) == 0);
  CHECK(contains(Run.Out, "\ntree/b c/\\xE9.qdbg:32: error"));
  CHECK(contains(Run.Out, "2 errors, 0 warnings in 2 routines"));
}

TEST_CASE_METHOD(Workspace,
                 "line endings, blanks and log lines leave the same findings") {
  const std::string Concatenated =
      readBugDump("live-atomic-read-character") +
      readBugDump("entry-gtid-uninitialised") +
      readFile(getInputPath("programs/kernels.snapshot.ili"));
  const auto GetOutput = [&](const std::string &Dump) {
    write("saved.ili", Dump);
    const CommandResult Run =
        run("ili-verify saved.ili | sed 's/^saved.ili:[0-9]*//'");
    return Run.Out + Run.Err;
  };
  const std::string Clean = GetOutput(Concatenated);
  REQUIRE(contains(Clean, "3 errors"));
  CHECK(GetOutput(replaceAll(Concatenated, "\n", "\r\n")) == Clean);
  CHECK(GetOutput(replaceAll(Concatenated, " \n", "\n")) == Clean);
  CHECK(GetOutput(replaceAll(Concatenated, "\n", "  \t\n")) == Clean);
  CHECK(GetOutput(replaceAll(Concatenated, "\n", "\n    ")) == Clean);
  CHECK(GetOutput(replaceAll(replaceAll(Concatenated, "\n\n", "\n"), "\n\n",
                             "\n")) == Clean);
  CHECK(GetOutput(Concatenated.substr(0, Concatenated.size() - 1)) == Clean);
  CHECK(GetOutput("\xEF\xBB\xBF" +
                  Concatenated.substr(Concatenated.find("*****"))) == Clean);
  const std::string Log = "\nmake[2]: Entering directory\n[ 50%] Building a.o\n"
                          "[3/9] Linking\n3 warnings generated.\n-- Done";
  CHECK(GetOutput(
            Log + "\n" +
            replaceAll(replaceAll(Concatenated, "\n20   ", Log + "\n20   "),
                       "\n\nBlock     3", Log + "\n\nBlock     3")) == Clean);

  const CommandResult Wide = run("iconv -t UTF-16 bad.ili | ili-verify -");
  CHECK(Wide.Status == 2);
  CHECK(contains(Wide.Err, "UTF-16"));
}

TEST_CASE_METHOD(Workspace, "carriage returns alone are named as the cause") {
  write("dump", replaceAll(Bad, "\n", "\r"));
  write("log", replaceAll(Bad, "\n", "\r12: ") + "F90 ILM INPUT begins");
  write("waivers", "# A comment\rlink-kind -- a reason\r");
  write("baseline", "ili-verify baseline, version 1\r1 link-kind f ST\r");
  for (const std::string Arguments :
       {"dump", "log", "--waivers=waivers bad.ili",
        "--baseline=baseline bad.ili"}) {
    const CommandResult Run = run("ili-verify " + Arguments);
    CHECK(Run.Status == 2);
    CHECK(contains(Run.Err, "carriage return"));
  }
}

TEST_CASE_METHOD(Workspace, "any number of jobs prints the same bytes") {
  std::string Large;
  for (unsigned Copy = 0; Copy < 2500; ++Copy)
    Large += Copy % 7 == 0     ? Bad
             : Copy % 501 == 0 ? Bad.substr(0, 700) + "\n"
                               : Good;
  write("large.ili", Large);
  const std::string Command = "ili-verify --format=json large.ili bad.ili - "
                              "<large.ili --jobs=";
  const CommandResult Single = run(Command + "1");
  REQUIRE(contains(Single.Out, "\"errors\":717,"));
  for (const char *Jobs : {"2", "7"}) {
    const CommandResult Many = run(Command + Jobs);
    CHECK((Many.Out == Single.Out));
    CHECK(Many.Err == Single.Err);
  }
  // Lines count through the whole file, not through each chunk.
  const size_t Last = Large.rfind("\n9    IKMV", Large.rfind("ir link exp"));
  const auto Lines = std::count(Large.data(), Large.data() + Last, '\n') + 2;
  CHECK(contains(Single.Out, "\"line\":" + std::to_string(Lines) + ","));
}

TEST_CASE_METHOD(Workspace,
                 "--target, --level and --opcodes choose the check") {
  const std::string Quad =
      quotePath(getInputPath("forms/quad-constant-aarch64.qdbg"));
  CHECK(getExitStatus("--target=aarch64 " + Quad) == 0);
  // There, QCON has other operands.
  CHECK(getExitStatus("--target=x86_64 " + Quad) == 2);
  CHECK(getExitStatus("--level=shallow bad.ili") == 0);

  write("extended.ili",
        expandShorthand(getExample(Rule::BranchEndsBlock, "level 2\n", "")));
  CHECK(getExitStatus("extended.ili") == 0);
  CHECK(getExitStatus("--opt-level=2 extended.ili") == 1);

  write("fork.ili", replaceAll(Good, "KIMV", "NARROW"));
  write("fork.snapshot",
        replaceAll(readFile(getInputPath("programs/kernels.snapshot.ili")),
                   "opcode KIMV", "opcode NARROW"));
  CHECK(getExitStatus("--target=x86_64 fork.ili") == 1);
  CHECK(getExitStatus("--opcodes=fork.snapshot fork.ili") == 0);
  CHECK(getExitStatus("--opcodes=good.ili fork.ili") == 2);
}

TEST_CASE_METHOD(Workspace,
                 "a fork's opcodes are checked as they are printed") {
  write("fork.ili", replaceAll(Good + Good, "KIMV", "NARROW"));
  const CommandResult Run = run("ili-verify fork.ili");
  CHECK(Run.Status == 0);
  CHECK(contains(Run.Out, "(see --opcodes): NARROW\n"));

  const auto GetRuleCounts = [&](const std::string &Shorthand) {
    write("fork.ili", expandShorthand("3 DCON 11~< 1.0>\n" + Shorthand));
    return run("ili-verify fork.ili 2>&1 | grep -E 'by rule|not checked:'").Out;
  };
  CHECK(GetRuleCounts("4 DCOTAN 3^\n> 5 FREEDP 4^").empty());
  CHECK(GetRuleCounts("4 DCOTAN 40^\n> 5 FREEDP 4^") ==
        "  by rule: link-range 1\n");
  CHECK(GetRuleCounts("4 DCOTAN 5^\n5 DNEG 4^\n> 6 FREEDP 5^") ==
        "  by rule: link-acyclic 1\n");
  CHECK(GetRuleCounts("4 DCOTAN 3^\n5 IADD 4^ 3^") ==
        "  by rule: link-kind 1\n");
  CHECK(contains(GetRuleCounts("4 DCOTAN 3^ 3^ 3^ 3^ 3^ 3^"), "not checked"));
}

TEST_CASE_METHOD(Workspace, "any opcode but the basic ones could be a fork's") {
  const std::string Dump = readFile(getInputPath("programs/kernels.ili"));
  std::set<std::string> Used;
  std::istringstream Lines(Dump);
  for (std::string Line; std::getline(Lines, Line);) {
    unsigned Number = 0;
    if (std::string Name;
        std::istringstream(Line) >> Number >> Name && Line[0] != ' ')
      Used.insert(Name);
  }
  // Rules know these by name, and no fork has been seen to rename one.
  for (const char *Basic :
       {"NULL", "ENTRY", "EXIT", "ACON", "ICON", "JMP", "JMPM", "JSR", "JSRA",
        "QJSR", "GJSR", "GJSRA", "GARG"})
    Used.erase(Basic);
  REQUIRE(Used.size() > 30);
  for (const std::string &Name : Used) {
    CAPTURE(Name);
    write("fork.ili", replaceAll(Dump, " " + Name + " ", " " + Name + "_NEW "));
    const CommandResult Run = run("ili-verify fork.ili");
    CHECK(Run.Err + Run.Out.substr(0, Run.Out.find(" in ")) ==
          "0 errors, 0 warnings");
  }
}

TEST_CASE_METHOD(Workspace, "input beyond a limit is rejected", "[large]") {
  const auto GetError = [&](const std::string &Producer) {
    const CommandResult Run = run(Producer + " | ili-verify -");
    CHECK(Run.Status == 2);
    return Run.Err;
  };
  const std::string Start = "sed '/^1  *NULL/q' good.ili; ";
  CHECK(contains(GetError("cat /dev/zero"), "limit of 1 MiB"));
  CHECK(contains(
      GetError("{ " + Start + "printf '2 ICON 5~<%01100000d>\\n' 0; }"),
      "limit of 1 MiB"));
  CHECK(contains(GetError("{ " + Start + "echo '4000000000 NOP'; }"),
                 "limit of 4000000 nodes"));
  CHECK(contains(GetError("{ " + Start + "seq -f '%.0f NOP' 2 4000001; }"),
                 "limit of 4000000 nodes"));
  CHECK(contains(
      GetError("{ " + Start + "yes \"$(printf %0999d 0 | tr 0 x)\"; }"),
      "limit of 256 MiB"));
}

TEST_CASE_METHOD(Workspace, "a failed write gives status 2") {
  CHECK(getExitStatus("good.ili >/dev/full") == 2);
  CHECK(getExitStatus("good.ili >&-") == 2);
  CHECK(getExitStatus("good.ili -o missing/report") == 2);
  CHECK(getExitStatus("--list-rules >/dev/full") == 2);
  CHECK(getExitStatus("/proc/self/mem") == 2);
  // The pipe is closed before the dump arrives through the FIFO.
  const CommandResult Closed =
      run("mkfifo slow && { ili-verify slow; echo $? >status; } | "
          "{ exec <&-; cat good.ili >slow; }");
  CHECK(Closed.Err.empty());
  CHECK(read("status") == "2\n");
}

} // namespace ili::test
