#include "Rules/RuleRegistry.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {

/// Sorted by id, so that the link order does not change a report. Only static
/// initializers modify it.
static std::vector<RuleInfo> &getRegisteredRules() {
  static std::vector<RuleInfo> Rules;
  return Rules;
}

RuleRegistration::RuleRegistration(const RuleInfo &Info) {
  std::vector<RuleInfo> &Rules = getRegisteredRules();
  Rules.insert(
      llvm::find_if(Rules,
                    [&](const RuleInfo &Other) { return Info.Id < Other.Id; }),
      Info);
}

const RuleInfo &getRuleInfo(Rule RuleId) {
  const auto Index = static_cast<size_t>(RuleId);
  return Index < BuiltinRules.size()
             ? BuiltinRuleInfos[Index]
             : getRegisteredRules()[Index - BuiltinRules.size()];
}

const std::vector<Rule> &getAllRules() {
  static const std::vector<Rule> AllRules = [] {
    std::vector<Rule> Rules(BuiltinRules.size() + getRegisteredRules().size());
    for (size_t Index = 0; Index < Rules.size(); ++Index)
      Rules[Index] = static_cast<Rule>(Index);
    return Rules;
  }();
  return AllRules;
}

std::optional<Rule> findRule(std::string_view Id) {
  const auto HasId = [&](const RuleInfo &Info) { return Info.Id == Id; };
  size_t Index =
      llvm::find_if(BuiltinRuleInfos, HasId) - BuiltinRuleInfos.begin();
  if (Index == BuiltinRules.size())
    Index += llvm::find_if(getRegisteredRules(), HasId) -
             getRegisteredRules().begin();
  return Index < getAllRules().size() ? std::optional(static_cast<Rule>(Index))
                                      : std::nullopt;
}

std::string_view getSpelling(Severity Value) {
  static constexpr std::array<std::string_view, 3> Names = {"note", "warning",
                                                            "error"};
  return Names[static_cast<size_t>(Value)];
}

std::string_view describeMissingFacts(uint32_t Facts) {
  // A fact precedes those that depend on it.
  static constexpr std::array<std::pair<uint32_t, std::string_view>, 18> Names =
      {{{Fact::Declarations, "symbol types"},
        {Fact::Storage, "storage classes and sizes"},
        {Fact::EmittedNodes, "the expander's statements"},
        {Fact::Attributes, "variable attributes"},
        {Fact::Summaries, "the other routines of the compile"},
        {Fact::BackLinks, "prev links and free lists"},
        {Fact::OptLevel, "the optimisation level"},
        {Fact::Rewrites, "the compiler's rewrites"},
        {Fact::Expansions, "the compiler's ILMs"},
        {Fact::Bridge, "the bridge's cases"},
        {Fact::RoutineScope, "a check of the routine"},
        {Fact::WholeRoutine, "the whole routine"},
        {Fact::ValidLists, "intact lists"},
        {Fact::ValidNodes, "intact nodes"},
        {Fact::ValidControlFlow, "intact control flow"},
        {Fact::JumpTables, "jump tables"},
        {Fact::ValidLoops, "intact loops"},
        {Fact::WithinBudget, "a higher search limit"}}};
  for (const auto &[Bit, Phrase] : Names)
    if ((Facts & Bit) != 0)
      return Phrase;
  return {};
}

} // namespace ili
