// The table of built-in rules, which BuiltinRules.cpp defines.
#ifndef ILI_RULES_RULEREGISTRY_H
#define ILI_RULES_RULEREGISTRY_H

#include "ili/Rules/Rule.h"

namespace ili {

extern const std::array<RuleInfo, BuiltinRules.size()> BuiltinRuleInfos;

} // namespace ili

#endif
