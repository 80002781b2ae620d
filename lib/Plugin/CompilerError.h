// Recognizes flang2's severe and fatal errors in the lines that it prints.
#ifndef ILI_LIB_PLUGIN_COMPILERERROR_H
#define ILI_LIB_PLUGIN_COMPILERERROR_H

#include <optional>
#include <string>
#include <string_view>

namespace ili {

struct CompilerError {
  bool IsFatal = false;
  bool IsInternal = false;
  /// The text after the error's code, with runs of blanks collapsed.
  std::string Message;
};

/// Accepts the forms `F90-S-0155-TEXT`, `FILE:LINE: error S0155: TEXT` and
/// `FILE(LINE) : error S0155 : TEXT`.
std::optional<CompilerError> parseCompilerError(std::string_view Line);

} // namespace ili

#endif
