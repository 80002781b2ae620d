// Decides whether two expressions have the same value. Loads, call results and
// operations without exact semantics are uninterpreted functions of their
// operands; the evaluator samples the arithmetic between them.
#ifndef ILI_LIB_COMPARE_VALUECOMPARATOR_H
#define ILI_LIB_COMPARE_VALUECOMPARATOR_H

#include "Compare/EffectAlignment.h"
#include "Semantics/CounterexampleSearch.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace ili::compare {

/// Identifies an expression of either side up to structural equality. It is
/// greater than the numbers of its operands.
using ValueNumber = uint32_t;

/// What the evaluator found on two values that are not known to be equal.
struct ValueMismatch {
  /// If set, why the difference is not certain.
  std::string UndecidedReason;
  std::string Counterexample;
};

class ValueComparator {
public:
  /// Numbers the expressions of both \p Models. Paired \p Symbols are equal.
  ValueComparator(const ModelPair &Models, const IndexPairing &Symbols,
                  CounterexampleSearch &Search);

  ValueNumber getNumber(ComparisonSide Side, uint32_t ExprIndex) const {
    return Numbers[Side][ExprIndex];
  }
  /// Returns \p Branch with the opposite condition, if it has one.
  std::optional<ValueNumber> negateBranch(ValueNumber Branch);

  /// Whether \p After has the value of \p Before wherever that is defined. The
  /// functions below take subexpressions of the last such pair.
  bool compareRoots(ValueNumber Before, ValueNumber After);
  bool areEquivalent(ValueNumber Before, ValueNumber After);
  ValueMismatch explainMismatch(ValueNumber Before, ValueNumber After);
  /// Whether both roots contain \p Number, or a value equivalent to it.
  bool isCommon(ValueNumber Number) const {
    return isShared(getRewritten(Number));
  }

  /// Once this holds, compareRoots() fails on all values that are not
  /// identical.
  bool isOverBudget() const { return Work > MaxWork; }

private:
  struct Entry {
    const Operator *Oper = nullptr;
    const ModelSymbol *Symbol = nullptr;
    OperandList Operands;
    /// Whether the evaluator can compute it from its operands.
    bool IsEvaluable = false;
  };
  /// Which subexpressions the evaluator treats as free variables.
  enum class Abstraction { SharedValues, SharedNonlinearValues, OnlyInputs };
  struct Query;

  ValueNumber intern(const Operator &, OperandList);
  std::vector<ValueNumber> collectSubexpressions(ValueNumber Root);
  std::optional<ValueNumber>
  findCongruentValue(ValueNumber, const std::vector<ValueNumber> &Candidates);
  bool areOperandsEquivalent(const Entry &Before, const Entry &After);
  bool evaluatesEqual(ValueNumber Before, ValueNumber After);
  std::optional<Query> buildQuery(ValueNumber Before, ValueNumber After,
                                  Abstraction);
  bool hasMismatch(Query &, bool TrueIsOne = false);
  /// Whether \p E reads the result of a call, whose symbol is its operand.
  bool isCallResult(const Entry &E) const;
  std::string formatInput(ValueNumber) const;

  ValueNumber getRewritten(ValueNumber Number) const {
    const auto It = Rewritten.find(Number);
    return It != Rewritten.end() ? It->second : Number;
  }
  bool isShared(ValueNumber Number) const {
    return SharedValues.count(Number) != 0;
  }

  CounterexampleSearch &Search;
  std::vector<Entry> Entries;
  std::unordered_map<uint64_t, ValueNumber> NumbersByHash;
  std::array<std::vector<ValueNumber>, 2> Numbers;
  std::deque<Operator> NegatedOperators;
  /// For the last roots: each value of the after side, with as many of its
  /// subexpressions as possible replaced by equivalents from the before side.
  std::unordered_map<ValueNumber, ValueNumber> Rewritten;
  std::unordered_set<ValueNumber> SharedValues;
  size_t Work = 0;
  size_t MaxWork = 0;
};

} // namespace ili::compare

#endif
