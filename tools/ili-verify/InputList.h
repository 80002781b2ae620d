// Expands the paths of the command line into a list of files.
#ifndef ILI_TOOLS_INPUTLIST_H
#define ILI_TOOLS_INPUTLIST_H

#include <optional>
#include <string>
#include <vector>

namespace ili::tool {

struct ListedInput {
  std::string Path;
  /// Set if the path is already known to be unreadable.
  std::optional<std::string> Error;
};

/// Sorts the files of each directory, so that the report does not depend on the
/// file system.
std::vector<ListedInput> listInputs(const std::vector<std::string> &Paths);

/// One compile may leave a dump, snapshots and a record. Removes each file that
/// holds exactly one compile if another file has it in a more complete form.
void removeDuplicateInputs(std::vector<ListedInput> &);

bool isDirectory(const std::string &Path);

} // namespace ili::tool

#endif
