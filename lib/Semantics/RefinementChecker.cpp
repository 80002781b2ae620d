#include "Semantics/RefinementChecker.h"

#include "Semantics/TermSyntax.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {
namespace {

/// Returns, for each TermId, whether the original expression uses the term.
std::vector<bool> findOriginalTerms(const TermPair &Pair) {
  std::vector<bool> IsUsed(Pair.Terms.size());
  IsUsed[Pair.Original] = true;
  for (const TermId Id : Pair.Order)
    for (unsigned I = 0; I < Pair.Terms[Id].Semantics.OperandCount; ++I)
      if (IsUsed[Id])
        IsUsed[Pair.Terms[Id].Operands[I]] = true;
  return IsUsed;
}

/// Returns true if the free variables can take any values independently of each
/// other. Otherwise a mismatch may be infeasible.
bool hasIndependentInputs(const TermPair &Pair, size_t NameCount) {
  const Term &Original = Pair.Terms[Pair.Original];
  if (Original.Origin != Term::Variable || Original.is(Operation::NoStatement))
    return false;
  const std::vector<bool> IsInOriginal = findOriginalTerms(Pair);
  std::vector<bool> IsNameInOriginal(NameCount + 1);
  bool HasUnknownOpcode = false;
  for (TermId Id = 0; Id < Pair.Terms.size(); ++Id) {
    const Term &T = Pair.Terms[Id];
    if (T.Origin == Term::Constrained)
      return false;
    if (!IsInOriginal[Id])
      continue;
    IsNameInOriginal[T.NameId] = true;
    HasUnknownOpcode |= T.Origin == Term::UnknownOpcode;
  }
  // A free variable that occurs only in the replacement may stand for a
  // subexpression that depends on the original's inputs.
  return llvm::none_of(Pair.Terms, [&](const Term &T) {
    return T.is(Operation::FreeVariable) && !IsNameInOriginal[T.NameId] &&
           (HasUnknownOpcode || T.Origin != Term::Variable);
  });
}

/// Returns true if each operand has the kind that its user reads. A term with
/// any other operand has no defined value.
bool isWellTyped(const TermPair &Pair) {
  for (const Term &T : Pair.Terms)
    for (unsigned I = 0; I < T.Semantics.OperandCount; ++I)
      if (!isCompatibleKind(Pair.Terms[T.Operands[I]].Semantics.ResultKind,
                            T.Semantics.OperandKinds[I]))
        return false;
  return true;
}

/// Returns true if the original uses a quad constant that is not a double.
bool hasInexactConstant(const TermPair &Pair) {
  const std::vector<bool> IsInOriginal = findOriginalTerms(Pair);
  for (TermId Id = 0; Id < Pair.Terms.size(); ++Id)
    if (IsInOriginal[Id] && Pair.Terms[Id].Constant.IsUndefined)
      return true;
  return false;
}

std::string_view getEntityText(const View &IR,
                               const TermBuilder::NamedEntity &Entity) {
  const Symbols &Names = *IR.Names;
  if (Entity.Callee != nullptr)
    return Entity.Callee;
  if (!Entity.IsNode)
    return str(Names.getSymbolText(Entity.Id));
  const Node Leaf(IR, static_cast<NodeId>(Entity.Id));
  return Leaf.role() == Role::Load ? str(Names.getNameText(Leaf.getName()))
                                   : "";
}

/// Copies \p Pair, with its terms and names numbered as parseTerms() numbers
/// them. The samples depend on that numbering, so the copy has the same verdict
/// as its serialized form.
NamedTermPair
canonicalizeTerms(const TermPair &Pair, const View &IR,
                  const std::vector<TermBuilder::NamedEntity> &Entities) {
  constexpr TermId Unvisited = ~TermId{0};
  NamedTermPair Result;
  std::vector<TermId> NewIds(Pair.Terms.size(), Unvisited);
  std::vector<uint32_t> NewNameIds(Entities.size() + 1);
  const auto MapName = [&](uint32_t NameId) {
    if (NameId != 0 && NewNameIds[NameId] == 0) {
      addUniqueName(Result.Names, getEntityText(IR, Entities[NameId - 1]));
      NewNameIds[NameId] = static_cast<uint32_t>(Result.Names.size());
    }
    return NewNameIds[NameId];
  };
  // Each entry is a term and the number of its operands that were visited.
  std::vector<std::pair<TermId, unsigned>> Stack = {{Pair.Replacement, 0},
                                                    {Pair.Original, 0}};
  while (!Stack.empty()) {
    const TermId Id = Stack.back().first;
    const unsigned Index = Stack.back().second++;
    Term T = Pair.Terms[Id];
    // The name of a callee precedes its arguments.
    if (T.Opcode == Op::Invalid)
      MapName(T.NameId);
    if (NewIds[Id] == Unvisited && Index < T.Semantics.OperandCount) {
      Stack.emplace_back(T.Operands[Index], 0);
      continue;
    }
    Stack.pop_back();
    if (NewIds[Id] != Unvisited)
      continue;
    T.NameId = MapName(T.NameId);
    for (unsigned I = 0; I < T.Semantics.OperandCount; ++I)
      T.Operands[I] = NewIds[T.Operands[I]];
    NewIds[Id] = static_cast<TermId>(Result.Terms.size());
    Result.Order.push_back(NewIds[Id]);
    Result.Terms.push_back(T);
  }
  std::reverse(Result.Order.begin(), Result.Order.end());
  Result.Original = NewIds[Pair.Original];
  Result.Replacement = NewIds[Pair.Replacement];
  Result.Mode = Pair.Mode;
  return Result;
}

} // namespace

