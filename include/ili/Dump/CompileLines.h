// The header and the footer that enclose the plugin's output for one compile.
#ifndef ILI_DUMP_COMPILELINES_H
#define ILI_DUMP_COMPILELINES_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ili {

/// Ends the header, the footer and each property line between them.
constexpr std::string_view CompileLineSuffix = " *****";

struct CompileStart {
  /// If a compile has several files, the one of the highest kind is read.
  enum FileKind : uint8_t { Dump, Snapshots, Record };

  /// Identifies one run of the compiler.
  std::string Id;
  FileKind Kind = Dump;
  std::string Source;

  std::string write() const;
  static std::optional<CompileStart> read(std::string_view Line);
};

struct CompileEnd {
  enum Outcome : uint8_t {
    /// The compiler did not call exit(), or is still running.
    Crashed,
    /// The compile failed for a reason that no finding shows.
    Failed,
    /// The compile ended early, in a routine that has an error finding.
    Stopped,
    Finished
  };

  std::string Id;
  Outcome Status = Crashed;
  uint64_t Routines = 0;
  uint64_t Nodes = 0;
  /// The options that prevented rules from running.
  std::vector<std::string> PartialCheckOptions;

  std::string write() const;
  static std::optional<CompileEnd> read(std::string_view Line);
};

} // namespace ili

#endif
