#include "Analysis/Walk.h"

#include <llvm/Support/Compiler.h>

#include <utility>

namespace ili {

void Walk::beginCheck() {
  const uint32_t Count = R.getView().Nodes.Count;
  Visited.grow(Count);
  if (Nodes.size() < Count) {
    const auto Grow = [&](auto &Buffer) {
      Buffer.clear();
      Buffer.resize(Count, boost::container::default_init);
    };
    Grow(Nodes);
    Grow(PrevOfRole);
    Grow(Stack);
  }
  UsedCount = UnusedCount = 0;
  LastOfRole.fill(NoListIndex);
  WithAlternate.clear();
  Errors.clear();
}

void Walk::clearVisited() {
  Visited.clear();
  InvalidLinks.clear();
}

void Walk::addError(const LinkError &Error) {
  if (InvalidLinks.emplace(Error.User.getId(), Error.Operand).second)
    Errors.push_back(Error);
}

void Walk::checkOpcode(const Node &N) {
  if (!N.isValid())
    addError({N, 0,
              N.exists() ? LinkErrorKind::InvalidOpcode
                         : LinkErrorKind::OutOfRange});
}

NodeId Walk::getPendingLink(const Frame &User) const {
  return R.getNode(User.Id).getLinkId(*User.Pending);
}

/// Nodes are created after their operands, so the wrong link of a cycle is
/// probably one to a higher id, and need not be the back edge at \p Top.
void Walk::recordCycle(const Frame *Top) {
  // Without a limit, many cycles through one long path take quadratic time.
  constexpr ptrdiff_t MaxFrames = 256;
  const NodeId CycleStart = getPendingLink(*Top);
  const Frame *Link = Top;
  for (; *Link->Pending == AltOperand || getPendingLink(*Link) < Link->Id;
       --Link)
    if (Link->Id == CycleStart || Top - Link == MaxFrames) {
      Link = Top;
      break;
    }
  addError({R.getNode(Link->Id), *Link->Pending, LinkErrorKind::Cycle});
}

[[gnu::cold, gnu::noinline]] void Walk::recordOperandError(const Frame *Top,
                                                           ListIndex Stmt) {
  const unsigned Operand = *Top->Pending;
  const NodeId Target = getPendingLink(*Top);
  if (R.getView().Nodes.contains(Target) && Visited.isSet(Target) &&
      Visited[Target].ResultKinds == 0)
    return recordCycle(Top);
  const std::optional<LinkErrorKind> Kind =
      classifyOperandError(R.getNode(Top->Id), Operand);
  if (Kind && (Stmt != Unused || appliesToUnusedNodes(*Kind)))
    addError({R.getNode(Top->Id), Operand, *Kind});
}

/// Returns the links of node \p Id. Records the node if its opcode is invalid
/// or it has an alternate.
[[gnu::cold, gnu::noinline]] OperandRange
Walk::getLinksToVisit(NodeId Id, ListIndex Stmt) {
  const Node N = R.getNode(Id);
  checkOpcode(N);
  if (N.isValid() && N.hasAlternate() && Stmt != Unused)
    WithAlternate.push_back(N);
  return N.linkOperands();
}

inline void Walk::appendNode(const Node &N, size_t Index) {
  const auto NodeRole = static_cast<size_t>(N.role());
  Nodes[Index] = N;
  PrevOfRole[Index] =
      std::exchange(LastOfRole[NodeRole], static_cast<uint32_t>(Index));
}

/// \p GetNextRoot(Stmt) returns the id of an unvisited node and sets the
/// position of its statement, or returns 0 at the end.
template <class NextRootFn>
[[gnu::flatten]] void Walk::visitRoots(NextRootFn GetNextRoot) {
  // This loop dominates the cost of a check, so its inputs are copied to locals
  // that no store can alias, and the top frame is kept out of the stack.
  const View &IR = R.getView();
  const NodeArray Array = IR.Nodes;
  const OpcodeTable Opcodes = IR.Opcodes;
  auto *const States = Visited.data();
  const uint32_t Epoch = Visited.getEpoch();
  Frame *const Bottom = Stack.data();
  size_t Count = UsedCount;
  ListIndex Stmt = NoListIndex;
  // A null link then fails the test of its kind.
  States[0] = {Epoch, {NoListIndex, 0}};

  const auto Enter = [&](NodeId Id) {
    const char *Record = Array.getRecord(Id);
    const OpcodeInfo &Info =
        getOpcodeInfo(Opcodes, readField<uint16_t>(Record, Array.Opcode));
    States[Id] = {Epoch, {Stmt, 0}};
    const bool HasOnlyDeclaredLinks =
        Info.isValid() &&
        readField<NodeId>(Record, Array.Operands[AltOperand - 1]) == 0;
    return Frame{Record, &Info, Id,
                 LLVM_LIKELY(HasOnlyDeclaredLinks) ? OperandRange(Info.LinkMask)
                                                   : getLinksToVisit(Id, Stmt)};
  };
  while (const NodeId Root = GetNextRoot(Stmt)) {
    Frame *Top = Bottom;
    for (Frame Current = Enter(Root);;) {
      KindSet Kinds = 0;
      if (Current.Pending.empty()) {
        Kinds = States[Current.Id].Value.ResultKinds =
            Current.Info->ResultKinds;
        appendNode(
            {IR, Current.Id, Current.Record + Array.Operands[0], *Current.Info},
            Count++);
        if (Top == Bottom)
          break;
        Current = *--Top;
      } else if (const auto Id = readField<NodeId>(
                     Current.Record,
                     Array.Operands[Current.Pending.getIndex()]);
                 LLVM_LIKELY(Id < Array.Count)) {
        if (States[Id].Epoch != Epoch) {
          *Top++ = Current;
          Current = Enter(Id);
          continue;
        }
        Kinds = States[Id].Value.ResultKinds;
      }
      if (LLVM_UNLIKELY(!acceptsKinds(*Current.Info,
                                      Current.Pending.getIndex() + 1, Kinds))) {
        *Top = Current;
        recordOperandError(Top, Stmt);
      }
      ++Current.Pending;
    }
  }
  UsedCount = static_cast<uint32_t>(Count);
}

void Walk::visitStatements() {
  auto It = R.statements().begin();
  const auto End = R.statements().end();
  visitRoots([&](ListIndex &Stmt) -> NodeId {
    while (It != End)
      if (const Statement &Current = *It++; isUnvisited(Current.root())) {
        Stmt = Current.getIndex();
        return Current.root().getId();
      }
    return 0;
  });
}

void Walk::visit(const Node &Root) {
  visitRoots([&](ListIndex &) { return isUnvisited(Root) ? Root.getId() : 0; });
}

void Walk::visitUnused() {
  const uint32_t SavedCount = UsedCount;
  const std::array<uint32_t, RoleCount> SavedLastOfRole = LastOfRole;
  const NodeId End = R.getView().Nodes.Count;
  NodeId Id = 0;
  visitRoots([&](ListIndex &Stmt) -> NodeId {
    Stmt = Unused;
    while (++Id < End)
      if (!Visited.isSet(Id) && R.getNode(Id).getRawOpcode() != DeletedOpcode)
        return Id;
    return 0;
  });
  // The unused nodes stay in Nodes, but outside nodes().
  UnusedCount = std::exchange(UsedCount, SavedCount) - SavedCount;
  LastOfRole = SavedLastOfRole;
}

void Walk::visitShallow(const Node &N, ListIndex Stmt) {
  if (!isUnvisited(N))
    return;
  Visited.set(N.getId(), {Stmt, N.getInfo().ResultKinds});
  for (Frame Top{nullptr, nullptr, N.getId(), getLinksToVisit(N.getId(), Stmt)};
       !Top.Pending.empty(); ++Top.Pending)
    if (!isLinkValid(N, *Top.Pending, N.getLinkId(*Top.Pending)))
      recordOperandError(&Top, Stmt);
  if (Stmt != Unused)
    appendNode(N, UsedCount++);
}

} // namespace ili
