#include "InputReader.h"

namespace ili::tool {

bool InputReader::readChunk(DumpText &Chunk, ChunkInfo &Info) {
  if (atEnd())
    return false;
  const ListedInput &File = Files[Chunks ? NextFileIndex - 1 : NextFileIndex++];
  Info = {File.Path == "-" ? "<stdin>" : File.Path, true, 0, File.Error};
  if (File.Error) {
    Chunk.truncate(0);
    return true;
  }
  if (!Chunks) {
    CurrentFile.emplace(File.Path);
    Chunks.emplace([this](char *Buffer, size_t Count) {
      return CurrentFile->read(Buffer, Count);
    });
  }
  Info.Error = Chunks->next(Chunk);
  Info.Bytes = Chunk.getText().size();
  Info.EndsFile = Chunks->atEnd();
  if (CurrentFile->getError())
    Info.Error = CurrentFile->getError();
  if (Info.EndsFile) {
    Chunks.reset();
    CurrentFile.reset();
  }
  return true;
}

} // namespace ili::tool
