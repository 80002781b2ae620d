// Evaluates terms, given values for their free variables and loads.
#ifndef ILI_LIB_SEMANTICS_EVALUATOR_H
#define ILI_LIB_SEMANTICS_EVALUATOR_H

#include "Semantics/Terms.h"

namespace ili {

/// Evaluates a term that is neither a free variable nor a load. \p Values holds
/// the values of its operands, indexed by TermId.
Value evaluateTerm(const Term &, const Value *Values, EvaluationMode);

/// Truncates \p Number to the width of \p ValueKind, and sign-extends it.
constexpr int64_t truncateToKind(Kind ValueKind, int64_t Number) {
  return ValueKind == Kind::IR ? static_cast<int32_t>(Number) : Number;
}
/// Rounds \p Number to the precision of \p ValueKind.
std::complex<double> roundToKind(Kind ValueKind, std::complex<double> Number);

/// Evaluates every term of \p Pair into \p Values. \p GetInput(Term, Key)
/// supplies each free variable and load; equal keys denote the same input.
template <class InputFn>
void evaluateTerms(const TermPair &Pair, EvaluationMode Mode,
                   const InputFn &GetInput, std::vector<Value> &Values) {
  if (Values.size() < Pair.Terms.size())
    Values.resize(Pair.Terms.size());
  for (auto Id = Pair.Order.rbegin(); Id != Pair.Order.rend(); ++Id) {
    const Term &T = Pair.Terms[*Id];
    if (T.is(Operation::FreeVariable)) {
      Values[*Id] = GetInput(T, T.NameId);
    } else if (T.is(Operation::Load)) {
      const Value &Address = Values[T.Operands[0]];
      Values[*Id] =
          GetInput(T, hashCombine(hashCombine(1, Address.Integer), T.Code));
      Values[*Id].IsUndefined = Address.IsUndefined;
    } else {
      Values[*Id] = evaluateTerm(T, Values.data(), Mode);
    }
  }
}

} // namespace ili

#endif
