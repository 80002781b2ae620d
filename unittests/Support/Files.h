// Test inputs, temporary directories, and running the command.
#ifndef ILI_UNITTESTS_FILES_H
#define ILI_UNITTESTS_FILES_H

#include <filesystem>
#include <string>

namespace ili::test {

namespace fs = std::filesystem;

/// Each returns a path under the root of the project, or under
/// unittests/Inputs.
fs::path getProjectPath(const std::string &Relative);
fs::path getInputPath(const std::string &Relative);
std::string readFile(const fs::path &);
/// Returns the dump of a real bug, without its `expected-` comments.
std::string readBugDump(const std::string &Name);

std::string quotePath(const fs::path &);

struct CommandResult {
  int Status;
  std::string Out;
  std::string Err;
};

/// A directory that is removed when the object is destroyed.
class TempDirectory {
public:
  TempDirectory();
  TempDirectory(const TempDirectory &) = delete;
  TempDirectory &operator=(const TempDirectory &) = delete;
  ~TempDirectory();

  fs::path getPath(const std::string &Name) const { return Root / Name; }
  void write(const std::string &Name, std::string_view Contents) const;
  std::string read(const std::string &Name) const {
    return readFile(getPath(Name));
  }
  /// Runs a shell command in this directory, with the built ili-verify on PATH.
  CommandResult run(const std::string &Command) const;

private:
  fs::path Root;
};

} // namespace ili::test

#endif
