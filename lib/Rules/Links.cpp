// Rules on opcodes and links. Walk detects the errors; these rules report them.
#include "Rules/Checks.h"

namespace ili {

void checkOpcodeValid(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind != LinkErrorKind::InvalidOpcode)
    return;
  const Node &N = Error.User;
  const uint16_t Opcode = N.getRawOpcode();
  const char *Reason = " has an opcode that is not in the opcode table";
  if (Opcode == DeletedOpcode)
    Reason = " has been deleted, but is still referenced";
  else if (N.getInfo().NameLength != 0)
    Reason = " has an opcode that does not exist on this target";
  Context.emitFinding(Error, N, Reason)
      .setExpected("an opcode of the target")
      .setActual(N);
}

template <class... Ts>
static void reportDanglingLink(IRLocation Location, NodeId Target,
                               RuleContext &Context, const Ts &...Subject) {
  FindingBuilder &Builder = Context.emitFinding(Location, Subject...)
                                .setExpected("an existing node")
                                .setActual(Target, "^");
  if (Target == 0)
    Builder.setMessage(" is a null link");
  else
    Builder.setMessage(" is ", Target, "^, but the last node is ",
                       Context.getRoutine().getView().Nodes.Count - 1, "^");
}

void checkLinkRange(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind != LinkErrorKind::OutOfRange)
    return;
  if (Error.Operand == 0)
    reportDanglingLink(Error, Error.User.getId(), Context, "the node to check");
  else
    reportDanglingLink(Error, Error.getTarget().getId(), Context,
                       formatOperand(Error.Operand), Error.User);
}

void checkLinkRange(const Routine &R, RuleContext &Context) {
  for (const Statement *Stmt : R.getListReader().invalidRoots())
    if (!Stmt->root().exists())
      reportDanglingLink(*Stmt, Stmt->root().getId(), Context,
                         "the root of statement ", Stmt->getNumber());
}

void checkLinkAcyclic(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind == LinkErrorKind::Cycle)
    emitLinkFinding(Error, Context, ", which closes a cycle")
        .setExpected("a node that does not depend on ", Error.User);
}

/// Returns true if the offload expander relies on the bridge to convert the
/// operand: a runtime call to its result, or a scalar to the bits of a slot.
static bool isConvertedByBridge(const LinkError &Error) {
  const Node &User = Error.User;
  const Node Value = Error.getTarget();
  if (hasHostTrait(User.getView(), HostTrait::Offload) && callsOpenMp(Value))
    return true;
  return storesOffloadSlot(User) &&
         ((User.is(Op::STDP) && Value.is(Op::LDKR)) ||
          (User.is(Op::STSP) && Value.is(Op::LD)) ||
          (User.is(Op::STKR) && Value.is(Op::ICON)));
}

/// Returns true if \p Error is the ICON that a KLSHIFT shifts, or an AND's use
/// of such a shift. The bridge extends the constant and truncates the result.
static bool isInWidenedShift(const LinkError &Error) {
  const Node Shift = Error.User.is(Op::AND) ? Error.getTarget() : Error.User;
  return Shift.is(Op::KLSHIFT) && Shift.getLink(1).is(Op::ICON) &&
         (Error.User.is(Op::AND) || Error.Operand == 1);
}

void checkLinkKind(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind != LinkErrorKind::WrongKind)
    return;
  const Node Value = Error.getTarget();
  const DiagnosticArgument Expected =
      describeKinds(Error.User.getInfo().OperandKinds[Error.Operand - 1]);
  FindingBuilder &Builder =
      Context
          .emitFinding(Error, formatOperand(Error.Operand), Error.User,
                       " must have kind ", Expected, ", but ", Value,
                       " has kind ", describeKind(Value))
          .setExpected(Expected)
          .setActual(describeKind(Value), " from ", Value)
          .addNote(Value, "the operand is here");
  if (isConvertedByBridge(Error) || isRedefinedByFork(Error.User))
    Builder.setWaiverTag(WaiverTag::ConversionLeftToBridge);
  else if (isInWidenedShift(Error))
    Builder.setWaiverTag(WaiverTag::WidenedShift);
}

void checkLinkNotTerminal(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind == LinkErrorKind::Terminal)
    emitLinkFinding(Error, Context, ", which has no result")
        .setExpected("a node with a result")
        .addNote(Error.getTarget(), "the operand is here");
}

/// Returns true if \p Alternate is a DFR* of a callee that returns the real
/// type that \p N needs, so that only the opcode of the DFR* is wrong.
static bool hasWrongResultOpcode(const Node &N, const Node &Alternate) {
  const Node Call = Alternate.getLink(1);
  if (Alternate.role() != Role::Result || !Call.is(Op::JSR, Op::QJSR))
    return false;
  const DataType Type = Call.getSymbols().getCallee(Call.getOperand(1)).Result;
  return Type.Class == TypeClass::Real && matchesTypeClass(N, Type);
}

/// The bridge translates the alternate instead of the node, and does not follow
/// a second alternate.
void checkAltResult(const Node &N, RuleContext &Context) {
  if (N.role() == Role::Call)
    return;
  const Node Alternate = N.getAlternate();
  if (Alternate.getKind() != N.getKind() &&
      (Alternate.getInfo().ResultKinds & N.getInfo().ResultKinds) == 0) {
    FindingBuilder &Builder =
        Context
            .emitFinding({N, AltOperand}, N, " has kind ", describeKind(N),
                         ", but its alternate ", Alternate, " has kind ",
                         describeKind(Alternate))
            .setExpected(describeKind(N))
            .setActual(describeKind(Alternate), " from ", Alternate);
    // The bridge takes the type from the callee, so the value is correct.
    if (hasWrongResultOpcode(N, Alternate))
      Builder.setSeverity(Severity::Warning)
          .setDeduplicationKey(DeduplicationKey::Node, Alternate.getId());
  } else if (Alternate.hasAlternate()) {
    Context
        .emitFinding({N, AltOperand}, "the alternate ", Alternate, " of ", N,
                     " has an alternate of its own, which the bridge ignores")
        .setExpected("a node without an alternate")
        .setActual(Alternate, " with the alternate ", Alternate.getAlternate());
  }
}

} // namespace ili
