// Runs `ili-verify --compare` on records that the tests compose.
#include "Support/Files.h"
#include "Support/Findings.h"
#include "ili/Compare/CompilePairing.h"
#include "ili/Dump/CompileRecord.h"

#include <nlohmann/json.hpp>

using namespace ili;
using namespace ili::test;

namespace {

const std::string StoreRoutine = R"(
  frame 1 12696 mk_address flang2/iliutil.cpp
  frame 2 40 exp_store flang2/expand.cpp
  maker IST 1,2 n4
  maker IST 2 n5 s2
  file 1 a.f90
  3  ICON  30~<1>
  4  ACON  20~<x,0>
> 5  ST    3^  4^  2~ <x>  wd
)";

std::string makeCaller(const std::string &Callee) {
  return "> 3 JSR 40~<" + Callee + "> 1^\n";
}

/// One compile of `a.f90`, by default with the routine `s`.
struct RecordedCompile : CompileRecord {
  RecordedCompile() {
    Id = "1";
    Status = Finished;
    Source = "a.f90";
    PairingKey = "key";
    Inputs = {{"/nonexistent/a.f90", "0"}};
    HasAllRoutines = true;
    OutputHash = "1,2,3";
  }

  std::string write() {
    std::string Text = CompileStart{Id, CompileStart::Record, Source}.write() +
                       writeProperties();
    Routines = 0;
    for (const auto &[Name, Shorthand] : Bodies)
      Text += expandShorthand(
          ("routine " + Name)
              .append("\nserial ")
              .append(std::to_string(++Routines))
              .append("\nphase bridge\nin-record\nhas-rerun\nattributes\n")
              .append(Shorthand));
    return Text + CompileEnd::write();
  }

  std::vector<std::pair<std::string, std::string>> Bodies = {
      {"s", StoreRoutine}};
};

struct TwoBuilds : TempDirectory {
  CommandResult compare(const std::string &Options = {}) {
    write("before/a.1.ili", Before.write());
    write("after/a.2.ili", After.write());
    return compareFiles(Options);
  }
  CommandResult compareFiles(const std::string &Options = {}) const {
    return run("ili-verify --compare before after " + Options);
  }
  void changeOffset() {
    After.Bodies[0].second = replaceAll(StoreRoutine, "<x,0>", "<x,4>");
  }

  RecordedCompile Before;
  RecordedCompile After;
};

} // namespace

TEST_CASE_METHOD(TwoBuilds, "equal builds give one line and status 0",
                 "[compare]") {
  After.Directory = "/another/build";
  const CommandResult Result = compare();
  CHECK(Result.Status == 0);
  CHECK(Result.Out == "compared 1 routine in 1 compile: 1 same, 0 equivalent, "
                      "0 different, 0 undecided\n");
  CHECK(Result.Err.empty());
}

TEST_CASE_METHOD(TwoBuilds,
                 "a difference is blamed on the nearest specific caller",
                 "[compare]") {
  changeOffset();
  const CommandResult Result = compare();
  CHECK(Result.Status == 1);
  CHECK(Result.Out ==
        "compared 1 routine in 1 compile: 0 same, 0 equivalent, 1 different, 0 "
        "undecided\n\n"
        "cause 1: address from exp_store (expand.cpp:40): 1 difference in 1 "
        "routine of 1 compile\n"
        "  a.f90: s: the address of the store differs\n"
        "-   ST.wd(1, &x)\n"
        "+   ST.wd(1, &x+4)\n"
        "  created by mk_address (iliutil.cpp:12696) < exp_store "
        "(expand.cpp:40), ILM IST\n"
        "  used by exp_store (expand.cpp:40), ILM IST\n"
        "  to stop there in gdb: sh after/a.2.sh --stop-at=1:n4\n");

  const auto Report = nlohmann::json::parse(compare("--format=json").Out);
  CHECK(Report["comparison"]["different"] == 1);
  CHECK(Report["causes"][0]["place"]["function"] == "exp_store");
  CHECK(Report["causes"][0]["example"]["after"] == "ST.wd(1, &x+4)");
  CHECK(Report["changed_routines"][0]["verdict"] == "different");
}

