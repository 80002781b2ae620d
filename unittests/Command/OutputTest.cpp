// No run destroys a file, or leaves a temporary file behind.
#include "Command/Workspace.h"

namespace ili::test {

TEST_CASE_METHOD(Workspace, "an output replaces no file of another kind",
                 "[command]") {
  write("files/source.f90", "end\n");
  write("files/record.ili", readFile(getInputPath("baseline-v2/bes.ili")));
  write("files/dump", Bad);
  write("files/waivers", "link-kind -- known\n");
  write("files/other.json", R"({"version":1,"name":"x"})");
  write("files/other.svg", "<?xml version=\"1.0\"?>\n<svg/>\n");
  // A build log that starts with a finding, and one that ends with a report.
  const std::string Report = run("ili-verify bad.ili").Out;
  write("files/first.log", Report + Bad);
  write("files/last.log", Bad + Report);
  run("ln -s dump files/link");
  const std::vector<std::pair<std::string, std::string>> Outputs = {
      {"baseline", "--write-baseline="}, {"report", "-o "},
      {"report", "--format=json -o "},   {"report", "--format=sarif -o "},
      {"report", "--listing -o "},       {"report", "--expect -o "},
      {"reduced", "--reduce -o "},       {"graph", "--graph=cfg -o "}};
  for (const auto &[Kind, Option] : Outputs)
    REQUIRE(getExitStatus(
                (Option + "files/").append(Kind).append(" bad.ili")) != 2);

  const std::string Before = run("cksum files/*").Out;
  for (const auto &[Kind, Option] : Outputs)
    for (const fs::path &Path : fs::directory_iterator(getPath("files"))) {
      if (Path.filename() == Kind)
        continue;
      CAPTURE(Option, Path);
      const CommandResult Run =
          run("ili-verify " + Option + quotePath(Path) + " bad.ili");
      CHECK(Run.Status == 2);
      CHECK(contains(Run.Err, "would replace"));
    }
  CHECK(run("cksum files/*").Out == Before);
  CHECK(getExitStatus("--write-baseline=new -o ./new bad.ili") == 2);
}

TEST_CASE_METHOD(Workspace, "the same command can run twice", "[command]") {
  write("good/a.ili", Good);
  write("record/a.ili",
        replaceAll(readFile(getInputPath("baseline-v2/bes.ili")),
                   "phase expand\n", "phase expand\nin-record\n"));
  for (const std::string Arguments :
       {"--write-baseline=known bad.ili",
        "--baseline=known --write-baseline=known bad.ili", "-o out bad.ili",
        "-o out good.ili", "-o out missing.ili",
        "-o out --color=always bad.ili",
        "-o out --listing --color=always bad.ili", "-o out --expect bad.ili",
        "-o out --expect good.ili", "-o out --format=json bad.ili",
        "-o out --format=sarif bad.ili", "-o out record",
        "-o out --color=always record", "-o good/report.ili good",
        "--reduce -o small.ili bad.ili", "--reduce -o record/small.ili record",
        "--graph=cfg -o a.dot bad.ili", "--graph=cfg -o a.svg bad.ili",
        "--graph=expr -o a.png bad.ili"}) {
    CAPTURE(Arguments);
    const CommandResult First = run("ili-verify " + Arguments);
    const CommandResult Second = run("ili-verify " + Arguments);
    CHECK_FALSE(contains(First.Err, "would replace"));
    CHECK(Second.Status == First.Status);
    CHECK(Second.Err == First.Err);
  }
  write("empty.f90", "");
  CHECK(getExitStatus("-o empty.f90 good.ili") == 0);
}

TEST_CASE_METHOD(Workspace,
                 "standard output and open descriptors are appended to") {
  const std::string Report = run("ili-verify bad.ili").Out;
  for (const std::string Redirection :
       {"- >>log", "/dev/stdout >>log", "/dev/stderr 2>>log",
        "/dev/fd/3 3>>log"}) {
    CAPTURE(Redirection);
    write("log", "earlier\n");
    CHECK(getExitStatus("bad.ili -o " + Redirection) == 1);
    CHECK(read("log") == "earlier\n" + Report);
  }
  CHECK(run("ili-verify --write-baseline=- bad.ili >known && "
            "ili-verify --baseline=known bad.ili")
            .Status == 0);
  CHECK_FALSE(fs::exists(getPath("-")));
}

TEST_CASE_METHOD(Workspace, "an interrupted run leaves nothing behind") {
  const std::string Old = run("ili-verify good.ili").Out;
  write("out/report", Old);
  // If the command refused the file, opening the FIFO would block forever.
  REQUIRE(getExitStatus("-o out/report good.ili") == 0);
  // Opening the FIFO blocks until the command reads it, after opening its
  // output.
  run("mkfifo slow; ili-verify -o out/report slow & exec 3>slow; "
      "kill -KILL $!; wait");
  CHECK(run("ls out").Out == "report\n");
  CHECK(read("out/report") == Old);
}

} // namespace ili::test
