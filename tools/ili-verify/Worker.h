// Parses and checks one chunk. Each thread has its own Worker.
#ifndef ILI_TOOLS_WORKER_H
#define ILI_TOOLS_WORKER_H

#include "InputReader.h"
#include "RunConfig.h"
#include "ili/Dump/Expectations.h"
#include "ili/Report/Listing.h"
#include "ili/Report/Summary.h"
#include "ili/Verify/Verifier.h"

namespace ili::tool {

struct CheckedRoutine {
  /// The line of the routine's header.
  uint32_t Line = 0;
  std::vector<Diagnostic> Findings;
  std::vector<const Waiver *> SuppressedBy;
  std::optional<Listing> RoutineListing;
  /// For a snapshot, the serial number and the name of the routine, which are
  /// equal in each of its phases.
  std::optional<std::pair<uint32_t, std::string>> SnapshotKey;
  std::string Phase;
};

/// Lines count from the start of the chunk.
struct CheckedChunk {
  ChunkInfo Info;
  ReadSummary Read;
  uint64_t RoutineCount = 0;
  uint64_t NodeCount = 0;
  /// Counts of routines, by the facts that held and by whether they came from a
  /// stock dump.
  std::map<std::pair<uint32_t, bool>, uint64_t> RoutinesByFacts;
  /// Counts of snapshots outside records, by a rule that the plugin disabled.
  Summary::CountMap DisabledRules;
  std::set<std::string> InferredOpcodes;
  /// With RunConfig::HasUnknownOpcodeWaivers, the opcodes that upstream lacks.
  std::set<std::string> ForkOpcodes;
  /// The routines that have a finding, a suppressed finding or a listing.
  std::vector<CheckedRoutine> Routines;
  /// The header lines of the routines that have an error.
  std::vector<uint32_t> ErrorRoutineLines;
  std::vector<Problem> Problems;
  /// Set by RunStatistics::add() in the last chunk of a file.
  std::vector<Diagnostic> Crashes;
  std::vector<Expectation> Expectations;
};

class Worker {
public:
  /// Receives each checked routine, in place of CheckedChunk::Routines.
  using Inspector =
      std::function<void(const std::string &File, const DumpRoutine &,
                         const Result &, Verifier &)>;

  explicit Worker(const RunConfig &, Inspector Inspect = {});

  void check(const DumpText &, CheckedChunk &);

private:
  void selectPolicy(const DumpRoutine &);
  void checkRoutine(const DumpRoutine &, CheckedChunk &);
  void countRoutine(const DumpRoutine &, const Result &, CheckedChunk &) const;
  std::optional<std::string_view> findUnreproducedRule(const DumpRoutine &,
                                                       const Result &) const;

  const RunConfig &Config;
  const Options &Opts;
  Reader DumpReader;
  /// The run's policy, plus the rules that the current snapshot disables.
  Policy Rules;
  std::vector<std::string> SnapshotDisabledRules;
  Verifier Checks;
  Inspector Inspect;
};

} // namespace ili::tool

#endif
