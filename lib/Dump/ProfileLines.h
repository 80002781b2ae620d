// The line of a snapshot that holds its compiler's profile:
//
//   host TRAIT...
#ifndef ILI_LIB_DUMP_PROFILELINES_H
#define ILI_LIB_DUMP_PROFILELINES_H

#include "ili/IR/View.h"

#include <llvm/ADT/StringRef.h>

namespace ili {

/// Parses the words after the keyword. Returns false if one is not a trait.
bool parseHostLine(llvm::StringRef Words, uint32_t &Traits);
/// Returns the line with its newline, or nothing if \p Traits is 0.
std::string formatHostLine(uint32_t Traits);

} // namespace ili

#endif
