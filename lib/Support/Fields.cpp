#include "Support/Fields.h"

#include <llvm/ADT/StringExtras.h>

namespace ili {

std::string joinFields(llvm::ArrayRef<std::string_view> Fields) {
  std::string Line;
  for (const std::string_view &Field : Fields) {
    if (!Line.empty())
      Line += ' ';
    if (Field.empty())
      Line += '-';
    for (size_t Index = 0; Index < Field.size(); ++Index) {
      const auto Byte = static_cast<unsigned char>(Field[Index]);
      const bool AllowsSpace =
          &Field == &Fields.back() && Index != 0 && Index + 1 != Field.size();
      if (Byte < ' ' || Byte == '%' || (Byte == ' ' && !AllowsSpace) ||
          Field == "-")
        Line += {'%', llvm::hexdigit(Byte / 16), llvm::hexdigit(Byte % 16)};
      else
        Line += Field[Index];
    }
  }
  return Line;
}

bool parseField(std::string_view Escaped, std::string &Value) {
  std::string Decoded;
  for (size_t Index = 0; Index < Escaped.size() && Escaped != "-"; ++Index) {
    auto Byte = static_cast<uint8_t>(Escaped[Index]);
    if (Byte == '%') {
      Index += 2;
      if (Index >= Escaped.size() ||
          !llvm::tryGetHexFromNibbles(Escaped[Index - 1], Escaped[Index], Byte))
        return false;
    }
    Decoded += static_cast<char>(Byte);
  }
  Value = std::move(Decoded);
  return !Escaped.empty();
}

} // namespace ili
