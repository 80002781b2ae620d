#include "Support/Files.h"

#include "Support/Catch.h"
#include "Support/Formatting.h"

#include <fstream>
#include <sstream>

#include <sys/wait.h>

namespace ili::test {

fs::path getProjectPath(const std::string &Relative) {
  return fs::path(ILI_SOURCE_DIR) / Relative;
}

fs::path getInputPath(const std::string &Relative) {
  return getProjectPath("unittests/Inputs") / Relative;
}

std::string readFile(const fs::path &Path) {
  std::ifstream File(Path, std::ios::binary);
  CAPTURE(Path);
  REQUIRE(File.is_open());
  std::ostringstream Contents;
  Contents << File.rdbuf();
  return Contents.str();
}

std::string readBugDump(const std::string &Name) {
  std::istringstream Lines(readFile(getInputPath("bugs/" + Name + "/bad.ili")));
  std::string Dump;
  for (std::string Line; std::getline(Lines, Line);)
    if (Line.rfind("//", 0) != 0)
      Dump.append(Line) += '\n';
  return Dump;
}

std::string quotePath(const fs::path &Path) {
  return quoteShellWord(Path.string());
}

TempDirectory::TempDirectory() {
  std::string Name = fs::temp_directory_path() / "ili-verify-XXXXXX";
  REQUIRE(mkdtemp(Name.data()) != nullptr);
  Root = Name;
}

TempDirectory::~TempDirectory() {
  std::error_code Ignored;
  fs::remove_all(Root, Ignored);
}

void TempDirectory::write(const std::string &Name,
                          std::string_view Contents) const {
  fs::create_directories(getPath(Name).parent_path());
  std::ofstream File(getPath(Name), std::ios::binary);
  REQUIRE((File << Contents).flush().good());
}

CommandResult TempDirectory::run(const std::string &Command) const {
  const std::string Script =
      "cd " + quotePath(Root) + " && PATH=" + quotePath(ILI_BINARY_DIR) +
      ":$PATH && { " + Command + "\n} </dev/null >.out 2>.err";
  // NOLINTNEXTLINE(cert-env33-c,concurrency-mt-unsafe)
  const int Status = std::system(Script.c_str());
  return {WIFEXITED(Status) ? WEXITSTATUS(Status) : -1, read(".out"),
          read(".err")};
}

} // namespace ili::test
