#include "Dot.h"

#include "Output.h"
#include "OutputGuard.h"
#include "ili/Plugin/InputFile.h"

#include <array>
#include <memory>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ili::tool {

std::optional<std::string> renderWithDot(const std::string &Graph,
                                         const std::string &Format) {
  // Temporary files avoid the deadlock that two pipes could cause.
  const auto Close = [](std::FILE *File) { (void)std::fclose(File); };
  const std::unique_ptr<std::FILE, decltype(Close)> In(std::tmpfile(), Close);
  const std::unique_ptr<std::FILE, decltype(Close)> Out(std::tmpfile(), Close);
  if (!In || !Out ||
      std::fwrite(Graph.data(), 1, Graph.size(), In.get()) != Graph.size() ||
      std::fseek(In.get(), 0, SEEK_SET) != 0) {
    reportError("cannot write a temporary file: " + getErrnoMessage(errno));
    return std::nullopt;
  }

  std::string Program = "dot";
  std::string Option = "-T" + Format;
  const std::array<char *, 3> Arguments = {Program.data(), Option.data()};
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, fileno(In.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, fileno(Out.get()), STDOUT_FILENO);
  pid_t Child = 0;
  const int Error = posix_spawnp(&Child, Program.c_str(), &Actions, nullptr,
                                 Arguments.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  int Status = 0;
  if (Error != 0 || waitpid(Child, &Status, 0) < 0 || Status != 0) {
    reportError(Error != 0
                    ? "cannot run Graphviz's dot: " + getErrnoMessage(Error)
                    : "Graphviz's dot failed");
    return std::nullopt;
  }
  std::optional<std::string> Image;
  if (const auto ReadError =
          parseFile("/dev/fd/" + std::to_string(fileno(Out.get())),
                    size_t{1} << 30, [&](std::string Contents) {
                      Image = std::move(Contents);
                      return std::nullopt;
                    }))
    reportError("cannot read the output of dot: " + ReadError->Message);
  if (Image && Format == "png" && Image->size() > PngMarkerOffset)
    Image->insert(PngMarkerOffset, PngMarkerChunk);
  return Image;
}

} // namespace ili::tool
