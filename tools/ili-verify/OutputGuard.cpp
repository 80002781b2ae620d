#include "OutputGuard.h"

#include "Output.h"
#include "Support/FileSystem.h"
#include "ili/Verify/Baseline.h"

#include <llvm/ADT/STLExtras.h>

#include <filesystem>
#include <fstream>

#include <fnmatch.h>

namespace ili::tool {

namespace fs = std::filesystem;

static bool isSameFile(const std::string &Path, const std::string &Other) {
  std::error_code Ignored;
  return !Other.empty() &&
         fs::equivalent(Path, Other == "-" ? "/dev/stdin" : Other, Ignored);
}

static bool wouldReplaceData(const std::string &Path) {
  std::error_code Ignored;
  return Output::replacesFile(Path) && fs::is_regular_file(Path, Ignored) &&
         !fs::is_empty(Path, Ignored);
}

static std::string readFilePrefix(const std::string &Path) {
  // Enough for the comments that may precede the header of a baseline.
  return readRegularFile(Path, size_t{1} << 20).value_or("");
}

static bool matchesAnyGlob(const std::string &Text,
                           std::initializer_list<const char *> Patterns) {
  return llvm::any_of(Patterns, [&](const char *Pattern) {
    return fnmatch(Pattern, Text.c_str(), 0) == 0;
  });
}

/// A text report has no header. It starts with a finding, a cause, a listing or
/// the totals, and only indented lines follow the totals.
static bool isTextReport(const std::string &Path,
                         const std::string &FirstLine) {
  const auto IsTotalsLine = [](const std::string &Line) {
    return matchesAnyGlob(
        Line, {"[0-9]* error*, * warning* in * routine* (* node*, * file*)",
               "findings as expected: *; missing or *"});
  };
  if (!IsTotalsLine(FirstLine) &&
      !matchesAnyGlob(FirstLine,
                      {"*:[0-9]*: *\\[*\\]*", "*:[0-9]*:\x1b*\\[*\\]*",
                       "cause 1: *", "Routine '*", "\x1b\\[1mcause 1: *",
                       "\x1b\\[1mRoutine '*"}))
    return false;
  std::string LastUnindentedLine;
  std::ifstream File(Path);
  for (std::string Line; std::getline(File, Line);)
    if (Line.rfind("  ", 0) != 0)
      LastUnindentedLine = std::move(Line);
  return IsTotalsLine(LastUnindentedLine);
}

static bool isReport(const std::string &Path, const std::string &Prefix) {
  const std::string FirstLine = Prefix.substr(0, Prefix.find('\n'));
  return matchesAnyGlob(
             FirstLine,
             {R"({"version":1,"findings":*)", R"({"version":1,"comparison"*)",
              R"({"version":"2.1.0",*"driver":{"name":"ili-verify",*)",
              "<!-- ili-verify comparison -->", "compared [0-9]* routine*",
              "\x1b\\[1mcompared [0-9]* routine*"}) ||
         isTextReport(Path, FirstLine);
}

static bool isGraph(const std::string &Prefix) {
  return matchesAnyGlob(
             Prefix.substr(0, 1024),
             {"digraph ili {\n  label=*", "<?xml *<!-- Title: ili Pages: *"}) ||
         Prefix.find(PngMarkerChunk) == PngMarkerOffset;
}

/// Returns the kind of the run's output if \p Path holds something else.
static const char *getMismatchedKind(const Options &Opts,
                                     const std::string &Path) {
  const std::string Prefix = readFilePrefix(Path);
  if (Opts.Reduce)
    return Prefix.rfind(ReducedDumpHeader, 0) == 0 ? nullptr : "a reduced dump";
  if (Opts.Graph != GraphKind::None)
    return isGraph(Prefix) ? nullptr : "a graph";
  return isReport(Path, Prefix) ? nullptr : "a report";
}

std::optional<std::string> guardOutputs(const Options &Opts,
                                        std::vector<ListedInput> &Inputs) {
  const std::string &OutputPath = Opts.OutputFile;
  const std::string &BaselinePath = Opts.NewBaselineFile;
  std::error_code Ignored;
  if (Output::replacesFile(OutputPath) && !BaselinePath.empty() &&
      fs::weakly_canonical(fs::absolute(OutputPath, Ignored), Ignored) ==
          fs::weakly_canonical(fs::absolute(BaselinePath, Ignored), Ignored))
    return "-o and --write-baseline name the same file";
  if (wouldReplaceData(BaselinePath) &&
      !Baseline::hasBaselineHeader(readFilePrefix(BaselinePath)))
    return "--write-baseline would replace " + BaselinePath +
           ", which is not a baseline";
  if (wouldReplaceData(OutputPath))
    if (const char *Kind = getMismatchedKind(Opts, OutputPath))
      return "-o would replace " + OutputPath + ", which is not " + Kind +
             " of ili-verify; delete it, or choose another path";

  for (const std::string &Path : {OutputPath, BaselinePath})
    if (wouldReplaceData(Path))
      llvm::erase_if(Inputs, [&](const ListedInput &Input) {
        return isSameFile(Path, Input.Path) &&
               !llvm::is_contained(Opts.Paths, Input.Path);
      });
  if (Inputs.empty() && !Opts.Compare)
    return "the only input that was found is the output file";
  return std::nullopt;
}

} // namespace ili::tool
