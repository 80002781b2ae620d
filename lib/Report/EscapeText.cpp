#include "ili/Report/Report.h"

#include <boost/nowide/utf/utf.hpp>
#include <llvm/ADT/StringExtras.h>

namespace ili {

/// Rejects the C0 and C1 controls, the Unicode line separators and
/// bidirectional controls, and the decoder's error values.
static bool isPrintableCodePoint(uint32_t Code) {
  return Code >= ' ' && (Code < 0x7F || Code >= 0xA0) &&
         (Code < 0x2028 || Code > 0x202E) && (Code < 0x2066 || Code > 0x2069) &&
         Code <= 0x10FFFF;
}

std::string escapeText(std::string_view Bytes) {
  using Utf8 = boost::nowide::utf::utf_traits<char>;
  std::string Out;
  for (const char *It = Bytes.data(), *End = It + Bytes.size(); It != End;) {
    const char *Start = It;
    if (isPrintableCodePoint(Utf8::decode(It, End))) {
      Out.append(Start, static_cast<size_t>(It - Start));
      continue;
    }
    const auto Byte = static_cast<uint8_t>(*Start);
    Out += {'\\', 'x', llvm::hexdigit(Byte >> 4), llvm::hexdigit(Byte & 15)};
    It = Start + 1;
  }
  return Out;
}

} // namespace ili
