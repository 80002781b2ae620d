// Verifies dumps in memory, and formats findings so that tests can compare
// them.
#ifndef ILI_UNITTESTS_FINDINGS_H
#define ILI_UNITTESTS_FINDINGS_H

#include "Support/Catch.h"
#include "Support/StringUtils.h"
#include "ili/Dump/Reader.h"
#include "ili/Dump/Shorthand.h"
#include "ili/Verify/Verifier.h"

namespace ili::test {

/// Each is a rule id and a location: `link-kind 4:1` for operand 1 of node 4,
/// `link-range s2` for a statement, `exit-shape b3` for a block. A routine that
/// could not be read is `problem LINE`.
using Findings = std::vector<std::string>;

Findings formatFindings(const View &, const Result &);
Findings collectDumpFindings(std::string_view Dump, const Policy & = Policy());
/// Verifies shorthand IR; see ili/Dump/Shorthand.h.
Findings collectFindings(std::string_view Shorthand, const Policy & = Policy());
Findings collectFindings(const Store &, Level = Level::Deep);
/// Returns `SEVERITY: MESSAGE` for the only finding of \p Shorthand.
std::string getOnlyMessage(std::string_view Shorthand,
                           const Policy & = Policy());
/// Returns the severity of the only finding of \p Shorthand.
Severity getOnlySeverity(std::string_view Shorthand, const Policy & = Policy());
/// For shorthand that omits the arguments of runtime calls.
Policy makePolicyWithoutSignatures();

/// Calls \p Visit on the only routine of \p Dump.
void withRoutine(std::string_view Dump,
                 const std::function<void(const DumpRoutine &)> &Visit);

/// Replaces every \p From, and fails the test if there is none.
std::string replaceAll(std::string_view String, std::string_view From,
                       std::string_view To);
/// Returns the rule's failing example, optionally with \p From replaced by \p
/// To.
std::string getExample(Rule);
std::string getExample(Rule, std::string_view From, std::string_view To);

} // namespace ili::test

#endif
