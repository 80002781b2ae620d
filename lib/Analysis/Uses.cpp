#include "ili/Analysis/Uses.h"

#include "Analysis/Walk.h"
#include "Target/NamePatterns.h"

#include <boost/container/small_vector.hpp>

#include <utility>

namespace ili {

static bool loadsControlTemporary(const Node &Load) {
  if (!Load.getLink(1).is(Op::ACON))
    return false;
  const std::string_view Name = getVariableName(Load);
  return matchesNameClass<NameClass::LoopTemporary>(Name) ||
         matchesNameClass<NameClass::PrologueTemporary>(Name);
}

void UseFinder::computeShortcuts() {
  const uint32_t Count = R.getView().Nodes.Count;
  States.reset(Count);
  for (const Node &N : R.getWalk().nodesWithAlternate())
    States.set(N.getId(), {});
  const auto Track = [&](const Node &N) {
    States.set(N.getId(), {true, 0, 0, 0});
  };
  for (const Role TrackedRole : {Role::Call, Role::AtomicUpdate, Role::CSE})
    for (const Node &N : R.nodes(TrackedRole))
      Track(N);
  for (const Node &Load : R.nodes(Role::Load))
    if (loadsControlTemporary(Load))
      Track(Load);

  // In an acyclic graph, the loop below writes each entry before it is read.
  if (Shortcuts.size() < Count || !R.hasFacts(Fact::ValidNodes))
    Shortcuts.assign(Count, 0);
  NodeId *const ShortcutOf = Shortcuts.data();
  for (const Node &N : R.nodes()) {
    const NodeId Id = N.getId();
    if (N.getInfo().NeedsAlternate)
      Track(N);
    NodeId Shortcut = 0;
    for (OperandRange Links(N.getInfo().LinkMask); !Links.empty(); ++Links)
      if (const auto Link =
              static_cast<NodeId>(N.getDeclaredOperand(Links.getIndex() + 1));
          Link < Count && ShortcutOf[Link] != 0)
        Shortcut = Shortcut == 0 || Shortcut == ShortcutOf[Link]
                       ? ShortcutOf[Link]
                       : Id;
    ShortcutOf[Id] = States.isSet(Id) ? Id : Shortcut;
  }
}

bool UseFinder::occursEarlierInBlock(const Node &Value, const Statement &Stmt) {
  const ListIndex Block = Stmt.getBlockIndex() + 1;
  boost::container::small_vector<NodeId, 64> Stack;
  for (NextToScan = std::max(NextToScan, Stmt.getBlock().getStartIndex());
       NextToScan < Stmt.getIndex(); ++NextToScan)
    Stack.push_back(R.getStatement(NextToScan).root().getId());
  while (!Stack.empty() && R.getBudget().consume()) {
    const NodeId Id = Stack.back();
    Stack.pop_back();
    if (!R.getView().Nodes.contains(Id) ||
        std::exchange(States.getOrCreate(Id).LastBlock, Block) == Block)
      continue;
    const Node N = R.getNode(Id);
    for (const unsigned Operand : N.linkOperands())
      Stack.push_back(N.getLinkId(Operand));
  }
  return States[Value.getId()].LastBlock == Block;
}

inline void UseFinder::enqueue(NodeId Id, bool InAlternate) {
  if (R.getView().Nodes.contains(Id) && Shortcuts[Id] != 0)
    Worklist.push_back({Shortcuts[Id], InAlternate});
}

inline void UseFinder::evaluate(WorkItem Item, const Statement &Stmt) {
  NodeState &State = States.getOrCreate(Item.Id);
  const ListIndex Current = Stmt.getIndex() + 1;
  const ListIndex Previous = std::exchange(State.LastStmt, Current);
  // Only a repeated evaluation can make the time or the memory superlinear.
  if (Previous == Current || (Previous != 0 && !R.getBudget().consume(16)))
    return;
  const Node N = R.getNode(Item.Id);
  if (Previous == 0)
    State.FirstStmt = Current;
  if (State.IsTracked)
    Uses.push_back({N, &Stmt, &R.getStatement(State.FirstStmt - 1),
                    Previous != 0 ? &R.getStatement(Previous - 1) : nullptr,
                    Item.InAlternate, false});
  // The arguments of a call are evaluated only with its first use.
  if (N.role() == Role::Call && Previous != 0)
    return;
  if (N.hasAlternate())
    return enqueue(N.getLinkId(AltOperand),
                   Item.InAlternate || N.role() != Role::Call);
  if (N.role() == Role::CSE) {
    const Node Operand = N.getLink(1);
    Uses.back().IsOperandAvailable =
        Operand.exists() && occursEarlierInBlock(Operand, Stmt);
    // Only a compare-and-exchange may be first evaluated through a CSE*.
    if (Uses.back().IsOperandAvailable ||
        (Operand.role() != Role::AtomicUpdate &&
         Operand.role() != Role::CmpxchgPart))
      return;
  }
  for (const unsigned Operand : OperandRange(N.getInfo().LinkMask))
    enqueue(N.getLinkId(Operand), Item.InAlternate);
}

void UseFinder::compute() {
  Uses.clear();
  if (!R.isDeepRoutineCheck())
    return;
  computeShortcuts();
  NextToScan = 0;
  Uses.reserve(R.statements().size());
  for (const Statement &Stmt : R.statements()) {
    enqueue(Stmt.root().getId(), /*InAlternate=*/false);
    while (!Worklist.empty()) {
      const WorkItem Item = Worklist.back();
      Worklist.pop_back();
      evaluate(Item, Stmt);
    }
  }
}

void OpenMpCalls::compute() {
  Calls.clear();
  for (const Use &U : R.getAnalysis<UseFinder>().uses())
    if (U.PreviousStmt == nullptr && callsOpenMp(U.Value))
      Calls.push_back(U);
}

} // namespace ili
