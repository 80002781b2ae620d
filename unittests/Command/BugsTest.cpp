// Runs the command on the ILI that Classic Flang generates for real bugs.
#include "Support/Files.h"
#include "Support/Findings.h"

#include <nlohmann/json.hpp>

#include <map>
#include <regex>
#include <set>

namespace ili::test {

using RuleIds = std::set<std::string>;

/// Returns the first capture of each match of \p Pattern in \p Text.
static RuleIds collectMatches(const std::string &Text, const char *Pattern) {
  const std::regex Expression(Pattern);
  return {std::sregex_token_iterator(Text.begin(), Text.end(), Expression, 1),
          std::sregex_token_iterator()};
}

/// Returns the Rules cell of each reproducer on the defects page, by directory.
static std::map<std::string, std::string> readDefectsPage() {
  const std::string Page = readFile(getProjectPath("docs/flang-defects.md"));
  const std::regex Row(
      R"(\(\.\./unittests/Inputs/bugs/([a-z0-9-]+)/repro\.f90\) \|([^|]*)\|)");
  std::map<std::string, std::string> Cells;
  for (std::sregex_iterator It(Page.begin(), Page.end(), Row), End; It != End;
       ++It)
    CHECK(Cells.emplace((*It)[1], (*It)[2]).second);
  return Cells;
}

TEST_CASE("each stored bug gives the findings that it expects", "[bugs]") {
  std::string Default = quotePath(getInputPath("snapshots"));
  std::string Strict;
  for (const fs::directory_entry &Entry :
       fs::recursive_directory_iterator(getInputPath("bugs")))
    if (Entry.path().extension() == ".ili")
      (Entry.path().stem() == "strict" ? Strict : Default) +=
          " " + quotePath(Entry.path());
  std::vector<std::string> Commands{"ili-verify --expect " + Default};
  if (!Strict.empty())
    Commands.push_back("ili-verify --expect --strict" + Strict);
  for (const std::string &Command : Commands) {
    const CommandResult Run = TempDirectory().run(Command);
    CAPTURE(Run.Out, Run.Err);
    CHECK(Run.Status == 0);
  }
}

TEST_CASE("the defects page lists each open bug with its rules", "[bugs]") {
  std::map<std::string, std::string> Cells = readDefectsPage();
  for (const fs::directory_entry &Entry :
       fs::directory_iterator(getInputPath("bugs"))) {
    const fs::path &Directory = Entry.path();
    const std::string Name = Directory.filename();
    if (Name.rfind("live-", 0) != 0)
      continue;
    CAPTURE(Name);
    const auto Row = Cells.extract(Name);
    REQUIRE_FALSE(Row.empty());
    CHECK(fs::exists(Directory / "repro.f90"));
    CHECK(fs::exists(Directory / "flags.txt"));

    const RuleIds Listed = collectMatches(Row.mapped(), "`([a-z-]+)`");
    const bool IsStrict = contains(Row.mapped(), "(strict)");
    CHECK_FALSE(Listed.empty());
    CHECK(collectMatches(readFile(Directory / "findings.txt"), " ([a-z-]+)") ==
          Listed);
    const fs::path Snapshot =
        Directory / (IsStrict ? "strict.ili" : "snapshot.ili");
    REQUIRE(fs::exists(Snapshot));
    CHECK(collectMatches(readFile(Snapshot), R"(\{\{([a-z-]+)\}\})") == Listed);
  }
  // The remaining rows have no directory.
  CHECK(Cells == std::map<std::string, std::string>{});
}

// These need the collections in ../shared, so they run only if their tag is
// given.

TEST_CASE("each bug is reported at its offending node", "[.][shared]") {
  const fs::path Bugs = getProjectPath("../shared/bugs");
  REQUIRE(fs::exists(Bugs));
  const TempDirectory Directory;
  unsigned VisibleCount = 0;
  for (const fs::directory_entry &Bug : fs::directory_iterator(Bugs)) {
    CAPTURE(Bug.path());
    const auto CheckDump = [&](const char *Dump) {
      return nlohmann::json::parse(
          Directory
              .run("ili-verify --format=json " + quotePath(Bug.path() / Dump))
              .Out)["findings"];
    };
    for (const char *Fixed : {"good.expand.ili", "good.final.ili"})
      if (fs::exists(Bug.path() / Fixed))
        // This fix leaves a load from address 0: live-absent-value-garg-*.
        CHECK(CheckDump(Fixed).size() ==
              (Bug.path().filename() == "optional-value-null-garg" ? 1 : 0));
    const auto Case = nlohmann::json::parse(readFile(Bug.path() / "case.json"));
    if (Case["visible_in_dump"] != true)
      continue;
    ++VisibleCount;
    const nlohmann::json Reported = CheckDump("bad.expand.ili");
    CHECK(std::any_of(Reported.begin(), Reported.end(), [&](const auto &F) {
      return F.value("node", 0) == Case["offending"]["ili"] &&
             F.value("statement", 0) == Case["offending"]["ilt"];
    }));
  }
  CHECK(VisibleCount == 18);
}

TEST_CASE("the corpus has errors only where it has defects", "[.][shared]") {
  const fs::path Corpus = getProjectPath("../shared/corpus/corpus.tar.zst");
  REQUIRE(fs::exists(Corpus));
  const CommandResult Run =
      TempDirectory().run("tar --zstd -xf " + quotePath(Corpus) +
                          " && ili-verify --format=json corpus");
  const auto Report = nlohmann::json::parse(Run.Out);
  // flang1 rejects 12 sources, and flang2 crashes on 4.
  CHECK(Report["summary"]["problems"] == 16);
  CHECK(Report["summary"]["routines"] == 32684);
  CHECK(Report["summary"]["warnings"] == 92);
  CHECK(Report["summary"]["errors"] == 23);
  std::set<std::string> Errors;
  for (const nlohmann::json &F : Report["findings"])
    if (F["severity"] == "error")
      Errors.insert(
          fs::path(F["file"].get<std::string>()).stem().stem().string() + " " +
          F["rule"].get<std::string>());
  // Two programs have the loop of live-ordered-static-chunk-hangs.
  CHECK(Errors == std::set<std::string>{"Example_collapse.3f.f omp-schedule",
                                        "do19.f omp-schedule",
                                        "fa10.f bridge-opcode"});
}

} // namespace ili::test
