// Finds an opcode, a flag or a code by its spelling.
#ifndef ILI_LIB_DUMP_WORDINDEX_H
#define ILI_LIB_DUMP_WORDINDEX_H

#include "Dump/Cursor.h"

#include <vector>

namespace ili {

class WordIndex {
public:
  static constexpr uint16_t NotFound = 0xFFFF;

  /// Indexes the non-empty strings among GetSpelling(0) to GetSpelling(Count -
  /// 1). They must outlive the index.
  template <class Function> void reset(size_t Count, Function GetSpelling) {
    Shift = static_cast<unsigned>(__builtin_clzll(Count * 2 + 1));
    Slots.assign(size_t{1} << (64 - Shift), NotFound);
    Words.resize(Count);
    for (size_t Value = 0; Value < Count; ++Value) {
      const std::string_view Word = GetSpelling(Value);
      Words[Value] = {Cursor::packPrefix(Word), Word};
      if (!Word.empty())
        Slots[probe(Word, Words[Value].Prefix)] = static_cast<uint16_t>(Value);
    }
  }

  /// \p Word must be in padded text; see Cursor.
  uint16_t find(std::string_view Word) const {
    return Slots[probe(Word, Cursor::loadPrefix(Word))];
  }

  /// Returns whether an indexed word starts with \p Prefix.
  bool hasPrefix(std::string_view Prefix) const {
    for (const Entry &Candidate : Words)
      if (Candidate.Word.substr(0, Prefix.size()) == Prefix)
        return true;
    return false;
  }

private:
  struct Entry {
    uint64_t Prefix;
    std::string_view Word;
  };

  size_t probe(std::string_view Word, uint64_t Prefix) const {
    size_t Index = (Prefix * 0x9E3779B97F4A7C15U) >> Shift;
    for (; Slots[Index] != NotFound; Index = (Index + 1) & (Slots.size() - 1)) {
      const Entry &Candidate = Words[Slots[Index]];
      if (Candidate.Prefix == Prefix &&
          (Word.size() < 8 || Candidate.Word == Word))
        break;
    }
    return Index;
  }

  std::vector<uint16_t> Slots;
  std::vector<Entry> Words;
  unsigned Shift = 0;
};

} // namespace ili

#endif
