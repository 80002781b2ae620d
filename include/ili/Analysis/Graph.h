// A directed graph with successor and predecessor lists.
#ifndef ILI_ANALYSIS_GRAPH_H
#define ILI_ANALYSIS_GRAPH_H

#include <array>
#include <cstdint>
#include <vector>

namespace ili {

using Vertex = uint32_t;

enum Direction : uint8_t { Forward, Backward };
inline Direction getOpposite(Direction Dir) {
  return Dir == Forward ? Backward : Forward;
}

class Graph {
  struct Edge {
    /// Indexed by Direction: the target, and the next edge of the same source.
    std::array<Vertex, 2> Target;
    std::array<uint32_t, 2> Next;
  };

public:
  /// Iterates over the successors or predecessors of a vertex.
  class NeighborRange {
  public:
    NeighborRange() = default;
    NeighborRange(const Edge *Edges, uint32_t FirstEdge, Direction Dir)
        : Edges(Edges), Current(FirstEdge), Dir(Dir) {}
    NeighborRange begin() const { return *this; }
    NeighborRange end() const { return {Edges, 0, Dir}; }
    bool empty() const { return Current == 0; }
    bool operator!=(const NeighborRange &RHS) const {
      return Current != RHS.Current;
    }
    Vertex operator*() const { return Edges[Current - 1].Target[Dir]; }
    void operator++() { Current = Edges[Current - 1].Next[Dir]; }

  private:
    const Edge *Edges;
    /// An index into Edges plus 1, or 0 at the end.
    uint32_t Current;
    Direction Dir;
  };

  void reset(Vertex Count) {
    FirstEdge.assign(Count, {});
    Edges.clear();
  }
  void addEdge(Vertex From, Vertex To) {
    Edges.push_back(
        {{To, From}, {FirstEdge[From][Forward], FirstEdge[To][Backward]}});
    FirstEdge[From][Forward] = FirstEdge[To][Backward] =
        static_cast<uint32_t>(Edges.size());
  }

  Vertex size() const { return static_cast<Vertex>(FirstEdge.size()); }
  NeighborRange neighbors(Vertex From, Direction Dir) const {
    return {Edges.data(), FirstEdge[From][Dir], Dir};
  }

private:
  std::vector<std::array<uint32_t, 2>> FirstEdge;
  std::vector<Edge> Edges;
};

} // namespace ili

#endif
