#include "ili/Verify/FindingFilter.h"

namespace ili {

static std::string getPhaseKey(const View &IR, const Finding &F) {
  const IRLocation &Location = F.Location;
  // Phases move nodes between statements, and statements between blocks.
  std::string Key(getRuleInfo(F.RuleId).Id);
  if (Location.Node != 0)
    Key += " n" + std::to_string(Location.Node);
  else if (Location.Statement != 0)
    Key += " s" + std::to_string(IR.Statements.getNumber(Location.Statement));
  else
    Key += " b" + std::to_string(IR.Blocks.getNumber(Location.Block));
  Key += " " + std::to_string(Location.Operand);
  // One node can be the result of several wrong rewrites.
  if ((getRuleInfo(F.RuleId).RequiredFacts &
       (Fact::Rewrites | Fact::Expansions)) != 0)
    for (const DiagnosticText *Text : {&F.Expected, &F.Actual})
      for (const DiagnosticArgument &Part : *Text)
        Key += " " + Part.Literal + std::to_string(Part.Value);
  return Key;
}

FindingIdentity getIdentity(const View &IR, const Finding &F) {
  return {F.RuleId, F.Severity, F.Tag, getPhaseKey(IR, F),
          getFingerprint(IR, F)};
}

void FindingFilter::beginCompile() {
  beginRoutine();
  if (Accepted != nullptr)
    Accepted->beginCompile();
}

FilterDecision FindingFilter::classify(const FindingIdentity &F,
                                       const SourceNameGetter &GetSourceNames) {
  // Two findings of one check are distinct even if their keys are equal.
  Occurrence &Previous =
      Seen.try_emplace(F.PhaseKey, Occurrence{CheckNumber, F.Severity})
          .first->second;
  if (Previous.CheckNumber != CheckNumber && Previous.MaxSeverity >= F.Severity)
    return FilterDecision::SeenInEarlierCheck;
  Previous = {CheckNumber, std::max(Previous.MaxSeverity, F.Severity)};

  if (Accepted != nullptr && Mode == AddEntries)
    Accepted->add(F.Fingerprint, GetSourceNames().front());
  if (Accepted != nullptr &&
      (Mode == AddEntries ||
       Accepted->consume(F.Fingerprint, GetSourceNames()))) {
    // An entry has no severity, so it covers every later phase.
    Previous.MaxSeverity = Severity::Error;
    return FilterDecision::InBaseline;
  }

  const Waiver *W = Rules.findTaggedWaiver(F.RuleId, F.Tag);
  if (W != nullptr && W->reportsOnce() && !ReportedTags.insert(F.Tag).second)
    return FilterDecision::AlreadyReportedOnce;
  return FilterDecision::Report;
}

} // namespace ili
