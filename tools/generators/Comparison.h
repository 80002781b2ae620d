// Compares the evaluator with compiled code.
#ifndef ILI_TOOLS_GENERATORS_COMPARISON_H
#define ILI_TOOLS_GENERATORS_COMPARISON_H

#include "ili/Semantics/Refinement.h"

namespace ili {

/// Runs each routine of \p Snapshot in the evaluator, and the same routine of
/// \p Library, on the same inputs. Prints the mismatches and a summary. Returns
/// 0 if all results match, 1 if not, and 2 if nothing could be compared.
int compareWithExecution(const std::string &Snapshot,
                         const std::string &Library, EvaluationMode,
                         unsigned RunsPerRoutine);

} // namespace ili

#endif
