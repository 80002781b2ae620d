// Runs the FindingFilter over the chunks of a run, in input order.
#ifndef ILI_TOOLS_CHUNKFILTER_H
#define ILI_TOOLS_CHUNKFILTER_H

#include "Worker.h"

namespace ili::tool {

class ChunkFilter {
public:
  explicit ChunkFilter(RunConfig &);

  /// Removes the findings that are not to be reported, and counts all of them
  /// in \p Totals.
  void apply(CheckedChunk &, Summary &Totals);
  /// Returns a problem for each id in --disable or a waiver that is a rule of
  /// neither this program nor the input, and counts it in \p Totals. A record
  /// does not name the rules without findings, so with records it only warns.
  /// Call this before RunStatistics::finish() adds the options to \p Totals.
  std::vector<Problem> checkRuleIds(Summary &Totals) const;
  /// Adds the unused waivers and baseline entries to \p Totals, and prints a
  /// warning for each waiver that cannot match.
  void finish(Summary &Totals) const;

  /// The entries for --write-baseline.
  const Baseline &getNewBaseline() const { return NewBaseline; }

private:
  void beginCompile();
  void filterRoutine(CheckedRoutine &, Summary &Totals);
  void waiveStoredFinding(Diagnostic &);

  RunConfig &Config;
  Baseline NewBaseline;
  FindingFilter Filter;
  /// The previous event was one of the symbol tables that start a compile.
  bool IsInSymbolTables = false;
  /// The state of the current routine, which may have several snapshots.
  std::optional<std::pair<uint32_t, std::string>> SnapshotKey;
  std::string Phase;
  std::set<const Waiver *> SuppressedBy;

  std::set<const Waiver *> UsedWaivers;
  std::set<std::string> ForkOpcodes;
  /// The rules that only the plugin has, and of which the input has a finding.
  std::set<std::string> StoredRules;
  /// The waivers whose `found` key would have decided on such a finding.
  std::set<const Waiver *> UndecidedWaivers;
};

} // namespace ili::tool

#endif
