// Rules on the root of a statement, and on the flags that classify it.
#include "Rules/Checks.h"

namespace ili {

void checkRootOpcode(const Statement &Stmt, RuleContext &Context) {
  const Node &Root = Stmt.root();
  if ((Root.getInfo().ResultKinds & makeMask(Kind::Terminal, Kind::Call)) ==
          0 &&
      Root.role() != Role::Result)
    Context
        .emitFinding(Stmt, "the root of statement ", Stmt.getNumber(), " is ",
                     Root, ", which is an operand of kind ", describeKind(Root),
                     " and not a statement")
        .setExpected("a store, a branch, a call or another terminal")
        .setActual("a node of kind ", describeKind(Root))
        .setDeduplicationKey(DeduplicationKey::Node, Root.getId());
}

/// Reports that \p Flag, spelled \p FlagName, disagrees with whether the root
/// of \p Stmt is a \p Noun.
static void reportStatementFlag(const Statement &Stmt, StatementFlag Flag,
                                const char *FlagName, const char *Noun,
                                RuleContext &Context) {
  const bool IsSet = Stmt.hasFlag(Flag);
  Context
      .emitFinding(Stmt, "statement ", Stmt.getNumber(),
                   IsSet ? " has" : " lacks", " the flag ", FlagName,
                   ", but its root ", Stmt.root(),
                   IsSet ? " is not a " : " is a ", Noun)
      .setExpected(FlagName, IsSet ? " clear" : " set")
      .setActual(FlagName, IsSet ? " set" : " clear")
      .setDeduplicationKey(DeduplicationKey::Node, Stmt.root().getId());
}

/// The bridge selects the translation of a statement by BR, ST and EX.
void checkFlagBranch(const Statement &Stmt, RuleContext &Context) {
  if (Stmt.hasFlag(StatementFlag::Branches) !=
      (Stmt.root().getOpClass() == OpClass::Branch))
    reportStatementFlag(Stmt, StatementFlag::Branches, "BR", "branch", Context);
}

void checkFlagStore(const Statement &Stmt, RuleContext &Context) {
  if (Stmt.hasFlag(StatementFlag::Stores) !=
      (Stmt.root().getOpClass() == OpClass::Store))
    reportStatementFlag(Stmt, StatementFlag::Stores, "ST", "store", Context);
}

void checkFlagCall(const Statement &Stmt, RuleContext &Context) {
  const Role RootRole = Stmt.root().role();
  if ((RootRole == Role::Call || RootRole == Role::Result) &&
      !Stmt.hasFlag(StatementFlag::Calls))
    reportStatementFlag(Stmt, StatementFlag::Calls, "EX", "call", Context);
}

void checkFlagQjsr(const Use &U, RuleContext &Context) {
  if (U.Value.is(Op::QJSR) && !U.InAlternate &&
      !U.Stmt->getBlock().hasFlag(BlockFlag::MathCall))
    Context
        .emitFinding(U, "block ", U.Stmt->getBlock().getNumber(), " evaluates ",
                     U.Value, ", but lacks the flag QJSR")
        .setExpected("QJSR set")
        .setActual("QJSR clear");
}

} // namespace ili
