// The options of a run, and the contents of the files that they name.
#ifndef ILI_TOOLS_RUNCONFIG_H
#define ILI_TOOLS_RUNCONFIG_H

#include "InputList.h"
#include "Options.h"
#include "ili/Report/Source.h"
#include "ili/Verify/Baseline.h"

namespace ili::tool {

class RunConfig {
public:
  explicit RunConfig(Options Opts) : Opts(std::move(Opts)) {}
  RunConfig(const RunConfig &) = delete;
  RunConfig &operator=(const RunConfig &) = delete;

  /// Prints an error and returns false on failure.
  [[nodiscard]] bool load();

  Options Opts;
  /// Empty with --compare.
  std::vector<ListedInput> Files;
  SourceFiles Sources;
  Policy Rules;
  Baseline Accepted;
  /// For stock dumps. HostTraits is set by --opcodes.
  OpcodeTable Opcodes{};
  uint32_t HostTraits = 0;
  /// A waiver can match only if an input has opcodes that upstream lacks.
  bool HasUnknownOpcodeWaivers = false;

private:
  OpcodeTableBuilder ForkOpcodes;
};

} // namespace ili::tool

#endif
