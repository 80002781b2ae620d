// Reduces a routine to a small one that still has a given finding.
#ifndef ILI_DUMP_REDUCER_H
#define ILI_DUMP_REDUCER_H

#include "ili/Dump/Reader.h"
#include "ili/Verify/Verifier.h"

namespace ili {

/// Returns a dump or snapshot that has \p Target and no new finding, or nullopt
/// if the finding does not survive copying, as with a corrupt list.
std::optional<std::string> reduceRoutine(const DumpRoutine &,
                                         const Finding &Target, Verifier &,
                                         Level = Level::Deep);

} // namespace ili

#endif
