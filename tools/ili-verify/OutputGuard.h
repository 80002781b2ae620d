// Prevents an output from replacing any file but an earlier output of its kind.
#ifndef ILI_TOOLS_OUTPUTGUARD_H
#define ILI_TOOLS_OUTPUTGUARD_H

#include "InputList.h"
#include "Options.h"

namespace ili::tool {

/// The first line of the output of --reduce.
constexpr std::string_view ReducedDumpHeader = "// Reduced by ili-verify.\n";

/// A PNG tEXt chunk that marks a rendered graph, and the offset at which it is
/// inserted: after the signature and the IHDR chunk.
constexpr std::string_view
    PngMarkerChunk("\0\0\0\x13"
                   "tEXtSoftware\0ili-verify\xDD\xCA\x5A\x0D",
                   31);
constexpr size_t PngMarkerOffset = 33;

/// Returns an error if -o or --write-baseline names a non-empty file that is
/// not an earlier output of the same kind. Removes from \p Inputs an earlier
/// output that the search of a directory has found.
std::optional<std::string> guardOutputs(const Options &,
                                        std::vector<ListedInput> &Inputs);

} // namespace ili::tool

#endif
