#include "Semantics/CounterexampleSearch.h"

#include "Semantics/Evaluator.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace ili {
namespace {

uint64_t hashTerms(const TermPair &Pair, unsigned SampleCount) {
  uint64_t Options = 0;
  std::memcpy(&Options, &Pair.Mode, sizeof Pair.Mode);
  uint64_t Hash = hashCombine(uint64_t{Pair.Original} << 32 | Pair.Replacement,
                              uint64_t{SampleCount} << 48);
  Hash = hashCombine(Hash, Options);
  for (const Term &T : Pair.Terms) {
    Hash = hashCombine(Hash, bitCast<uint64_t>(T.Semantics));
    Hash = hashCombine(Hash, uint64_t{T.NameId} << 32 |
                                 static_cast<uint32_t>(T.Code));
    if (T.Semantics.OperandCount != 0) {
      Hash =
          hashCombine(Hash, uint64_t{T.Operands[0]} << 42 |
                                uint64_t{T.Operands[1]} << 21 | T.Operands[2]);
    } else if (!T.is(Operation::FreeVariable)) {
      Hash = hashCombine(Hash,
                         T.Constant.Integer + uint64_t{T.Constant.IsUndefined});
      Hash = hashCombine(Hash, bitCast<uint64_t>(T.Constant.Float.real()));
      Hash = hashCombine(Hash, bitCast<uint64_t>(T.Constant.Float.imag()));
    }
  }
  return Hash;
}

/// Counts the distinct inputs of \p Pair. A complex input counts twice.
unsigned countInputs(const TermPair &Pair) {
  uint64_t SeenNames = 0;
  unsigned Count = 0;
  for (const Term &T : Pair.Terms) {
    const uint64_t Bit = uint64_t{1} << T.NameId % 64;
    if (T.is(Operation::Load) ||
        (T.is(Operation::FreeVariable) && (SeenNames & Bit) == 0))
      Count += isComplex(T.Semantics.ResultKind) ? 2 : 1;
    SeenNames |= T.is(Operation::FreeVariable) ? Bit : 0;
  }
  return Count;
}

/// Returns the largest magnitude of an addend. The rounding error of a sum is
/// proportional to its operands, however small the result is.
double getLargestAddend(const TermPair &Pair,
                        const std::vector<Value> &Values) {
  double Largest = 0;
  for (const Term &T : Pair.Terms)
    if (T.is(Operation::Add, Operation::Subtract))
      if (const Value &Addend = Values[T.Operands[0]]; !Addend.IsUndefined)
        Largest = std::max(Largest, std::abs(Addend.Float));
  return Largest;
}

MismatchKind compareReals(double Expected, double Actual) {
  if (std::isnan(Expected))
    return std::isnan(Actual) ? MismatchKind::None : MismatchKind::DroppedNan;
  if (Expected != Actual)
    return MismatchKind::Value;
  return std::signbit(Expected) == std::signbit(Actual)
             ? MismatchKind::None
             : MismatchKind::ZeroSign;
}

MismatchKind compareExactly(const Value &Expected, const Value &Actual) {
  return std::max(compareReals(Expected.Float.real(), Actual.Float.real()),
                  compareReals(Expected.Float.imag(), Actual.Float.imag()));
}

/// Returns true if every term has a single correctly rounded result. A power
/// that is not constant-folded qualifies: both sides call the same function.
bool hasExactResults(const TermPair &Pair) {
  const bool IsFolded = Pair.Terms[Pair.Replacement].is(Operation::Constant);
  const auto IsApproximate = [&](const Term &T) {
    return isQuad(T.Semantics.ResultKind) ||
           (isLibraryOperation(T.Semantics) &&
            (IsFolded || !T.is(Operation::Power)));
  };
  return Pair.Mode.IsIeee &&
         std::none_of(Pair.Terms.begin(), Pair.Terms.end(), IsApproximate);
}

/// Compares the roots of \p Pair, given the \p Values of its terms.
MismatchKind compareRoots(const TermPair &Pair,
                          const std::vector<Value> &Values, bool IsExact) {
  const Value &Expected = Values[Pair.Original];
  const Value &Actual = Values[Pair.Replacement];
  const Kind ValueKind = Pair.Terms[Pair.Original].Semantics.ResultKind;
  if (Expected.IsUndefined)
    return MismatchKind::None;
  if (!isCompatibleKind(Pair.Terms[Pair.Replacement].Semantics.ResultKind,
                        ValueKind))
    return MismatchKind::Value;
  if (isSameValue(ValueKind, Expected, Actual, IsExact) ||
      isSameValue(ValueKind, Expected, Actual, IsExact,
                  getLargestAddend(Pair, Values)))
    return Pair.Mode.NswIsPoison && Actual.IsPoison &&
                   (!Expected.IsPoison || Pair.Mode.OriginalWraps)
               ? MismatchKind::Poison
               : MismatchKind::None;
  return isFloatingPoint(ValueKind) ? compareExactly(Expected, Actual)
                                    : MismatchKind::Value;
}

} // namespace

