// Scans the fields of a line eight bytes at a time, with few branches.
#ifndef ILI_LIB_DUMP_CURSOR_H
#define ILI_LIB_DUMP_CURSOR_H

#include "Support/StringUtils.h"
#include "ili/IR/View.h"

#include <llvm/Support/Compiler.h>

#include <cstdint>
#include <cstring>
#include <string_view>

namespace ili {

/// The text must be followed by Padding newlines. Only skipLine() and advance()
/// move past a newline.
class Cursor {
public:
  static constexpr size_t Padding = 64;

  explicit Cursor(const char *Ptr) : Ptr(Ptr) {}

  const char *getPointer() const { return Ptr; }
  char peek(size_t Offset = 0) const { return Ptr[Offset]; }
  void advance(size_t Count) { Ptr += Count; }
  bool isAtDigit() const { return isDigit(*Ptr); }

  bool take(char Expected) {
    if (*Ptr != Expected)
      return false;
    ++Ptr;
    return true;
  }
  bool take(std::string_view Expected) {
    if (std::memcmp(Ptr, Expected.data(), Expected.size()) != 0)
      return false;
    Ptr += Expected.size();
    return true;
  }

  void skipBlanks() {
    uint64_t Mismatches = 0;
    while ((Mismatches = loadWord() ^ splat(' ')) == 0)
      Ptr += 8;
    Ptr += getFirstByteIndex(Mismatches);
    if (LLVM_UNLIKELY(*Ptr == '\t'))
      while (*Ptr == '\t' || *Ptr == ' ')
        ++Ptr;
  }

  /// Fails if there is no digit, or the number needs more than 32 bits.
  bool takeDigits(uint32_t &Value) {
    const uint64_t Digits = loadWord() ^ splat('0');
    const uint64_t Mismatches = (Digits | (Digits + splat(6))) & splat(0xF0);
    if (LLVM_UNLIKELY(Mismatches == 0))
      return takeLongNumber(Value);
    const unsigned Length = getFirstByteIndex(Mismatches);
    if (Length == 0)
      return false;
    Ptr += Length;
    // Combine adjacent digits, then groups of two, then groups of four.
    uint64_t Sum = Digits << (64 - 8 * Length);
    Sum = (Sum * (10 * 256 + 1)) >> 8;
    Sum = ((Sum & 0x00FF00FF00FF00FF) * (100 * 65536 + 1)) >> 16;
    Sum =
        ((Sum & 0x0000FFFF0000FFFF) * (10000 * (uint64_t{1} << 32) + 1)) >> 32;
    Value = static_cast<uint32_t>(Sum);
    return true;
  }
  bool takeNumber(uint32_t &Value) {
    skipBlanks();
    return takeDigits(Value);
  }
  bool takeSigned(uint32_t &Value) {
    skipBlanks();
    const bool IsNegative = take('-');
    if (!takeDigits(Value))
      return false;
    Value = IsNegative ? 0 - Value : Value;
    return true;
  }

  /// Takes the characters before the next blank or control character.
  std::string_view takeWord() {
    const char *Start = Ptr;
    uint64_t Delimiters = 0;
    while ((Delimiters = findBytesBelow(loadWord(), ' ' + 1)) == 0)
      Ptr += 8;
    Ptr += getFirstByteIndex(Delimiters);
    return getTextFrom(Start);
  }

  /// Moves to \p First, \p Second or the newline, whichever is nearest.
  void skipToEither(char First, char Second) {
    while (true) {
      const uint64_t Bytes = loadWord();
      const uint64_t Matches = findBytesBelow(Bytes ^ splat(First), 1) |
                               findBytesBelow(Bytes ^ splat(Second), 1) |
                               findBytesBelow(Bytes ^ splat('\n'), 1);
      if (Matches != 0) {
        Ptr += getFirstByteIndex(Matches);
        return;
      }
      Ptr += 8;
    }
  }

  /// Reads the text after a `<`. It ends at the first `>` that is neither in a
  /// string nor part of `->`.
  bool takeBracketed(std::string_view &Contents) {
    const char *Start = Ptr;
    while (true) {
      skipToEither('>', '"');
      if (peek() == '>' && Ptr[-1] != '-')
        break;
      if (peek() == '\n')
        return false;
      if (take('"')) {
        for (skipToEither('"', '\\'); peek() == '\\'; skipToEither('"', '\\'))
          advance(peek(1) == '\n' ? 1 : 2);
        if (peek() == '\n')
          return false;
      }
      advance(1);
    }
    Contents = getTextFrom(Start);
    advance(1);
    return true;
  }

  /// Moves to the newline if only blanks or a `//` comment precede it.
  bool takeEndOfLine() {
    Ptr += *Ptr == ' ' ? 1 : 0;
    if (LLVM_LIKELY(*Ptr == '\n'))
      return true;
    while (isBlank(*Ptr))
      ++Ptr;
    if (Ptr[0] == '/' && Ptr[1] == '/')
      takeRestOfLine();
    return *Ptr == '\n';
  }
  /// Moves to the newline.
  std::string_view takeRestOfLine() {
    const char *Start = Ptr;
    skipToEither('\n', '\n');
    return getTextFrom(Start);
  }
  void skipLine() {
    takeRestOfLine();
    ++Ptr;
  }

  std::string_view getTextFrom(const char *Start) const {
    return {Start, static_cast<size_t>(Ptr - Start)};
  }

  /// Returns up to eight leading bytes of \p Word, which must be in padded
  /// text.
  static uint64_t loadPrefix(std::string_view Word) {
    const uint64_t Bytes = Cursor(Word.data()).loadWord();
    return Word.size() >= 8 ? Bytes
                            : Bytes & ((uint64_t{1} << 8 * Word.size()) - 1);
  }
  /// Like loadPrefix(), for a string without padding.
  static constexpr uint64_t packPrefix(std::string_view Word) {
    uint64_t Bytes = 0;
    for (size_t Index = 0; Index < Word.size() && Index < 8; ++Index)
      Bytes |= uint64_t{static_cast<uint8_t>(Word[Index])} << 8 * Index;
    return Bytes;
  }
  static bool isDigit(char C) { return C >= '0' && C <= '9'; }

private:
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
                "all of Flang's targets are little-endian");

  static constexpr uint64_t splat(unsigned Byte) {
    return 0x0101010101010101U * Byte;
  }
  /// Sets the high bit of each byte below \p Bound. Only the lowest match is
  /// exact.
  static uint64_t findBytesBelow(uint64_t Bytes, unsigned Bound) {
    return (Bytes - splat(Bound)) & ~Bytes & splat(0x80);
  }
  static unsigned getFirstByteIndex(uint64_t Mask) {
    return static_cast<unsigned>(__builtin_ctzll(Mask)) / 8;
  }
  uint64_t loadWord() const {
    uint64_t Bytes = 0;
    std::memcpy(&Bytes, Ptr, sizeof Bytes);
    return Bytes;
  }

  bool takeLongNumber(uint32_t &Value) {
    uint64_t Sum = 0;
    for (; isAtDigit() && Sum <= UINT32_MAX; ++Ptr)
      Sum = Sum * 10 + static_cast<unsigned>(*Ptr - '0');
    Value = static_cast<uint32_t>(Sum);
    return Sum <= UINT32_MAX;
  }

  const char *Ptr;
};

/// A position in the text of a dump.
struct TextPosition {
  bool isAtEnd() const { return Pos.getPointer() >= End; }

  Cursor Pos{nullptr};
  const char *End = nullptr;
  uint32_t LineNumber = 0;
};

} // namespace ili

#endif