TEST_CASE_METHOD(TwoBuilds, "Markdown keeps the input's text inside code",
                 "[compare]") {
  changeOffset();
  Before.Bodies[0].first = After.Bodies[0].first = "```<b>\x1b";
  const std::string Report = compare("--format=markdown").Out;
  CHECK(contains(Report, "\n````diff\n  a.f90: ```<b>\\x1B: the address"));
  CHECK(contains(Report, "\n+   ST.wd(1, &x+4)\n"));
}

TEST_CASE_METHOD(TwoBuilds, "a changed output with the same ILI is reported",
                 "[compare]") {
  After.OutputHash = GENERATE("1,2,4", "9,2,3", "1,9,3");
  const CommandResult Result = compare();
  CHECK(Result.Status == 1);
  CHECK(contains(Result.Out, "the change is in the bridge or in data"));
}

TEST_CASE_METHOD(TwoBuilds,
                 "an equivalent routine explains one changed function",
                 "[compare]") {
  const std::string Sum =
      "3 ICON 30~<1>\n4 ICON 31~<2>\n5 IADD 3^ 4^\n> 6 FREEIR 5^";
  Before.Bodies[0].second = Sum;
  After.Bodies[0].second = replaceAll(Sum, "3^ 4^", "4^ 3^");
  After.OutputHash = "1,2,4";
  const CommandResult Result = compare();
  CHECK(Result.Status == 0);
  CHECK(contains(Result.Out, "sampled"));
  Before.OutputHash = "1,2,3,5";
  After.OutputHash = "1,2,4,6";
  CHECK(compare().Status == 1);
}

TEST_CASE_METHOD(TwoBuilds, "a new crash is a cause, and an old one is not",
                 "[compare]") {
  After.Bodies.clear();
  After.Status = CompileEnd::Crashed;
  After.HasRerunScript = true;
  After.Crash = {"signal SIGSEGV",
                 "s",
                 "expand",
                 "a.f90",
                 3,
                 {{{"exp_call", "flang2/exp_rte.cpp", 77}}, "CALL"}};
  const CommandResult Result = compare();
  CHECK(Result.Status == 1);
  CHECK(contains(Result.Out,
                 "cause 1: failure in exp_call (exp_rte.cpp:77): 1 compile\n"
                 "  a.f90:3: s: signal SIGSEGV, in phase expand\n"));
  CHECK(contains(Result.Out, "to repeat it: sh after/a.2.sh\n"));
  CHECK_FALSE(contains(Result.Out, "routines only before"));

  std::swap(Before, After);
  CHECK(contains(compare().Out, "1 fixed failure"));
  CHECK(compare().Status == 1);
  After = Before;
  CHECK(contains(compare().Out, "fail on both sides"));
  CHECK(compare().Status == 0);
}

TEST_CASE_METHOD(TwoBuilds,
                 "outlined routines are paired without their numbers",
                 "[compare]") {
  const std::string Other = replaceAll(StoreRoutine, "<1>", "<2>");
  Before.Bodies = {{"s", makeCaller("__nv_s__F1L5_1")},
                   {"__nv_s__F1L5_1", StoreRoutine},
                   {"__nv_s__F1L9_2", Other}};
  After.Bodies = {{"s", makeCaller("__nv_s__F1L6_7")},
                  {"__nv_s__F1L6_7", StoreRoutine},
                  {"__nv_s__F1L9_8", Other}};
  CHECK(compare().Status == 0);
  After.Bodies[0].second = makeCaller("__nv_s__F1L9_8");
  const CommandResult Result = compare();
  CHECK(Result.Status == 1);
  CHECK(contains(Result.Out, "2 same, 0 equivalent, 1 different"));
}

TEST_CASE_METHOD(TwoBuilds, "one-sided routines and findings are listed",
                 "[compare]") {
  After.Bodies.emplace_back("t",
                            "3 FCON 30~< 1.0E+00>\n4 IKMV 3^\n> 5 FREEKR 4^");
  const CommandResult Result = compare();
  CHECK(Result.Status == 1);
  CHECK(contains(Result.Out, "routines only after (1):\n  a.f90: t\n"));
  CHECK(contains(Result.Out, "new findings"));
  CHECK(contains(Result.Out, "\n  link-kind: a.f90"));
  std::swap(Before, After);
  CHECK(contains(compare().Out, "fixed findings"));
}

