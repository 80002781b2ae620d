// Formats the parts of a finding's message with the names in a View.
#ifndef ILI_LIB_REPORT_MESSAGETEXT_H
#define ILI_LIB_REPORT_MESSAGETEXT_H

#include "ili/IR/Node.h"
#include "ili/Rules/Finding.h"

namespace ili {

/// Returns `IADD 12^`, or `12^` if there is no such node.
std::string formatNodeReference(Node);

/// With \p ExplainKinds, a kind is `ir (32-bit integer)` rather than `ir`.
std::string formatMessage(const View &, const DiagnosticText &,
                          bool ExplainKinds = true);

} // namespace ili

#endif
