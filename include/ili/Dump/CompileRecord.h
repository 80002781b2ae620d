// What a record states about its compile, apart from the snapshots.
#ifndef ILI_DUMP_COMPILERECORD_H
#define ILI_DUMP_COMPILERECORD_H

#include "ili/Dump/CompileLines.h"
#include "ili/IR/CreationSite.h"

#include <map>

namespace ili {

/// The first signal or internal error of a compile.
struct CompilerCrash {
  /// `signal SIGSEGV`, `stack overflow`, `internal error: MESSAGE` or
  /// `fatal error: MESSAGE`.
  std::string Description;
  /// Empty if the compiler was not in a routine.
  std::string Routine;
  std::string Phase;
  /// The Fortran statement that was being compiled.
  std::string SourceFile;
  int32_t SourceLine = 0;
  /// The compiler's call stack, innermost first, and the ILM being expanded.
  /// There are no frames if the compiler has no line tables.
  CreationSite Site;

  /// Returns a key that is equal for crashes with the same cause.
  std::string getGroupKey() const;
};

/// The fields that CompileEnd lacks are empty in versions 1 and 2, except
/// Source and Line.
struct CompileRecord : CompileEnd {
  struct InputHash {
    /// As the compiler named it, so possibly relative to Directory.
    std::string Path;
    std::string Hash;
  };

  std::string Source;
  /// The line of the record's footer in the input.
  uint64_t Line = 0;
  /// The compiler's working directory, and the directory that held the record.
  std::string Directory;
  std::string ReportDirectory;
  /// The source, then the files that it includes.
  std::vector<InputHash> Inputs;
  /// The path of the compiler's executable.
  std::string Compiler;
  /// The compiler's options, without file names and the plugin's flag.
  std::string Options;
  /// A hash of the source's base name and of Options.
  std::string PairingKey;
  /// Every routine has a snapshot of phase BridgePhase (--record-all).
  bool HasAllRoutines = false;
  /// With HasAllRoutines, computeOutputDigest() of the LLVM IR. Empty if the
  /// compile failed or its output is not a regular file.
  std::string OutputHash;
  /// Unset if the compiler did not call exit().
  std::optional<int> ExitStatus;
  /// The compiler's first severe or fatal error.
  std::string ErrorMessage;
  /// Routine counts, by rule id and the description of the missing facts.
  std::map<std::pair<std::string, std::string>, uint64_t> SkippedRules;
  /// Finding counts by waiver name. A suppressing waiver counts routines.
  std::map<std::string, uint64_t> WaivedFindings;
  std::optional<CompilerCrash> Crash;
  /// A script repeats the compile. Its path is the record's, with `.sh` in
  /// place of `.ili`.
  bool HasRerunScript = false;

  /// Returns a line for each of the fields above that is set.
  std::string writeProperties() const;
  /// Parses one such line. Returns false if it is malformed.
  bool parseProperty(std::string_view Text);

  /// Returns a message if an input exists and has changed since the compile.
  /// \p RecordPath is the record's current path, from which the inputs of a
  /// moved checkout are found.
  std::optional<std::string> checkInputs(const std::string &RecordPath) const;
};

/// The phase of the snapshot that --record-all takes of each routine.
constexpr const char *BridgePhase = "bridge";

/// Returns the InputHash::Hash of a regular file, or nullopt if it is
/// unreadable.
std::optional<std::string> hashInputFile(const std::string &Path);

} // namespace ili

#endif
