// Status 0 means that everything given was checked.
#include "Command/Workspace.h"

#include <nlohmann/json.hpp>

namespace ili::test {
namespace {

std::string readFaultInput(const std::string &Name) {
  return readFile(getInputPath("faults/" + Name));
}

/// Returns the line of \p Page that contains \p Part.
std::string findDocumentedCommand(const std::string &Page,
                                  const std::string &Part) {
  const std::string Text = readFile(getProjectPath(Page));
  const size_t Offset = Text.find(Part);
  REQUIRE(Offset != std::string::npos);
  const size_t Start = Text.rfind('\n', Offset) + 1;
  return Text.substr(Start, Text.find('\n', Offset) - Start);
}

} // namespace

TEST_CASE_METHOD(Workspace, "a valid dump does not hide an unchecked input") {
  const auto GetErrorForPath = [&](const std::string &Name) {
    const CommandResult Run = run("ili-verify good.ili " + Name);
    CAPTURE(Name);
    CHECK(Run.Status == 2);
    CHECK(Run.Err.rfind(Name + ":", 0) == 0);
    return Run.Err;
  };
  const auto GetErrorForContents = [&](const std::string &Contents) {
    write("other.qdbg", Contents);
    return GetErrorForPath("other.qdbg");
  };
  const std::string FailedDump = readFaultInput("compiler-died.qdbg");
  CHECK(contains(GetErrorForContents(FailedDump),
                 ":5: error: the compile failed"));
  CHECK(contains(GetErrorForContents(FailedDump + Good),
                 ":5: error: the compile failed"));
  // A signal leaves no message.
  CHECK(contains(
      GetErrorForContents(FailedDump.substr(0, FailedDump.find("F90-F"))),
      "not listed"));
  CHECK(contains(GetErrorForContents("F90-S-0034-Syntax error (a.f90: 1)\n"),
                 "failed"));
  CHECK(contains(GetErrorForContents(""), "empty"));
  CHECK(
      contains(GetErrorForContents(readFaultInput("cut-in-second-header.qdbg")),
               "header"));
  // The first of two routines is complete.
  const std::string First = Good.substr(0, Good.find("F90 ASSEMBLER"));
  CHECK(contains(GetErrorForContents("F90 STBFILE INPUT begins\n" + First),
                 "before its last program unit"));

  for (const std::string Encoding : {"UTF-16", "UTF-16LE", "UTF-16BE"}) {
    run("{ cat good.ili; iconv -t " + Encoding + " bad.ili; } >wide.qdbg");
    CHECK(contains(GetErrorForPath("wide.qdbg"), "UTF-16"));
  }
  run("mkdir nothing");
  CHECK(contains(GetErrorForPath("nothing"), "holds no"));
}

TEST_CASE_METHOD(Workspace, "a source without code passes") {
  write("no-code.qdbg", readFaultInput("no-code.qdbg"));
  CHECK(getExitStatus("no-code.qdbg") == 0);
  // As under another -q flag.
  write("unlisted.qdbg",
        replaceAll(readFaultInput("no-code.qdbg"), "F90 ASSEMBLER",
                   "F90 EXPANDER begins\nF90 SCHEDULER begins\nF90 ASSEMBLER"));
  CHECK(getExitStatus("unlisted.qdbg") == 2);
}

TEST_CASE_METHOD(
    Workspace,
    "a compile that dies in a routine with an error finding has status 1") {
  write("fatal.qdbg", readBugDump("live-shift-kr2sp-untranslatable"));
  REQUIRE(contains(read("fatal.qdbg"), "F90-F-"));
  CHECK(getExitStatus("fatal.qdbg") == 1);
  CHECK(getExitStatus("--disable=bridge-opcode fatal.qdbg") == 2);
  CHECK(getExitStatus("--write-baseline=known fatal.qdbg") == 0);
  // Accepting the finding does not check the routine after it.
  write("fatal.qdbg", "F90 STBFILE INPUT begins\n" + read("fatal.qdbg"));
  CHECK(getExitStatus("fatal.qdbg") == 1);
  CHECK(getExitStatus("--baseline=known fatal.qdbg") == 2);
}

TEST_CASE_METHOD(Workspace, "a linked directory is followed, once") {
  write("elsewhere/bug.qdbg", Bad);
  write("tree/good.qdbg", Good);
  const CommandResult Run =
      run("ln -s ../elsewhere tree/a && ln -s ../elsewhere "
          "tree/b && ln -s ../tree elsewhere/back && "
          "ili-verify tree");
  CHECK(Run.Status == 1);
  CHECK(Run.Out.rfind("tree/a/bug.qdbg:32: error", 0) == 0);
  CHECK(contains(Run.Out, "1 error, 0 warnings in 2 routines"));
}

TEST_CASE_METHOD(Workspace, "a compressed dump says how to pipe it in") {
  const CommandResult Run =
      run("mkdir tree && cp good.ili tree && gzip <bad.ili "
          ">tree/bad.qdbg.gz && ili-verify tree");
  CHECK(Run.Status == 2);
  CHECK(contains(Run.Err, "zcat FILE | ili-verify -"));
  CHECK(contains(run("zstd <bad.ili | ili-verify -").Err, "zstdcat"));
}

TEST_CASE_METHOD(Workspace, "a lower level says that the check was partial") {
  CHECK_FALSE(contains(run("ili-verify good.ili").Out, "partial"));
  CHECK(contains(run("ili-verify --level=shallow bad.ili").Out,
                 "partial check: --level=shallow"));
  CHECK(nlohmann::json::parse(
            run("ili-verify --level=ilt --format=json bad.ili")
                .Out)["summary"]["partial"]["--level=ilt"] == 1);
}

TEST_CASE_METHOD(Workspace, "another compile's line gives no finding") {
  write("interleaved.log", readFaultInput("interleaved.log"));
  const CommandResult Run = run("ili-verify interleaved.log");
  CHECK(Run.Status == 2);
  CHECK(contains(Run.Out, "0 errors, 0 warnings"));
}

TEST_CASE_METHOD(Workspace, "a log's line prefixes change no finding") {
  // Long enough to be read in several chunks.
  std::string Log = "Building\n";
  for (unsigned Copy = 0; Copy < 150; ++Copy)
    Log += Good + readBugDump("entry-gtid-uninitialised") + Bad;
  write("clean.log",
        Log + readFile(getInputPath("programs/kernels.snapshot.ili")));
  const std::string Check = " | ili-verify --format=json -";
  const CommandResult Clean = run("cat clean.log" + Check);
  REQUIRE(Clean.Status == 1);
  const std::string Prefixed =
      R"(awk '{ printf "PREFIX", NR % 60; print }' clean.log)" + Check;
  for (const std::string Prefix :
       {"2027-01-04T17:52:%02d.1234567Z ", "12: ", "#8 %d.250 ", "[%4d.000] ",
        "Jan  4 17:52:%02d host make[7]: ", "build_1  | ", "%d\\t"}) {
    CAPTURE(Prefix);
    const CommandResult Run = run(replaceAll(Prefixed, "PREFIX", Prefix));
    CHECK(Run.Err.empty());
    CHECK((Run.Out == Clean.Out));
  }
  write("died.log", "12: " + replaceAll(readFaultInput("compiler-died.qdbg"),
                                        "\n", "\n12: "));
  CHECK(getExitStatus("good.ili died.log") == 2);
}

TEST_CASE_METHOD(Workspace, "text shows a few problems of each kind") {
  std::string Log;
  for (unsigned Copy = 0; Copy < 30; ++Copy)
    Log += Bad.substr(0, Bad.find("9    IKMV"));
  write("cut.log", Log);
  const std::string Errors = run("ili-verify cut.log missing").Err;
  CHECK(std::count(Errors.begin(), Errors.end(), '\n') == 12);
  CHECK(contains(Errors, "missing:1: error"));
  CHECK(contains(Errors, "not shown: 20"));
  CHECK(run("ili-verify --max-findings=0 cut.log 2>&1 | grep -c 'is truncated'")
            .Out == "30\n");
}

TEST_CASE_METHOD(Workspace, "the documented commands reach every bug") {
  // Like flang2, this fails if the dump has a link of the wrong kind.
  write("bin/flang", "#!/bin/sh\nfor source; do :; done\n"
                     "case $* in *-Mq,0,1*) cat $source >&2 ;;\n"
                     "*) cp $source ${source%.f90}.qdbg ;; esac\n"
                     "! grep -q F90-S-0000 $source\n");
  write("waived.f90", readBugDump("live-isnan-double-result-kind"));
  write("solve.f90", Bad);
  write("Makefile",
        "solve.o: waived.o\n%.o: %.f90\n\t@flang -c $(FFLAGS) $<\n");
  const auto RunWithFlang = [&](const std::string &Command) {
    return run("chmod +x bin/flang; PATH=$PWD/bin:$PATH; " + Command);
  };
  REQUIRE(RunWithFlang("flang -c waived.f90").Status == 1);
  for (const std::string &Command :
       {findDocumentedCommand("README.md", "-Mq,10,2 solve.f90"),
        findDocumentedCommand("docs/dumps.md", "-Mq,10,2 solve.f90"),
        findDocumentedCommand("docs/dumps.md", "| ili-verify -")}) {
    CAPTURE(Command);
    const CommandResult Checked = RunWithFlang(Command);
    CHECK(Checked.Status == 1);
    CHECK(contains(Checked.Out, "in routine 'rescale'"));
  }
}

#if !defined(ILI_SANITIZED)
TEST_CASE_METHOD(Workspace, "many jobs fit a small address space") {
  std::string Large;
  for (unsigned Copy = 0; Copy < 3000; ++Copy)
    Large += Good;
  write("large.ili", Large);
  for (const std::string Jobs : {"32", "1024"})
    CHECK(run("ulimit -v 1000000; ili-verify -j " + Jobs +
              " $(yes large.ili | head -n 40)")
              .Status == 0);
}
#endif

} // namespace ili::test
