// The command line.
#ifndef ILI_TOOLS_OPTIONS_H
#define ILI_TOOLS_OPTIONS_H

#include "ili/IR/OpcodeTable.h"
#include "ili/Plugin/CheckOptions.h"

#include <variant>

namespace ili::tool {

class Output;

enum ExitStatus { Clean = 0, FoundErrors = 1, NotChecked = 2 };

enum class ReportFormat { Text, Json, Sarif, Markdown };
enum class ColorMode { Auto, Always, Never };
enum class GraphKind { None, ControlFlow, Expression };

struct Options : CheckOptions {
  std::vector<std::string> Paths;
  ReportFormat Format = ReportFormat::Text;
  ColorMode Color = ColorMode::Auto;
  /// 0 means one for each core.
  unsigned Jobs = 0;
  Target OpcodeTarget = Target::Any;
  std::optional<int> OptLevel;
  std::string OpcodeFile;
  std::string OutputFile;
  uint64_t MaxFindings = 50;
  bool HasMaxFindings = false;
  bool ListUnusedWaivers = false;

  // The modes, of which at most one is set.
  std::string NewBaselineFile;
  bool PrintListing = false;
  bool CheckExpectations = false;
  bool Compare = false;
  bool Reduce = false;
  GraphKind Graph = GraphKind::None;

  /// These select the finding to reduce or draw.
  std::vector<Rule> SelectedRules;
  std::optional<uint32_t> SelectedStatement;

  bool isExtracting() const { return Reduce || Graph != GraphKind::None; }
};

/// Returns the options, or the exit status if there is nothing more to do.
std::variant<Options, ExitStatus> parseOptions(int Argc, char **Argv);

/// Call this before any thread starts, because it reads the environment.
bool shouldUseColor(const Options &, const Output &);

} // namespace ili::tool

#endif
