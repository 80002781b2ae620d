// The totals of a run.
#ifndef ILI_REPORT_SUMMARY_H
#define ILI_REPORT_SUMMARY_H

#include "ili/Report/Diagnostic.h"

#include <map>

namespace ili {

/// An input, or a routine in one, that could not be checked.
struct Problem {
  std::string File;
  /// 0 for the file as a whole.
  uint64_t Line = 0;
  std::string Message;
};

struct Summary {
  using CountMap = std::map<std::string, uint64_t>;
  struct SkipCount {
    uint64_t Routines = 0;
    /// The routines from stock dumps, for which a snapshot has the facts.
    uint64_t DumpRoutines = 0;
  };

  uint64_t Files = 0;
  /// The compiles that left a record.
  uint64_t Compiles = 0;
  uint64_t StaleCompiles = 0;
  /// The compiles that did not finish, by `crashed`, `failed` or `stopped`.
  CountMap UnfinishedCompiles;
  uint64_t Routines = 0;
  uint64_t Nodes = 0;
  uint64_t Baselined = 0;
  uint64_t Problems = 0;
  /// Counts of reported findings.
  std::array<uint64_t, 3> BySeverity{};
  CountMap ByRule;
  CountMap ByWaiver;
  /// Counts of routines, by the waiver that suppressed a finding in them.
  CountMap Suppressed;
  /// Keyed by the id of the rule and the description of its missing facts.
  std::map<std::pair<std::string, std::string>, SkipCount> Skipped;
  /// Counts of routines, by the option that prevented rules from running.
  CountMap Partial;
  /// The opcodes of stock dumps whose signatures were inferred.
  std::set<std::string> UnknownOpcodes;
  /// The entries of the baseline that matched no finding.
  std::vector<std::string> UnmatchedEntries;
  /// Set with --unused-waivers.
  std::optional<std::vector<const Waiver *>> UnusedWaivers;

  uint64_t getCount(Severity S) const {
    return BySeverity[static_cast<size_t>(S)];
  }
  uint64_t getUnfinishedCount() const {
    uint64_t Total = 0;
    for (const auto &[Outcome, Count] : UnfinishedCompiles)
      Total += Count;
    return Total;
  }
  void add(const Diagnostic &D) {
    ++BySeverity[static_cast<size_t>(D.Severity)];
    ++ByRule[D.RuleName];
    if (!D.WaiverName.empty())
      ++ByWaiver[D.WaiverName];
  }
};

} // namespace ili

#endif
