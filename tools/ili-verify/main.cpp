#include "Commands.h"
#include "Compare.h"
#include "Output.h"

#include <csignal>
#include <cstdlib>
#include <new>

int main(int Argc, char **Argv) {
  using namespace ili::tool;
  // Turn these signals into write errors, which leave no temporary file.
  (void)std::signal(SIGPIPE, SIG_IGN);
  (void)std::signal(SIGXFSZ, SIG_IGN);
  std::set_new_handler([] {
    writeToStderr("ili-verify: error: out of memory\n");
    std::_Exit(NotChecked);
  });

  auto Parsed = parseOptions(Argc, Argv);
  auto *Opts = std::get_if<Options>(&Parsed);
  if (Opts == nullptr)
    return *std::get_if<ExitStatus>(&Parsed);
  RunConfig Config(std::move(*Opts));
  if (!Config.load())
    return NotChecked;
  if (Config.Opts.Compare)
    return runCompare(Config);
  return Config.Opts.isExtracting() ? runExtract(Config) : runCheck(Config);
}
