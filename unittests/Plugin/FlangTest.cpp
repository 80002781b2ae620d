// End-to-end tests in a real flang2 with the plugin. They run only if their tag
// is selected. ILI_FLANG_<target> names the directory of flang1 and flang2.
#include "Support/Files.h"
#include "Support/Findings.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <sstream>
#include <tuple>

namespace ili::test {
namespace {

const char *getFlangDirectory(const std::string &Target) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the tests have one thread.
  return std::getenv(("ILI_FLANG_" + Target).c_str());
}

class Flang : public TempDirectory {
public:
  explicit Flang(const std::string &Target) {
    REQUIRE(getFlangDirectory(Target) != nullptr);
    Command =
        "FLANG_BIN=" + quotePath(fs::absolute(getFlangDirectory(Target))) +
        " " + quotePath(getProjectPath("utils/flang-compile"));
  }

  CommandResult compile(const fs::path &Source, const std::string &Options,
                        unsigned Bits) const {
    write("repro.f90", readFile(Source));
    // flang1 crashes intermittently on the VALUE arguments of an ENTRY.
    CommandResult Run{};
    for (unsigned Attempt = 0;
         Attempt < 20 && (Attempt == 0 || !fs::exists(getPath("ran")));
         ++Attempt)
      Run = run("rm -f ran repro.ll repro.snapshot.ili; " + Command +
                " repro.f90 " + Options + " -- -x 160 " + std::to_string(Bits) +
                "; status=$?; [ $status = 139 ] || touch ran; exit $status");
    return Run;
  }

private:
  std::string Command;
};

/// Returns the sorted first lines of the findings, without their locations.
Findings getHeadlines(const std::string &Report) {
  std::istringstream Lines(Report);
  Findings Headlines;
  for (std::string Line; std::getline(Lines, Line);)
    if (Line.rfind("repro.", 0) == 0 && Line.back() == ']')
      Headlines.push_back(Line.substr(Line.find(' ')));
  std::sort(Headlines.begin(), Headlines.end());
  return Headlines;
}

/// Returns a line such as `error link-kind` for each finding.
std::string formatSeveritiesAndRules(const std::string &Report) {
  std::multiset<std::string> Lines;
  for (const std::string &Headline : getHeadlines(Report)) {
    const size_t IdOffset = Headline.rfind('[') + 1;
    Lines.insert(Headline.substr(1, Headline.find(':') - 1) + " " +
                 Headline.substr(IdOffset, Headline.size() - IdOffset - 1) +
                 "\n");
  }
  return std::accumulate(Lines.begin(), Lines.end(), std::string());
}

void checkOpenBug(const fs::path &Directory, const std::string &Target,
                  std::string Options) {
  CAPTURE(Directory);
  const Flang Compiler(Target);
  // A bug that shows only with --strict or --every-phase has its own flag 160.
  constexpr std::string_view FlagPrefix = " -- -x 160 ";
  unsigned Bits = 0x2;
  if (const size_t Offset = Options.find(FlagPrefix);
      Offset != std::string::npos) {
    Bits = static_cast<unsigned>(
        std::stoul(Options.substr(Offset + FlagPrefix.size())));
    Options.resize(Offset);
  }
  const CommandResult Run =
      Compiler.compile(Directory / "repro.f90", Options, 0xE | Bits);
  const Findings InAllPhases = getHeadlines(Run.Err);
  REQUIRE_FALSE(InAllPhases.empty());
  CHECK(formatSeveritiesAndRules(Run.Err) ==
        readFile(Directory / "findings.txt"));
  // Some defects fail the compile even without an error finding.
  const bool HasError = contains(Run.Err, ": error: ");
  CHECK(Run.Status ==
        (HasError || contains(Run.Err, "Internal compiler error") ? 1 : 0));
  const std::string Command =
      (Bits & 0x10) != 0 ? "ili-verify --strict" : "ili-verify";
  CHECK(
      getHeadlines(
          Compiler.run(Command + " --max-findings=0 repro.snapshot.ili").Out) ==
      InAllPhases);
  // A later phase may show the fault again, in the stores that a copy becomes.
  const Findings AfterExpansion = getHeadlines(
      Compiler.compile(Directory / "repro.f90", Options, Bits).Err);
  CHECK_FALSE(AfterExpansion.empty());
  CHECK(std::includes(InAllPhases.begin(), InAllPhases.end(),
                      AfterExpansion.begin(), AfterExpansion.end()));
}

} // namespace

TEST_CASE("the compiler reports each open bug, as its snapshot does",
          "[.flang]") {
  REQUIRE(getFlangDirectory("x86_64") != nullptr);
  for (const fs::directory_entry &Bug :
       fs::directory_iterator(getInputPath("bugs"))) {
    if (Bug.path().filename().string().rfind("live-", 0) != 0)
      continue;
    std::istringstream Flags(readFile(Bug.path() / "flags.txt"));
    std::string Target;
    std::string Options;
    std::getline(Flags >> Target, Options);
    if (getFlangDirectory(Target) != nullptr)
      checkOpenBug(Bug.path(), Target, Options);
    else
      WARN("skipped " << Bug.path() << ": ILI_FLANG_" << Target
                      << " is not set");
  }
}

TEST_CASE("checking a correct program does not change its output", "[.flang]") {
  const Flang Compiler("x86_64");
  const std::string Options = GENERATE("-O0", "-O1", "-O2");
  // The size of a string temporary is passed in 32 bits, which gives one note,
  // or errors in strict mode.
  const auto [Name, Bits, Expectation] =
      GENERATE(std::tuple("forms/sample.f90", 0x3E, ""),
               std::tuple("strings.f90", 0x2E, "note runtime-signature\n"));
  const fs::path Source = getInputPath(Name);
  REQUIRE(Compiler.compile(Source, Options, 0).Status == 0);
  const std::string Expected = Compiler.read("repro.ll");
  const CommandResult Checked = Compiler.compile(Source, Options, Bits);
  CHECK(Checked.Status == 0);
  CHECK(formatSeveritiesAndRules(Checked.Err) == Expectation);
  CHECK((Compiler.read("repro.ll") == Expected));
  CHECK(contains(Compiler.read("repro.snapshot.ili"), "phase rm-smove"));
}

TEST_CASE("each bit of flag 160 has its documented effect", "[.flang]") {
  const Flang Compiler("x86_64");
  const fs::path Waived =
      getInputPath("bugs/live-isnan-double-result-kind/repro.f90");
  CHECK(Compiler.compile(Waived, "-O2", 0x41).Err.empty());
  CHECK(Compiler.compile(Waived, "-O2", 0x10).Status == 1);
  CHECK(Compiler.compile(Waived, "-O2", 0x22).Status == 0);
  CHECK(Compiler.compile(Waived, "-O2", 0x12).Status == 1);
  CHECK(Compiler.compile(Waived, "-O2", 0x32).Status == 128 + 5);
}

} // namespace ili::test
