#include "Plugin/RerunScript.h"

#include "Support/FileSystem.h"
#include "Support/Formatting.h"

#include <filesystem>

#include <unistd.h>

namespace ili {

static constexpr std::string_view ScriptSignature = R"(#!/bin/sh
# Runs one compile again in gdb, or in $DEBUGGER, with these plugin options.
)";
/// The compile runs in an empty directory, so it replaces no file of the build.
static constexpr std::string_view ScriptPrologue =
    R"(export ILI_VERIFY_OPTIONS="--no-fail $*"
unset ILI_VERIFY_WAIVERS ILI_VERIFY_BASELINE
stem=$(realpath "$0") && scratch=$(mktemp -d) && cd "$scratch" || exit
trap 'rm -rf "$scratch"' EXIT
${DEBUGGER-gdb -q -ex run -ex backtrace --args})";

static std::string getInputSuffix(size_t Number) {
  return ".in" + std::to_string(Number);
}

bool saveRerunScript(const std::vector<Argument> &Arguments,
                     const std::string &Stem) {
  namespace fs = std::filesystem;
  removeRerunScript(Arguments, Stem);
  std::string Script = std::string(ScriptSignature).append(ScriptPrologue);
  std::vector<const char *> Inputs;
  std::error_code Error;
  bool HasConflict = fs::exists(Stem + ".sh", Error);
  for (const Argument &Arg : Arguments) {
    if (Arg.Kind == Argument::Option) {
      Script.append(" ").append(quoteShellWord(Arg.Spelling));
    } else if (Arg.Kind == Argument::Output) {
      Script += " /dev/null";
    } else {
      Inputs.push_back(Arg.Spelling);
      const std::string Suffix = getInputSuffix(Inputs.size());
      Script += " \"${stem%.sh}" + Suffix + "\"";
      HasConflict |= fs::exists(Stem + Suffix, Error);
    }
  }
  // The script is written first, since it marks the copies as removable.
  if (HasConflict || !AtomicFile(Stem + ".sh").commit(Script + '\n'))
    return false;
  for (size_t Index = 0; Index < Inputs.size() && !Error; ++Index)
    fs::copy_file(Inputs[Index], Stem + getInputSuffix(Index + 1), Error);
  if (Error)
    removeRerunScript(Arguments, Stem);
  return !Error;
}

void removeRerunScript(const std::vector<Argument> &Arguments,
                       const std::string &Stem) {
  const std::string Path = Stem + ".sh";
  if (readRegularFile(Path, ScriptSignature.size()) != ScriptSignature)
    return;
  size_t InputCount = 0;
  for (const Argument &Arg : Arguments)
    if (Arg.Kind == Argument::Input)
      unlink((Stem + getInputSuffix(++InputCount)).c_str());
  unlink(Path.c_str());
}

} // namespace ili
