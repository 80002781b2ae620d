// A pair of expression DAGs that is independent of any routine.
#ifndef ILI_LIB_SEMANTICS_TERMS_H
#define ILI_LIB_SEMANTICS_TERMS_H

#include "Semantics/OpSemantics.h"
#include "ili/Semantics/Refinement.h"

#include <complex>
#include <vector>

namespace ili {

/// The value of a term. The term's result kind selects Integer or Float.
struct Value {
  /// A 32-bit integer is sign-extended.
  int64_t Integer = 0;
  /// A single is held exactly, and a quad is rounded to a double.
  std::complex<double> Float;
  /// Fortran does not define the value. The members above then hold a result
  /// that hardware might produce.
  bool IsUndefined = false;
  /// The value depends on an `nsw` instruction that overflowed.
  bool IsPoison = false;
};

using TermId = uint32_t;

struct Term {
  /// What a free variable abstracts.
  enum OriginKind : uint8_t {
    Variable,
    CallResult,
    UnknownOpcode,
    /// A value with an unknown range: a constant whose bits are unavailable, an
    /// unknown comparison, or a subexpression beyond the size limit.
    Constrained
  };

  OpSemantics Semantics;
  /// Invalid for a free variable and for a call.
  Op Opcode = Op::Invalid;
  OriginKind Origin = Variable;
  /// A condition code, a memory size or a width.
  int32_t Code = 0;
  /// Identifies a free variable, symbol, label or callee; 0 if there is none.
  uint32_t NameId = 0;
  std::array<TermId, MaxTermOperands> Operands{};
  /// The value of a constant, or the offset of an address.
  Value Constant;

  template <class... Ts> bool is(Ts... Operations) const {
    return Semantics.is(Operations...);
  }
};

struct TermPair {
  std::vector<Term> Terms;
  /// A topological order, with each term before its operands.
  std::vector<TermId> Order;
  TermId Original = 0;
  TermId Replacement = 0;
  EvaluationMode Mode;
};

struct NamedTermPair : TermPair {
  /// Indexed by Term::NameId - 1. The names are unique and contain no blanks.
  std::vector<std::string> Names;
};

/// How two values differ, in order of increasing severity.
enum class MismatchKind : uint8_t {
  None,
  /// The replacement is poison, although its wrapped value is correct.
  Poison,
  /// A zero has the wrong sign.
  ZeroSign,
  /// The replacement is a number where the original is a NaN.
  DroppedNan,
  Value
};

struct Counterexample : NamedTermPair {
  /// Indexed by TermId.
  std::vector<Value> Values;
  /// The most severe mismatch on any sampled input. Values exhibits it.
  MismatchKind Mismatch;
};

constexpr uint64_t hashCombine(uint64_t Seed, uint64_t Word) {
  const uint64_t Product = (Seed ^ Word) * 0x9E3779B97F4A7C15U;
  return Product ^ Product >> 29;
}

template <class To, class From> To bitCast(From Source) {
  static_assert(sizeof(To) == sizeof(From));
  To Result;
  __builtin_memcpy(&Result, &Source, sizeof Result);
  return Result;
}

} // namespace ili

#endif
