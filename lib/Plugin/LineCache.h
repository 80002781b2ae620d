// A file of symbolized addresses that all compiles by one executable share, so
// that addr2line runs a few times for a compiler and not once for each compile.
#ifndef ILI_LIB_PLUGIN_LINECACHE_H
#define ILI_LIB_PLUGIN_LINECACHE_H

#include "Plugin/Symbolizer.h"

#include <optional>

namespace ili {

class LineCache {
public:
  /// If \p Directory is empty, no file is used.
  LineCache(const SourceTree &Tree, std::string Directory);
  LineCache(const LineCache &) = delete;
  LineCache &operator=(const LineCache &) = delete;
  ~LineCache() { unmapFile(); }

  /// Returns the frames at \p ReturnAddress, or nullopt if addr2line does not
  /// run. A miss adds all nearby call sites to the file.
  std::optional<std::vector<CodeFrame>> getFrames(uint32_t ReturnAddress);

private:
  void mapFile();
  void unmapFile();
  std::optional<std::vector<CodeFrame>> findEntry(uint32_t Offset) const;
  std::vector<uint32_t> findNearbyCalls(uint32_t Offset) const;

  std::string Directory;
  std::string Path;
  Symbolizer Lines;
  TextSegment Code = TextSegment::find();
  /// The mapped file. Its lines are `OFFSET(\tLINE\tFUNCTION\tFILE)*`, sorted.
  std::string_view Contents;
  /// False if the file cannot be written, or is not a cache.
  bool IsWritable = true;
};

} // namespace ili

#endif
