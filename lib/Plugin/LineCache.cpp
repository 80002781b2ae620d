#include "Plugin/LineCache.h"

#include "Support/FileSystem.h"
#include "Support/Formatting.h"
#include "Support/StringUtils.h"

#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ili {

/// The first line, which has the form of an entry.
static constexpr std::string_view LineCacheSignature =
    "0\t1\tili-verify\tline cache\n";

static uint32_t takeEntryNumber(llvm::StringRef &Entry) {
  return parseNumber<uint32_t>(takeUntil(Entry, '\t')).value_or(0);
}

LineCache::LineCache(const SourceTree &Tree, std::string CacheDirectory)
    : Directory(std::move(CacheDirectory)), Lines(Tree) {
  // A build id would be equal for a stripped copy. The change time differs
  // after every rebuild, even one that resets the modification time.
  struct stat Status {};
  IsWritable =
      !Directory.empty() && stat(getExecutablePath().c_str(), &Status) == 0;
  if (!IsWritable)
    return;
  Path = Directory + "/.lines-" +
         getStableHash(std::to_string(Status.st_ino) + " " +
                       std::to_string(Status.st_size) + " " +
                       std::to_string(Status.st_ctim.tv_sec) + " " +
                       std::to_string(Status.st_ctim.tv_nsec));
  mapFile();
}

void LineCache::unmapFile() {
  if (!Contents.empty())
    munmap(const_cast<char *>(Contents.data()), Contents.size());
  Contents = {};
}

/// The file is only ever replaced by a rename, so a mapping stays valid.
void LineCache::mapFile() {
  unmapFile();
  const int Descriptor = open(Path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  struct stat Status {};
  if (fstat(Descriptor, &Status) == 0 && Status.st_size != 0) {
    const auto Size = static_cast<size_t>(Status.st_size);
    if (void *Data = mmap(nullptr, Size, PROT_READ, MAP_PRIVATE, Descriptor, 0);
        Data != MAP_FAILED)
      Contents = {static_cast<const char *>(Data), Size};
    IsWritable =
        startsWith(Contents, LineCacheSignature) && Contents.back() == '\n';
    if (!IsWritable)
      unmapFile();
  }
  close(Descriptor);
}

std::optional<std::vector<CodeFrame>>
LineCache::findEntry(uint32_t Offset) const {
  for (std::string_view Range = Contents; !Range.empty();) {
    // npos + 1 is 0.
    const size_t Start = Range.substr(0, Range.size() / 2).rfind('\n') + 1;
    llvm::StringRef After = Range.substr(Start);
    llvm::StringRef Entry = takeUntil(After, '\n');
    if (const uint32_t Key = takeEntryNumber(Entry); Key != Offset) {
      Range = Key < Offset ? std::string_view(After) : Range.substr(0, Start);
      continue;
    }
    std::vector<CodeFrame> Frames;
    while (!Entry.empty()) {
      CodeFrame &Frame = Frames.emplace_back();
      Frame.Line = takeEntryNumber(Entry);
      Frame.Function = takeUntil(Entry, '\t');
      Frame.File = takeUntil(Entry, '\t');
    }
    return Frames;
  }
  return std::nullopt;
}

/// Returns the return addresses of the direct calls in the block of code around
/// \p Offset. This is only a prefetch, so it may have false hits and omissions.
std::vector<uint32_t> LineCache::findNearbyCalls(uint32_t Offset) const {
  constexpr uintptr_t BlockSize = 1U << 16;
  const uintptr_t BlockStart = Offset - Offset % BlockSize;
  const uintptr_t End = std::min(BlockStart + BlockSize, Code.EndOffset);
  std::vector<uint32_t> Calls;
  for (uintptr_t Return = std::max(BlockStart, Code.BeginOffset + 8);
       Code.IsReadable && Return < End; ++Return) {
    const uintptr_t Address = Code.LoadBias + Return;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives an integer.
    const auto *Bytes = reinterpret_cast<const uint8_t *>(Address);
    uint32_t LastWord = 0;
    std::memcpy(&LastWord, Bytes - sizeof LastWord, sizeof LastWord);
#if defined(__x86_64__)
    const bool IsCall = Bytes[-5] == 0xE8 &&
                        Code.contains(static_cast<uint32_t>(Return) + LastWord);
#elif defined(__aarch64__)
    const bool IsCall = Return % 4 == 0 && LastWord >> 26 == 0x25;
#elif defined(__powerpc64__)
    const bool IsCall =
        Return % 4 == 0 && (LastWord & 0xFC000003) == 0x48000001;
#else
    const bool IsCall = false;
#endif
    if (IsCall)
      Calls.push_back(static_cast<uint32_t>(Return));
  }
  return Calls;
}

std::optional<std::vector<CodeFrame>>
LineCache::getFrames(uint32_t ReturnAddress) {
  const uint32_t Offset = ReturnAddress - static_cast<uint32_t>(Code.LoadBias);
  if (!Code.contains(Offset))
    return std::vector<CodeFrame>();
  if (auto Frames = findEntry(Offset))
    return Frames;
  // A parallel compile may be adding the same block.
  const DirectoryLock Lock(Directory);
  mapFile();
  if (auto Frames = findEntry(Offset))
    return Frames;

  std::map<uint32_t, std::string> Entries;
  std::vector<uint32_t> Missing = {Offset};
  if (IsWritable) {
    for (llvm::StringRef Rest = Contents.empty() ? LineCacheSignature
                                                 : Contents;
         !Rest.empty();) {
      llvm::StringRef Entry = takeUntil(Rest, '\n');
      const uint32_t Key = takeEntryNumber(Entry);
      Entries.emplace_hint(Entries.end(), Key, "\t" + Entry.str());
    }
    for (const uint32_t Call : findNearbyCalls(Offset))
      if (Call != Offset && Entries.count(Call) == 0)
        Missing.push_back(Call);
  }
  std::vector<std::vector<CodeFrame>> Results = Lines.symbolize(Missing);
  if (Results.empty())
    return std::nullopt;
  if (IsWritable) {
    for (size_t Index = 0; Index < Missing.size(); ++Index)
      for (const CodeFrame &Frame : Results[Index])
        Entries[Missing[Index]] += "\t" + std::to_string(Frame.Line) + "\t" +
                                   Frame.Function + "\t" + Frame.File;
    std::string Text;
    for (const auto &[Key, Frames] : Entries)
      Text.append(std::to_string(Key)).append(Frames) += '\n';
    const bool IsWritten = AtomicFile(Path).commit(Text);
    mapFile();
    IsWritable = IsWritten;
  }
  return std::move(Results.front());
}

} // namespace ili
