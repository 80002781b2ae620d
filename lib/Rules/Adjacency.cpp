// Rules on the order of evaluation: which nodes must precede or follow others,
// and which may be evaluated only once.
#include "Rules/Checks.h"

namespace ili {

void checkSincosPair(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind != LinkErrorKind::SinCos)
    return;
  const bool IsSingle = Error.User.is(Op::FNSIN, Op::FNCOS);
  const char *Expected = IsSingle ? "FSINCOS" : "DSINCOS";
  if (IsSingle || Error.User.is(Op::DNSIN, Op::DNCOS))
    emitLinkFinding(Error, Context, ", expected ", Expected)
        .setExpected(Expected);
  else
    emitLinkFinding(Error, Context, ", which only *NSIN and *NCOS can use")
        .setExpected("a node other than *SINCOS");
}

/// If no earlier statement has evaluated the operand, the bridge evaluates it
/// here, after the stores that it was meant to precede.
void checkCseEvaluated(const Use &U, RuleContext &Context) {
  if (U.Value.role() != Role::CSE || U.IsOperandAvailable)
    return;
  const Node Operand = U.Value.getLink(1);
  if (Operand.exists() && Operand.role() != Role::CmpxchgPart &&
      Operand.getInfo().Declared.Atomic != Atomicity::CompareExchange)
    Context
        .emitFinding(U, U.Value, " reuses ", Operand,
                     ", which no earlier statement of the block evaluates")
        .setExpected("a value from an earlier statement of the block")
        .setActual(Operand);
}

static bool isRepeatedCall(const Use &U) {
  return U.PreviousStmt != nullptr && U.Value.is(Op::JSR, Op::JSRA);
}

/// The bridge discards its cached call results at each label.
void checkCallOneBlock(const Use &U, RuleContext &Context) {
  if (!isRepeatedCall(U) ||
      U.PreviousStmt->getBlockIndex() == U.Stmt->getBlockIndex())
    return;
  const uint32_t PreviousBlock = U.PreviousStmt->getBlock().getNumber();
  Context
      .emitFinding(U, U.Value, " is used in blocks ", PreviousBlock, " and ",
                   U.Stmt->getBlock().getNumber(),
                   ", so the call may be executed twice")
      .setExpected("uses in one block")
      .setActual("an earlier use in block ", PreviousBlock)
      .addNote(*U.PreviousStmt, "the earlier use is here")
      .setDeduplicationKey(DeduplicationKey::Node, U.Value.getId());
}

/// Returns true if the bridge translates \p Call as the statement \p Stmt, and
/// so does not cache its result for the rest of the block.
static bool discardsResult(const Statement &Stmt, const Node &Call) {
  const Node &Root = Stmt.root();
  return Root.getId() == Call.getId() ||
         (Root.is(Op::DFRSP, Op::DFRDP, Op::DFRQP, Op::DFRCS) &&
          !Root.hasAlternate() && Root.getLinkId(1) == Call.getId());
}

void checkSideEffectOnce(const Use &U, RuleContext &Context) {
  if (U.PreviousStmt == nullptr)
    return;
  const Statement &First = *U.FirstStmt;
  if (U.Value.role() == Role::AtomicUpdate ||
      (isRepeatedCall(U) && First.getBlockIndex() == U.Stmt->getBlockIndex() &&
       discardsResult(First, U.Value)))
    Context
        .emitFinding(U, U.Value, " has side effects, but statements ",
                     First.getNumber(), " and ", U.Stmt->getNumber(),
                     " both execute it")
        .setExpected("one statement")
        .setActual("statements ", First.getNumber(), " and ",
                   U.Stmt->getNumber())
        .addNote(First, "it is first executed here")
        .setDeduplicationKey(DeduplicationKey::Node, U.Value.getId());
}

/// The bridge emits the return at the MV*.
void checkResultThenExit(const Statement &Move, RuleContext &Context) {
  if (Move.root().role() != Role::ResultMove)
    return;
  const Routine &R = Move.getRoutine();
  ListIndex JumpCount = 0;
  for (ListIndex Index = Move.getIndex() + 1;
       Index < R.statements().size() && R.getBudget().consume();) {
    const Statement &Stmt = R.getStatement(Index);
    const Node &Root = Stmt.root();
    if (Root.is(Op::EXIT))
      return;
    if (Root.is(Op::LABEL)) {
      ++Index;
    } else if (Root.is(Op::JMP) && ++JumpCount <= R.blocks().size()) {
      // The successor of a jump to an undefined label is unknown.
      const Block *Target = R.findBlockByLabel(Root.getOperand(1));
      Index = Target != nullptr ? Target->getStartIndex() : NoListIndex;
    } else {
      Context
          .emitFinding(Move, "the routine returns at ", Move.root(), ", so ",
                       Root, " after it is never executed")
          .setExpected("EXIT")
          .setActual(Root)
          .addNote(Stmt, "the unreachable statement is here");
      return;
    }
  }
}

} // namespace ili
