// The operation that each opcode and library function computes.
#ifndef ILI_LIB_SEMANTICS_OPSEMANTICS_H
#define ILI_LIB_SEMANTICS_OPSEMANTICS_H

#include "ili/IR/OpcodeTable.h"

namespace ili {

/// An operation is polymorphic: OpSemantics gives its operand types.
enum class Operation : uint8_t {
  Unknown,
  // These have no operands.
  /// A free variable.
  FreeVariable,
  Constant,
  /// A symbol's address plus a constant.
  Address,
  /// The absence of a statement, as when a branch is deleted.
  NoStatement,

  /// An input that depends only on its address and size.
  Load,
  /// Truncates or sign-extends between integer and address kinds.
  Copy,
  Add,
  Subtract,
  Multiply,
  Negate,

  Convert,
  Reinterpret,
  MultiplyHigh,
  Divide,
  /// Undefined if the remainder is non-zero.
  ExactDivide,
  Remainder,
  Absolute,
  TransferSign,
  PositiveDifference,
  Minimum,
  Maximum,
  And,
  Or,
  Xor,
  Equivalence,
  Not,
  ShiftLeft,
  ShiftRight,
  /// ISHFT: a negative count shifts right, and the count may equal the width.
  ShiftBySignedCount,
  // The width of the next four is a second operand in bytes, or a code that is
  // its base-2 logarithm, or else that of the operand.
  LeadingZeros,
  TrailingZeros,
  CountOnes,
  Parity,
  /// A single operand is compared with zero.
  Compare,
  /// Evaluates to its label if the branch is taken, and to 0 otherwise.
  Jump,
  JumpOnLowBit,
  Select,
  /// Two consecutive branches: evaluates to the first that is taken.
  Then,
  MakeComplex,
  RealPart,
  ImaginaryPart,
  Conjugate,
  Floor,
  Ceiling,
  Truncate,
  Round,
  SquareRoot,

  // These are library functions.
  Power,
  Modulus,
  Sine,
  Cosine,
  Tangent,
  ArcSine,
  ArcCosine,
  ArcTangent,
  HyperbolicSine,
  HyperbolicCosine,
  HyperbolicTangent,
  Exponential,
  Logarithm,
  DecimalLogarithm
};

constexpr unsigned MaxTermOperands = 3;

struct OpSemantics {
  ili::Operation Operation = Operation::Unknown;
  /// Unsigned and address arithmetic wraps. Signed overflow is undefined.
  bool IsUnsigned = false;
  Kind ResultKind = Kind::Terminal;
  /// The number of leading operands that are links.
  uint8_t OperandCount = 0;
  std::array<Kind, MaxTermOperands> OperandKinds{};
  /// The number of the operand that is a condition, size or width, or 0. The
  /// label of a jump is the next operand.
  uint8_t CodeOperand = 0;

  template <class... Ts> constexpr bool is(Ts... Candidates) const {
    return ((Operation == Candidates) || ...);
  }
  constexpr bool isKnown() const { return !is(Operation::Unknown); }
  constexpr bool isJump() const {
    return is(Operation::Jump, Operation::JumpOnLowBit);
  }
  constexpr bool isCommutative() const {
    return is(Operation::Add, Operation::Multiply, Operation::Minimum,
              Operation::Maximum, Operation::And, Operation::Or,
              Operation::Xor);
  }
  constexpr bool isBitCount() const {
    return Operation >= Operation::LeadingZeros &&
           Operation <= Operation::Parity;
  }
};

constexpr bool isInteger(Kind ValueKind) {
  return (makeMask(ValueKind) & makeMask(Kind::IR, Kind::KR, Kind::AR)) != 0;
}
constexpr bool isComplex(Kind ValueKind) {
  return (makeMask(ValueKind) & makeMask(Kind::CS, Kind::CD, Kind::CQ)) != 0;
}
/// Returns true for a real or complex kind.
constexpr bool isFloatingPoint(Kind ValueKind) {
  return (makeMask(ValueKind) & makeMask(Kind::SP, Kind::DP, Kind::QP, Kind::CS,
                                         Kind::CD, Kind::CQ)) != 0;
}
constexpr bool isSingle(Kind ValueKind) {
  return ValueKind == Kind::SP || ValueKind == Kind::CS;
}
constexpr bool isQuad(Kind ValueKind) {
  return ValueKind == Kind::QP || ValueKind == Kind::CQ;
}
/// The bridge converts implicitly between integer and address kinds.
constexpr bool isCompatibleKind(Kind Actual, Kind Expected) {
  return Actual == Expected || (isInteger(Actual) && isInteger(Expected));
}

/// Returns true if no standard specifies how the operation rounds.
constexpr bool isLibraryOperation(const OpSemantics &Semantics) {
  if (isComplex(Semantics.ResultKind) &&
      Semantics.is(Operation::Divide, Operation::SquareRoot))
    return true;
  return Semantics.Operation >= Operation::Power &&
         !isInteger(Semantics.ResultKind);
}

/// Returns true if the bridge emits the operation as an instruction with `nsw`.
/// It does so for unsigned opcodes too. Address arithmetic becomes a GEP.
constexpr bool hasNswFlag(const OpSemantics &Semantics) {
  return (Semantics.ResultKind == Kind::IR ||
          Semantics.ResultKind == Kind::KR) &&
         Semantics.is(Operation::Add, Operation::Subtract, Operation::Multiply,
                      Operation::Negate, Operation::ShiftLeft);
}

const OpSemantics &getSemantics(Op);
/// The result is unknown if a fork has changed the links of the opcode.
const OpSemantics &getSemantics(const OpcodeInfo &);
/// Operation::Then has no opcode, so it is written as a call of this function.
inline constexpr std::string_view ThenFunction = "then";
/// Looks up a function of libpgmath or of Flang's runtime.
OpSemantics getFunctionSemantics(std::string_view Name);

} // namespace ili

#endif
