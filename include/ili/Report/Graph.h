// Graphs of a routine in the DOT language, with its findings highlighted.
#ifndef ILI_REPORT_GRAPH_H
#define ILI_REPORT_GRAPH_H

#include "ili/Report/Diagnostic.h"

namespace ili {

std::string drawControlFlow(const View &, const std::vector<Diagnostic> &);
/// Draws the nodes that are reachable from \p Root.
std::string drawExpression(const View &, NodeId Root,
                           const std::vector<Diagnostic> &);

} // namespace ili

#endif
