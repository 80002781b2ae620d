#include "Semantics/RewriteChecker.h"

#include <algorithm>

namespace ili {

/// Returns true if \p Result has the \p Requested opcode and \p Operands, up to
/// commutativity.
static bool isRequestedNode(Node Result, Op Requested,
                            const OperandList &Operands) {
  if (Result.getOpcode() != Requested)
    return false;
  const bool IsCommuted = getSemantics(Requested).isCommutative() &&
                          Result.getOperand(1) == Operands[1];
  for (unsigned I = 0; I < Result.getInfo().OperandCount; ++I)
    if (Result.getOperand(I + 1) != Operands[IsCommuted && I < 2 ? 1 - I : I])
      return false;
  return true;
}

RewriteChecker::RewriteChecker(RewriteHost &Host, bool SearchesForPoison)
    : Host(Host), SearchesForPoison(SearchesForPoison),
      Verified(static_cast<uint64_t *>(
                   std::calloc(size_t{1} << SlotBits, sizeof(uint64_t))),
               std::free) {}

void RewriteChecker::invalidateCaches() {
  Epoch = hashCombine(Epoch, 2);
  Hashes.clear();
}

void RewriteChecker::checkAddili(Op Requested, PackedOperands Operands,
                                 NodeId Result, PreCallState Before) {
  checkNode(Requested, Operands, Result, {Before, Requested},
            IlmProperty::Value);
}

void RewriteChecker::checkPolynomial(Op Requested, NodeId Left, NodeId Right,
                                     NodeId Result, PreCallState Before) {
  const View &IR = Host.getNodes();
  const OpSemantics &Semantics = getSemantics(Requested);
  const bool IsUnary = Semantics.OperandCount == 1;
  const uint64_t Expected = PolynomialHashCache::applyOperation(
      Semantics.Operation, Hashes.getHash(IR, Left), Hashes.getHash(IR, Right));
  if (const Node N(IR, Result); N.is(Requested) && N.getLinkId(1) == Left &&
                                (IsUnary || N.getLinkId(2) == Right))
    return Hashes.insert(Result, Expected);
  if (Expected != Hashes.getHash(IR, Result) ||
      (SearchesForPoison && IsInArithmeticIlm))
    checkAddili(Requested,
                packOperands({static_cast<int32_t>(Left),
                              static_cast<int32_t>(IsUnary ? 0 : Right)}),
                Result, Before);
}

CounterexamplePtr
RewriteChecker::findCounterexample(Op Requested, const OperandList &Operands,
                                   Node Result, EvaluationMode Mode) {
  Builder.clear();
  const auto Original = static_cast<NodeId>(Builder.add(Requested, Operands));
  const auto Compare = [&](Node Replacement) {
    return Refinement.findCounterexample(
        {Result.getView(), Builder, Original, Replacement.getId(), Mode});
  };
  if (!isRequestedNode(Result, Requested, Operands))
    if (CounterexamplePtr Mismatch = Compare(Result))
      return Mismatch;
  return Result.is(Requested) && Result.hasAlternate()
             ? Compare(Result.getAlternate())
             : nullptr;
}

void RewriteChecker::checkUncachedNode(uint64_t Key, Op Requested,
                                       PackedOperands Packed, NodeId Result,
                                       const HookCallSite &Site,
                                       IlmProperty Property) {
  if (hasMismatchSince(Site.Before, MismatchKind::Value))
    return;
  if (!Failed.empty())
    if (const auto Entry = Failed.find(Key); Entry != Failed.end())
      return recordMismatch(Entry->second);

  OperandList Operands{};
  std::memcpy(Operands.data(), Packed.data(), sizeof Packed);
  const Node ResultNode(Host.getNodes(), Result);
  EvaluationMode Mode = Host.getMode();
  CounterexamplePtr Mismatch =
      findCounterexample(Requested, Operands, ResultNode, Mode);
  if (Mismatch == nullptr && SearchesForPoison &&
      isInteger(getSemantics(Requested).OperandKinds[0])) {
    Mode.NswIsPoison = true;
    Mismatch = findCounterexample(Requested, Operands, ResultNode, Mode);
  }
  if (Mismatch == nullptr)
    return markVerified(Key);
  Failed.emplace(Key, Mismatch->Mismatch);
  report(std::move(Mismatch), Result, Site, Property);
}

void RewriteChecker::recordMismatch(MismatchKind Mismatch) {
  std::fill_n(LatestMismatch.begin(), static_cast<size_t>(Mismatch) + 1,
              ++MismatchCount);
}

void RewriteChecker::report(CounterexamplePtr Mismatch, NodeId Location,
                            const HookCallSite &Site, IlmProperty Property) {
  if (Mismatch == nullptr || hasMismatchSince(Site.Before, Mismatch->Mismatch))
    return;
  recordMismatch(Mismatch->Mismatch);
  Host.reportWrongRewrite(
      {Location, 0, Site.Ilm, Property, std::move(Mismatch)}, Site);
}

} // namespace ili
