#include "Semantics/InputSampler.h"

#include "Semantics/Evaluator.h"
#include "ili/IR/Codes.h"

#include <llvm/ADT/STLExtras.h>

#include <cfloat>
#include <cmath>

namespace ili {
namespace {

constexpr unsigned TypicalSampleCount = 2;
/// Keeps the time for a large expression linear in its size.
constexpr size_t MaxBoundaries = 64;

/// One round of hashing is nearly linear in \p Sample, which would correlate
/// the inputs of a sample, so there are two.
uint64_t getRandomBits(uint64_t Key, unsigned Sample) {
  const uint64_t Seed = hashCombine(Key, 0x51ED270B);
  return hashCombine(hashCombine(Seed, Sample), ~Seed);
}

/// Returns true for the random samples in which every input is 0 or 1. They
/// make some inputs equal and others unequal, which is otherwise rare.
bool isBinarySample(unsigned Sample) { return Sample % 4 == 1; }

/// Returns a small integer that is no boundary value. Its sign alternates
/// between samples.
int64_t getTypicalInteger(uint64_t Key, unsigned Sample) {
  const uint64_t Bits = hashCombine(Key, 0x2545F491);
  const auto Magnitude = static_cast<int64_t>(101 + (Bits >> 54));
  return ((Bits ^ Sample) & 1) != 0 ? -Magnitude : Magnitude;
}

/// Returns the number of significant bits in an integer input.
unsigned getInputWidth(const Term &Input) {
  const unsigned RegisterBytes = Input.Semantics.ResultKind == Kind::IR ? 4 : 8;
  const unsigned MemoryBytes =
      Input.is(Operation::Load) ? getSizeInBytes(Input.Code) : 0;
  return 8 * (MemoryBytes != 0 ? std::min(MemoryBytes, RegisterBytes)
                               : RegisterBytes);
}

template <class Number>
void addBoundaries(std::vector<Number> &Boundaries,
                   std::initializer_list<Number> Candidates) {
  for (const Number Candidate : Candidates)
    if (Boundaries.size() < MaxBoundaries &&
        !llvm::is_contained(Boundaries, Candidate))
      Boundaries.push_back(Candidate);
}

int64_t addWrapping(int64_t Left, int64_t Right) {
  return static_cast<int64_t>(static_cast<uint64_t>(Left) + Right);
}

/// Adds the largest multiples of \p Divisor. A division that is lowered to an
/// inaccurate multiplication first fails just below them.
void addMultiples(std::vector<int64_t> &Boundaries, Kind ValueKind,
                  int64_t Divisor) {
  if (Divisor == 0)
    return;
  const int64_t Maximum = ValueKind == Kind::IR ? INT32_MAX : INT64_MAX;
  const int64_t Last = Maximum / Divisor * Divisor;
  addBoundaries(Boundaries, {Last, Last - 1, -Last, 1 - Last});
}

/// Adds the values at which adding \p Constant, or multiplying by it, begins to
/// overflow.
void addOverflowBoundaries(std::vector<int64_t> &Boundaries, Kind ValueKind,
                           int64_t Constant) {
  const int64_t Maximum = ValueKind == Kind::IR ? INT32_MAX : INT64_MAX;
  const int64_t Magnitude = std::abs(std::clamp(Constant, -Maximum, Maximum));
  const int64_t Factor = Maximum / std::max<int64_t>(Magnitude, 2) + 1;
  addBoundaries(Boundaries, {Maximum - Magnitude, Magnitude - Maximum - 1,
                             Factor, -Factor - 1});
}

} // namespace

void InputSampler::collectBoundaries(const TermPair &Pair, bool IsExact) {
  KindSet InputKinds = 0;
  for (const Term &T : Pair.Terms)
    if (T.is(Operation::FreeVariable, Operation::Load))
      InputKinds |= makeMask(T.Semantics.ResultKind);
  const KindSet WideKinds = makeMask(Kind::KR, Kind::AR);

  HasWideRange = IsExact;
  FavoursBoundaries = Pair.Mode.NswIsPoison;
  Integers = {0, 1, -1, 2, INT32_MAX, INT32_MIN};
  if ((InputKinds & WideKinds) != 0)
    addBoundaries<int64_t>(Integers, {INT64_MAX, INT64_MIN, int64_t{1} << 32});
  // These shift counts move bit 0 into the sign bit.
  if (Pair.Mode.NswIsPoison)
    addBoundaries<int64_t>(Integers, {31, 63});
  Reals = {0, 1, -1, 0.5};
  if (IsExact && (InputKinds & ~(WideKinds | makeMask(Kind::IR))) != 0)
    Reals.insert(Reals.end(), {-0.0, HUGE_VAL, -HUGE_VAL, std::nan(""), FLT_MAX,
                               DBL_MAX, FLT_TRUE_MIN, DBL_TRUE_MIN});

  for (const Term &T : Pair.Terms) {
    if (T.is(Operation::Constant) && isInteger(T.Semantics.ResultKind)) {
      const int64_t Constant = T.Constant.Integer;
      addBoundaries(Integers, {Constant, addWrapping(Constant, -1),
                               addWrapping(Constant, 1)});
      if (Pair.Mode.NswIsPoison)
        addOverflowBoundaries(Integers, T.Semantics.ResultKind, Constant);
    } else if (T.is(Operation::Constant)) {
      if (const double Constant = T.Constant.Float.real();
          std::isfinite(Constant))
        addBoundaries(Reals, {Constant});
    } else if (T.is(Operation::Divide, Operation::Remainder) &&
               isInteger(T.Semantics.ResultKind)) {
      addMultiples(Integers, T.Semantics.ResultKind,
                   Pair.Terms[T.Operands[1]].Constant.Integer);
    }
  }
}

unsigned InputSampler::getSystematicCount() const {
  return TypicalSampleCount +
         static_cast<unsigned>(std::max(Integers.size(), Reals.size()));
}

int64_t InputSampler::getInteger(unsigned Width, uint64_t Key,
                                 unsigned Sample) const {
  if (Sample < TypicalSampleCount)
    return getTypicalInteger(Key, Sample);
  if (Sample < getSystematicCount())
    return Integers[(Sample - TypicalSampleCount) % Integers.size()];
  const uint64_t Bits = getRandomBits(Key, Sample);
  if (isBinarySample(Sample))
    return static_cast<int64_t>(Bits >> 63);
  const auto Number = static_cast<int64_t>(hashCombine(Bits, 1));
  switch (Bits >> (FavoursBoundaries && Sample % 2 == 0 ? 63 : 61)) {
  case 0:
  case 1:
  case 2:
    return Integers[Bits % Integers.size()];
  case 3:
    return Number >> 61;
  case 4:
    // Cover the range of shift counts.
    return Number >> 57;
  case 5:
    return Number;
  default:
    return Number >> (64 - Width + Bits % Width);
  }
}

double InputSampler::getReal(uint64_t Key, unsigned Sample) const {
  // Use a decimal fraction, so that sums and products need rounding.
  if (Sample < TypicalSampleCount)
    return static_cast<double>(getTypicalInteger(Key, Sample)) / 100;
  if (Sample < getSystematicCount())
    return Reals[(Sample - TypicalSampleCount) % Reals.size()];
  const uint64_t Bits = getRandomBits(Key, Sample);
  if (isBinarySample(Sample))
    return static_cast<double>(Bits >> 63);
  if (Bits >> 62 == 0)
    return Reals[Bits % Reals.size()];
  const double Fraction = std::ldexp(
      static_cast<double>(static_cast<int64_t>(hashCombine(Bits, 1))), -63);
  const int Span = HasWideRange && Bits >> 62 == 1 ? 128 : 8;
  return std::ldexp(Fraction, static_cast<int>(Bits % Span) - Span / 4);
}

Value InputSampler::getInput(const Term &Input, uint64_t Key,
                             unsigned Sample) const {
  const Kind ValueKind = Input.Semantics.ResultKind;
  Value Result;
  if (!isInteger(ValueKind)) {
    Result.Float = roundToKind(
        ValueKind, {getReal(Key, Sample),
                    isComplex(ValueKind) ? getReal(~Key, Sample) : 0});
    return Result;
  }
  const unsigned Width = getInputWidth(Input);
  const uint64_t TopAligned =
      static_cast<uint64_t>(getInteger(Width, Key, Sample)) << (64 - Width);
  Result.Integer = Input.Code == UnsignedByte || Input.Code == UnsignedHalf
                       ? static_cast<int64_t>(TopAligned >> (64 - Width))
                       : static_cast<int64_t>(TopAligned) >> (64 - Width);
  return Result;
}

} // namespace ili
