#include "Compare/ValueComparator.h"

#include "Semantics/TermSyntax.h"
#include "Support/Formatting.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>
#include <set>

namespace ili::compare {
namespace {

/// The limit on visited values, for each expression of the two routines.
constexpr size_t MaxWorkPerExpr = 256;
constexpr size_t MaxQueryTerms = 512;
/// The sampler often draws the integers up to this magnitude.
constexpr int64_t MaxSmallConstant = 4;

/// The value of Query::Sides for a term that both expressions use.
constexpr uint8_t BothSides = 3;

/// A polynomial operation. Random samples distinguish unequal polynomials.
bool isRingOperation(const OpSemantics &Semantics) {
  return Semantics.is(Operation::Copy, Operation::Add, Operation::Subtract,
                      Operation::Multiply, Operation::Negate);
}

bool isComparison(const OpSemantics &Semantics) {
  return Semantics.is(Operation::Compare, Operation::Jump);
}

/// An operation that maps long ranges of its operand to one result, so that a
/// wrong operand shows on few samples.
bool isStepFunction(const OpSemantics &Semantics) {
  return isComparison(Semantics) ||
         Semantics.is(Operation::ShiftRight, Operation::ShiftBySignedCount,
                      Operation::MultiplyHigh, Operation::Convert,
                      Operation::Floor, Operation::Ceiling, Operation::Truncate,
                      Operation::Round, Operation::LeadingZeros) ||
         (Semantics.is(Operation::Divide, Operation::ExactDivide) &&
          isInteger(Semantics.ResultKind));
}

/// Whether the evaluator computes the operation to the last bit.
bool isExactOperation(const OpSemantics &Semantics) {
  return !isLibraryOperation(Semantics) && !isQuad(Semantics.ResultKind) &&
         !isQuad(Semantics.OperandKinds[0]);
}

/// Returns the condition that holds if the operands are exchanged.
int32_t mirrorCondition(int32_t Code) {
  const int32_t Base = Code > Greater ? Code - Greater : Code;
  return Base >= Less && Base <= Greater ? Code - Base + Less + Greater - Base
                                         : Code;
}

} // namespace

/// Two values as terms for the evaluator.
struct ValueComparator::Query {
  TermPair Pair;
  /// By TermId.
  std::vector<ValueNumber> TermValues;
  /// By TermId: bit 0 if the original uses it, and bit 1 if the replacement
  /// does.
  std::vector<uint8_t> Sides;

