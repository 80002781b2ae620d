// Rules on atomic operations, and on the parts of a compare-and-exchange.
#include "Rules/Checks.h"

namespace ili {

void checkAtomicSize(const Node &N, RuleContext &Context) {
  if (N.isAtomic() && N.hasInvalidCode())
    emitSizeFinding(N, Context);
}

/// Returns the mask of the operands of \p N that hold a memory order.
static unsigned getMemoryOrderMask(const Node &N) {
  if (!N.isAtomic())
    return N.is(Op::CMPXCHG_DST) ? makeMask(2, 3) : 0;
  // The memory orders of a CMPXCHG* are in its CMPXCHG_DST.
  const OpcodeInfo &Info = N.getInfo();
  if (Info.Declared.Atomic == Atomicity::CompareExchange ||
      Info.OperandCount == 0 || N.is(Op::Foreign))
    return 0;
  return Info.LinkMask & makeMask(Info.OperandCount - 1);
}

void checkAtomicOrder(const Node &N, RuleContext &Context) {
  constexpr uint64_t MaxMemoryOrder = 6;
  for (const unsigned Operand : OperandRange(getMemoryOrderMask(N))) {
    const Node Order = N.getLink(Operand);
    // The bits of a constant whose value is unknown are 0.
    if (!Order.is(Op::ICON) ||
        Order.getSymbols().getConstantBits(Order.getOperand(1)).Words[0] >
            MaxMemoryOrder)
      Context
          .emitFinding({N, Operand}, "the memory order of ", N, " is ", Order,
                       ", which is not a constant from 0 to 6")
          .setExpected("an ICON from 0 to 6")
          .setActual(Order);
  }
}

void checkCmpxchgParts(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind != LinkErrorKind::CmpxchgDestination)
    return;
  if (Error.getTarget().is(Op::CMPXCHG_DST))
    emitLinkFinding(Error, Context,
                    ", which is valid only as operand 2 of a CMPXCHG*")
        .setExpected("a node other than CMPXCHG_DST");
  else
    emitLinkFinding(Error, Context, ", expected a CMPXCHG_DST")
        .setExpected("CMPXCHG_DST");
}

/// Without a CSE*, the bridge emits a separate cmpxchg for each CMPXCHG_OLD*
/// and CMPXCHG_SUCCESS.
void checkCmpxchgParts(const Node &Part, RuleContext &Context) {
  if (Part.is(Op::CMPXCHG_DST))
    return;
  const Node Operand = Part.getLink(1);
  const bool HasCSE = Operand.role() == Role::CSE;
  const Node Cmpxchg = HasCSE ? Operand.getLink(1) : Operand;
  if (Cmpxchg.getInfo().Declared.Atomic != Atomicity::CompareExchange)
    Context
        .emitFinding({Part, 1}, Part, " reads ", Cmpxchg,
                     ", which is not a compare-and-exchange")
        .setExpected("a CSE* of a CMPXCHG*")
        .setActual(Cmpxchg);
  else if (!HasCSE)
    // Nodes are visited in reverse order, so deduplication keeps the last part.
    Context
        .emitFinding({Part, 1}, Part, " reads ", Cmpxchg,
                     " without a CSE*, so each use executes it again")
        .setExpected("a CSE* of ", Cmpxchg)
        .setActual(Cmpxchg)
        .addNote(Cmpxchg, "the compare-and-exchange is here")
        .setDeduplicationKey(DeduplicationKey::Node, Cmpxchg.getId());
  else if (!Part.is(Op::CMPXCHG_SUCCESS) && Part.getKind() != Cmpxchg.getKind())
    Context
        .emitFinding({Part, 1}, Part, " has kind ", describeKind(Part),
                     ", but reads ", Cmpxchg, " of kind ",
                     describeKind(Cmpxchg))
        .setExpected(describeKind(Part))
        .setActual(describeKind(Cmpxchg), " from ", Cmpxchg);
}

} // namespace ili
