#include "ili/Analysis/Dominators.h"

#include "Support/Catch.h"

#include <llvm/ADT/STLExtras.h>

#include <random>
#include <utility>

namespace ili::test {
namespace {

using Edges = std::vector<std::pair<Vertex, Vertex>>;

/// Returns a path with some edges removed and some added, so that most graphs
/// have unreachable vertices, infinite loops and irreducible loops.
Edges makeRandomEdges(std::mt19937 &Random, Vertex Count) {
  Edges EdgeList;
  for (Vertex From = 0; From + 1 < Count; ++From)
    if (Random() % 5 != 0)
      EdgeList.emplace_back(From, From + 1);
  for (auto Extra = Random() % (2 * size_t{Count}); Extra != 0; --Extra) {
    const auto From = static_cast<Vertex>(Random() % Count);
    EdgeList.emplace_back(From, Random() % Count);
  }
  return EdgeList;
}

void buildGraph(Graph &G, Vertex Count, const Edges &EdgeList) {
  G.reset(Count);
  for (const auto &[From, To] : EdgeList)
    G.addEdge(From, To);
}

/// Returns the vertices that \p Root reaches without passing through a blocked
/// vertex.
std::vector<bool> findReachable(const Edges &EdgeList, Vertex Root,
                                const std::vector<bool> &IsBlocked) {
  std::vector<bool> IsReachable(IsBlocked.size());
  IsReachable[Root] = true;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const auto &[From, To] : EdgeList)
      if (IsReachable[From] && !IsBlocked[From] && !IsReachable[To])
        IsReachable[To] = Changed = true;
  return IsReachable;
}

/// Returns the graph that Dominators documents: reversed for Backward, with an
/// edge from the root to each unreachable part and no edge out of such a part.
Edges normalizeGraph(Edges EdgeList, Vertex Count, Vertex Root, Direction Dir) {
  if (Dir == Backward)
    for (auto &[From, To] : EdgeList)
      std::swap(From, To);
  const std::vector<bool> NoneBlocked(Count);
  const std::vector<bool> IsReachable =
      findReachable(EdgeList, Root, NoneBlocked);
  llvm::erase_if(EdgeList, [&](const auto &Edge) {
    return !IsReachable[Edge.first] && IsReachable[Edge.second];
  });
  for (Vertex Step = 0; Step < Count; ++Step)
    if (const Vertex V = Dir == Forward ? Step : Count - 1 - Step;
        !findReachable(EdgeList, Root, NoneBlocked)[V])
      EdgeList.emplace_back(Root, V);
  return EdgeList;
}

bool matchesDefinition(const Dominators &Tree, const Edges &EdgeList,
                       Vertex Count, Vertex Root) {
  for (Vertex A = 0; A < Count; ++A) {
    std::vector<bool> IsBlocked(Count);
    IsBlocked[A] = true;
    const std::vector<bool> IsReachableWithoutA =
        findReachable(EdgeList, Root, IsBlocked);
    for (Vertex B = 0; B < Count; ++B) {
      const bool StrictlyDominates = A != B && !IsReachableWithoutA[B];
      if (Tree.dominates(A, B) != (StrictlyDominates || A == B) ||
          (B != Root && Tree.dominates(A, Tree.getImmediateDominator(B)) !=
                            StrictlyDominates))
        return false;
    }
  }
  return true;
}

} // namespace

TEST_CASE("dominators and post-dominators agree with their definition") {
  const Direction Dir = GENERATE(Forward, Backward);
  Graph G;
  Dominators Tree;
  for (unsigned Seed = 0; Seed < 1500; ++Seed) {
    std::mt19937 Random(Seed);
    const auto Count = static_cast<Vertex>(1 + Random() % 24);
    const Edges EdgeList = makeRandomEdges(Random, Count);
    const Vertex Root = Dir == Forward ? 0 : Count - 1;
    buildGraph(G, Count, EdgeList);
    Tree.compute(G, Root, Dir);
    CAPTURE(Seed);
    REQUIRE(matchesDefinition(Tree, normalizeGraph(EdgeList, Count, Root, Dir),
                              Count, Root));
  }
}

TEST_CASE("neither entry of an irreducible loop dominates the other") {
  Graph G;
  buildGraph(G, 5, {{0, 1}, {0, 2}, {1, 2}, {2, 1}, {2, 3}, {4, 3}});
  Dominators Tree;
  Tree.compute(G, 0, Forward);
  CHECK(Tree.getImmediateDominator(1) == 0);
  CHECK(Tree.getImmediateDominator(2) == 0);
  // The edge from the unreachable vertex is ignored.
  CHECK(Tree.getImmediateDominator(3) == 2);
  CHECK_FALSE(Tree.isReachable(4));
}

} // namespace ili::test
