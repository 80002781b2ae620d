// Dumps and snapshots from compilers other than upstream's latest.
#include "Support/Files.h"
#include "Support/Findings.h"

#include <nlohmann/json.hpp>

#include <set>

namespace ili::test {

/// Returns `SEVERITY RULE` for each finding of the command, without repeats.
static std::set<std::string> collectVerdicts(const std::string &Arguments) {
  const auto Report = nlohmann::json::parse(
      TempDirectory().run("ili-verify --format=json " + Arguments).Out);
  CHECK(Report["problems"].empty());
  std::set<std::string> Verdicts;
  for (const nlohmann::json &Finding : Report["findings"])
    Verdicts.insert(Finding["severity"].get<std::string>() + " " +
                    Finding["rule"].get<std::string>());
  return Verdicts;
}

TEST_CASE("a fork's valid code has no error under its profile", "[forks]") {
  unsigned SnapshotCount = 0;
  for (const fs::directory_entry &Entry :
       fs::recursive_directory_iterator(getInputPath("forks"))) {
    const fs::path &Snapshot = Entry.path();
    if (Snapshot.stem().extension() != ".snapshot")
      continue;
    ++SnapshotCount;
    const fs::path Dump =
        Snapshot.parent_path() / Snapshot.stem().replace_extension(".ili");
    for (const std::string &Arguments :
         {quotePath(Snapshot),
          "--opcodes=" + quotePath(Snapshot) + " " + quotePath(Dump)}) {
      const CommandResult Run = TempDirectory().run("ili-verify " + Arguments);
      CAPTURE(Arguments, Run.Out, Run.Err);
      CHECK(Run.Status == 0);
    }
  }
  CHECK(SnapshotCount == 8);
}

TEST_CASE("a stock dump without a profile is checked as upstream's",
          "[forks]") {
  CHECK(collectVerdicts(quotePath(getInputPath("forks/amd/plain.ili"))) ==
        std::set<std::string>{"error loop-counted"});
  CHECK(collectVerdicts(quotePath(getInputPath("forks/amd/offload.ili")))
            .count("error link-kind") == 1);
}

TEST_CASE("only a snapshot before version 3 has a default profile", "[forks]") {
  const std::string Stored =
      readFile(getInputPath("forks/amd/plain.snapshot.ili"));
  const std::string Current =
      replaceAll(Stored, ", version 2 *", ", version 3 *");
  const TempDirectory Directory;
  Directory.write("stored.ili", Stored);
  Directory.write("upstream.ili", Current);
  Directory.write("fork.ili",
                  replaceAll(Current, "version 3 *****\n",
                             "version 3 *****\nhost no-loop-head-flag\n"));
  const std::string Dump = " " + quotePath(getInputPath("forks/amd/plain.ili"));
  for (const auto &[Name, Verdict] :
       {std::pair("stored.ili", "warning loop-counted"),
        std::pair("upstream.ili", "error loop-counted"),
        std::pair("fork.ili", "warning loop-counted")}) {
    CAPTURE(Name);
    const std::string Snapshot = quotePath(Directory.getPath(Name));
    CHECK(collectVerdicts(Snapshot) == std::set<std::string>{Verdict});
    CHECK(collectVerdicts(("--opcodes=" + Snapshot).append(Dump)) ==
          std::set<std::string>{Verdict});
  }
}

TEST_CASE("a snapshot says what its compiler's bridge translates", "[forks]") {
  const std::string Snapshot =
      readFile(getInputPath("forks/amd/extended.snapshot.ili"));
  CHECK(collectDumpFindings(Snapshot) == Findings{});
  CHECK(collectDumpFindings(replaceAll(Snapshot, "irlnk irlnk bridged",
                                       "irlnk irlnk unbridged")) ==
        Findings{"bridge-opcode 9"});
}

TEST_CASE("the rules on an unknown bridge are listed as skipped", "[forks]") {
  const TempDirectory Directory;
  const std::string Snapshot =
      replaceAll(readFile(getInputPath("forks/amd/extended.snapshot.ili")),
                 "irlnk irlnk bridged", "irlnk irlnk unbridged");
  Directory.write("unknown.ili", replaceAll(Snapshot, "\nphase expand\n",
                                            "\nphase expand\nlacks bridge\n"));
  const CommandResult Run =
      Directory.run("ili-verify --format=json unknown.ili");
  CHECK(Run.Status == 0);
  const std::string Skipped =
      nlohmann::json::parse(Run.Out)["summary"]["skipped"].dump();
  CHECK(contains(Skipped, "bridge-opcode"));
  CHECK(contains(Skipped, "bridge-statement"));
}

TEST_CASE("a fork's defects are errors, and its conventions are warnings",
          "[forks]") {
  CHECK(collectVerdicts(quotePath(
            getInputPath("fork-defects/amd/reduction.snapshot.ili"))) ==
        std::set<std::string>{"error declared-type", "error link-kind",
                              "error statement-list", "warning call-one-block",
                              "warning declared-type", "warning entry-label",
                              "warning flag-fallthrough", "warning link-kind",
                              "warning memory-size"});
}

TEST_CASE("an untranslatable opcode is a fork's only if the bridge finished",
          "[forks]") {
  const fs::path Dump = getInputPath("forks/amd/extended.ili");
  CHECK(collectVerdicts(quotePath(Dump)).count("warning bridge-opcode") == 1);
  const TempDirectory Directory;
  Directory.write("aborted.ili",
                  replaceAll(readFile(Dump), "F90 ASSEMBLER begins\n", ""));
  const std::string Report = Directory.run("ili-verify aborted.ili").Out;
  CHECK(contains(Report, "error: the LLVM bridge cannot translate SHIFTA 9^"));
}

} // namespace ili::test
