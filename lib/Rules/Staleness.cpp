// Rules on statements that the expander creates but never emits, and on call
// results that are reused after their inputs have changed.
#include "Rules/Checks.h"

#include <set>

namespace ili {

void checkStatementLost(const Routine &R, RuleContext &Context) {
  std::vector<Node> Candidates;
  std::vector<NodeId> CallsWithResult;
  for (const Node &N : R.getWalk().unusedNodes()) {
    if (N.role() == Role::Result)
      CallsWithResult.push_back(N.getLinkId(1));
    else if ((N.getKind() == Kind::Terminal || N.is(Op::JSR, Op::JSRA)) &&
             !N.getSymbols().wasEmitted(N.getId()))
      Candidates.push_back(N);
  }
  llvm::sort(CallsWithResult, std::less());
  for (const Node &N : Candidates)
    if (!std::binary_search(CallsWithResult.begin(), CallsWithResult.end(),
                            N.getId()))
      Context
          .emitFinding(N, N, " has side effects but was never added to a block")
          .setExpected("the root of a statement")
          .setActual("an unused node");
}

/// Returns the addresses from which the arguments of \p Call are loaded.
static std::set<NodeId> collectLoadedAddresses(const Node &Call,
                                               Budget &SearchBudget) {
  std::set<NodeId> Addresses;
  std::set<NodeId> Visited;
  std::vector<Node> Worklist{Call};
  while (!Worklist.empty() && SearchBudget.consume(8)) {
    const Node N = Worklist.back();
    Worklist.pop_back();
    // A CSE* explicitly refers to the earlier value.
    if (N.role() == Role::CSE || !Visited.insert(N.getId()).second)
      continue;
    if (N.role() == Role::Load)
      Addresses.insert(N.getAddress().getId());
    for (const unsigned Operand : OperandRange(N.getInfo().LinkMask))
      Worklist.push_back(N.getLink(Operand));
  }
  return Addresses;
}

/// The bridge caches the result of a JSR for the rest of its block.
void checkCallStale(const Use &U, RuleContext &Context) {
  if (U.PreviousStmt == nullptr || !U.Value.is(Op::JSR, Op::JSRA) ||
      U.PreviousStmt->getBlockIndex() != U.Stmt->getBlockIndex())
    return;
  const Routine &R = Context.getRoutine();
  const std::set<NodeId> Addresses =
      collectLoadedAddresses(U.Value, R.getBudget());
  // The previous statement may store one part of the result over an argument,
  // unless the call is the alternate of an operation.
  for (ListIndex Index = U.PreviousStmt->getIndex() + (U.InAlternate ? 0 : 1);
       Index < U.Stmt->getIndex() && R.getBudget().consume(); ++Index) {
    const Statement &Stmt = R.getStatement(Index);
    const Node &Store = Stmt.root();
    if (Store.role() != Role::Store ||
        Addresses.count(Store.getAddress().getId()) == 0)
      continue;
    Context
        .emitFinding(U, "the result of ", U.Value, " from statement ",
                     U.PreviousStmt->getNumber(),
                     " is reused after its argument ", describeName(Store),
                     " has been overwritten")
        .setExpected("a new call after the store to ", describeName(Store))
        .setActual("the result from statement ", U.PreviousStmt->getNumber())
        .addNote(Stmt, "the store is here")
        .setDeduplicationKey(DeduplicationKey::Node, U.Value.getId());
    return;
  }
}

} // namespace ili
