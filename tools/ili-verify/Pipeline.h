// Checks chunks on several threads, and consumes them in input order, so that
// the output does not depend on the number of threads.
#ifndef ILI_TOOLS_PIPELINE_H
#define ILI_TOOLS_PIPELINE_H

#include "Worker.h"

namespace ili::tool {

/// Returns the number of threads to use, which is at least 1.
unsigned getJobCount(const Options &);

/// Calls to \p Consume are serialized. It returns false to stop the run.
void checkInOrder(const RunConfig &,
                  const std::function<bool(CheckedChunk &)> &Consume);

} // namespace ili::tool

#endif
