// Turns a wrong rewrite into a finding.
#ifndef ILI_LIB_RULES_REWRITES_H
#define ILI_LIB_RULES_REWRITES_H

#include "ili/IR/WrongRewrite.h"
#include "ili/Rules/Finding.h"

namespace ili {

/// Returns the `rewrite-value` or `ilm-value` finding, before any waiver.
Finding makeRewriteFinding(const View &, const WrongRewrite &);

} // namespace ili

#endif
