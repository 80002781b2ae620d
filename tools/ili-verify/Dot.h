// Renders a graph with Graphviz.
#ifndef ILI_TOOLS_DOT_H
#define ILI_TOOLS_DOT_H

#include <optional>
#include <string>

namespace ili::tool {

/// \p Format is `svg` or `png`. Prints an error and returns nullopt on failure.
std::optional<std::string> renderWithDot(const std::string &Graph,
                                         const std::string &Format);

} // namespace ili::tool

#endif
