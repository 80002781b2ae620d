// Removes the prefix that a CI system adds to each line of a log: a timestamp,
// ctest's `12: ` or Docker's `#8 1.250 `. The prefix is taken from the marker
// lines.
#ifndef ILI_LIB_DUMP_LOGPREFIX_H
#define ILI_LIB_DUMP_LOGPREFIX_H

#include "ili/Dump/Reader.h"

namespace ili {

/// Returns the length of the text before the marker in the trimmed \p Line, or
/// 0.
size_t getLogPrefixLength(std::string_view Line);

/// Appends \p Contents to \p Out, and removes from each line a prefix that
/// matches that of the last marker line.
void appendWithoutPrefixes(std::string_view Contents, DumpText &Out);

} // namespace ili

#endif
