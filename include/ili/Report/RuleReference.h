// The documentation of the rules, generated from their registry.
#ifndef ILI_REPORT_RULEREFERENCE_H
#define ILI_REPORT_RULEREFERENCE_H

#include "ili/Rules/Rule.h"

namespace ili {

/// Returns one line for each rule.
std::string listRules();
/// Returns the description of a rule, and its example as a complete dump.
std::string explainRule(Rule);
/// Returns the contents of docs/rules.md.
std::string formatRuleReference();

} // namespace ili

#endif
