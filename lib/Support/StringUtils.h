// Splits text into lines and words. LLVM Support is not linked, so this also
// has the StringRef functions that are not defined in its header.
#ifndef ILI_SUPPORT_STRINGUTILS_H
#define ILI_SUPPORT_STRINGUTILS_H

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace ili {

constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";

constexpr const char *BareCarriageReturnError =
    "lines end in a carriage return alone; convert them with tr '\\r' '\\n'";

// StringRef renamed these two functions between LLVM 14 and 19.
inline bool startsWith(llvm::StringRef String, llvm::StringRef Prefix) {
  return String.consume_front(Prefix);
}
inline bool endsWith(llvm::StringRef String, llvm::StringRef Suffix) {
  return String.consume_back(Suffix);
}

inline bool contains(std::string_view String, std::string_view Part) {
  return String.find(Part) != std::string_view::npos;
}

inline bool isBlank(char C) { return C == ' ' || C == '\t' || C == '\r'; }

inline std::string_view trimEnd(llvm::StringRef Line) {
  while (!Line.empty() && isBlank(Line.back()))
    Line = Line.drop_back();
  return Line;
}

inline std::string_view trim(llvm::StringRef Line) {
  Line.consume_front(ByteOrderMark);
  return trimEnd(Line.drop_while(isBlank));
}

/// Returns the text before \p Separator, and removes both from \p Rest.
inline std::string_view takeUntil(llvm::StringRef &Rest, char Separator) {
  const llvm::StringRef First = Rest.take_front(Rest.find(Separator));
  Rest = Rest.substr(First.size() + 1);
  return First;
}

inline std::string_view takeLine(llvm::StringRef &Rest) {
  return trim(takeUntil(Rest, '\n'));
}

/// Returns an empty string if \p Rest has no more words.
inline std::string_view takeWord(llvm::StringRef &Rest) {
  Rest = trim(Rest);
  const llvm::StringRef Word = Rest.take_until(isBlank);
  Rest = Rest.substr(Word.size() + 1);
  return Word;
}

/// Quotes \p Word for a message, truncated to 80 characters.
inline std::string quoteWord(std::string_view Word) {
  return "'" + std::string(Word.substr(0, 80)) + "'";
}

template <class Integer>
std::optional<Integer> parseNumber(std::string_view Word) {
  Integer Value{};
  const char *End = Word.data() + Word.size();
  const auto [NumberEnd, Error] = std::from_chars(Word.data(), End, Value);
  return Error == std::errc() && NumberEnd == End ? std::optional(Value)
                                                  : std::nullopt;
}

template <class Integer> bool takeInteger(llvm::StringRef &Rest, Integer &Out) {
  const std::optional<Integer> Value = parseNumber<Integer>(takeWord(Rest));
  Out = Value.value_or(0);
  return Value.has_value();
}

/// Sets \p Out to the enumerator whose value is the index of \p Word in \p
/// Words.
template <class Enum, size_t Count>
bool findWord(const std::array<std::string_view, Count> &Words,
              std::string_view Word, Enum &Out) {
  const auto It = std::find(Words.begin(), Words.end(), Word);
  if (It == Words.end())
    return false;
  Out = static_cast<Enum>(It - Words.begin());
  return true;
}

/// Returns the enumerator below \p Count whose getSpelling() is \p Word.
template <class Enum>
std::optional<Enum> parseSpelling(std::string_view Word, unsigned Count) {
  for (unsigned Value = 0; Value < Count; ++Value)
    if (getSpelling(static_cast<Enum>(Value)) == Word)
      return static_cast<Enum>(Value);
  return std::nullopt;
}

} // namespace ili

#endif
