// The driver of --compare.
#ifndef ILI_TOOLS_COMPARE_H
#define ILI_TOOLS_COMPARE_H

#include "RunConfig.h"

namespace ili::tool {

/// Compares the two paths in \p Config, and writes the report.
ExitStatus runCompare(const RunConfig &Config);

} // namespace ili::tool

#endif
