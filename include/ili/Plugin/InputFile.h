// Reads a file or standard input, and rejects compressed or UTF-16 data.
#ifndef ILI_PLUGIN_INPUTFILE_H
#define ILI_PLUGIN_INPUTFILE_H

#include "ili/Report/Summary.h"

namespace ili {

class InputFile {
public:
  /// `-` is standard input.
  explicit InputFile(const std::string &Path);
  InputFile(const InputFile &) = delete;
  InputFile &operator=(const InputFile &) = delete;
  ~InputFile();

  /// Returns the number of bytes read: 0 at the end, or after an error.
  size_t read(char *Buffer, size_t Count);
  /// Returns the reason why the file could not be read to its end.
  const std::optional<std::string> &getError() const { return ErrorMessage; }

private:
  int Descriptor;
  bool IsAtStart = true;
  std::optional<std::string> ErrorMessage;
};

using FileParser =
    std::function<std::optional<FileError>(std::string Contents)>;

/// Calls \p Parse on the contents of the file. A file longer than \p MaxBytes
/// is an error, unless \p AllowsTruncation.
std::optional<Problem> parseFile(const std::string &Path, size_t MaxBytes,
                                 const FileParser &Parse,
                                 bool AllowsTruncation = false);

} // namespace ili

#endif
