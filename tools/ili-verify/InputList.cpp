#include "InputList.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

namespace ili::tool {
namespace {

namespace fs = std::filesystem;

bool hasDumpExtension(const fs::path &Path) {
  return Path.extension() == ".ili" || Path.extension() == ".qdbg";
}

/// Such a file is listed, so that reading it gives an error and not a pass.
bool isCompressedDump(const fs::path &Path) {
  const fs::path Extension = Path.extension();
  return (Extension == ".gz" || Extension == ".zst" || Extension == ".xz" ||
          Extension == ".bz2") &&
         hasDumpExtension(Path.stem());
}

bool pointsToAncestor(const fs::path &Link) {
  std::error_code Ignored;
  const fs::path Target = fs::canonical(Link, Ignored);
  const fs::path Parent = fs::canonical(Link.parent_path(), Ignored);
  return std::mismatch(Target.begin(), Target.end(), Parent.begin(),
                       Parent.end())
             .first == Target.end();
}

std::vector<ListedInput> listDirectory(const std::string &Root) {
  std::vector<ListedInput> Files;
  std::set<fs::path> Visited;
  // Symbolic links are visited last, so that a directory is listed under its
  // real name.
  for (std::deque<fs::path> Worklist{Root}; !Worklist.empty();) {
    const fs::path Directory = std::move(Worklist.front());
    Worklist.pop_front();
    std::error_code Error;
    if (!Visited.insert(fs::canonical(Directory, Error)).second && !Error)
      continue;
    std::set<fs::path> Links;
    for (fs::directory_iterator Entry(Directory, Error), End;
         !Error && Entry != End; Entry.increment(Error)) {
      std::error_code Ignored;
      const fs::path &Path = Entry->path();
      if (Entry->is_directory(Ignored)) {
        if (!Entry->is_symlink(Ignored))
          Worklist.push_front(Path);
        else if (!pointsToAncestor(Path))
          Links.insert(Path);
      } else if (hasDumpExtension(Path) || isCompressedDump(Path)) {
        Files.push_back({Path.string(), std::nullopt});
        if (Entry->is_other(Ignored))
          Files.back().Error = "not a regular file";
      }
    }
    Worklist.insert(Worklist.end(), Links.begin(), Links.end());
    if (Error)
      Files.push_back({Directory.string(),
                       "cannot list the directory: " + Error.message()});
  }
  if (Files.empty())
    Files.push_back({Root, "the directory holds no *.qdbg or *.ili file, so "
                           "nothing was checked"});
  std::sort(Files.begin(), Files.end(),
            [](const ListedInput &LHS, const ListedInput &RHS) {
              return LHS.Path < RHS.Path;
            });
  return Files;
}

} // namespace

bool isDirectory(const std::string &Path) {
  std::error_code Ignored;
  return Path != "-" && fs::is_directory(Path, Ignored);
}

std::vector<ListedInput> listInputs(const std::vector<std::string> &Paths) {
  std::vector<ListedInput> Files;
  for (const std::string &Path : Paths) {
    if (!isDirectory(Path)) {
      Files.push_back({Path, std::nullopt});
      continue;
    }
    for (ListedInput &File : listDirectory(Path))
      Files.push_back(std::move(File));
  }
  return Files;
}

} // namespace ili::tool
