#include "Plugin/Symbolizer.h"

#include "Support/StringUtils.h"

#include <llvm/ADT/StringExtras.h>

#include <array>
#include <filesystem>

#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ili {

std::string SourceTree::getRelativePath(const std::string &DebugPath) const {
  namespace fs = std::filesystem;
  const fs::path Normalized = fs::path(DebugPath).lexically_normal();
  std::error_code Ignored;
  std::vector<fs::path> Candidates;
  if (Normalized.is_absolute())
    Candidates.emplace_back(DebugPath);
  // An unknown prefix was replaced, so try each suffix, the longest first.
  for (llvm::StringRef Suffix = Normalized.native(); !Suffix.empty();
       takeUntil(Suffix, '/'))
    for (const char *Directory : {Root, SourceDirectory, BuildDirectory})
      Candidates.emplace_back(Directory + ("/" + Suffix.str()));
  const auto It =
      std::find_if(Candidates.begin(), Candidates.end(), [&](const auto &Path) {
        return fs::is_regular_file(Path, Ignored);
      });
  const std::string Resolved =
      It != Candidates.end() ? fs::canonical(*It, Ignored) : Normalized;
  llvm::StringRef Name = Resolved;
  Name.consume_front(std::string(Root) + "/");
  return Name.str();
}

TextSegment TextSegment::find() {
  TextSegment Result;
  // The first object is the executable.
  dl_iterate_phdr(
      [](dl_phdr_info *Object, size_t, void *Data) {
        auto &Segment = *static_cast<TextSegment *>(Data);
        for (size_t Index = 0; Index < Object->dlpi_phnum; ++Index) {
          const auto &Header = Object->dlpi_phdr[Index];
          if (Header.p_type == PT_LOAD && (Header.p_flags & PF_X) != 0 &&
              Header.p_memsz > Segment.EndOffset - Segment.BeginOffset)
            Segment = {Object->dlpi_addr, Header.p_vaddr,
                       Header.p_vaddr + Header.p_memsz,
                       (Header.p_flags & PF_R) != 0};
        }
        return 1;
      },
      &Result);
  return Result;
}

std::string getExecutablePath() {
  std::error_code Ignored;
  return std::filesystem::read_symlink("/proc/self/exe", Ignored);
}

Symbolizer::~Symbolizer() {
  if (Socket != nullptr)
    (void)std::fclose(Socket);
  if (ProcessId != 0)
    waitpid(ProcessId, nullptr, 0);
}

void Symbolizer::startProcess() {
  IsStarted = true;
  // Unlike a pipe, a socket can be written without raising SIGPIPE.
  std::array<int, 2> Ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data()) != 0)
    return;
  std::array<std::string, 3> Words = {"addr2line", "-afiCe",
                                      getExecutablePath()};
  const std::array<char *, 4> Arguments = {Words[0].data(), Words[1].data(),
                                           Words[2].data()};
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&Actions, STDERR_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  if (posix_spawnp(&ProcessId, Arguments[0], &Actions, nullptr,
                   Arguments.data(), environ) != 0)
    ProcessId = 0;
  posix_spawn_file_actions_destroy(&Actions);
  close(Ends[1]);
  Socket = fdopen(Ends[0], "r");
}

/// Returns an empty string at the end of the output.
std::string Symbolizer::readLine() {
  char *Buffer = nullptr;
  size_t Capacity = 0;
  const ssize_t Length = getline(&Buffer, &Capacity, Socket);
  std::string Line(Buffer, Buffer + std::max<ssize_t>(Length - 1, 0));
  std::free(Buffer);
  return Line;
}

/// Turns `(anonymous namespace)::f(int) [clone .cold]` or `f.lto_priv.0` into
/// `f`.
static std::string getPlainFunctionName(std::string Name) {
  constexpr std::string_view Anonymous = "(anonymous namespace)::";
  if (const size_t Offset = Name.find(Anonymous); Offset != std::string::npos)
    Name.erase(Offset, Anonymous.size());
  Name.resize(std::min(Name.find_first_of("( .", 1), Name.size()));
  return Name;
}

/// Reads up to and including the address that starts the next response. Returns
/// false at the end of the output.
bool Symbolizer::readFrames(std::vector<CodeFrame> &Frames) {
  Frames.clear();
  for (std::string Function; !(Function = readLine()).empty();) {
    if (startsWith(Function, "0x"))
      return true;
    // `FILE:LINE`, optionally followed by ` (discriminator N)`.
    std::string File = readLine();
    const size_t Colon = File.rfind(':');
    llvm::StringRef Line = llvm::StringRef(File).substr(Colon + 1);
    const std::optional<uint32_t> Number =
        parseNumber<uint32_t>(takeWord(Line));
    CodeFrame &Frame = Frames.emplace_back();
    Frame.Function = getPlainFunctionName(std::move(Function));
    Frame.Line = Number.value_or(0);
    File.resize(std::min(Colon, File.size()));
    // Without line tables, the file is `??` or a bare name from the symbol
    // table.
    if (Frame.Line == 0 && File.find('/') == std::string::npos)
      continue;
    const auto [It, IsNew] = RelativePaths.try_emplace(File);
    if (IsNew)
      It->second = Tree.getRelativePath(File);
    Frame.File = It->second;
  }
  return false;
}

std::vector<std::vector<CodeFrame>>
Symbolizer::symbolize(llvm::ArrayRef<uint32_t> Offsets) {
  // A batch fits the socket's buffer, so send() cannot wait for our reads.
  constexpr size_t BatchSize = 1000;
  if (!IsStarted)
    startProcess();
  std::vector<std::vector<CodeFrame>> Result;
  std::vector<CodeFrame> Discarded;
  while (Socket != nullptr && Result.size() < Offsets.size()) {
    const llvm::ArrayRef<uint32_t> Batch =
        Offsets.drop_front(Result.size()).take_front(BatchSize);
    // The first response in an inlined function may name its caller instead, so
    // each address is sent twice. Address 0 terminates the last response.
    std::string Request;
    for (const uint32_t Offset : Batch) {
      const std::string Address = llvm::utohexstr(Offset - 1) + '\n';
      (Request += Address) += Address;
    }
    Request += "0\n";
    if (send(fileno(Socket), Request.data(), Request.size(), MSG_NOSIGNAL) !=
            static_cast<ssize_t>(Request.size()) ||
        !readFrames(Discarded))
      return {};
    for (size_t Count = 0; Count < Batch.size(); ++Count)
      if (!readFrames(Discarded) || !readFrames(Result.emplace_back()))
        return {};
  }
  return Result;
}

} // namespace ili
