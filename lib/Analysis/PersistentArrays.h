// Arrays of integers that share their unchanged parts. A data-flow analysis can
// keep one for each vertex: a copy takes O(1), an update O(log N), and a merge
// time proportional to the difference.
#ifndef ILI_LIB_ANALYSIS_PERSISTENTARRAYS_H
#define ILI_LIB_ANALYSIS_PERSISTENTARRAYS_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ili {

/// The storage of all the arrays, each of which is a radix tree.
class PersistentArrays {
public:
  /// The root of an array. In the array 0, every element is 0.
  using Handle = uint32_t;

  /// Discards all arrays. The new ones have \p Size elements.
  void reset(size_t Size) {
    Chunks.assign(1, {});
    FirstMutable = 1;
    WorkCount = 0;
    for (RootShift = 0; Size > Fanout << RootShift;)
      RootShift += FanoutBits;
  }

  /// Returns the number of chunks that were created or merged since reset().
  size_t getWorkCount() const { return WorkCount + Chunks.size(); }

  /// Makes all existing arrays immutable. Call this before copying a Handle.
  void freeze() { FirstMutable = static_cast<Handle>(Chunks.size()); }

  uint32_t get(Handle Array, uint32_t Index) const {
    for (int Shift = RootShift; Shift >= 0; Shift -= FanoutBits)
      Array = Chunks[Array].Entries[(Index >> Shift) % Fanout];
    return Array;
  }

  void set(Handle &Array, uint32_t Index, uint32_t Element) {
    if (get(Array, Index) == Element)
      return;
    Handle Parent = Array = makeMutable(Array);
    for (int Shift = RootShift; Shift > 0; Shift -= FanoutBits) {
      const size_t Digit = (Index >> Shift) % Fanout;
      const Handle Child = makeMutable(Chunks[Parent].Entries[Digit]);
      Chunks[Parent].Entries[Digit] = Child;
      Parent = Child;
    }
    Chunks[Parent].Entries[Index % Fanout] = Element;
  }

  /// Returns the array of Join(Left[I], Right[I]), which is \p Left itself if
  /// no element changes. \p Join must be idempotent, and the same in each call.
  template <class JoinFunction>
  Handle merge(Handle Left, Handle Right, JoinFunction Join) {
    if (hasAbsorbed(Left, Right))
      return Left;
    Stack.assign(1, {Left, Right, 0, Chunks[Left].Entries});
    for (;;) {
      Frame &Top = Stack.back();
      if (Top.Digit == Fanout) {
        const Handle Merged = finishMerge(Top);
        Stack.pop_back();
        if (Stack.empty())
          return Merged;
        Stack.back().Entries[Stack.back().Digit++] = Merged;
        continue;
      }
      const uint32_t Old = Top.Entries[Top.Digit];
      const uint32_t New = Chunks[Top.Right].Entries[Top.Digit];
      if (static_cast<int>(Stack.size()) * FanoutBits > RootShift)
        Top.Entries[Top.Digit++] = Old == New ? Old : Join(Old, New);
      else if (hasAbsorbed(Old, New))
        ++Top.Digit;
      else
        Stack.push_back({Old, New, 0, Chunks[Old].Entries});
    }
  }

private:
  static constexpr int FanoutBits = 3;
  static constexpr size_t Fanout = size_t{1} << FanoutBits;

  struct Chunk {
    std::array<uint32_t, Fanout> Entries;
    /// The last chunk that was merged into this one, plus 1. Without this memo,
    /// a vertex with N predecessors that diverge gradually would take O(N^2).
    Handle Absorbed;
  };
  struct Frame {
    Handle Left;
    Handle Right;
    size_t Digit;
    std::array<uint32_t, Fanout> Entries;
  };

  Handle addChunk(std::array<uint32_t, Fanout> Entries) {
    Chunks.push_back({Entries, 0});
    return static_cast<Handle>(Chunks.size() - 1);
  }
  Handle makeMutable(Handle Id) {
    return Id >= FirstMutable ? Id : addChunk(Chunks[Id].Entries);
  }
  bool hasAbsorbed(Handle Left, Handle Right) const {
    return Left == Right || Chunks[Left].Absorbed == Right + 1;
  }
  Handle finishMerge(const Frame &Top) {
    ++WorkCount;
    const Handle Merged = Top.Entries == Chunks[Top.Left].Entries ? Top.Left
                          : Top.Entries == Chunks[Top.Right].Entries
                              ? Top.Right
                              : addChunk(Top.Entries);
    if (Merged != Top.Right)
      Chunks[Merged].Absorbed = Top.Right + 1;
    freeze();
    return Merged;
  }

  std::vector<Chunk> Chunks;
  std::vector<Frame> Stack;
  Handle FirstMutable = 1;
  int RootShift = 0;
  size_t WorkCount = 0;
};

} // namespace ili

#endif
