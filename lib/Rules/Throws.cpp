// Rules on calls that can throw, and on the CAN_THROW flag of statements.
#include "Rules/Checks.h"

namespace ili {

/// Returns the label that \p Call unwinds to, -1 if the exception leaves the
/// routine, or 0 if \p Call cannot throw or is not a call.
static int32_t getThrowLabel(Node Call) {
  if (Call.is(Op::JSR, Op::JSRA))
    Call = Call.getAlternate();
  return Call.role() == Role::GenericCall && Call.getInfo().OperandCount != 0
             ? Call.getOperand(Call.getInfo().OperandCount)
             : 0;
}

/// Returns the call whose result \p Root stores, or an invalid node.
static Node getStoredCall(const Node &Root) {
  const bool StoresResult = Root.getOpClass() == OpClass::Store &&
                            (Root.getInfo().LinkMask & 1) != 0 &&
                            Root.getLink(1).role() == Role::Result;
  return StoresResult ? Root.getLink(1).getLink(1) : Node(Root.getView(), 0);
}

/// Returns the node whose throw label applies to the statement with \p Root.
static Node getThrowingNode(const Node &Root) {
  return Root.getOpClass() == OpClass::Store ? getStoredCall(Root) : Root;
}

void checkThrowLabel(const Node &Call, RuleContext &Context) {
  const int32_t Label = getThrowLabel(Call);
  const Routine &R = Context.getRoutine();
  if (Label == 0 || Label == -1 ||
      (Label > 0 && (!R.hasFacts(Fact::WholeRoutine | Fact::ValidLists) ||
                     R.findBlockByLabel(Label) != nullptr)))
    return;
  Context
      .emitFinding({Call, Call.getInfo().OperandCount}, "the throw label of ",
                   Call, " is ", Label,
                   ", which is not 0, -1 or the label of a block")
      .setExpected("0, -1 or the label of a block")
      .setActual(Label);
}

void checkThrowFlag(const Statement &Stmt, RuleContext &Context) {
  const Node &Root = Stmt.root();
  if (Stmt.hasFlag(StatementFlag::CanThrow)) {
    if (getThrowLabel(getThrowingNode(Root)) == 0)
      Context
          .emitFinding(Stmt, "statement ", Stmt.getNumber(),
                       " has the flag CAN_THROW, but its root ", Root,
                       " cannot throw")
          .setExpected("a call with a throw label, or the store of its result")
          .setActual(Root);
  } else if (Root.role() == Role::Call && getThrowLabel(Root) != 0) {
    Context
        .emitFinding(Stmt, "statement ", Stmt.getNumber(),
                     " lacks the flag CAN_THROW, but its root ", Root,
                     " has the throw label ", getThrowLabel(Root))
        .setExpected("CAN_THROW set")
        .setActual("CAN_THROW clear")
        .setDeduplicationKey(DeduplicationKey::Node,
                             Root.getAlternate().getId());
  }
}

/// The exception edge leaves after the last store of a result, so that both
/// halves of a pair are stored in one block.
void checkThrowPair(const Statement &Stmt, RuleContext &Context) {
  const Node &Root = Stmt.root();
  if (Root.getOpClass() != OpClass::Store ||
      Root.getLink(1).role() != Role::Result)
    return;
  const Node Call = getStoredCall(Root);
  const int32_t Label = getThrowLabel(Call);
  if (Label == 0)
    return;
  const StatementArray &List = Root.getView().Statements;
  const Node NextCall = getStoredCall(
      Node(Root.getView(),
           Stmt.endsBlock() ? 0 : List.getField(Stmt.getNextId(), List.Root)));
  const bool CanThrow = Stmt.hasFlag(StatementFlag::CanThrow);
  if (CanThrow && NextCall.getId() == Call.getId())
    Context
        .emitFinding(Stmt, "statement ", Stmt.getNumber(),
                     " has the flag CAN_THROW, but is not the last store of "
                     "the result of ",
                     Call)
        .setExpected("CAN_THROW clear")
        .setActual("CAN_THROW set")
        .setDeduplicationKey(DeduplicationKey::Node, Root.getId());
  // The halves of a pair may read two copies of the call, so compare labels.
  else if (!CanThrow && getThrowLabel(NextCall) != Label)
    Context
        .emitFinding(Stmt, "statement ", Stmt.getNumber(),
                     " lacks the flag CAN_THROW, but is the last store of the "
                     "result of ",
                     Call, ", which can throw")
        .setExpected("CAN_THROW set")
        .setActual("CAN_THROW clear")
        .setDeduplicationKey(DeduplicationKey::Node,
                             Call.getAlternate().getId());
}

void checkThrowEndsBlock(const Statement &Stmt, RuleContext &Context) {
  const int32_t OptLevel = Context.getRoutine().getView().OptLevel;
  if (Stmt.hasFlag(StatementFlag::CanThrow) && OptLevel >= 2 &&
      !Stmt.endsBlock() && getThrowLabel(getThrowingNode(Stmt.root())) != 0)
    Context
        .emitFinding(Stmt, Stmt.root(),
                     " can throw, so it must end its block at -O", OptLevel)
        .setExpected("the end of the block")
        .setActual("another statement")
        .setDeduplicationKey(DeduplicationKey::Node, Stmt.root().getId());
}

} // namespace ili