TEST_CASE_METHOD(TwoBuilds,
                 "input that cannot be compared is named, with status 2",
                 "[compare]") {
  std::string Expected;
  const auto DamageBoth = [&](std::string_view From, std::string_view To) {
    write("before/a.1.ili", replaceAll(Before.write(), From, To));
    write("after/a.2.ili", replaceAll(After.write(), From, To));
  };
  SECTION("other options") {
    After.PairingKey = "other";
    compare();
    Expected = "compiles only after (1):\n  after/a.2.ili (a.f90)";
  }
  SECTION("another source text") {
    After.Inputs[0].Hash = "1";
    compare();
    Expected = "compiled different texts";
  }
  SECTION("a source that has changed since") {
    write("a.f90", "end\n");
    Before.Inputs[0].Path = After.Inputs[0].Path = getPath("a.f90");
    compare();
    Expected = "has changed";
  }
  SECTION("no --record-all") {
    Before.HasAllRoutines = After.HasAllRoutines = false;
    compare();
    Expected = "compile with --record-all";
  }
  SECTION("a missing footer") {
    DamageBoth("***** End of ILI Compile", "//");
    Expected = "before/a.1.ili";
  }
  SECTION("a missing routine") {
    DamageBoth("finished 1", "finished 2");
    Expected = "the record is damaged";
  }
  SECTION("a malformed node") {
    DamageBoth("ICON", "ICON ^^");
    Expected = "after/a.2.ili";
  }
  SECTION("an empty directory") {
    compare();
    fs::remove(getPath("after/a.2.ili"));
    Expected = "compiles only before";
  }
  SECTION("a file against a directory") {
    write("before/a.1.ili", Before.write());
    write("after", After.write());
    Expected = "not a directory";
  }
  const CommandResult Result = compareFiles();
  CAPTURE(Result.Out, Result.Err);
  CHECK(Result.Status == 2);
  CHECK(contains(Result.Out, "the comparison is incomplete"));
  CHECK(contains(Result.Out + Result.Err, Expected));
}

TEST_CASE("dumps and snapshots are compared as files", "[compare]") {
  const TempDirectory Directory;
  const auto Compare = [&](const char *Before, const char *After) {
    return Directory.run("ili-verify --compare " +
                         quotePath(getInputPath(Before)) + " " +
                         quotePath(getInputPath(After)));
  };
  const CommandResult Dumps =
      Compare("programs/kernels.ili", "programs/kernels.ili");
  CHECK(Dumps.Status == 0);
  CHECK(contains(Dumps.Out, "note: a stock dump lacks"));
  CHECK(
      Compare("programs/kernels.snapshot.ili", "programs/kernels.snapshot.ili")
          .Status == 0);
  CHECK(
      Compare("programs/kernels.ili", "programs/kernels.snapshot.ili").Status !=
      0);
  CHECK(Compare("bugs/value-int8-copied-as-double/good.ili",
                "bugs/value-int8-copied-as-double/bad.ili")
            .Status == 1);
}

TEST_CASE("compiles with one key are paired by text, and then by path",
          "[compare]") {
  const std::vector<CompileIdentity> Before = {
      {"b1", "key", "text", "/base/x", "a.f90"},
      {"b2", "key", "text", "/base/y", "a.f90"},
      {"b3", "key", "other", "/base/z", "a.f90"}};
  const std::vector<CompileIdentity> After = {
      {"a1", "key", "other", "/patch/a/x", "a.f90"},
      {"a2", "key", "text", "/patch/b/y", "a.f90"},
      {"a3", "key", "text", "/patch/c/x", "a.f90"},
      {"a4", "new", "text", "/patch/c/x", "a.f90"}};
  std::set<std::string> Pairs;
  for (const ComparedItem &Item : pairCompiles({Before, After}))
    Pairs.insert(Item.Files[BeforeSide] + "-" + Item.Files[AfterSide]);
  CHECK(Pairs == std::set<std::string>{"b1-a3", "b2-a2", "b3-a1", "-a4"});
}
