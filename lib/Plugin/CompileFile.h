// A record or a snapshot file. It consists of a permanent part and a tail that
// each update replaces, so that it is well-formed whenever the compiler dies.
#ifndef ILI_LIB_PLUGIN_COMPILEFILE_H
#define ILI_LIB_PLUGIN_COMPILEFILE_H

#include "Support/FileSystem.h"

#include <llvm/ADT/STLExtras.h>

#include <atomic>

#include <sys/types.h>

namespace ili {

/// The functions that return false set errno.
class CompileFile {
public:
  /// Atomically replaces any file at \p Path.
  bool create(std::string Path, std::string_view Header, std::string NewTail);
  bool append(std::string_view Data, std::string NewTail);
  /// Calls \p Write with a descriptor that appends to the permanent part, then
  /// restores the tail. It is async-signal-safe, and does nothing if it
  /// interrupts append().
  void appendDirectly(llvm::function_ref<void(int Descriptor)> Write);

  bool isOpen() const { return File && File->getDescriptor() >= 0; }
  const std::string &getPath() const { return File->getPath(); }

private:
  bool writeTail();

  std::optional<AtomicFile> File;
  std::string Tail;
  off_t TailOffset = 0;
  off_t FileSize = 0;
  std::atomic<bool> IsUpdating = false;
};

} // namespace ili

#endif
