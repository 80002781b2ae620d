// What a record states about its compile, and which files the plugin replaces.
#include "Plugin/Invocation.h"
#include "Plugin/MockCompile.h"
#include "Plugin/Symbolizer.h"
#include "Support/Fields.h"
#include "ili/Rules/RuleContext.h"

#include <random>

namespace ili::test {
namespace {

/// A test starts a second process with this variable, in which the plugin has a
/// rule that the command lacks.
constexpr const char *ForkRuleVariable = "ILI_TEST_FORK_RULE";

void checkNoConversion(const Routine &R, RuleContext &Context) {
  Context.emitFinding(Node(R.getView(), 4), "the fork cannot convert 100% of ",
                      Node(R.getView(), 3));
}

// NOLINTNEXTLINE(concurrency-mt-unsafe): the tests have one thread.
const char *const ForkRuleOptions = std::getenv(ForkRuleVariable);
const std::optional<RuleRegistration> ForkRule =
    ForkRuleOptions == nullptr
        ? std::nullopt
        : std::optional(RuleRegistration(RuleInfo("fork-conversion")
                                             .setSeverity(Severity::Warning)
                                             .setCheck(checkNoConversion)));

/// A block that has the flag FT and ends in an OpenMP jump, which a built-in
/// waiver suppresses.
constexpr std::string_view SuppressedFindingIR = R"(
  > 3 JSR 12~<__kmpc_end_master> 1^
  > 4 JMP 20~<.B0001>
  Block 3, label: 20, flags: FT)";

} // namespace

TEST_CASE("joinFields and splitFields preserve any strings", "[plugin]") {
  std::mt19937 Random(1);
  constexpr std::string_view Alphabet("a -%\t\r\n2*\0", 10);
  for (int Round = 0; Round < 500; ++Round) {
    std::vector<std::string> Fields(3);
    for (std::string &Field : Fields)
      for (size_t Length = Random() % 4; Length != 0; --Length)
        Field += Alphabet[Random() % Alphabet.size()];
    const std::string Line = joinFields({Fields[0], Fields[1], Fields[2]});
    CHECK(Line.find_first_of("\r\n") == std::string::npos);
    std::vector<std::string> Parsed(3);
    CHECK(splitFields(Line, Parsed[0], Parsed[1], Parsed[2]));
    CHECK(Parsed == Fields);
  }
  std::string First;
  std::string Second;
  for (const char *Malformed : {"a", "a %4", "a %zz", ""})
    CHECK_FALSE(splitFields(Malformed, First, Second));
}

TEST_CASE_METHOD(MockBuild, "a record is stale if an input has changed",
                 "[plugin]") {
  write("a.f90", "include 'b c.inc'\nend\n");
  write("b c.inc", "real x\n");
  MockJob Job = makeRecordedJob("a.f90");
  write("a.ilm", "fihx:1 5:a.f90\nfihx:2 9:./b c.inc\n");
  Job.IlmFile = getPath("a.ilm");
  MockCompile(*this, Job).compileAll({Op::ICON});
  const auto [Edit, Report, Status] =
      GENERATE(table<std::string, std::string, int>({
          {"touch a.f90", "out", 0},
          {"sed -i 's/$/\\r/' a.f90", "out", 0},
          {"rm a.f90", "out", 0},
          {"echo >> a.f90", "out", 2},
          {"echo 'integer x' > b*.inc", "out", 2},
          // The checkout is copied or moved, with its records.
          {"mkdir new; cp -r out *.* new; echo >> a.f90", "new/out", 0},
          {"mkdir new; mv out *.* new; echo >> new/a.f90", "new/out", 2},
          // Only the records are moved.
          {"mkdir new; mv out new; echo >> a.f90", "new/out", 2},
      }));
  CAPTURE(Edit);
  REQUIRE(run("bash -c " + quotePath(Edit)).Status == 0);
  const CommandResult Result = run("ili-verify " + Report);
  CHECK(Result.Status == Status);
  CHECK(contains(Result.Err, "stale") == (Status == 2));
}

