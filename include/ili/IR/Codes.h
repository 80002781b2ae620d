// The values of scalar operands: memory sizes, condition codes and data types.
#ifndef ILI_IR_CODES_H
#define ILI_IR_CODES_H

#include <array>
#include <cstdint>
#include <string_view>

namespace ili {

/// The size and signedness of a memory access (Flang's MSZ).
enum MemorySize : uint8_t {
  SignedByte = 0,
  SignedHalf = 1,
  SignedWord = 2,
  SignedLong = 3,
  UnsignedByte = 4,
  UnsignedHalf = 5,
  UnsignedWord = 6,
  UnsignedLong = 7,
  Float2 = 9,
  Float4 = 10,
  Float8 = 11,
  Integer8 = 15,
  Pointer8 = 19,
  Float10 = 22,
  Float16 = 23,
  Float32 = 26,
  DoubleDouble = 27,
  UndefinedSize = 255
};

/// Flang's CC_RELATION. Codes 7 to 12 negate codes 1 to 6, and so differ
/// in whether they are true of a NaN.
enum Condition : uint8_t {
  Equal = 1,
  NotEqual,
  Less,
  GreaterOrEqual,
  LessOrEqual,
  Greater,
  LastRealCondition = 12
};

/// The dtype numbers that Flang predefines, as they appear in a GARG.
enum PredefinedType : uint8_t {
  Integer1Type = 4,
  Integer2Type = 5,
  Integer4Type = 6,
  Integer8Type = 7,
  Real4Type = 9,
  Real8Type = 10,
  Real16Type = 11,
  Complex4Type = 13,
  Complex8Type = 14,
  Complex16Type = 15,
  Logical1Type = 16,
  Logical2Type = 17,
  Logical4Type = 18,
  Logical8Type = 19,
  AddressType = 21
};

/// The opcode number of a node that the compiler has garbage-collected.
constexpr uint16_t DeletedOpcode = 0xFFFF;

/// These return the spelling in a dump, or an empty string if there is none.
std::string_view getSizeName(int32_t Size);
std::string_view getConditionName(int32_t Code);

/// Returns 0 if \p Size is not a MemorySize.
inline unsigned getSizeInBytes(int32_t Size) {
  static constexpr std::array<uint8_t, DoubleDouble + 1> Bytes = {
      1, 2, 4, 8, 1, 2, 4, 8, 0,  2,  4, 8, 0,  0,
      0, 8, 0, 0, 0, 8, 0, 0, 16, 16, 0, 0, 32, 16};
  return static_cast<uint32_t>(Size) < Bytes.size() ? Bytes[Size] : 0;
}

/// Encodes the register pair that holds a 64-bit integer on targets other than
/// x86_64.
constexpr int32_t encodeRegisterPair(int32_t High, int32_t Low) {
  return (Low & 0xFF) << 8 | (High & 0xFF);
}

} // namespace ili

#endif
