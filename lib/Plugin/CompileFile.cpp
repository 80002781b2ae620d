#include "Plugin/CompileFile.h"

#include <utility>

#include <unistd.h>

namespace ili {

bool CompileFile::create(std::string Path, std::string_view Header,
                         std::string NewTail) {
  File.emplace(std::move(Path));
  if (!isOpen() || !append(Header, std::move(NewTail)) || !File->commit())
    File->discard();
  return isOpen();
}

/// Writes the tail at the current file offset, and ends the file there.
bool CompileFile::writeTail() {
  const int Descriptor = File->getDescriptor();
  TailOffset = lseek(Descriptor, 0, SEEK_CUR);
  const off_t End = TailOffset + static_cast<off_t>(Tail.size());
  return writeAll(Descriptor, Tail) && (std::exchange(FileSize, End) <= End ||
                                        ftruncate(Descriptor, End) == 0);
}

bool CompileFile::append(std::string_view Data, std::string NewTail) {
  IsUpdating = true;
  Tail = std::move(NewTail);
  lseek(File->getDescriptor(), TailOffset, SEEK_SET);
  const bool IsWritten = writeAll(File->getDescriptor(), Data) && writeTail();
  IsUpdating = false;
  return IsWritten;
}

void CompileFile::appendDirectly(llvm::function_ref<void(int)> Write) {
  if (IsUpdating.exchange(true))
    return;
  lseek(File->getDescriptor(), TailOffset, SEEK_SET);
  Write(File->getDescriptor());
  writeTail();
  IsUpdating = false;
}

} // namespace ili