TEST_CASE_METHOD(MockBuild,
                 "a recompile in a moved checkout replaces its record",
                 "[plugin]") {
  MockCompile(*this, makeRecordedJob("a.f90")).compileAll({Op::FCON});
  const MockBuild Moved;
  fs::rename(getPath("out"), Moved.getPath("out"));
  MockCompile(Moved, Moved.makeRecordedJob("a.f90")).compileAll({Op::ICON});
  CHECK(Moved.runReport().Status == 0);
}

TEST_CASE_METHOD(MockBuild, "a malformed line of a record is a problem",
                 "[plugin]") {
  MockCompile(*this, makeRecordedJob("a.f90")).compileAll({Op::ICON});
  const std::string Edit =
      GENERATE("s/exit: 0/exit: x/", "s/exit:/exot:/", "1d", "$s/: ./: x/");
  CHECK(run("sed -i '" + Edit + "' out/records/*; ili-verify out").Status == 2);
}

TEST_CASE_METHOD(MockBuild,
                 "the record of a clean compile lists the skipped rules",
                 "[plugin]") {
  MockCompile Run(*this, makeRecordedJob("a.f90", "--disable=statement-lost"));
  Run.Compiler.MissingSupport = "-x 68 1";
  Run.compileAll({Op::ICON, Op::ICON});
  CompileRecord Record = readRecord();
  CHECK(Record.ExitStatus == 0);
  CHECK(Record.SkippedRules[{"ilm-value", "-x 68 1"}] == 2);
  for (const auto &Entry : Record.SkippedRules)
    CHECK(Entry.first.first != "statement-lost");
  const std::string Report = runReport().Out;
  CHECK(
      contains(Report, "ilm-value skipped in 2 routines: it requires -x 68 1"));
  CHECK(contains(Report, "--disable=statement-lost"));
}

TEST_CASE_METHOD(MockBuild, "--strict on a record shows a suppressed finding",
                 "[plugin]") {
  MockCompile Run(
      *this, makeRecordedJob("a.f90", "--disable=runtime-signature,omp-pairs"));
  CHECK(Run.compileShorthand(SuppressedFindingIR).takeOutput().empty());
  CHECK(readRecord().WaivedFindings.size() == 1);
  CHECK(runReport().Status == 0);
  CHECK(runReport("--strict").Status == 1);
}

TEST_CASE_METHOD(MockBuild,
                 "the report fails if --routine matched in no compile",
                 "[plugin]") {
  MockCompile(*this, makeRecordedJob("a.f90", "--routine=BES"))
      .compileAll({Op::FCON});
  CHECK(runReport().Status == 2);
}

TEST_CASE_METHOD(TempDirectory, "compile with a fork's rule", "[.subprocess]") {
  REQUIRE(ForkRule);
  CHECK(contains(MockCompile(*this, makeJob(ForkRuleOptions))
                     .compileAll({Op::ICON})
                     .takeOutput(),
                 "[fork-conversion]"));
}

TEST_CASE_METHOD(MockBuild, "the report shows a rule that only the plugin has",
                 "[plugin]") {
  const bool IsError = GENERATE(false, true);
  const std::string Options =
      makeRecordedJob("", IsError ? "--error=fork-conversion" : "")
          .Environment[OptionsVariable];
  REQUIRE(run(std::string(ForkRuleVariable) + "=" + quotePath(Options) + " " +
              quotePath(getExecutablePath()) +
              " \"compile with a fork's rule\"")
              .Status == 0);
  const CommandResult Report = runReport();
  CHECK(Report.Status == (IsError ? 1 : 0));
  CHECK(contains(Report.Out,
                 "the fork cannot convert 100% of ICON 3^ [fork-conversion]"));
}

