#include "RunConfig.h"

#include "Output.h"
#include "OutputGuard.h"
#include "ili/Plugin/InputFile.h"
#include "ili/Report/Report.h"

#include <llvm/ADT/STLExtras.h>

namespace ili::tool {

bool RunConfig::load() {
  if (!Opts.Compare)
    Files = listInputs(Opts.Paths);
  if (const std::optional<std::string> Error = guardOutputs(Opts, Files)) {
    reportError(*Error);
    return false;
  }
  removeDuplicateInputs(Files);
  std::vector<std::string> Directories;
  llvm::copy_if(Opts.Paths, std::back_inserter(Directories), isDirectory);
  Sources = SourceFiles(Opts.NewBaselineFile.empty() ? Opts.BaselineFile
                                                     : Opts.NewBaselineFile,
                        std::move(Directories));

  std::optional<Problem> Error = Opts.load(Rules, Accepted);
  Opcodes = getBuiltinOpcodes(Opts.OpcodeTarget);
  if (!Error && !Opts.OpcodeFile.empty()) {
    // The table starts the file, and is far smaller than this.
    constexpr size_t MaxTableBytes = size_t{4} << 20;
    Error = parseFile(
        Opts.OpcodeFile, MaxTableBytes,
        [&](const std::string &Contents) {
          return readOpcodeTable(Contents, ForkOpcodes, &HostTraits);
        },
        true);
    Opcodes = ForkOpcodes.getTable();
  }
  HasUnknownOpcodeWaivers =
      llvm::any_of(Rules.getUserWaivers(), [](const auto &W) {
        return diagnoseWaiver(*W, [](std::string_view) { return false; })
            .has_value();
      });
  if (Error)
    writeToStderr(formatProblem(*Error));
  return !Error;
}

} // namespace ili::tool