RefinementResult RefinementChecker::check(NamedTermPair Pair) {
  if (isCompatibleKind(Pair.Terms[Pair.Replacement].Semantics.ResultKind,
                       Pair.Terms[Pair.Original].Semantics.ResultKind) &&
      !isWellTyped(Pair))
    return {RefinementResult::Unknown};
  const MismatchKind Mismatch = Search.findMismatch(Pair);
  if (Mismatch == MismatchKind::None)
    return {hasInexactConstant(Pair) ? RefinementResult::Unknown
                                     : RefinementResult::Refines};
  return {RefinementResult::Differs,
          std::make_shared<Counterexample>(
              Counterexample{std::move(Pair), Search.getValues(), Mismatch})};
}

RefinementResult
RefinementChecker::checkAtLevel(const RefinementQuery &Query,
                                TermBuilder::Abstraction Level) {
  const TermPair &Pair = Builder.build(Query, Level);
  if (hasIndependentInputs(Pair, Builder.getEntities().size()))
    return check(canonicalizeTerms(Pair, Query.IR, Builder.getEntities()));
  const bool Refines = !Pair.Terms[Pair.Original].is(Operation::NoStatement) &&
                       Search.findMismatch(Pair) == MismatchKind::None;
  return {Refines ? RefinementResult::Refines : RefinementResult::Unknown};
}

RefinementResult RefinementChecker::check(const RefinementQuery &Query) {
  RefinementResult Abstract = checkAtLevel(Query, TermBuilder::SharedNodes);
  if (Abstract.Status == RefinementResult::Refines)
    return Abstract;
  // The shared nodes may never take the values of that counterexample. If they
  // can, prefer it, because it has fewer terms.
  RefinementResult Precise = checkAtLevel(Query, TermBuilder::LeavesOnly);
  const bool IsConfirmed =
      Abstract.Mismatch != nullptr && Precise.Mismatch != nullptr &&
      Abstract.Mismatch->Mismatch == Precise.Mismatch->Mismatch;
  return IsConfirmed ? std::move(Abstract) : std::move(Precise);
}

CounterexamplePtr
RefinementChecker::findCounterexample(const RefinementQuery &Query) {
  for (const TermBuilder::Abstraction Level :
       {TermBuilder::SharedNodesAndConstants, TermBuilder::SharedNodes})
    if (Search.findMismatch(Builder.build(Query, Level),
                            CounterexampleSearch::MinSamples) ==
        MismatchKind::None)
      return nullptr;
  return check(Query).Mismatch;
}

RefinementResult checkRefinement(const View &IR, NodeId Original,
                                 NodeId Replacement, EvaluationMode Mode) {
  return RefinementChecker().check(
      {IR, ExprBuilder(), Original, Replacement, Mode});
}

std::optional<RefinementResult> checkRefinement(std::string_view Rewrite) {
  std::optional<NamedTermPair> Pair = parseTerms(Rewrite);
  if (!Pair)
    return std::nullopt;
  return RefinementChecker().check(std::move(*Pair));
}

} // namespace ili
