#include "Support/FileSystem.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ili {

bool writeAll(int Descriptor, std::string_view Data) {
  while (!Data.empty()) {
    const ssize_t Count = write(Descriptor, Data.data(), Data.size());
    if (Count < 0 && errno != EINTR)
      return false;
    Data.remove_prefix(static_cast<size_t>(std::max<ssize_t>(Count, 0)));
  }
  return true;
}

std::optional<std::string> readRegularFile(const std::string &Path,
                                           size_t MaxBytes) {
  struct stat Status {};
  if (stat(Path.c_str(), &Status) != 0 || !S_ISREG(Status.st_mode))
    return std::nullopt;
  std::FILE *File = std::fopen(Path.c_str(), "re");
  if (File == nullptr)
    return std::nullopt;
  std::string Contents(std::min(static_cast<size_t>(Status.st_size), MaxBytes),
                       '\0');
  Contents.resize(std::fread(Contents.data(), 1, Contents.size(), File));
  const bool HasFailed = std::ferror(File) != 0;
  (void)std::fclose(File);
  return HasFailed ? std::nullopt : std::optional(std::move(Contents));
}

AtomicFile::AtomicFile(std::string Destination) : Path(std::move(Destination)) {
  // An existing file of the temporary name is not ours to truncate.
  for (auto Suffix = static_cast<unsigned>(getpid());; ++Suffix) {
    std::string Candidate = Path + ".tmp" + std::to_string(Suffix);
    Descriptor =
        open(Candidate.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (Descriptor >= 0)
      TemporaryPath = std::move(Candidate);
    if (Descriptor >= 0 || errno != EEXIST)
      return;
  }
}

void AtomicFile::discard() {
  const int SavedErrno = errno;
  if (Descriptor >= 0)
    close(Descriptor);
  if (!TemporaryPath.empty())
    unlink(TemporaryPath.c_str());
  Descriptor = -1;
  TemporaryPath.clear();
  errno = SavedErrno;
}

bool AtomicFile::commit(std::string_view Data) {
  if (Descriptor < 0 || !writeAll(Descriptor, Data) ||
      std::rename(TemporaryPath.c_str(), Path.c_str()) != 0)
    return false;
  TemporaryPath.clear();
  return true;
}

DirectoryLock::DirectoryLock(const std::string &Path)
    : Descriptor(open(Path.c_str(), O_RDONLY | O_CLOEXEC)) {
  flock(Descriptor, LOCK_EX);
}

DirectoryLock::~DirectoryLock() { close(Descriptor); }

} // namespace ili