  bool canSamplesMissMismatch() const;
};

/// Samples lie near the constants and near zero. `x + 7 == 900` changes its
/// value at neither, so they cannot tell it from `x + 8 == 900`.
bool ValueComparator::Query::canSamplesMissMismatch() const {
  bool HasLargeConstant = false;
  bool HasComputedOperand = false;
  unsigned StepSides = 0;
  for (TermId Id = 0; Id < Pair.Terms.size(); ++Id) {
    const Term &Current = Pair.Terms[Id];
    if (Current.is(Operation::Constant))
      HasLargeConstant |= Current.Constant.Integer > MaxSmallConstant ||
                          Current.Constant.Integer < -MaxSmallConstant ||
                          Current.Constant.Float != 0.0;
    if (!isStepFunction(Current.Semantics) || Sides[Id] == BothSides)
      continue;
    StepSides |= isComparison(Current.Semantics) ? BothSides : Sides[Id];
    for (unsigned Index = 0; Index < Current.Semantics.OperandCount; ++Index)
      HasComputedOperand |=
          Pair.Terms[Current.Operands[Index]].Semantics.OperandCount != 0;
  }
  return HasLargeConstant && HasComputedOperand && StepSides == BothSides;
}

ValueComparator::ValueComparator(const ModelPair &Models,
                                 const IndexPairing &Symbols,
                                 CounterexampleSearch &Search)
    : Search(Search) {
  std::array<std::vector<ValueNumber>, 2> SymbolNumbers;
  for (const ComparisonSide Side : ComparisonSides) {
    const RoutineModel &Model = *Models[Side];
    MaxWork += MaxWorkPerExpr * (Model.Exprs.size() + 1024);
    SymbolNumbers[Side].assign(Model.Symbols.size(), NoIndex);
    Numbers[Side].reserve(Model.Exprs.size());
    for (const Expr &E : Model.Exprs) {
      const Operator &Oper = Model.Operators[E.OperatorIndex];
      if (E.SymbolIndex == NoIndex) {
        OperandList Operands = E.Operands;
        for (uint32_t &Operand : Operands)
          Operand = Numbers[Side][Operand];
        Numbers[Side].push_back(intern(Oper, Operands));
        continue;
      }
      ValueNumber &Number = SymbolNumbers[Side][E.SymbolIndex];
      const uint32_t Partner = Symbols.PairedIndices[Side][E.SymbolIndex];
      if (Side == AfterSide && Partner != NoIndex)
        Number = SymbolNumbers[BeforeSide][Partner];
      if (Number == NoIndex) {
        Number = static_cast<ValueNumber>(Entries.size());
        Entries.push_back({&Oper, &Model.Symbols[E.SymbolIndex], {}, false});
      }
      Numbers[Side].push_back(Number);
    }
  }
}

ValueNumber ValueComparator::intern(const Operator &Oper,
                                    OperandList Operands) {
  uint64_t Hash = Oper.Hash;
  for (const ValueNumber Operand : Operands)
    Hash = combineHashes(Hash, Operand);
  const auto [It, IsNew] = NumbersByHash.try_emplace(Hash, Entries.size());
  if (!IsNew)
    return It->second;
  const OpSemantics &Semantics = Oper.Semantics;
  bool IsEvaluable = Semantics.is(Operation::Constant, Operation::Address) ||
                     (Semantics.Operation > Operation::Load &&
                      Semantics.OperandCount == Operands.size());
  for (unsigned Index = 0; IsEvaluable && Index < Semantics.OperandCount;
       ++Index)
    IsEvaluable = isCompatibleKind(Entries[Operands[Index]].Oper->ResultKind,
                                   Semantics.OperandKinds[Index]);
  Entries.push_back({&Oper, nullptr, std::move(Operands), IsEvaluable});
  return It->second;
}

std::optional<ValueNumber> ValueComparator::negateBranch(ValueNumber Branch) {
  std::optional<Operator> Negated = negateCondition(*Entries[Branch].Oper);
  if (!Negated)
    return std::nullopt;
  return intern(NegatedOperators.emplace_back(std::move(*Negated)),
                Entries[Branch].Operands);
}

/// Returns the value numbers in ascending order, so operands come first.
std::vector<ValueNumber>
ValueComparator::collectSubexpressions(ValueNumber Root) {
  std::vector<ValueNumber> Result = {Root};
  std::unordered_set<ValueNumber> Visited;
  for (size_t Index = 0; Index < Result.size(); ++Index)
    for (const ValueNumber Operand : Entries[Result[Index]].Operands)
      if (Visited.insert(Operand).second)
        Result.push_back(Operand);
  Work += Result.size();
  std::sort(Result.begin(), Result.end());
  return Result;
}

std::optional<ValueComparator::Query>
ValueComparator::buildQuery(ValueNumber Before, ValueNumber After,
                            Abstraction Level) {
  const auto IsFree = [&](ValueNumber Number) {
    const Entry &Current = Entries[Number];
    const OpSemantics &Semantics = Current.Oper->Semantics;
    if (!Current.IsEvaluable || Level == Abstraction::OnlyInputs)
      return !Current.IsEvaluable;
    return !isExactOperation(Semantics) ||
           (isShared(Number) && Semantics.OperandCount != 0 &&
            (Level == Abstraction::SharedValues ||
             !isRingOperation(Semantics)));
  };
  // Descending numbers put each term before its operands.
  std::map<ValueNumber, uint8_t, std::greater<>> Reached;
  Reached[Before] |= 1;
  Reached[After] |= 2;
  Query Result;
  for (const auto &[Number, Sides] : Reached) {
    ++Work;
    if (Reached.size() > MaxQueryTerms)
      return std::nullopt;
    Result.TermValues.push_back(Number);
    Result.Sides.push_back(Sides);
    if (!IsFree(Number) && Entries[Number].Oper->Opcode != Op::ACON)
      for (const ValueNumber Operand : Entries[Number].Operands)
        Reached[Operand] |= Sides;
  }
  const auto GetTermId = [&](ValueNumber Number) {
    return static_cast<TermId>(
        llvm::lower_bound(Result.TermValues, Number, std::greater<>()) -
        Result.TermValues.begin());
  };
  // Small name ids let the search reuse its verdict for other leaves.
  std::map<ValueNumber, uint32_t> NameIds;
  const auto GetNameId = [&](ValueNumber Number) {
    return NameIds.try_emplace(Number, NameIds.size() + 1).first->second;
  };
  for (const ValueNumber Number : Result.TermValues) {
    const Entry &Current = Entries[Number];
    Result.Pair.Order.push_back(static_cast<TermId>(Result.Pair.Terms.size()));
    Term &T = Result.Pair.Terms.emplace_back();
    if (IsFree(Number)) {
      T.Semantics = {Operation::FreeVariable, false, Current.Oper->ResultKind};
      T.NameId = GetNameId(Number);
      continue;
    }
    T.Semantics = Current.Oper->Semantics;
    T.Opcode = Current.Oper->Opcode;
    T.Code = Current.Oper->Code;
    T.Constant = Current.Oper->Constant;
    for (unsigned Index = 0; Index < T.Semantics.OperandCount; ++Index)
      T.Operands[Index] = GetTermId(Current.Operands[Index]);
    // A taken branch evaluates to its NameId.
    if (T.Semantics.isJump())
      T.NameId = GetNameId(NoIndex);
    else if (T.is(Operation::Address) && !Current.Operands.empty())
      T.NameId = GetNameId(Current.Operands[0]);
  }
  Result.Pair.Original = GetTermId(Before);
  Result.Pair.Replacement = GetTermId(After);
  Result.Pair.Mode.IsIeee = true;
  return Result;
}

/// Integer overflow that leaves the wrapped result unchanged is no mismatch.
bool ValueComparator::hasMismatch(Query &Q, bool TrueIsOne) {
  Q.Pair.Mode.TrueIsOne = TrueIsOne;
  return Search.findMismatch(Q.Pair) > MismatchKind::Poison;
}

bool ValueComparator::evaluatesEqual(ValueNumber Before, ValueNumber After) {
  if (Before == After)
    return true;
  const Entry &Old = Entries[Before];
  const Entry &New = Entries[After];
  if (Old.Oper->ResultKind != New.Oper->ResultKind || isOverBudget() ||
      (!Old.IsEvaluable && !New.IsEvaluable))
    return false;
  for (const Abstraction Level :
       {Abstraction::SharedValues, Abstraction::SharedNonlinearValues}) {
    std::optional<Query> Q = buildQuery(Before, After, Level);
    if (!Q || Q->canSamplesMissMismatch() || hasMismatch(*Q))
      continue;
    // The input does not say whether the compile used -x 125 8.
    if (llvm::any_of(Q->Pair.Terms,
                     [](const Term &T) { return T.is(Operation::Compare); }) &&
        hasMismatch(*Q, true))
      continue;
    // Anything refines a value that is never defined.
    if (Search.wasOriginalDefined())
      return true;
  }
  return false;
}

/// Whether two applications of one opcode have the same value.
bool ValueComparator::areOperandsEquivalent(const Entry &Before,
                                            const Entry &After) {
  const Operator &Old = *Before.Oper;
  const Operator &New = *After.Oper;
  const auto Matches = [&](bool IsSwapped) {
    // The last operand is the cheapest to reject: the rest of an argument list.
    for (size_t Index = Before.Operands.size(); Index-- != 0;)
      if (!evaluatesEqual(
              Before.Operands[Index],
              After.Operands[IsSwapped && Index < 2 ? 1 - Index : Index]))
        return false;
    return true;
  };
  if (Before.Operands.size() != After.Operands.size() ||
      After.Symbol != nullptr)
    return false;
  const bool IsMirrored =
      isComparison(Old.Semantics) && isComparison(New.Semantics) &&
      Old.Semantics.OperandCount == 2 && New.Code == mirrorCondition(Old.Code);
  const bool IsSameOperator = Old.Hash == New.Hash;
  return (IsSameOperator && Matches(false)) ||
         ((IsMirrored || (IsSameOperator && Old.isCommutative())) &&
          Matches(true));
}

std::optional<ValueNumber> ValueComparator::findCongruentValue(
    ValueNumber Number, const std::vector<ValueNumber> &Candidates) {
  // Unmatched candidates are likelier, so they are tried first.
  for (const bool IsMatched : {false, true})
    for (const ValueNumber Candidate : Candidates) {
      if (++Work > MaxWork)
        return std::nullopt;
      if (isShared(Candidate) == IsMatched &&
          areOperandsEquivalent(Entries[Candidate], Entries[Number]))
        return Candidate;
    }
  return std::nullopt;
}

bool ValueComparator::compareRoots(ValueNumber Before, ValueNumber After) {
  if (Before == After)
    return true;
  // clear() would take time in proportion to the largest earlier statement.
  Rewritten = decltype(Rewritten)();
  SharedValues = decltype(SharedValues)();
  if (isOverBudget())
    return false;
  const std::vector<ValueNumber> OldValues = collectSubexpressions(Before);
  const std::vector<ValueNumber> NewValues = collectSubexpressions(After);
  const auto IsOld = [&](ValueNumber Number) {
    return std::binary_search(OldValues.begin(), OldValues.end(), Number);
  };
  for (const ValueNumber Number : NewValues)
    if (IsOld(Number))
      SharedValues.insert(Number);
  // The evaluator is not trusted across these, so their operands must agree.
  const auto NeedsCongruence = [&](const Entry &Current) {
    return !Current.IsEvaluable || isStepFunction(Current.Oper->Semantics) ||
           !isExactOperation(Current.Oper->Semantics);
  };
  const auto GetBucket = [](const Operator &Oper) {
    return isComparison(Oper.Semantics) ? hashString(Oper.Name) : Oper.Hash;
  };
  std::unordered_map<uint64_t, std::vector<ValueNumber>> Candidates;
  for (const ValueNumber Number : OldValues)
    if (!isShared(Number) && NeedsCongruence(Entries[Number]))
      Candidates[GetBucket(*Entries[Number].Oper)].push_back(Number);

  for (const ValueNumber Number : NewValues) {
    if (isShared(Number) || Entries[Number].Symbol != nullptr)
      continue;
    const Operator &Oper = *Entries[Number].Oper;
    OperandList Operands = Entries[Number].Operands;
    for (ValueNumber &Operand : Operands)
      Operand = getRewritten(Operand);
    ValueNumber Result = intern(Oper, Operands);
    if (!IsOld(Result) && Oper.isCommutative()) {
      std::swap(Operands[0], Operands[1]);
      if (const ValueNumber Commuted = intern(Oper, Operands); IsOld(Commuted))
        Result = Commuted;
    }
    if (!IsOld(Result) && NeedsCongruence(Entries[Result]))
      Result = findCongruentValue(Result, Candidates[GetBucket(Oper)])
                   .value_or(Result);
    Rewritten[Number] = Result;
    if (IsOld(Result))
      SharedValues.insert(Result);
  }

  // A volatile load is an effect, even if its value cancels out.
  const auto IsUnmatchedVolatile = [&](ValueNumber Number) {
    const Operator &Oper = *Entries[Number].Oper;
    return Oper.IsVolatile && Oper.NodeRole == Role::Load && !isCommon(Number);
  };
  return llvm::none_of(OldValues, IsUnmatchedVolatile) &&
         llvm::none_of(NewValues, IsUnmatchedVolatile) &&
         areEquivalent(Before, After);
}

bool ValueComparator::areEquivalent(ValueNumber Before, ValueNumber After) {
  return evaluatesEqual(Before, getRewritten(After));
}

bool ValueComparator::isCallResult(const Entry &E) const {
  return E.Oper->NodeRole == Role::Result && !E.Operands.empty() &&
         Entries[E.Operands[0]].Symbol != nullptr;
}

std::string ValueComparator::formatInput(ValueNumber Number) const {
  const Entry *Input = &Entries[Number];
  if (Input->Oper->NodeRole == Role::CSE && !Input->Operands.empty())
    Input = &Entries[Input->Operands[0]];
  if (isCallResult(*Input))
    Input = &Entries[Input->Operands[0]];
  const std::string &Name =
      Input->Symbol != nullptr ? Input->Symbol->Name : Input->Oper->DisplayName;
  return Name.empty() || Name[0] == '?' ? Input->Oper->Name + "(...)"
                                        : truncateText(Name);
}

ValueMismatch ValueComparator::explainMismatch(ValueNumber Before,
                                               ValueNumber After) {
  if (isOverBudget())
    return {"the routine exceeds the work limit", {}};
  std::optional<Query> Q =
      buildQuery(Before, getRewritten(After), Abstraction::OnlyInputs);
  if (!Q)
    return {"the expressions are too large to evaluate", {}};
  const TermPair &Pair = Q->Pair;
  const Kind ResultKind = Pair.Terms[Pair.Original].Semantics.ResultKind;
  bool HasComparableValues =
      ResultKind == Pair.Terms[Pair.Replacement].Semantics.ResultKind;
  for (TermId Id = 0; Id < Pair.Terms.size(); ++Id) {
    const Entry &Input = Entries[Q->TermValues[Id]];
    if (!Pair.Terms[Id].is(Operation::FreeVariable))
      continue;
    const Kind InputKind = Input.Oper->ResultKind;
    const bool IsNumber = isInteger(InputKind) || isFloatingPoint(InputKind);
    HasComparableValues &= IsNumber;
    // Memory and the results of calls are independent inputs. Any other opaque
    // value on one side may be another form of the other side's.
    const bool IsInput = Input.Symbol != nullptr ||
                         Input.Oper->NodeRole == Role::Load ||
                         isCallResult(Input);
    if (IsNumber && !IsInput && Q->Sides[Id] != BothSides)
      return {"the evaluator does not interpret " + Input.Oper->Name, {}};
  }
  if (!HasComparableValues)
    return {};
  if (!hasMismatch(*Q))
    return {"no sample differs, but the samples may miss a difference", {}};

  const std::vector<Value> &Values = Search.getValues();
  const auto FormatResult = [&](TermId Id) -> std::string {
    if (ResultKind == Kind::Terminal)
      return Values[Id].Integer != 0 ? "taken" : "not taken";
    return Values[Id].IsUndefined ? "undefined"
                                  : formatValue(ResultKind, Values[Id]);
  };
  std::string Inputs;
  std::set<std::string> Names;
  for (auto Id = static_cast<TermId>(Pair.Terms.size()); Id-- != 0;) {
    const Term &Input = Pair.Terms[Id];
    // The evaluator assigns arbitrary addresses to symbols, so omit the
    // example.
    if (Input.is(Operation::Address) && Input.NameId != 0)
      return {};
    if (!Input.is(Operation::FreeVariable))
      continue;
    std::string Name = formatInput(Q->TermValues[Id]);
    while (!Names.insert(Name).second)
      Name += "'";
    Inputs += (Inputs.empty() ? "with " : ", ") + Name + " = " +
              formatValue(Input.Semantics.ResultKind, Values[Id]);
  }
  return {{},
          (Inputs.empty() ? "" : Inputs + ": ") + "before " +
              FormatResult(Pair.Original) + ", after " +
              FormatResult(Pair.Replacement)};
}

} // namespace ili::compare
