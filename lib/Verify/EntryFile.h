// The syntax that waiver files and baselines share: one entry a line, with
// blank lines and `#` comments.
#ifndef ILI_LIB_VERIFY_ENTRYFILE_H
#define ILI_LIB_VERIFY_ENTRYFILE_H

#include "Support/StringUtils.h"
#include "ili/Verify/Policy.h"

namespace ili {

/// The message of a syntax error, or nullopt on success.
using EntryError = std::optional<std::string>;

/// Calls \p ParseEntry with the text and the line number of each entry, and
/// stops at the first error.
template <class Fn>
std::optional<FileError> forEachEntry(llvm::StringRef Contents, Fn ParseEntry) {
  for (uint32_t LineNumber = 1; !Contents.empty(); ++LineNumber) {
    const std::string_view Line = takeLine(Contents);
    if (Line.find('\r') != std::string_view::npos)
      return FileError{LineNumber, BareCarriageReturnError};
    if (Line.empty() || Line[0] == '#')
      continue;
    EntryError Error = ParseEntry(Line, LineNumber);
    if (!Error)
      continue;
    // 0xA0 is a no-break space in Latin-1, and ends one in UTF-8.
    if (Line.find_first_of("\xA0\x1B") != std::string_view::npos)
      *Error += "; the line may contain no-break spaces or color codes";
    return FileError{LineNumber, std::move(*Error)};
  }
  return std::nullopt;
}

} // namespace ili

#endif
