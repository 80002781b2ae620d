#include "ili/Analysis/ControlFlow.h"

#include "Analysis/ListReader.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace ili {

Vertex ControlFlow::countSplitsBefore(ListIndex StmtIndex) const {
  return static_cast<Vertex>(llvm::lower_bound(Splits, StmtIndex) -
                             Splits.begin());
}

void ControlFlow::addBranch(const Statement &From, int32_t Label) {
  if (const Block *Target = R.findBlockByLabel(Label))
    Branches.push_back({From, *Target});
  else
    Facts &= ~Fact::ValidControlFlow;
}

void ControlFlow::addBranches(const Statement &From) {
  const Node &Root = From.root();
  if (!From.endsBlock()) {
    Splits.push_back(From.getIndex());
    if (isJump(Root))
      Facts &= ~Fact::ValidControlFlow;
  }
  if (const unsigned Operand = getLabelOperand(Root))
    addBranch(From, Root.getOperand(Operand));
  else
    Facts &= ~Fact::JumpTables;
  if (!isSwitch(Root))
    return;
  std::vector<int32_t> Labels;
  Root.getSymbols().getCaseLabels(Root.getOperand(3), Labels);
  if (Labels.empty())
    Facts &= ~Fact::JumpTables;
  for (const int32_t Label : Labels)
    addBranch(From, Label);
}

void ControlFlow::compute() {
  Facts = Fact::JumpTables | Fact::ValidControlFlow | Fact::ValidLoops;
  HasGraph = false;
  HasTree = {};
  Branches.clear();
  Splits.clear();
  if (!R.isDeepRoutineCheck() || (R.getKnownFacts() & Fact::ValidLists) == 0) {
    Facts = 0;
    return;
  }
  if (R.hasRepeatedLabel() || !R.getListReader().invalidRoots().empty())
    Facts &= ~Fact::ValidControlFlow;
  for (const Statement *Stmt : R.nonStoreStatements())
    if (Stmt->root().role() == Role::Branch)
      addBranches(*Stmt);
  if (llvm::any_of(Branches,
                   [&](const Branch &Edge) { return isLoopSideEntry(Edge); }))
    Facts &= ~Fact::ValidLoops;
}

bool ControlFlow::isLoopSideEntry(const Branch &Edge) const {
  if (!Edge.Target.hasFlag(BlockFlag::Head) || !isReachable(Edge.From))
    return false;
  return Edge.isBackEdge()
             ? !getDominators().dominates(getStartVertex(Edge.Target),
                                          getVertex(Edge.From))
             : Edge.From.getBlockIndex() + 1 != Edge.Target.getIndex();
}

const Graph &ControlFlow::getGraph() const {
  if (std::exchange(HasGraph, true))
    return CFG;
  CFG.reset(getExit() + 1);
  for (const Branch &Edge : Branches)
    CFG.addEdge(getVertex(Edge.From), getStartVertex(Edge.Target));

  auto Split = Splits.begin();
  Vertex V = Entry + 1;
  for (const Block &B : R.blocks()) {
    if (B.getIndex() == 0 || B.hasFlag(BlockFlag::Entry))
      CFG.addEdge(Entry, V);
    for (; Split != Splits.end() && *Split < B.getEndIndex(); ++Split, ++V)
      CFG.addEdge(V, V + 1);
    if (!isJump(B.getLastRoot()))
      CFG.addEdge(V, V + 1);
    ++V;
  }
  return CFG;
}

const Dominators &ControlFlow::getTree(Direction Dir) const {
  if (!std::exchange(HasTree[Dir], true))
    Trees[Dir].compute(getGraph(), Dir == Forward ? Entry : getExit(), Dir);
  return Trees[Dir];
}

} // namespace ili
