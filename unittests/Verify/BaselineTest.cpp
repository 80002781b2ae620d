#include "ili/Verify/Baseline.h"

#include "Support/Files.h"
#include "Support/Findings.h"

namespace ili::test {
namespace {

std::string getFirstFingerprint(const std::string &Dump) {
  std::string Fingerprint;
  withRoutine(Dump, [&](const DumpRoutine &Read) {
    const View IR = Read.IR.view();
    Fingerprint =
        getFingerprint(IR, Verifier().verifyRoutine(IR).Findings.at(0));
  });
  return Fingerprint;
}

} // namespace

TEST_CASE("a fingerprint holds no number that a recompile changes") {
  const std::string Old = expandShorthand("3 KCON 11~<7>\n"
                                          "4 ACON 12~<z_i_3,0>\n"
                                          "> 5 STSP 3^ 4^ 2~ <z_i_3> 10");
  const std::string New = expandShorthand("> 3 NOP\n"
                                          "4 ACON 31~<z_i_14,0>\n"
                                          "5 KCON 32~<8>\n"
                                          "> 6 STSP 5^ 4^ 9~ <z_i_14> 10");
  const auto GetFingerprintIn = [](const std::string &Dump, const char *Name) {
    return getFirstFingerprint(replaceAll(Dump, "\"example\"", Name));
  };
  CHECK(GetFingerprintIn(Old, "\"__nv_f__F1L6_1\"") ==
        GetFingerprintIn(New, "\"__nv_f__F1L19_2\""));
  CHECK(GetFingerprintIn(Old, "\"step1\"") !=
        GetFingerprintIn(Old, "\"step2\""));
  CHECK(getFirstFingerprint(replaceAll(Old, "z_i_3", "x1")) !=
        getFirstFingerprint(replaceAll(Old, "z_i_3", "x2")));
  CHECK(getFirstFingerprint(Old) !=
        getFirstFingerprint(replaceAll(Old, "KCON", "DCON")));
}

TEST_CASE("a baseline accepts each finding up to the count of its entry") {
  Baseline Written;
  Written.add("link-kind f ST:1");
  Written.add("link-kind f ST:1");
  Baseline Read;
  REQUIRE_FALSE(
      Read.read("\xEF\xBB\xBF" + replaceAll(Written.write(), "\n", "\r\n")));
  CHECK_FALSE(Read.consume("link-kind g ST:1"));
  CHECK(Read.consume("link-kind f ST:1"));
  CHECK(Read.consume("link-kind f ST:1"));
  CHECK_FALSE(Read.consume("link-kind f ST:1"));
}

TEST_CASE("a malformed baseline is rejected with its line") {
  const auto GetErrorLine = [](const std::string &Contents) {
    return Baseline().read(Contents).value_or(FileError{0, ""}).Line;
  };
  const std::string Header = Baseline().write();
  CHECK(GetErrorLine(Header) == 0);
  CHECK(GetErrorLine("") == 1);
  CHECK(GetErrorLine("{}") == 1);
  CHECK(GetErrorLine(replaceAll(Header, "3", "4")) == 1);
  CHECK(GetErrorLine(Header + "1 link-kind f") == 2);
  CHECK(GetErrorLine(Header + "1 link-kind f \xEF\xBB\xBF\xEF\xBB\xBF"
                              "ST") == 2);
  CHECK(GetErrorLine(Header + "one link-kind f ST") == 2);
  CHECK(GetErrorLine(replaceAll(Header, "3", "2") + "\n1 no-such-rule f ST") ==
        3);
}

TEST_CASE("an entry accepts a finding in its own file, in any checkout") {
  const TempDirectory Directory;
  const std::string Dump = readBugDump("scale-reversed-conversion");
  const bool HasGit = GENERATE(false, true);
  const bool IsAbsolute = GENERATE(false, true);
  const auto WriteDump = [&](const std::string &Checkout,
                             const std::string &Name) {
    const std::string Source = Checkout + "/" + Name + "/main.f90";
    Directory.write(Source, "end\n");
    if (HasGit)
      Directory.write(Checkout + "/.git", "");
    Directory.write(Checkout + "/build/" + Name + ".qdbg",
                    replaceAll(Dump, "repro.f90",
                               IsAbsolute ? Directory.getPath(Source).string()
                                          : "../" + Name + "/main.f90"));
  };
  WriteDump("first", "a b");
  REQUIRE(
      Directory.run("ili-verify --write-baseline=known first/build").Status ==
      0);
  CHECK(contains(Directory.read("known"), ":1 a b/main.f90\n"));

  WriteDump("second", "a b");
  WriteDump("second", "c");
  const std::string Command = "cd second && ili-verify --baseline=../known ";
  const CommandResult Same = Directory.run(Command + "build/a*");
  CHECK(Same.Status == 0);
  CHECK_FALSE(contains(Same.Out, "no longer matches"));
  const CommandResult New = Directory.run(Command + "build/c.qdbg");
  CHECK(New.Status == 1);
  CHECK(contains(New.Out, "no longer matches: 1 link-kind rescale"));
}

TEST_CASE("a baseline of version 1 still covers its findings") {
  // That rule is newer than the baseline.
  const CommandResult Run =
      TempDirectory().run("ili-verify --disable=arg-by-value --baseline " +
                          quotePath(getInputPath("baseline-v1.txt")) + " " +
                          quotePath(getInputPath("bugs")) + "/*/bad.ili");
  CHECK(Run.Status == 0);
  CHECK(contains(Run.Out, "0 errors, 0 warnings"));
}

TEST_CASE("a baseline's counts apply to each compile", "[command]") {
  const TempDirectory Directory;
  const std::string Once = expandShorthand("3 DCON 11~< 1.0>\n4 INEG 3^");
  const std::string Twice =
      expandShorthand("3 DCON 11~< 1.0>\n4 INEG 3^\n5 INEG 3^");
  Directory.write("O0/a.qdbg", Once);
  Directory.write("O2/a.qdbg", Once);
  const auto GetStatus = [&](const std::string &Arguments) {
    return Directory.run("ili-verify " + Arguments).Status;
  };
  const std::string Dump = readBugDump("scale-reversed-conversion");
  Directory.write("log", Dump + Dump);
  REQUIRE(GetStatus("--write-baseline=from-log log") == 0);
  CHECK(contains(Directory.read("from-log"), "\n1 link-kind rescale"));

  // Without its file, an entry matches both dumps.
  Directory.write(
      "v3",
      "ili-verify baseline, version 3\n1 link-kind example INEG(DCON):1\n");
  Directory.write("v2",
                  replaceAll(Directory.read("v3"), "version 3", "version 2"));
  CHECK(GetStatus("--baseline=v3 O0 O2") == 0);
  CHECK(GetStatus("--baseline=v2 O0") == 0);
  CHECK(GetStatus("--baseline=v2 O0 O2") == 1);
  Directory.write("O2/a.qdbg", Twice);
  CHECK(GetStatus("--baseline=v3 O2") == 1);
  CHECK(GetStatus("--baseline=v3 O0 O2") == 1);
}

TEST_CASE("a baseline survives a comment line and a moved or copied checkout",
          "[command]") {
  // The inputs are reduced records of /old/checkout, and their baseline.
  const TempDirectory Directory;
  const bool HasGit = GENERATE(false, true);
  const bool OriginalExists = GENERATE(false, true);
  for (const std::string Name : {"bes", "misaligned-task"})
    for (const fs::path Checkout : {"old/checkout", "moved"}) {
      if (Checkout != "moved" && !OriginalExists)
        continue;
      Directory.write(Checkout / "src" / (Name + ".f90"), "end\n");
      if (HasGit)
        Directory.write(Checkout / ".git", "");
      Directory.write(
          Checkout / "build/ili" / (Name + ".ili"),
          replaceAll(readFile(getInputPath("baseline-v2/" + Name + ".ili")),
                     "/old", Directory.getPath("old").string()));
    }
  Directory.write("moved/v2", readFile(getInputPath("baseline-v2/known.txt")));
  REQUIRE(Directory.run("cd moved && ili-verify --write-baseline=v3 build")
              .Status == 0);
  const std::string Task = "moved/build/ili/misaligned-task.ili";
  Directory.write(Task, replaceAll(Directory.read(Task), "F1L5", "F1L16"));
  for (const std::string Version : {"v2", "v3"}) {
    const CommandResult Run = Directory.run("ili-verify --baseline=moved/" +
                                            Version + " moved/build");
    CAPTURE(HasGit, OriginalExists, Version, Run.Out);
    CHECK(contains(Run.Out, "0 errors, 0 warnings"));
    CHECK(contains(Run.Out, "in the baseline: 2 findings"));
  }
}

} // namespace ili::test
