// Splits a stream into chunks that can be parsed independently, so that memory
// use follows the largest routine and threads can share one file.
#ifndef ILI_DUMP_CHUNKREADER_H
#define ILI_DUMP_CHUNKREADER_H

#include "ili/Dump/Reader.h"

namespace ili {

class ChunkReader {
public:
  /// Writes up to \p Count bytes, and returns how many; 0 at the end of the
  /// input.
  using Source = std::function<size_t(char *Buffer, size_t Count)>;

  explicit ChunkReader(Source Input, size_t ChunkBytes = size_t{512} << 10)
      : Input(std::move(Input)), ChunkBytes(ChunkBytes) {}

  /// Reads the next chunk into \p Chunk. The boundaries depend only on the
  /// input. If a limit is exceeded, returns an error, empties \p Chunk and ends
  /// the input.
  std::optional<std::string> next(DumpText &Chunk);
  bool atEnd() const { return IsAtEnd; }

private:
  void fill(DumpText &Chunk, size_t Count);

  Source Input;
  size_t ChunkBytes;
  /// The bytes that were read beyond the last boundary.
  std::string Remainder;
  bool IsAtStart = true;
  bool IsAtEnd = false;
  bool FollowsPhaseLine = false;
};

} // namespace ili

#endif
