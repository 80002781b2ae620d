#include "Verify/Checker.h"

#include "Analysis/ListReader.h"
#include "Analysis/Walk.h"

#include <utility>

namespace ili {

Result Checker::check(const View &IR, CheckScope Scope, uint32_t Id,
                      Level Depth) {
  const bool WasDeep = std::exchange(R.IsDeep, Depth == Level::Deep);
  // Only a deep check has visited the operands of its nodes, and the rules on a
  // whole routine need all nodes to be listed.
  if (OpenWalkCount == 0 || !WasDeep || !R.IsDeep ||
      Scope == CheckScope::Routine)
    R.NodeWalk->clearVisited();
  if (OpenWalkCount == 0)
    Filter.clear();
  R.reset(IR, Scope == CheckScope::Routine);
  if (Scope == CheckScope::Rewrites)
    R.Facts |= IR.Facts & (Fact::Rewrites | Fact::Expansions);
  readLists(Scope, Id);
  walkNodes(Scope, Id, Depth);
  R.addStructuralFacts();
  runRules(Depth);

  Result Outcome{{}, R.getKnownFacts(), Depth};
  if (!Builders.empty())
    Outcome.Findings = Filter.filter(R, Builders, Outcome.SuppressedBy);
  Builders.clear();
  return Outcome;
}

void Checker::beginWalk() {
  if (OpenWalkCount++ != 0)
    return;
  R.NodeWalk->clearVisited();
  Filter.clear();
}

void Checker::readLists(CheckScope Scope, uint32_t Id) {
  if (Scope == CheckScope::Routine)
    R.Lists->readRoutine();
  else if (Scope == CheckScope::Block)
    R.Lists->readBlock(Id);
  else if (Scope == CheckScope::Statement)
    R.Lists->readStatement(Id);
}

void Checker::walkNodes(CheckScope Scope, uint32_t Id, Level Depth) {
  Walk &NodeWalk = *R.NodeWalk;
  if (Scope == CheckScope::NewNode || Scope == CheckScope::Node) {
    const Node N = R.getNode(Id);
    if (!N.exists())
      NodeWalk.checkOpcode(N);
    else if (Scope == CheckScope::NewNode && !isAlwaysUsed(N))
      NodeWalk.visitShallow(N, Walk::Unused);
    else if (Depth == Level::Shallow)
      NodeWalk.visitShallow(N, NoListIndex);
    else if (Depth == Level::Deep)
      NodeWalk.visit(N);
  } else if (Depth == Level::Deep) {
    NodeWalk.visitStatements();
    if (Scope == CheckScope::Routine)
      NodeWalk.visitUnused();
  } else if (Depth == Level::Shallow) {
    for (const Statement &Stmt : R.statements())
      NodeWalk.visitShallow(Stmt.root(), Stmt.getIndex());
  } else if (Depth == Level::Statement) {
    for (const Statement *Stmt : R.Lists->invalidRoots())
      if (Stmt->root().exists())
        NodeWalk.checkOpcode(Stmt->root());
  }
}

void Checker::runRules(Level Depth) {
  for (const Rule Id : getAllRules()) {
    if (Rules.isDisabled(Id))
      continue;
    const RuleInfo &Info = getRuleInfo(Id);
    if (Depth < Info.MinLevel || !R.hasFacts(Info.RequiredFacts))
      continue;
    RuleContext Context(R, Id, Builders);
    Info.Check(R, Context);
    // If the budget ran out, the rule has seen an incomplete analysis.
    if (R.getBudget().isExhausted() && !R.hasFacts(Info.RequiredFacts))
      while (!Builders.empty() && Builders.back().Result.RuleId == Id)
        Builders.pop_back();
  }
}

} // namespace ili
