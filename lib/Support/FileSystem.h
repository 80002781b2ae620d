// File operations that the plugin and the command share.
#ifndef ILI_SUPPORT_FILESYSTEM_H
#define ILI_SUPPORT_FILESYSTEM_H

#include <optional>
#include <string>
#include <string_view>

namespace ili {

/// Writes all of \p Data. Returns false and sets errno on failure. This
/// function is async-signal-safe.
bool writeAll(int Descriptor, std::string_view Data);

/// Returns the first \p MaxBytes of a file, or nullopt if it is unreadable or
/// not a regular file. It does not block on a FIFO.
std::optional<std::string> readRegularFile(const std::string &Path,
                                           size_t MaxBytes = std::string::npos);

/// A temporary file that commit() renames over its destination. Without a
/// commit, the destructor removes it.
class AtomicFile {
public:
  /// On failure, getDescriptor() is negative and errno is set.
  explicit AtomicFile(std::string Path);
  AtomicFile(const AtomicFile &) = delete;
  AtomicFile &operator=(const AtomicFile &) = delete;
  ~AtomicFile() { discard(); }

  /// The descriptor stays open after commit().
  int getDescriptor() const { return Descriptor; }
  const std::string &getPath() const { return Path; }
  /// Appends \p Data and renames the file. Returns false and sets errno on
  /// failure.
  bool commit(std::string_view Data = {});
  /// Closes the file, and removes it unless it was committed. Preserves errno.
  void discard();

private:
  std::string Path;
  /// Empty if there is nothing to remove.
  std::string TemporaryPath;
  int Descriptor = -1;
};

/// Holds an exclusive advisory lock on a directory, if its file system has
/// them.
class DirectoryLock {
public:
  explicit DirectoryLock(const std::string &Path);
  DirectoryLock(const DirectoryLock &) = delete;
  DirectoryLock &operator=(const DirectoryLock &) = delete;
  ~DirectoryLock();

private:
  int Descriptor;
};

} // namespace ili

#endif
