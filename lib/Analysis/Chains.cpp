#include "Analysis/Chains.h"

#include "Analysis/Walk.h"

namespace ili {

/// Compares the chain of \p Call with the generic chain from \p Generic on.
static inline ArgumentMismatch
findArgumentMismatch(const Node &Call, Node Generic, Budget &SharedBudget) {
  Node Plain = Call.getLink(2);
  unsigned Index = 0;
  // A local copy can stay in a register.
  Budget LocalBudget = SharedBudget;
  for (; Plain.isArgument() && Generic.isArgument() && LocalBudget.consume();
       ++Index) {
    // The call may convert an integer that it passes as an address.
    if (Plain.getLinkId(1) != Generic.getLinkId(1) &&
        !(Plain.getLink(1).is(Op::KAMV, Op::IAMV) &&
          Plain.getLink(1).getLinkId(1) == Generic.getLinkId(1)))
      break;
    Plain = Plain.getNextArgument();
    Generic = Generic.getNextArgument();
  }
  SharedBudget = LocalBudget;
  return {Call, Plain, Generic, Index};
}

bool hasIntactChain(const Routine &R, const Node &Call) {
  Node Current = Call;
  for (unsigned Operand = 2; Operand != 0;
       Operand = Current.getInfo().NextArgumentOperand) {
    if (R.getWalk().hasError(Current, Operand) || !R.getBudget().consume())
      return false;
    Current = Current.getLink(Operand);
  }
  return Current.is(Op::Null);
}

/// A hidden result (GARGRET) is in both chains or only in the alternate's.
/// Returns \p Mismatch, or the mismatch under the second alignment.
static ArgumentMismatch skipHiddenResult(const ArgumentMismatch &Mismatch,
                                         Budget &SharedBudget) {
  const Node First = Mismatch.Call.getAlternate().getLink(2);
  if (!First.is(Op::GARGRET))
    return Mismatch;
  const ArgumentMismatch Shifted = findArgumentMismatch(
      Mismatch.Call, First.getNextArgument(), SharedBudget);
  return Shifted.isAllowed() || Mismatch.Index == 0 ? Shifted : Mismatch;
}

void ArgumentMismatches::compute() {
  Mismatches.clear();
  if (!R.isDeep() || !R.hasFacts(Fact::ValidNodes))
    return;
  Budget &SharedBudget = R.getBudget();
  for (const Node &Call : R.nodes(Role::Call)) {
    const Node Alternate = Call.getAlternate();
    if (Alternate.role() != Role::GenericCall)
      continue;
    const ArgumentMismatch Mismatch =
        findArgumentMismatch(Call, Alternate.getLink(2), SharedBudget);
    if (!Mismatch.isAtEndOfBoth() && hasIntactChain(R, Call) &&
        hasIntactChain(R, Alternate))
      Mismatches.push_back(skipHiddenResult(Mismatch, SharedBudget));
  }
}

} // namespace ili
