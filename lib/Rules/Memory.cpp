// Rules on a single load or store. Width.cpp compares accesses with each other.
#include "Rules/Checks.h"

namespace ili {

FindingBuilder &emitSizeFinding(const Node &N, RuleContext &Context) {
  const DiagnosticArgument Expected = describeSizes(N.getInfo().ValidCodes);
  const DiagnosticArgument Actual = describeSize(N.getCode());
  FindingBuilder &Builder =
      Context
          .emitFinding({N, N.getInfo().CodeOperand}, "the memory size of ", N,
                       " on ", describeName(N), " is ", Actual, ", expected ",
                       Expected)
          .setExpected(Expected)
          .setActual(Actual);
  // The rules that compare access sizes report the same fault with this key.
  // For an STSPSP, the key belongs to the faults of its value and its opcode.
  if (!N.is(Op::STSPSP))
    Builder.setDeduplicationKey(DeduplicationKey::Node, N.getId());
  return Builder;
}

/// The bridge takes the LLVM type of an access from its size operand.
void checkMemorySize(const Node &N, RuleContext &Context) {
  if (N.isAtomic() || !N.hasInvalidCode())
    return;
  FindingBuilder &Builder = emitSizeFinding(N, Context);
  // The bridge extends the constant to the size of the slot.
  if (N.getLink(1).is(Op::ICON) && N.getCode() == Integer8 &&
      storesOffloadSlot(N))
    Builder.setWaiverTag(WaiverTag::OffloadSlotSize);
}

/// STSPSP stores two reals that are packed into one register.
void checkStorePair(const Node &Store, RuleContext &Context) {
  if (Store.is(Op::STSPSP) && !Store.getLink(1).is(Op::DFRDP, Op::DPDF))
    Context
        .emitFinding({Store, 1}, Store, " stores ", Store.getLink(1),
                     ", but only a DFRDP or a DPDF holds a pair of reals")
        .setExpected("DFRDP or DPDF")
        .setActual(Store.getLink(1))
        .setDeduplicationKey(DeduplicationKey::Node, Store.getId());
}

void checkBadAddress(const Access &A, RuleContext &Context) {
  const bool IsAbsolute = A.Address.Kind == AddressConstant::Absolute;
  const bool WritesLiteral =
      A.Address.Kind == AddressConstant::Literal && A.IsWrite;
  if ((!IsAbsolute && !WritesLiteral) || !A.isAtRoot())
    return;
  FindingBuilder &Builder =
      Context.emitFinding(A, A.Accessor, A.IsWrite ? " writes " : " reads ")
          .setExpected("the address of a variable")
          .setActual(A.Address.Root);
  if (IsAbsolute)
    Builder.setMessage("the absolute address ", A.Address.Offset);
  else
    Builder.setMessage("the literal constant at ", A.Address.Root);
}

} // namespace ili
