#include "ili/Analysis/Dominators.h"

#include <algorithm>
#include <utility>

namespace ili {

void Dominators::runDFS(const Graph &G, Vertex Start, uint32_t Parent,
                        Direction Dir) {
  const auto Visit = [&](Vertex V, uint32_t From) {
    const uint32_t Num = DFSNumbers[V] = ++VisitedCount;
    Infos[Num] = {V, From, From, From, 0, Num, 0, 0, 1, 1, 0, 0};
    PendingEdges[Num] = G.neighbors(V, Dir);
    return Num;
  };
  // The Parent links serve as the DFS stack.
  for (uint32_t Num = Visit(Start, Parent); Num != Parent;) {
    Graph::NeighborRange &Edges = PendingEdges[Num];
    if (Edges.empty()) {
      Num = Infos[Num].Parent;
      continue;
    }
    const Vertex V = *Edges;
    ++Edges;
    if (DFSNumbers[V] == 0)
      Num = Visit(V, Num);
  }
}

/// Returns the vertex with the least semidominator on the path from \p From up
/// to, but excluding, the root of its tree in the forest. Compresses the path.
uint32_t Dominators::eval(uint32_t From) {
  for (uint32_t Num = From; Infos[Infos[Num].Ancestor].Ancestor != 0;
       Num = Infos[Num].Ancestor)
    Path.push_back(Num);
  for (; !Path.empty(); Path.pop_back()) {
    InfoRec &Info = Infos[Path.back()];
    const InfoRec &Ancestor = Infos[Info.Ancestor];
    if (Infos[Ancestor.Label].Semi < Infos[Info.Label].Semi)
      Info.Label = Ancestor.Label;
    Info.Ancestor = Ancestor.Ancestor;
  }
  return Infos[From].Label;
}

void Dominators::findDominators(const Graph &G, Direction Dir) {
  for (uint32_t Num = VisitedCount; Num > 1; --Num) {
    InfoRec &Current = Infos[Num];
    for (const Vertex Pred : G.neighbors(Current.V, getOpposite(Dir))) {
      const uint32_t From = DFSNumbers[Pred];
      if (From <= Num)
        Current.Semi = std::min(Current.Semi, From);
      else if (From <= ReachableCount || Num > ReachableCount)
        Current.Semi = std::min(Current.Semi, Infos[eval(From)].Semi);
    }
    InfoRec &Parent = Infos[Current.Parent];
    Current.Ancestor = Current.Parent;
    Parent.DFSTreeSize += Current.DFSTreeSize;
    // Otherwise the parent dominates it, as runDFS() assumed.
    if (Current.Semi != Current.Parent)
      Current.NextInBucket = std::exchange(Infos[Current.Semi].Bucket, Num);

    for (uint32_t Member = std::exchange(Parent.Bucket, 0); Member != 0;
         Member = Infos[Member].NextInBucket) {
      const uint32_t Label = eval(Member);
      Infos[Member].Dominator =
          Infos[Label].Semi < Infos[Member].Semi ? Label : Current.Parent;
    }
  }
  Infos[1].Dominator = 1;
  for (uint32_t Num = 2; Num <= VisitedCount; ++Num)
    if (InfoRec &Current = Infos[Num]; Current.Dominator != Current.Semi)
      Current.Dominator = Infos[Current.Dominator].Dominator;
}

/// Assigns preorder numbers in the dominator tree. A dominator has a lower DFS
/// number than the vertices it dominates, so two linear passes suffice.
void Dominators::numberTree() {
  for (uint32_t Num = VisitedCount; Num > 1; --Num)
    Infos[Infos[Num].Dominator].TreeSize += Infos[Num].TreeSize;
  Infos[1].NextChildBegin = 1;
  for (uint32_t Num = 2; Num <= VisitedCount; ++Num) {
    InfoRec &Current = Infos[Num];
    uint32_t &NextBegin = Infos[Current.Dominator].NextChildBegin;
    Current.TreeBegin = NextBegin;
    Current.NextChildBegin = NextBegin + 1;
    NextBegin += Current.TreeSize;
  }
}

void Dominators::compute(const Graph &G, Vertex Root, Direction Dir) {
  const Vertex Count = G.size();
  DFSNumbers.assign(Count, 0);
  Infos.resize(Count + 1);
  PendingEdges.resize(Count + 1);
  VisitedCount = 0;
  runDFS(G, Root, 0, Dir);
  ReachableCount = VisitedCount;
  for (Vertex Step = 0; VisitedCount != Count; ++Step) {
    const Vertex Start = Dir == Forward ? Step : Count - 1 - Step;
    if (DFSNumbers[Start] == 0)
      runDFS(G, Start, 1, Dir);
  }
  findDominators(G, Dir);
  numberTree();
}

} // namespace ili