bool isSameValue(Kind ValueKind, const Value &Expected, const Value &Actual,
                 bool IsExact, double Scale) {
  if (!isFloatingPoint(ValueKind))
    return Expected.Integer == truncateToKind(ValueKind, Actual.Integer);
  if (IsExact)
    return compareExactly(Expected, Actual) == MismatchKind::None;
  // Allow 32 units in the last place, and flushing of subnormals.
  const double Relative =
      32 * (isSingle(ValueKind) ? FLT_EPSILON : DBL_EPSILON);
  const double Absolute = isSingle(ValueKind) ? FLT_MIN : DBL_MIN;
  return Expected.Float == Actual.Float ||
         std::abs(Expected.Float - Actual.Float) <=
             Relative * std::max(std::abs(Expected.Float), Scale) + Absolute;
}

MismatchKind CounterexampleSearch::findMismatch(const TermPair &Pair,
                                                SampleCount Requested) {
  // Overflow needs several inputs near a boundary at once, so MinSamples is too
  // few with NswIsPoison. That search often finds a mismatch, so MaxSamples
  // would be too slow.
  constexpr unsigned PoisonSamples = 256;
  const unsigned SamplesPerInput =
      Pair.Mode.NswIsPoison ? PoisonSamples : Requested;
  const auto [Entry, IsNew] =
      Cache.try_emplace(hashTerms(Pair, SamplesPerInput));
  Outcome &Result = Entry->second;
  WasOriginalDefined = Result.WasOriginalDefined;
  if (!IsNew && Result.Mismatch == MismatchKind::None)
    return MismatchKind::None;
  Sampler.collectBoundaries(Pair, hasExactResults(Pair));
  if (IsNew) {
    const unsigned InputCount = std::min(countInputs(Pair), 4U);
    Result = runSamples(Pair, 0,
                        InputCount == 0 ? 1
                                        : Sampler.getSystematicCount() +
                                              SamplesPerInput * InputCount);
    WasOriginalDefined = Result.WasOriginalDefined;
  }
  // Leave the mismatching sample in Values.
  if (Result.Mismatch != MismatchKind::None)
    runSamples(Pair, Result.Sample, Result.Sample + 1);
  return Result.Mismatch;
}

/// Evaluates the samples in [\p First, \p Last). A mismatch that a waiver may
/// cover does not end the search, so that it cannot hide a wrong value.
CounterexampleSearch::Outcome
CounterexampleSearch::runSamples(const TermPair &Pair, unsigned First,
                                 unsigned Last) {
  EvaluationMode Mode = Pair.Mode;
  Mode.IsIeee = hasExactResults(Pair);
  Outcome Worst{MismatchKind::None, 0, false};
  for (unsigned Sample = First;
       Sample < Last && Worst.Mismatch != MismatchKind::Value; ++Sample) {
    const auto GetInput = [&](const Term &Input, uint64_t Key) {
      return Sampler.getInput(Input, Key, Sample);
    };
    evaluateTerms(Pair, Mode, GetInput, Values);
    Worst.WasOriginalDefined |= !Values[Pair.Original].IsUndefined;
    if (const MismatchKind Mismatch = compareRoots(Pair, Values, Mode.IsIeee);
        Mismatch > Worst.Mismatch)
      Worst = {Mismatch, Sample, true};
  }
  return Worst;
}

} // namespace ili
