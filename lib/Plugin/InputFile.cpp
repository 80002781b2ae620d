#include "ili/Plugin/InputFile.h"

#include "Support/StringUtils.h"

#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace ili {

static std::optional<std::string> diagnoseEncoding(std::string_view Prefix) {
  if (startsWith(Prefix, "\xFF\xFE") || startsWith(Prefix, "\xFE\xFF"))
    return Utf16Error;
  for (const auto &[Magic, Decompressor] :
       {std::pair{"\x1F\x8B", "zcat"}, std::pair{"\x28\xB5\x2F\xFD", "zstdcat"},
        std::pair{"\xFD"
                  "7zXZ",
                  "xzcat"},
        std::pair{"BZh", "bzcat"}, std::pair{"PK\x03\x04", "unzip -p"}})
    if (startsWith(Prefix, Magic))
      return std::string("the file is compressed; pipe it in with '") +
             Decompressor + " FILE | ili-verify -'";
  return std::nullopt;
}

InputFile::InputFile(const std::string &Path)
    : Descriptor(Path == "-" ? dup(STDIN_FILENO)
                             : open(Path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (Descriptor < 0)
    ErrorMessage =
        "cannot open file: " + std::generic_category().message(errno);
}

InputFile::~InputFile() {
  if (Descriptor >= 0)
    ::close(Descriptor);
}

size_t InputFile::read(char *Buffer, size_t Count) {
  if (ErrorMessage)
    return 0;
  const ssize_t BytesRead =
      TEMP_FAILURE_RETRY(::read(Descriptor, Buffer, Count));
  if (BytesRead < 0) {
    ErrorMessage =
        "cannot read file: " + std::generic_category().message(errno);
    return 0;
  }
  if (std::exchange(IsAtStart, false))
    ErrorMessage = diagnoseEncoding({Buffer, static_cast<size_t>(BytesRead)});
  return ErrorMessage ? 0 : static_cast<size_t>(BytesRead);
}

std::optional<Problem> parseFile(const std::string &Path, size_t MaxBytes,
                                 const FileParser &Parse,
                                 bool AllowsTruncation) {
  InputFile File(Path);
  std::string Contents;
  std::array<char, 1 << 14> Buffer;
  for (size_t BytesRead = 1; BytesRead != 0 && Contents.size() <= MaxBytes;) {
    BytesRead = File.read(Buffer.data(), Buffer.size());
    Contents.append(Buffer.data(), BytesRead);
  }
  std::optional<std::string> ErrorMessage = File.getError();
  if (Contents.size() > MaxBytes && !AllowsTruncation)
    ErrorMessage = "the file exceeds the limit of " +
                   std::to_string(MaxBytes >> 20) + " MiB";
  if (ErrorMessage)
    return Problem{Path, 0, std::move(*ErrorMessage)};
  if (std::optional<FileError> Error = Parse(std::move(Contents)))
    return Problem{Path, Error->Line, std::move(Error->Message)};
  return std::nullopt;
}

} // namespace ili
