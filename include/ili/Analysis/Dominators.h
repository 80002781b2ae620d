// The dominator or post-dominator tree, by the Lengauer-Tarjan algorithm.
// LLVM's GenericDomTree cannot be used, because it needs to link LLVMSupport.
#ifndef ILI_ANALYSIS_DOMINATORS_H
#define ILI_ANALYSIS_DOMINATORS_H

#include "ili/Analysis/Graph.h"

namespace ili {

/// Unreachable vertices are in the tree too: the lowest unvisited vertex (the
/// highest, for Backward) becomes a child of the root, until none is left.
/// Their edges to reachable vertices are ignored, so that dead code and
/// infinite loops do not affect the reachable part.
class Dominators {
public:
  /// The preorder numbers [Begin, End) of a subtree, whose root is Begin.
  struct Interval {
    uint32_t Begin;
    uint32_t End;
  };

  void compute(const Graph &, Vertex Root, Direction);

  bool isReachable(Vertex V) const { return DFSNumbers[V] <= ReachableCount; }
  /// Returns the root for the root itself.
  Vertex getImmediateDominator(Vertex V) const {
    return Infos[getInfo(V).Dominator].V;
  }
  /// A vertex dominates itself.
  bool dominates(Vertex A, Vertex B) const {
    const Interval Subtree = getDominatorInterval(A);
    return getInfo(B).TreeBegin - Subtree.Begin < Subtree.End - Subtree.Begin;
  }
  /// Returns the subtree of \p V in the dominator tree.
  Interval getDominatorInterval(Vertex V) const {
    return {getInfo(V).TreeBegin, getInfo(V).TreeBegin + getInfo(V).TreeSize};
  }
  /// Returns the subtree of \p V in the depth-first spanning tree.
  Interval getDFSInterval(Vertex V) const {
    return {DFSNumbers[V], DFSNumbers[V] + getInfo(V).DFSTreeSize};
  }

  /// The reachable vertices are indexed from 0 in depth-first preorder.
  uint32_t getReachableCount() const { return ReachableCount; }
  Vertex getReachableVertex(uint32_t Index) const { return Infos[Index + 1].V; }

private:
  /// Records are indexed by DFS number, and refer to each other by it.
  struct InfoRec {
    Vertex V;
    uint32_t Parent;
    uint32_t Semi;
    uint32_t Dominator;
    /// The link-eval forest, and the vertex of least Semi on the compressed
    /// path.
    uint32_t Ancestor;
    uint32_t Label;
    uint32_t Bucket;
    uint32_t NextInBucket;
    uint32_t DFSTreeSize;
    uint32_t TreeSize;
    uint32_t TreeBegin;
    uint32_t NextChildBegin;
  };

  const InfoRec &getInfo(Vertex V) const { return Infos[DFSNumbers[V]]; }
  void runDFS(const Graph &, Vertex Start, uint32_t Parent, Direction);
  uint32_t eval(uint32_t From);
  void findDominators(const Graph &, Direction);
  void numberTree();

  /// The DFS number of each vertex, from 1. It is 0 before the vertex is
  /// visited.
  std::vector<uint32_t> DFSNumbers;
  std::vector<InfoRec> Infos;
  std::vector<Graph::NeighborRange> PendingEdges;
  std::vector<uint32_t> Path;
  uint32_t VisitedCount = 0;
  uint32_t ReachableCount = 0;
};

} // namespace ili

#endif
