// Finds the pairs of files that --compare reads.
#ifndef ILI_TOOLS_COMPAREINPUTS_H
#define ILI_TOOLS_COMPAREINPUTS_H

#include "ili/Compare/BuildComparison.h"

namespace ili::tool {

/// \p Paths are two files or two directories. Adds the compiles that have no
/// partner, and the inputs that cannot be listed, to \p Result.
std::vector<ComparedItem>
listCompilePairs(const std::array<std::string, 2> &Paths,
                 BuildComparison &Result);

} // namespace ili::tool

#endif
