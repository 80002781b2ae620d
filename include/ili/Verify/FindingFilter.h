// The one filter between a rule and a report, for the plugin and the command.
// A finding is removed by the first of these steps that applies:
//
//  1. Its rule is disabled, or it depends on an inferred opcode.
//  2. It is a consequence of an invalid link that an enabled rule reports.
//  3. A suppressing waiver matches it.
//  4. Another finding of the check describes the same fault.
//  5. An earlier check of the routine, such as that of a phase, reported it.
//  6. The baseline holds it.
//  7. Its report-once waiver has already matched a reported finding.
//
// The Verifier runs steps 1 to 4 with a CheckFilter, which also sets the final
// severities. The client runs steps 5 to 7 with a FindingFilter.
#ifndef ILI_VERIFY_FINDINGFILTER_H
#define ILI_VERIFY_FINDINGFILTER_H

#include "ili/Verify/Baseline.h"

#include <set>

namespace ili {

/// The properties of a finding that the filter reads. They outlive its routine.
struct FindingIdentity {
  Rule RuleId{};
  ili::Severity Severity{};
  WaiverTag Tag = WaiverTag::None;
  /// Equal for one fault in every phase of a routine.
  std::string PhaseKey;
  /// See getFingerprint().
  std::string Fingerprint;
};

FindingIdentity getIdentity(const View &, const Finding &);

enum class FilterDecision : uint8_t {
  Report,
  SeenInEarlierCheck,
  InBaseline,
  AlreadyReportedOnce
};

class FindingFilter {
public:
  enum BaselineMode : uint8_t {
    /// The baseline accepts the findings that match its entries.
    MatchEntries,
    /// The baseline accepts every finding, and gains an entry for it.
    AddEntries
  };
  /// Returns the names that a baseline may have for the compiled source file,
  /// with the one to write first.
  using SourceNameGetter = std::function<const std::vector<std::string> &()>;

  /// \p Accepted may be null. The arguments must outlive the filter.
  FindingFilter(const Policy &Rules, Baseline *Accepted,
                BaselineMode Mode = MatchEntries)
      : Rules(Rules), Accepted(Accepted), Mode(Mode) {}

  /// Call these at the start of each compile, each routine and each check.
  void beginCompile();
  void beginRoutine() { Seen.clear(); }
  void beginCheck() { ++CheckNumber; }
  /// Lets each report-once waiver report one more finding.
  void resetReportOnceWaivers() { ReportedTags.clear(); }

  /// Call this once for each finding of a Result, in order. \p GetSourceNames
  /// is called only if there is a baseline.
  FilterDecision classify(const FindingIdentity &,
                          const SourceNameGetter &GetSourceNames);

private:
  struct Occurrence {
    uint64_t CheckNumber;
    /// A later check is reported again only with a higher severity.
    Severity MaxSeverity;
  };

  const Policy &Rules;
  Baseline *Accepted;
  BaselineMode Mode;
  uint64_t CheckNumber = 0;
  /// The findings of the current routine, by PhaseKey.
  std::map<std::string, Occurrence> Seen;
  std::set<WaiverTag> ReportedTags;
};

} // namespace ili

#endif
