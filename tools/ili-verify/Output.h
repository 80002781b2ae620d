// An output stream that reports every write error, and replaces a file
// atomically.
#ifndef ILI_TOOLS_OUTPUT_H
#define ILI_TOOLS_OUTPUT_H

#include <cstdio>
#include <string>
#include <string_view>

namespace ili::tool {

/// Prints `ili-verify: error: ...` on standard error.
void reportError(std::string_view Message);
void writeToStderr(std::string_view Text);
std::string getErrnoMessage(int Code);

class Output {
public:
  /// Writes to standard output if \p Path is empty or `-`. A regular file is
  /// replaced only by a close() that succeeds.
  explicit Output(std::string Path = {});
  Output(const Output &) = delete;
  Output &operator=(const Output &) = delete;
  ~Output();

  /// Returns false for a device, a pipe or an open descriptor, which is
  /// appended to.
  static bool replacesFile(const std::string &Path);

  void write(std::string_view Bytes);
  void flush();
  bool hasFailed() const { return Error != 0; }
  bool isTerminal() const;
  /// Returns false if any write failed, and prints the error unless it is
  /// EPIPE.
  [[nodiscard]] bool close();

private:
  void openUnlinkedFile();
  void replaceDestination();
  void recordResult(bool Succeeded);

  std::string Path;
  /// The file that close() replaces. Until then, Stream is an unlinked file, so
  /// that a killed process leaves nothing behind.
  std::string Destination;
  std::FILE *Stream = nullptr;
  int Error = 0;
};

} // namespace ili::tool

#endif
