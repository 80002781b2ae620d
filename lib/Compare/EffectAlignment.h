// Pairs the effects, and then the symbols, of two versions of a routine. These
// are heuristics: a wrong pairing shows as a difference, and never hides one.
#ifndef ILI_LIB_COMPARE_EFFECTALIGNMENT_H
#define ILI_LIB_COMPARE_EFFECTALIGNMENT_H

#include "Compare/RoutineModel.h"

namespace ili::compare {

/// An index into each side's expressions, or into each side's effects.
using IndexPair = std::array<uint32_t, 2>;

/// A partial bijection between the indices of the two sides.
struct IndexPairing {
  IndexPairing(size_t BeforeCount, size_t AfterCount)
      : PairedIndices{std::vector<uint32_t>(BeforeCount, NoIndex),
                      std::vector<uint32_t>(AfterCount, NoIndex)} {}

  /// Pairs the two indices unless either has a partner. Returns whether it did.
  bool tryPair(uint32_t Before, uint32_t After) {
    if (PairedIndices[BeforeSide][Before] != NoIndex ||
        PairedIndices[AfterSide][After] != NoIndex)
      return false;
    PairedIndices[BeforeSide][Before] = After;
    PairedIndices[AfterSide][After] = Before;
    return true;
  }

  /// By side and index: the index on the other side, or NoIndex.
  std::array<std::vector<uint32_t>, 2> PairedIndices;
};

/// Walks both control-flow graphs in step, whatever their layouts. Returns
/// nullopt unless that pairs every reachable effect with one of its kind.
std::optional<IndexPairing> alignByControlFlow(const ModelPair &);
/// Pairs effects in layout order as a text diff does, in O(N log N) time.
IndexPairing alignByLayout(const ModelPair &);

/// Pairs the symbols that have equal identities and the same uses.
IndexPairing pairSymbols(const ModelPair &, const IndexPairing &Effects);

} // namespace ili::compare

#endif
