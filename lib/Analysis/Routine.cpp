#include "ili/Analysis/Routine.h"

#include "Analysis/ListReader.h"
#include "Analysis/Walk.h"
#include "ili/Analysis/ControlFlow.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {

Routine::Routine()
    : Lists(std::make_unique<ListReader>(*this)),
      NodeWalk(std::make_unique<Walk>(*this)) {}

Routine::Routine(const View &IR) : Routine() {
  reset(IR, /*IsRoutineScope=*/true);
  Lists->readRoutine();
  NodeWalk->visitStatements();
  NodeWalk->visitUnused();
  addStructuralFacts();
}

Routine::~Routine() = default;

void Routine::reset(const View &NewIR, bool IsRoutineScope) {
  IR = &NewIR;
  NullNode = getNode(0);
  ++Epoch;
  Facts = IR->Facts & Fact::InputFacts;
  if (!IR->HasUnknownBridge)
    Facts |= Fact::Bridge;
  if (IsRoutineScope)
    Facts |= Fact::RoutineScope;
  else
    Facts &= ~(Fact::WholeRoutine | Fact::Rewrites | Fact::Expansions);
  SearchBudget.reset(size_t{IR->Nodes.Count} + IR->Statements.Count +
                     IR->Blocks.Count);
  Lists->clear();
  NodeWalk->beginCheck();
}

void Routine::addStructuralFacts() {
  if ((Facts & Fact::RoutineScope) != 0 && !hasTruncatedList())
    Facts |= Fact::ValidLists;
  if (llvm::all_of(
          Lists->invalidRoots(),
          [](const Statement *Stmt) { return Stmt->root().exists(); }) &&
      llvm::none_of(NodeWalk->errors(), [](const LinkError &Error) {
        return isGraphError(Error.Kind);
      }))
    Facts |= Fact::ValidNodes;
}

bool Routine::hasControlFlowFacts(uint32_t Required) const {
  Facts |= getAnalysis<ControlFlow>().getFacts();
  return (Facts & Required) == Required;
}

Span<Node> Routine::nodes() const { return NodeWalk->nodes(); }

RoleRange Routine::nodes(Role NodeRole) const {
  return NodeWalk->nodes(NodeRole);
}

const Block *Routine::findBlockByLabel(int32_t Label) const {
  const auto It = llvm::partition_point(
      Labels, [&](const auto &Entry) { return Entry.first < Label; });
  return It != Labels.end() && It->first == Label ? &Blocks[It->second]
                                                  : nullptr;
}

bool Routine::hasRepeatedLabel() const {
  return std::adjacent_find(Labels.begin(), Labels.end(),
                            [](const auto &LHS, const auto &RHS) {
                              return LHS.first == RHS.first;
                            }) != Labels.end();
}

bool Routine::hasTruncatedList() const { return Lists->isTruncated(); }

} // namespace ili