TEST_CASE_METHOD(MockBuild,
                 "--record-all records each routine once at the bridge",
                 "[plugin]") {
  write("a.ll", "define void @a_() {\n\tret void\n}\n");
  const fs::path Output = getPath("a.ll");
  MockJob Job = makeRecordedJob("a.f90", "--record-all");
  Job.Arguments.push_back({Argument::Output, Output.c_str()});
  MockCompile Run(*this, Job);
  CHECK(Run.compileAll({Op::ICON, Op::FCON}).takeErrorCount() == 1);
  CHECK(run("grep -h '^phase' out/records/*.ili").Out ==
        "phase bridge\nphase expand\nphase bridge\n");
  CHECK(contains(runReport().Out, "1 error, 0 warnings in 2 routines"));
  const CompileRecord Before = readRecord();
  CHECK(Before.HasAllRoutines);
  CHECK(Before.HasRerunScript);

  write("a.ll", "define void @a_() {\n\tunreachable\n}\n");
  MockCompile(*this, Job).compileAll({});
  CHECK_FALSE(Before.OutputHash.empty());
  CHECK(readRecord().OutputHash != Before.OutputHash);
  CHECK(readRecord().PairingKey == Before.PairingKey);
}

TEST_CASE_METHOD(TempDirectory,
                 "an invocation has its source, includes and options",
                 "[plugin]") {
  write("t.ilm", "TOILM\nfihx:0 tag:0 next:0 0: 0: 0: 0:\n"
                 "fihx:1 tag:0 next:0 3:s r 5:a.F90 1:m 9:s r/a.F90\nend\n"
                 "fihx:2 tag:0 next:0 1:. 5:i.inc 0: 7:./i.inc\n"
                 "fihx:3 tag:0 next:0 1:. 5:i.inc 0: 7:./i.inc\n");
  const fs::path Ilm = getPath("t.ilm");
  const std::vector<const char *> Arguments = {
      "/b1/flang2", Ilm.c_str(),
      "-fn",        "/src/a.F90",
      "-opt",       "2",
      "-x",         "160",
      "2",          "-x",
      "68",         "1",
      "-stbfile",   "/tmp/t.stb",
      "-cmdline",   "'+flang -DN=4 -DDIR=/b1 -o /b1/a.o'",
      "-asm",       "/tmp/t.ll",
      nullptr};
  const Invocation Compile =
      describeInvocation(Arguments.data(), Arguments[1], "a.F90");
  CHECK(Compile.Source == "s r/a.F90");
  CHECK(readIlmFileTable(Compile.IlmFile) ==
        std::vector<std::string>{"s r/a.F90", "./i.inc"});
  CHECK(getCanonicalOptions(Compile) ==
        "-opt 2 -x 68 1 -stbfile -DN=4 -DDIR= -asm");
  CHECK(describeInvocation(Arguments.data(), nullptr, "a.F90").Source ==
        "a.F90");
}

TEST_CASE_METHOD(TempDirectory, "--snapshots replaces only a snapshot file",
                 "[plugin]") {
  const auto [Contents, IsReplaced] = GENERATE(table<std::string, bool>(
      {{"", true},
       {"***** ILI Opcodes, version 1 *****\n", true},
       {"notes\n", false},
       {"***** ILI Compile, version 2: 1 record mock.f90 *****\n", false}}));
  write("mock.snapshot.ili", Contents);
  MockCompile Run(*this, makeJob("--snapshots"));
  CHECK(Run.compileAll({Op::ICON}).takeErrorCount() == 0);
  CHECK((read("mock.snapshot.ili") != Contents) == IsReplaced);
  CHECK(contains(Run.takeOutput(), "is not a snapshot file") == !IsReplaced);
  CHECK((run("ili-verify mock.*.snapshot.ili").Status == 0) == !IsReplaced);
}

TEST_CASE_METHOD(MockBuild,
                 "a recompile keeps a user's file that has one of its names",
                 "[plugin]") {
  write("a.ilm", "ILM");
  const fs::path Input = getPath("a.ilm");
  MockJob Job = makeRecordedJob("a.f90");
  Job.Arguments.push_back({Argument::Input, Input.c_str()});
  MockCompile(*this, Job).compileAll({Op::FCON});
  const std::string Extension = GENERATE("ili", "sh", "in1");
  REQUIRE(
      run("cd out/records; f=$(ls *." + Extension + "); rm *; echo notes > $f")
          .Status == 0);
  MockCompile Run(*this, Job);
  CHECK(Run.getSession().takeStatus().MustStop == (Extension == "ili"));
  Run.compileAll({Op::FCON});
  CHECK(run("cat out/records/*." + Extension).Out == "notes\n");
  CHECK_FALSE(contains(runReport().Out, ".sh "));
}

} // namespace ili::test
