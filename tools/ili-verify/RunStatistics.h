// Joins the chunks of each file, and accumulates the totals of a run.
#ifndef ILI_TOOLS_RUNSTATISTICS_H
#define ILI_TOOLS_RUNSTATISTICS_H

#include "Worker.h"
#include "ili/Dump/CompileLog.h"

namespace ili::tool {

class RunStatistics {
public:
  explicit RunStatistics(const RunConfig &Config) : Config(Config) {}

  /// Makes the lines of the chunk's findings and problems count from the start
  /// of its file, and adds the problems of the file as a whole.
  void add(CheckedChunk &);
  /// Returns the number of lines of the file before the latest chunk.
  uint64_t getLineOffset() const { return LineOffset; }
  /// Completes Totals, and returns the problems of the run as a whole.
  std::vector<Problem> finish();
  ExitStatus getExitStatus() const;

  Summary Totals;

private:
  bool failsOnErrors() const;
  void addRecord(const CompileRecord &, CheckedChunk &);
  void addSkippedRules(uint32_t Facts, bool IsStockDump, uint64_t RoutineCount);

  const RunConfig &Config;
  std::map<std::pair<uint32_t, bool>, uint64_t> RoutinesByFacts;
  CompileLog CurrentFile;
  uint64_t LineOffset = 0;
  /// The compiles that ended early because of an error finding.
  std::vector<Problem> StoppedCompiles;
};

} // namespace ili::tool

#endif
