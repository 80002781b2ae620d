// The OpenMP runtime calls that begin and end a region.
#include "Rules/Checks.h"
#include "Target/RuntimeFunctions.h"

#include <unordered_set>

namespace ili {
namespace {

/// A call that begins or ends a region.
struct RegionBoundary {
  OpenMpRegion Region;
  /// The vertex at which the call takes effect.
  Vertex At;
  const Use *Call;
  bool IsBegin;
};

} // namespace

/// Returns the vertex at which the threads that got a non-zero result from
/// \p Call continue, or nullopt if its statement does not branch on it.
static std::optional<Vertex> findGuardedVertex(const ControlFlow &Flow,
                                               const Use &Call) {
  const Node Branch = Call.Stmt->root();
  if (Branch.is(Op::ICJMPZ) && Branch.getCode() == Equal)
    return Flow.getVertex(*Call.Stmt) + 1;
  if (Branch.is(Op::ICJMPZ) && Branch.getCode() == NotEqual)
    return Flow.getStartVertex(
        *Call.Stmt->getRoutine().findBlockByLabel(Branch.getOperand(3)));
  return std::nullopt;
}

static llvm::ArrayRef<RegionBoundary>
getBoundariesAt(llvm::ArrayRef<RegionBoundary> Boundaries, Vertex V) {
  const RegionBoundary *First = llvm::partition_point(
      Boundaries, [&](const RegionBoundary &B) { return B.At < V; });
  return Boundaries.drop_front(First - Boundaries.begin())
      .take_while([&](const RegionBoundary &B) { return B.At == V; });
}

/// Returns true if some path from \p Begin reaches the exit inside the region.
/// Different paths may end it with different calls, none of which
/// post-dominates \p Begin: an I/O statement releases its lock before each of
/// its END and ERR jumps.
static bool reachesExitInRegion(RuleContext &Context,
                                llvm::ArrayRef<RegionBoundary> Boundaries,
                                const RegionBoundary &Begin) {
  const ControlFlow &Flow = Context.getRoutine().getAnalysis<ControlFlow>();
  std::unordered_set<Vertex> Visited{Begin.At};
  // Each vertex is paired with the nesting depth at its start.
  std::vector<std::pair<Vertex, uint32_t>> Worklist{{Begin.At, 0}};
  while (!Worklist.empty() && getBudget(Context).consume(4)) {
    auto [V, Depth] = Worklist.back();
    Worklist.pop_back();
    if (V == Flow.getExit())
      return true;
    for (const RegionBoundary &Boundary : getBoundariesAt(Boundaries, V))
      if (Depth != 0 || &Boundary == &Begin)
        Depth = Boundary.IsBegin ? Depth + 1 : Depth - 1;
    for (const Vertex Successor : Flow.getGraph().neighbors(V, Forward))
      if (Depth != 0 && Visited.insert(Successor).second)
        Worklist.emplace_back(Successor, Depth);
  }
  return false;
}

static void reportUnendedRegion(const RegionBoundary &Begin,
                                RuleContext &Context) {
  const Use &Call = *Begin.Call;
  const char *End = getRegionEnd(Begin.Region).Name;
  FindingBuilder &Builder =
      Context
          .emitFinding(Call, "a path from the call to ",
                       describeSymbol(Call.Value.getOperand(1)),
                       " reaches the exit without calling '", End, "'")
          .setExpected("a call of ", End, " on every path to the exit")
          .setActual("a path without one");
  // SECTIONS distributes its work as a static loop.
  if (Begin.Region == OpenMpRegion::StaticLoop &&
      Call.Stmt->getBlock().hasFlag(BlockFlag::Section))
    Builder.setWaiverTag(WaiverTag::SectionsWithoutFini);
}

/// Checks the \p Boundaries of one kind of region. Walks the post-dominator
/// tree from the exit, counting the ends that every path has yet to pass; each
/// begin consumes one.
static void checkRegions(const ControlFlow &Flow,
                         llvm::ArrayRef<RegionBoundary> Boundaries,
                         RuleContext &Context) {
  const Dominators &PostDominators = Flow.getPostDominators();
  std::vector<uint32_t> PendingEnds(Flow.getGraph().size());
  for (uint32_t Index = 0; Index < PostDominators.getReachableCount();
       ++Index) {
    const Vertex V = PostDominators.getReachableVertex(Index);
    uint32_t EndCount = PendingEnds[PostDominators.getImmediateDominator(V)];
    for (const RegionBoundary &Boundary :
         llvm::reverse(getBoundariesAt(Boundaries, V))) {
      if (!Boundary.IsBegin)
        ++EndCount;
      else if (EndCount != 0)
        --EndCount;
      else if (Flow.getDominators().isReachable(V) &&
               reachesExitInRegion(Context, Boundaries, Boundary))
        reportUnendedRegion(Boundary, Context);
    }
    PendingEnds[V] = EndCount;
  }
}

void checkOmpPairs(const Routine &R, RuleContext &Context) {
  const ControlFlow &Flow = R.getAnalysis<ControlFlow>();
  std::vector<RegionBoundary> Boundaries;
  for (const Use &Call : R.getAnalysis<OpenMpCalls>().Calls) {
    const RuntimeFunction *Function = findRuntimeCallee(Call.Value);
    if (Function == nullptr || Function->Region == OpenMpRegion::None)
      continue;
    if (const std::optional<Vertex> At =
            Function->Role == RuntimeRole::BeginGuardedRegion
                ? findGuardedVertex(Flow, Call)
                : Flow.getVertex(*Call.Stmt))
      Boundaries.push_back({Function->Region, *At, &Call,
                            Function->Role != RuntimeRole::EndRegion});
  }
  llvm::stable_sort(Boundaries, [](const auto &Left, const auto &Right) {
    return std::tie(Left.Region, Left.At) < std::tie(Right.Region, Right.At);
  });
  for (llvm::ArrayRef<RegionBoundary> Rest = Boundaries; !Rest.empty();) {
    const auto Group = Rest.take_while(
        [&](const RegionBoundary &B) { return B.Region == Rest[0].Region; });
    checkRegions(Flow, Group, Context);
    Rest = Rest.drop_front(Group.size());
  }
}

} // namespace ili
