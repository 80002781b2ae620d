// Maps code addresses of this executable to functions, files and lines, with an
// addr2line process that is started on demand.
#ifndef ILI_LIB_PLUGIN_SYMBOLIZER_H
#define ILI_LIB_PLUGIN_SYMBOLIZER_H

#include "ili/IR/CreationSite.h"

#include <llvm/ADT/ArrayRef.h>

#include <cstdio>
#include <map>

namespace ili {

/// The absolute paths at which the compiler was built.
struct SourceTree {
  /// File names are reported relative to this directory.
  const char *Root;
  /// Further directories in which to find a file whose debug path was remapped.
  const char *SourceDirectory;
  const char *BuildDirectory;

  /// Returns the name to report for \p DebugPath, which may be relative or
  /// rewritten by -ffile-prefix-map. Symbolic links are resolved.
  std::string getRelativePath(const std::string &DebugPath) const;
};

/// The segment of the executable that holds its code. An offset is an address
/// minus LoadBias, and is the same in every process.
struct TextSegment {
  uintptr_t LoadBias = 0;
  uintptr_t BeginOffset = 0;
  uintptr_t EndOffset = 0;
  bool IsReadable = false;

  static TextSegment find();
  bool contains(uintptr_t Offset) const {
    return Offset > BeginOffset && Offset <= EndOffset;
  }
};

std::string getExecutablePath();

class Symbolizer {
public:
  explicit Symbolizer(const SourceTree &Tree) : Tree(Tree) {}
  Symbolizer(const Symbolizer &) = delete;
  Symbolizer &operator=(const Symbolizer &) = delete;
  ~Symbolizer();

  /// Returns, for each return address offset, the frame of the call and then
  /// those that it was inlined into. File is empty for code without line
  /// tables. The result is empty if addr2line does not run.
  std::vector<std::vector<CodeFrame>>
  symbolize(llvm::ArrayRef<uint32_t> Offsets);

private:
  void startProcess();
  std::string readLine();
  bool readFrames(std::vector<CodeFrame> &Frames);

  SourceTree Tree;
  bool IsStarted = false;
  int ProcessId = 0;
  std::FILE *Socket = nullptr;
  std::map<std::string, std::string> RelativePaths;
};

} // namespace ili

#endif
