#include "Dump/ProfileLines.h"

#include "Dump/Keywords.h"
#include "Support/StringUtils.h"
#include "Target/HostProfile.h"

namespace ili {

bool parseHostLine(llvm::StringRef Words, uint32_t &Traits) {
  Traits = 0;
  for (std::string_view Word; !(Word = takeWord(Words)).empty();) {
    unsigned Bit = 0;
    if (!findWord(HostTraitKeywords, Word, Bit))
      return false;
    Traits |= 1U << Bit;
  }
  return true;
}

std::string formatHostLine(uint32_t Traits) {
  if (Traits == 0)
    return {};
  std::string Line(keyword::Host);
  for (size_t Bit = 0; Bit < HostTraitKeywords.size(); ++Bit)
    if ((Traits >> Bit & 1) != 0)
      Line.append(" ").append(HostTraitKeywords[Bit]);
  return Line + '\n';
}

} // namespace ili
