// Reads the input files as one sequence of chunks, each of whole routines.
#ifndef ILI_TOOLS_INPUTREADER_H
#define ILI_TOOLS_INPUTREADER_H

#include "InputList.h"
#include "ili/Dump/ChunkReader.h"
#include "ili/Plugin/InputFile.h"

namespace ili::tool {

struct ChunkInfo {
  std::string File;
  bool EndsFile = false;
  size_t Bytes = 0;
  /// Set if the file could not be read beyond this chunk.
  std::optional<std::string> Error;
};

class InputReader {
public:
  explicit InputReader(const std::vector<ListedInput> &Files) : Files(Files) {}

  /// Returns false after the last chunk. Each file has at least one.
  bool readChunk(DumpText &, ChunkInfo &);
  bool atEnd() const { return !Chunks && NextFileIndex == Files.size(); }

private:
  const std::vector<ListedInput> &Files;
  size_t NextFileIndex = 0;
  std::optional<InputFile> CurrentFile;
  std::optional<ChunkReader> Chunks;
};

} // namespace ili::tool

#endif
