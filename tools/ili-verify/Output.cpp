#include "Output.h"

#include "Support/FileSystem.h"
#include "ili/Report/Report.h"

#include <csignal>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ili::tool {

namespace fs = std::filesystem;

void writeToStderr(std::string_view Text) {
  // A failure on standard error cannot be reported.
  (void)std::fwrite(Text.data(), 1, Text.size(), stderr);
}

void reportError(std::string_view Message) {
  writeToStderr(formatProblem({"ili-verify", 0, std::string(Message)}));
}

std::string getErrnoMessage(int Code) {
  return std::generic_category().message(Code);
}

namespace {

bool isStandardOutput(const std::string &Path) {
  return Path.empty() || Path == "-" || Path == "/dev/stdout" ||
         Path == "/dev/fd/1";
}

/// Defers all signals during its lifetime.
class SignalBlocker {
public:
  SignalBlocker() {
    sigset_t All;
    sigfillset(&All);
    pthread_sigmask(SIG_BLOCK, &All, &SavedMask);
  }
  SignalBlocker(const SignalBlocker &) = delete;
  SignalBlocker &operator=(const SignalBlocker &) = delete;
  ~SignalBlocker() { pthread_sigmask(SIG_SETMASK, &SavedMask, nullptr); }

private:
  sigset_t SavedMask;
};

} // namespace

bool Output::replacesFile(const std::string &Path) {
  std::error_code Ignored;
  const fs::path Directory = fs::path(Path).parent_path();
  const fs::file_status Status = fs::status(Path, Ignored);
  return !isStandardOutput(Path) && Path != "/dev/stderr" &&
         !fs::equivalent(Directory, "/dev/fd", Ignored) &&
         (!fs::exists(Status) || fs::is_regular_file(Status));
}

Output::Output(std::string OutputPath) : Path(std::move(OutputPath)) {
  if (replacesFile(Path)) {
    openUnlinkedFile();
    return;
  }
  Stream = isStandardOutput(Path) ? stdout : std::fopen(Path.c_str(), "ae");
  recordResult(Stream != nullptr);
}

void Output::openUnlinkedFile() {
  // Through a symbolic link, replace the file and keep the link.
  std::error_code Ignored;
  Destination =
      fs::exists(Path, Ignored) ? fs::canonical(Path, Ignored).string() : Path;
  const SignalBlocker Blocker;
  // Its destructor unlinks the file, which the duplicate keeps open.
  const AtomicFile File(Destination);
  if (File.getDescriptor() >= 0)
    Stream = fdopen(fcntl(File.getDescriptor(), F_DUPFD_CLOEXEC, 0), "w+");
  recordResult(Stream != nullptr);
}

void Output::replaceDestination() {
  const SignalBlocker Blocker;
  AtomicFile File(Destination);
  const int Descriptor = File.getDescriptor();
  if (Descriptor < 0)
    return recordResult(false);
  if (struct stat Status = {}; stat(Destination.c_str(), &Status) == 0)
    (void)fchmod(Descriptor, Status.st_mode);
  std::rewind(Stream);
  std::array<char, 1 << 16> Buffer;
  while (const size_t Count =
             std::fread(Buffer.data(), 1, Buffer.size(), Stream))
    recordResult(writeAll(Descriptor, {Buffer.data(), Count}));
  recordResult(!hasFailed() && std::ferror(Stream) == 0 &&
               fsync(Descriptor) == 0 && File.commit());
}

Output::~Output() {
  if (Stream != nullptr && Stream != stdout)
    (void)std::fclose(Stream);
}

void Output::recordResult(bool Succeeded) {
  if (!Succeeded && Error == 0)
    Error = errno != 0 ? errno : EIO;
}

void Output::write(std::string_view Bytes) {
  if (!hasFailed() && !Bytes.empty())
    recordResult(std::fwrite(Bytes.data(), 1, Bytes.size(), Stream) ==
                 Bytes.size());
}

void Output::flush() {
  if (!hasFailed())
    recordResult(std::fflush(Stream) == 0);
}

bool Output::isTerminal() const {
  return Stream != nullptr && isatty(fileno(Stream)) != 0;
}

bool Output::close() {
  flush();
  if (!hasFailed() && !Destination.empty())
    replaceDestination();
  if (Stream != nullptr && Stream != stdout)
    recordResult(std::fclose(std::exchange(Stream, nullptr)) == 0);
  if (!hasFailed())
    return true;
  // A reader such as `head` closes the pipe on purpose.
  if (Error == EPIPE)
    return false;
  reportError("cannot write " +
              (isStandardOutput(Path) ? "standard output" : Path) + ": " +
              getErrnoMessage(Error));
  return false;
}

} // namespace ili::tool
