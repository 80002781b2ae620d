// Arbitrary strings as the space-separated fields of one line.
#ifndef ILI_SUPPORT_FIELDS_H
#define ILI_SUPPORT_FIELDS_H

#include "Support/StringUtils.h"

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <string_view>

namespace ili {

/// Joins \p Fields with spaces. An empty field becomes `-`. Control characters,
/// `%` and spaces become `%XX`, except for the inner spaces of the last field.
std::string joinFields(llvm::ArrayRef<std::string_view> Fields);

/// Decodes one field. Returns false if it is missing or malformed.
bool parseField(std::string_view Escaped, std::string &Value);
template <class Integer>
bool parseField(std::string_view Escaped, Integer &Value) {
  llvm::StringRef Rest = Escaped;
  return takeInteger(Rest, Value) && Rest.empty();
}

/// The inverse of joinFields, for strings and integers. Returns false unless
/// \p Line has a well-formed field for each of \p Values.
template <class... Ts> bool splitFields(llvm::StringRef Line, Ts &...Values) {
  size_t Remaining = sizeof...(Values);
  const auto TakeField = [&] {
    return --Remaining == 0 ? trim(Line) : takeWord(Line);
  };
  return (parseField(TakeField(), Values) && ...);
}

} // namespace ili

#endif
