// Formats counts, hashes, shell words and text from the input.
#ifndef ILI_SUPPORT_FORMATTING_H
#define ILI_SUPPORT_FORMATTING_H

#include <cstdint>
#include <string>
#include <string_view>

namespace ili {

/// Longer than any name that Fortran allows.
constexpr size_t MaxDisplayedText = 200;

inline std::string truncateText(std::string_view String) {
  return std::string(String.substr(0, MaxDisplayedText)) +
         (String.size() > MaxDisplayedText ? "..." : "");
}

/// Returns, for example, `1 error` or `2 errors`.
inline std::string formatCount(uint64_t Count, std::string_view Noun) {
  return std::to_string(Count) + " " + std::string(Noun) +
         (Count == 1 ? "" : "s");
}

/// Returns the FNV-1a hash as 16 hexadecimal digits. Stored files depend on it.
inline std::string getStableHash(std::string_view Bytes) {
  uint64_t Hash = 0xCBF29CE484222325;
  for (const char C : Bytes)
    Hash = (Hash ^ static_cast<uint8_t>(C)) * 0x100000001B3;
  std::string Digits(16, '0');
  for (char &Digit : Digits) {
    Digit = "0123456789abcdef"[Hash >> 60];
    Hash <<= 4;
  }
  return Digits;
}

/// Quotes \p Word if it has a character that is special to a shell.
inline std::string quoteShellWord(std::string_view Word) {
  if (!Word.empty() &&
      Word.find_first_not_of(
          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
          "0123456789+,-./:=@_") == std::string_view::npos)
    return std::string(Word);
  std::string Out = "'";
  for (const char C : Word)
    Out.append(C == '\'' ? "'\\''" : std::string(1, C));
  return Out + "'";
}

} // namespace ili

#endif
