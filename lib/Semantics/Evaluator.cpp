#include "Semantics/Evaluator.h"

#include "ili/IR/Codes.h"

#include <cmath>

namespace ili {
namespace {

using Complex = std::complex<double>;
__extension__ using Int128 = __int128;

Value makeInteger(int64_t Number) { return {Number, {}, false}; }
Value makeFloat(Complex Number) { return {0, Number, false}; }
/// The bits are arbitrary, so that they are unlikely to match a defined result.
Value makeUndefined() { return {0x2B5A4C3D6E7F1A93, {-4321.75, 8765.5}, true}; }
/// Marks \p Result, which typical hardware produces, as undefined in Fortran.
Value markUndefinedIf(bool IsUndefined, Value Result) {
  Result.IsUndefined |= IsUndefined;
  return Result;
}

bool isFinite(Complex Number) {
  return std::isfinite(Number.real()) && std::isfinite(Number.imag());
}

/// The operand values of a term, converted to the kinds that its opcode reads.
class OperandValues {
public:
  OperandValues(const Term &User, const Value *Values)
      : User(User), Values(Values) {}

  const Value &operator[](unsigned Index) const {
    return Values[User.Operands[Index]];
  }
  int64_t getInteger(unsigned Index) const {
    return truncateToKind(User.Semantics.OperandKinds[Index],
                          (*this)[Index].Integer);
  }
  uint64_t getUnsigned(unsigned Index) const {
    const auto Bits = static_cast<uint64_t>((*this)[Index].Integer);
    return User.Semantics.OperandKinds[Index] == Kind::IR ? Bits & UINT32_MAX
                                                          : Bits;
  }
  /// Sign- or zero-extends, as the opcode specifies. A missing operand is zero.
  Int128 getExtended(unsigned Index) const {
    if (Index >= User.Semantics.OperandCount)
      return 0;
    return User.Semantics.IsUnsigned ? Int128{getUnsigned(Index)}
                                     : Int128{getInteger(Index)};
  }
  Complex getComplex(unsigned Index) const {
    return Index < User.Semantics.OperandCount ? (*this)[Index].Float
                                               : Complex();
  }
  double getReal(unsigned Index) const { return getComplex(Index).real(); }
  int getWidth() const {
    return User.Semantics.OperandKinds[0] == Kind::IR ? 32 : 64;
  }

private:
  const Term &User;
  const Value *Values;
};

/// Wraps \p Exact to the result kind. Signed overflow makes it undefined.
Value wrapToWidth(const OpSemantics &Semantics, Int128 Exact) {
  const int64_t Wrapped =
      truncateToKind(Semantics.ResultKind, static_cast<int64_t>(Exact));
  return markUndefinedIf(!Semantics.IsUnsigned && Wrapped != Exact,
                         makeInteger(Wrapped));
}

Value computeIntegerPower(const OpSemantics &Semantics, int64_t Base,
                          int64_t Exponent) {
  if (Exponent < 0 && Base != 1 && Base != -1)
    return Base == 0 ? makeUndefined() : makeInteger(0);
  // Square and multiply from the top bit, so that no intermediate exceeds the
  // result.
  Value Power = makeInteger(1);
  const auto MultiplyBy = [&](int64_t Factor) {
    Power =
        markUndefinedIf(Power.IsUndefined,
                        wrapToWidth(Semantics, Int128{Power.Integer} * Factor));
  };
  for (int Bit = 63 - __builtin_clzll(Exponent | 1); Bit >= 0; --Bit) {
    MultiplyBy(Power.Integer);
    if ((Exponent >> Bit & 1) != 0)
      MultiplyBy(Base);
  }
  return Power;
}

Value computeDivision(const OpSemantics &Semantics, Int128 Left, Int128 Right) {
  if (Right == 0 || wrapToWidth(Semantics, Left / Right).IsUndefined)
    return makeUndefined();
  if (Semantics.is(Operation::Remainder))
    return wrapToWidth(Semantics, Left % Right);
  return markUndefinedIf(Semantics.is(Operation::ExactDivide) &&
                             Left % Right != 0,
                         wrapToWidth(Semantics, Left / Right));
}

Value computeShift(const OpSemantics &Semantics,
                   const OperandValues &Operands) {
  const int64_t Count = Operands.getInteger(1);
  const int Width = Operands.getWidth();
  if (Semantics.is(Operation::ShiftBySignedCount)) {
    if (Count <= -Width || Count >= Width)
      return markUndefinedIf(Count < -Width || Count > Width, makeInteger(0));
    return makeInteger(Count < 0 ? Operands.getUnsigned(0) >> -Count
                                 : Operands.getUnsigned(0) << Count);
  }
  if (Count < 0 || Count >= Width)
    return makeUndefined();
  if (Semantics.is(Operation::ShiftRight))
    return makeInteger(static_cast<int64_t>(Operands.getExtended(0) >> Count));
  // Shifting bits out is defined in Fortran, but is poison for `shl nsw`.
  Value Result = makeInteger(
      truncateToKind(Semantics.ResultKind,
                     static_cast<int64_t>(Operands.getUnsigned(0) << Count)));
  Result.IsPoison = Result.Integer >> Count != Operands.getInteger(0);
  return Result;
}

Value countBits(const Term &T, const OperandValues &Operands) {
  int64_t Bytes = Operands.getWidth() / 8;
  if (T.Semantics.OperandCount == 2)
    Bytes = Operands.getInteger(1);
  else if (T.Semantics.CodeOperand != 0)
    Bytes = int64_t{1} << (T.Code & 7);
  if (Bytes < 1 || Bytes > 8)
    return makeUndefined();
  const int Width = static_cast<int>(Bytes) * 8;
  const uint64_t Bits = Operands.getUnsigned(0) & UINT64_MAX >> (64 - Width);
  switch (T.Semantics.Operation) {
  case Operation::LeadingZeros:
    return makeInteger(Bits == 0 ? Width : __builtin_clzll(Bits) + Width - 64);
  case Operation::TrailingZeros:
    return makeInteger(Bits == 0 ? Width : __builtin_ctzll(Bits));
  case Operation::CountOnes:
    return makeInteger(__builtin_popcountll(Bits));
  default:
    return makeInteger(__builtin_parityll(Bits));
  }
}

/// Wraps \p Exact, the result of an operation on sign-extended operands, and
/// marks it as poison if the instruction has `nsw` and overflows.
Value wrapWithNsw(const OpSemantics &Semantics, Int128 Exact) {
  Value Result = wrapToWidth(Semantics, Exact);
  Result.IsPoison = Result.Integer != Exact && hasNswFlag(Semantics);
  return Result;
}

Value computeOnIntegers(const Term &T, const OperandValues &Operands) {
  const OpSemantics &Semantics = T.Semantics;
  const int64_t Left = Operands.getInteger(0);
  switch (Semantics.Operation) {
  case Operation::Add:
    return wrapWithNsw(Semantics, Int128{Left} + Operands.getInteger(1));
  case Operation::Subtract:
    return wrapWithNsw(Semantics, Int128{Left} - Operands.getInteger(1));
  case Operation::Multiply:
    return wrapWithNsw(Semantics, Int128{Left} * Operands.getInteger(1));
  case Operation::Negate:
    return wrapWithNsw(Semantics, -Int128{Left});
  case Operation::MultiplyHigh: {
    Int128 Product = 0;
    __builtin_mul_overflow(Operands.getExtended(0), Operands.getExtended(1),
                           &Product);
    return makeInteger(static_cast<int64_t>(Product >> 64));
  }
  case Operation::Divide:
  case Operation::ExactDivide:
  case Operation::Remainder:
    return computeDivision(Semantics, Operands.getExtended(0),
                           Operands.getExtended(1));
  case Operation::Absolute:
  case Operation::TransferSign: {
    const Int128 Magnitude = Left < 0 ? -Int128{Left} : Int128{Left};
    return wrapToWidth(Semantics,
                       Operands.getExtended(1) < 0 ? -Magnitude : Magnitude);
  }
  case Operation::PositiveDifference:
    return wrapToWidth(Semantics,
                       std::max<Int128>(Left - Operands.getExtended(1), 0));
  case Operation::Minimum:
    return wrapToWidth(
        Semantics, std::min(Operands.getExtended(0), Operands.getExtended(1)));
  case Operation::Maximum:
    return wrapToWidth(
        Semantics, std::max(Operands.getExtended(0), Operands.getExtended(1)));
  case Operation::Power:
    return computeIntegerPower(Semantics, Left, Operands.getInteger(1));
  case Operation::And:
    return makeInteger(Left & Operands.getInteger(1));
  case Operation::Or:
    return makeInteger(Left | Operands.getInteger(1));
  case Operation::Xor:
    return makeInteger(Left ^ Operands.getInteger(1));
  case Operation::Equivalence:
    return makeInteger(~(Left ^ Operands.getInteger(1)));
  case Operation::Not:
    return makeInteger(~Left);
  case Operation::ShiftLeft:
  case Operation::ShiftRight:
  case Operation::ShiftBySignedCount:
    return computeShift(Semantics, Operands);
  case Operation::Convert:
    // Converting through double would round twice.
    if (Semantics.ResultKind == Kind::SP)
      return makeFloat(static_cast<float>(Operands.getExtended(0)));
    return isInteger(Semantics.ResultKind)
               ? wrapToWidth(Semantics, Operands.getExtended(0))
               : makeFloat(static_cast<double>(Operands.getExtended(0)));
  case Operation::Reinterpret:
    return makeFloat(Semantics.ResultKind == Kind::SP
                         ? bitCast<float>(static_cast<int32_t>(Left))
                         : bitCast<double>(Left));
  default:
    return Semantics.isBitCount() ? countBits(T, Operands) : makeUndefined();
  }
}

/// Evaluates a function that is defined on both real and complex numbers.
template <class Number>
Value applyFunction(Operation Function, Number Argument) {
  switch (Function) {
  case Operation::SquareRoot:
    return makeFloat(std::sqrt(Argument));
  case Operation::Sine:
    return makeFloat(std::sin(Argument));
  case Operation::Cosine:
    return makeFloat(std::cos(Argument));
  case Operation::Tangent:
    return makeFloat(std::tan(Argument));
  case Operation::ArcSine:
    return makeFloat(std::asin(Argument));
  case Operation::ArcCosine:
    return makeFloat(std::acos(Argument));
  case Operation::ArcTangent:
    return makeFloat(std::atan(Argument));
  case Operation::HyperbolicSine:
    return makeFloat(std::sinh(Argument));
  case Operation::HyperbolicCosine:
    return makeFloat(std::cosh(Argument));
  case Operation::HyperbolicTangent:
    return makeFloat(std::tanh(Argument));
  case Operation::Exponential:
    return makeFloat(std::exp(Argument));
  case Operation::Logarithm:
    return makeFloat(std::log(Argument));
  case Operation::DecimalLogarithm:
    return makeFloat(std::log10(Argument));
  default:
    return makeUndefined();
  }
}

/// Converts \p Integral, which has no fraction, to the result kind.
Value convertIntegralReal(const OpSemantics &Semantics, double Integral) {
  if (!isInteger(Semantics.ResultKind))
    return makeFloat(Integral);
  const double Range = Semantics.ResultKind == Kind::IR ? 0x1p32 : 0x1p64;
  const double Minimum = Semantics.IsUnsigned ? 0 : -Range / 2;
  return Integral >= Minimum && Integral < Minimum + Range
             ? wrapToWidth(Semantics, static_cast<Int128>(Integral))
             : makeUndefined();
}

double getExponent(const OpSemantics &Semantics,
                   const OperandValues &Operands) {
  return isInteger(Semantics.OperandKinds[1])
             ? static_cast<double>(Operands.getInteger(1))
             : Operands.getReal(1);
}

Value computeRealPower(const OpSemantics &Semantics,
                       const OperandValues &Operands) {
  const double Base = Operands.getReal(0);
  const double Exponent = getExponent(Semantics, Operands);
  // A square must be correctly rounded, which pow() does not guarantee.
  if (Exponent == 2)
    return makeFloat(Base * Base);
  // Converting a large odd exponent to double would make it even.
  if (isInteger(Semantics.OperandKinds[1]) && (Operands.getInteger(1) & 1) != 0)
    return makeFloat(std::copysign(std::pow(Base, Exponent), Base));
  return makeFloat(std::pow(Base, Exponent));
}

Value computeOnReals(const OpSemantics &Semantics,
                     const OperandValues &Operands) {
  const double Left = Operands.getReal(0);
  const double Right = Operands.getReal(1);
  switch (Semantics.Operation) {
  case Operation::Add:
    return makeFloat(Left + Right);
  case Operation::Subtract:
    return makeFloat(Left - Right);
  case Operation::Multiply:
    return makeFloat(Left * Right);
  case Operation::Divide:
    return makeFloat(Left / Right);
  case Operation::Remainder:
    return makeFloat(std::fmod(Left, Right));
  case Operation::Negate:
    return makeFloat(-Left);
  case Operation::Absolute:
    return makeFloat(std::fabs(Left));
  case Operation::TransferSign:
    // Fortran lets a processor ignore the sign of a zero.
    return markUndefinedIf(std::isnan(Right) ||
                               (Right == 0 && std::signbit(Right)),
                           makeFloat(std::copysign(Left, Right)));
  case Operation::PositiveDifference:
    return markUndefinedIf(std::isnan(Left - Right),
                           makeFloat(Left > Right ? Left - Right : 0));
  case Operation::Minimum:
  case Operation::Maximum: {
    // Fortran does not specify the result for a NaN or for zeros of both signs.
    const bool IsUndefined =
        std::isunordered(Left, Right) ||
        (Left == Right && std::signbit(Left) != std::signbit(Right));
    const bool KeepsLeft =
        Semantics.is(Operation::Minimum) ? Left <= Right : Left >= Right;
    return markUndefinedIf(IsUndefined, makeFloat(KeepsLeft ? Left : Right));
  }
  case Operation::Convert:
    return isInteger(Semantics.ResultKind)
               ? convertIntegralReal(Semantics, std::trunc(Left))
               : makeFloat(Left);
  case Operation::Reinterpret:
    // NaN payloads are not modelled.
    return markUndefinedIf(
        std::isnan(Left),
        makeInteger(Semantics.ResultKind == Kind::IR
                        ? bitCast<int32_t>(static_cast<float>(Left))
                        : bitCast<int64_t>(Left)));
  case Operation::Floor:
    return makeFloat(std::floor(Left));
  case Operation::Ceiling:
    return makeFloat(std::ceil(Left));
  case Operation::Truncate:
    return makeFloat(std::trunc(Left));
  case Operation::Round:
    return convertIntegralReal(Semantics, std::round(Left));
  case Operation::MakeComplex:
    return makeFloat({Left, Right});
  case Operation::Power:
    return computeRealPower(Semantics, Operands);
  case Operation::Modulus:
    return makeFloat(std::hypot(Left, Right));
  default:
    return Semantics.is(Operation::ArcTangent) && Semantics.OperandCount == 2
               ? makeFloat(std::atan2(Left, Right))
               : applyFunction(Semantics.Operation, Left);
  }
}

/// Multiplies as the bridge does: four rounded products, without C99 NaN
/// recovery.
Complex multiplyComplex(Kind ValueKind, Complex Left, Complex Right) {
  const Complex ByReal = roundToKind(ValueKind, Left * Right.real());
  const Complex ByImaginary = roundToKind(ValueKind, Left * Right.imag());
  return {ByReal.real() - ByImaginary.imag(),
          ByImaginary.real() + ByReal.imag()};
}

Value computeOnComplex(const OpSemantics &Semantics,
                       const OperandValues &Operands) {
  const Complex Left = Operands.getComplex(0);
  const Complex Right = Operands.getComplex(1);
  switch (Semantics.Operation) {
  case Operation::Add:
    return makeFloat(Left + Right);
  case Operation::Subtract:
    return makeFloat(Left - Right);
  case Operation::Multiply:
    return makeFloat(multiplyComplex(Semantics.ResultKind, Left, Right));
  case Operation::Divide:
    return makeFloat(Left / Right);
  // IEEE negation flips the sign of a zero. The bridge computes `0 - x`
  // instead, which is a listed defect.
  case Operation::Negate:
    return makeFloat(-Left);
  case Operation::Conjugate:
    return makeFloat(std::conj(Left));
  case Operation::RealPart:
    return makeFloat(Left.real());
  case Operation::ImaginaryPart:
    return makeFloat(Left.imag());
  case Operation::Power:
    return makeFloat(isInteger(Semantics.OperandKinds[1])
                         ? std::pow(Left, getExponent(Semantics, Operands))
                         : std::pow(Left, Right));
  default:
    return applyFunction(Semantics.Operation, Left);
  }
}

/// The possible outcomes of a comparison, as a bit mask.
enum Ordering : uint8_t {
  IsLess = 1,
  IsEqual = 2,
  IsGreater = 4,
  IsUnordered = 8
};

template <class Number> Ordering compareNumbers(Number Left, Number Right) {
  if (Left == Right)
    return IsEqual;
  if (Left < Right)
    return IsLess;
  return Left > Right ? IsGreater : IsUnordered;
}

Value evaluateCondition(const Term &T, const OperandValues &Operands,
                        int64_t IfTrue) {
  // Indexed by condition, from Equal to Greater. The next six conditions are
  // their negations.
  static constexpr std::array<int, 6> Accepted = {
      IsEqual,          ~IsEqual, IsLess, IsGreater | IsEqual,
      IsLess | IsEqual, IsGreater};
  if (T.Semantics.OperandCount == 0)
    return makeInteger(IfTrue);
  if (T.Code < Equal || T.Code > LastRealCondition)
    return makeUndefined();
  Ordering Actual = IsEqual;
  if (T.is(Operation::JumpOnLowBit))
    Actual = compareNumbers<int64_t>(Operands.getInteger(0) & 1, 0);
  else if (isInteger(T.Semantics.OperandKinds[0]))
    Actual = compareNumbers(Operands.getExtended(0), Operands.getExtended(1));
  else
    Actual = compareNumbers(Operands.getReal(0), Operands.getReal(1));
  const bool IsNegated = T.Code > Greater;
  const int Condition = Accepted[T.Code - (IsNegated ? Greater : 0) - Equal];
  return makeInteger(((Condition & Actual) != 0) != IsNegated ? IfTrue : 0);
}

Value computeOperation(const Term &T, const OperandValues &Operands,
                       EvaluationMode Mode) {
  const OpSemantics &Semantics = T.Semantics;
  switch (Semantics.Operation) {
  case Operation::Copy:
    if (!isInteger(Semantics.OperandKinds[0]))
      return Operands[0];
    return Mode.NarrowingFits ? wrapToWidth(Semantics, Operands.getInteger(0))
                              : makeInteger(Operands.getInteger(0));
  case Operation::Compare:
    return evaluateCondition(T, Operands, Mode.TrueIsOne ? 1 : -1);
  case Operation::Jump:
  case Operation::JumpOnLowBit:
    return evaluateCondition(T, Operands, T.NameId);
  case Operation::Select:
    // The bridge truncates the condition to one bit.
    return Operands[(Operands.getInteger(0) & 1) != 0 ? 2 : 1];
  case Operation::Then:
    return Operands[Operands.getInteger(0) != 0 ? 0 : 1];
  default:
    if (isInteger(Semantics.OperandKinds[0]))
      return computeOnIntegers(T, Operands);
    return isComplex(Semantics.OperandKinds[0])
               ? computeOnComplex(Semantics, Operands)
               : computeOnReals(Semantics, Operands);
  }
}

} // namespace

Complex roundToKind(Kind ValueKind, Complex Number) {
  if (!isSingle(ValueKind))
    return Number;
  // GCC 12 drops a conversion to float and back once it has vectorised it.
  const volatile auto Real = static_cast<float>(Number.real());
  return {Real, static_cast<float>(Number.imag())};
}

Value evaluateTerm(const Term &T, const Value *Values, EvaluationMode Mode) {
  const OpSemantics &Semantics = T.Semantics;
  Value Result = T.Constant;
  if (Semantics.is(Operation::Address)) {
    // Give the symbols disjoint, non-null address ranges.
    Result.Integer += uint64_t{T.NameId} << 44;
    return Result;
  }
  if (Semantics.Operation > Operation::NoStatement) {
    const OperandValues Operands(T, Values);
    Result = computeOperation(T, Operands, Mode);
    const bool IsSelection = Semantics.is(Operation::Select, Operation::Then);
    const unsigned UsedCount = IsSelection ? 1 : Semantics.OperandCount;
    for (unsigned Index = 0; Index < UsedCount; ++Index) {
      Result.IsUndefined |= Operands[Index].IsUndefined;
      Result.IsPoison |= Operands[Index].IsPoison;
    }
  }
  if (isInteger(Semantics.ResultKind)) {
    Result.Integer = truncateToKind(Semantics.ResultKind, Result.Integer);
    return Result;
  }
  Result.Float = roundToKind(Semantics.ResultKind, Result.Float);
  // Outside IEEE mode the bridge marks real arithmetic as `fast`.
  Result.IsUndefined |= !Mode.IsIeee && !isFinite(Result.Float);
  return Result;
}

} // namespace ili
