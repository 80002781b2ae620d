// Locates and reads the Fortran files that diagnostics name.
#ifndef ILI_REPORT_SOURCE_H
#define ILI_REPORT_SOURCE_H

#include "ili/Report/Diagnostic.h"

#include <map>

namespace ili {

/// Caches the location and the lines of each file.
class SourceFiles {
public:
  SourceFiles() = default;
  /// \p InputDirectories are the directories that were searched for dumps.
  explicit SourceFiles(std::string BaselinePath,
                       std::vector<std::string> InputDirectories = {})
      : BaselinePath(std::move(BaselinePath)),
        InputDirectories(std::move(InputDirectories)) {}

  /// Returns the Fortran line of a diagnostic. The path comes from untrusted
  /// input, so only a regular file with a Fortran extension is opened.
  std::optional<std::string> getSourceLine(const Diagnostic &);

  /// Returns \p Path relative to the root of its Git repository, or else to the
  /// working directory if that contains it, or else as an absolute path.
  std::string getPathInRepository(const Diagnostic &, const std::string &Path);

  /// Returns the names that a baseline may have for the compiled file, with the
  /// one to write first. None depends on the location of the checkout.
  const std::vector<std::string> &getBaselineNames(const Diagnostic &);

private:
  struct FileInfo {
    std::string FullPath;
    /// The path at compile time, if the checkout has moved since.
    std::string OriginalPath;
    bool Exists = false;
    /// Empty outside a repository.
    std::string RepositoryPath;
    std::vector<std::string> BaselineNames;
  };
  struct LineTable {
    std::string Contents;
    /// The number and the offset of each line, sorted.
    std::vector<std::pair<uint32_t, uint32_t>> Lines;
  };

  FileInfo &locateFile(const Diagnostic &, const std::string &Path);
  void addBaselineNames(const std::string &Path,
                        std::vector<std::string> &Names) const;

  std::string BaselinePath;
  std::vector<std::string> InputDirectories;
  std::map<std::string, FileInfo> Files;
  /// Keyed by FullPath.
  std::map<std::string, LineTable> LineCache;
  size_t CachedBytes = 0;
};

} // namespace ili

#endif
