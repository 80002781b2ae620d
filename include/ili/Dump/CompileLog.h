// Tracks the compiles in one input, to detect routines that are missing from
// it.
#ifndef ILI_DUMP_COMPILELOG_H
#define ILI_DUMP_COMPILELOG_H

#include "ili/Dump/CompileRecord.h"
#include "ili/Dump/Reader.h"

namespace ili {

class CompileLog {
public:
  /// \p Line counts from the start of the input.
  using OnProblem = std::function<void(uint64_t Line, std::string Message)>;

  /// Processes the next chunk of the input. \p ErrorRoutineLines has the sorted
  /// header lines of its routines that have an error finding. Such a finding
  /// explains why a compile ends in that routine.
  void add(const ReadSummary &Chunk,
           const std::vector<uint32_t> &ErrorRoutineLines,
           const OnProblem &ReportProblem);
  void finish(const OnProblem &ReportProblem);

  const std::vector<CompileRecord> &getRecords() const { return Records; }
  /// Returns the lines at which a compile ended early, in a routine that has an
  /// error finding.
  const std::vector<uint64_t> &getStopLines() const { return StopLines; }
  uint64_t getLineCount() const { return LineCount; }

private:
  /// The progress of a compile, according to flang2's phase lines.
  struct Progress {
    uint64_t SymbolTableCount = 0;
    uint64_t UnitCount = 0;
    std::optional<CompileEvent::EventKind> LastEvent;
    uint64_t LastEventLine = 0;
    bool LastRoutineHasError = false;
    /// These are 0 if there is no such line.
    uint64_t PendingExpansionLine = 0;
    uint64_t FirstUnlistedLine = 0;
    uint64_t FailureLine = 0;
  };

  void handleEvent(const CompileEvent &Event, const OnProblem &ReportProblem);
  void endPluginOutput(CompileEnd End, uint64_t Line,
                       const OnProblem &ReportProblem);
  void endCompile(const OnProblem &ReportProblem);
  std::optional<std::string> diagnoseMissingDump() const;

  Progress Current;
  /// Set between the plugin's header and its footer.
  std::optional<CompileStart> PluginHeader;
  CompileRecord OpenRecord;
  std::vector<CompileRecord> Records;
  std::vector<uint64_t> StopLines;
  /// The union of the flags of all chunks.
  ReadSummary Contents;
  uint64_t LineCount = 0;
  bool HasEvents = false;
};

} // namespace ili

#endif
