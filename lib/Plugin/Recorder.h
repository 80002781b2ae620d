// Writes the files of a compile: its snapshots in the working directory, and
// its record in the report directory.
#ifndef ILI_LIB_PLUGIN_RECORDER_H
#define ILI_LIB_PLUGIN_RECORDER_H

#include "Plugin/CompilerError.h"
#include "Plugin/CrashHandler.h"
#include "Plugin/PluginOptions.h"
#include "ili/Dump/CompileRecord.h"

namespace ili {

/// Each function returns a Problem if a file cannot be written.
class Recorder {
public:
  /// \p Phase is the session's current phase, for a crash.
  Recorder(Host &Compiler, const PluginOptions &Options,
           const char *const &Phase)
      : Compiler(Compiler), Options(Options), Phase(Phase) {}

  /// Replaces the files of an earlier run of the same compile.
  std::optional<Problem> begin();
  /// Writes a snapshot of \p IR, also to the record if \p AddsToRecord. Unless
  /// it \p IsPermanent, the next snapshot replaces it.
  std::optional<Problem> addSnapshot(const View &IR, SnapshotHeader Header,
                                     bool AddsToRecord, bool IsPermanent);
  /// An internal or fatal error is recorded as a crash at the current stack.
  void addCompilerError(const CompilerError &Error);
  std::optional<Problem> finish();

  /// What finish() writes. The session fills in the counts and the status.
  CompileRecord Summary;

private:
  struct OutputFile : CompileFile {
    /// The snapshot in the tail.
    std::string ProvisionalSnapshot;
  };

  std::optional<Problem> beginSnapshotFile();
  std::optional<Problem> beginRecord();
  std::optional<Problem> write(OutputFile &File, std::string Snapshot,
                               bool IsPermanent);

  Host &Compiler;
  const PluginOptions &Options;
  const char *const &Phase;
  OutputFile SnapshotFile;
  OutputFile Record;
  /// The record's path without its extension.
  std::string RecordStem;
  std::optional<CrashHandler> Crashes;
  bool HasOpcodeTable = false;
  bool HasTriedToSaveScript = false;
};

} // namespace ili

#endif
