// Checks the phases that edit nodes in place: `widen` and `load-elimination`.
#ifndef ILI_LIB_SEMANTICS_PHASEEDITCHECKER_H
#define ILI_LIB_SEMANTICS_PHASEEDITCHECKER_H

#include "Semantics/RefinementChecker.h"

namespace ili {

/// Each edited node or statement root must refine its previous form. A new
/// temporary is assumed to equal the memory that it was copied from; whether
/// the copy is stale where it is read is not checked.
class PhaseEditChecker {
public:
  struct WrongEdit {
    NodeId Location;
    CounterexamplePtr Mismatch;
  };

  /// Saves the nodes and roots of \p Before, ahead of the phase.
  explicit PhaseEditChecker(const View &Before);
  std::vector<WrongEdit> findWrongEdits(const View &, RefinementChecker &,
                                        EvaluationMode) const;

private:
  bool isNewTemporary(Node Address) const;
  /// Returns nullopt if a new temporary holds anything but a copy.
  std::optional<std::vector<MemoryCopy>> findCopies(const View &) const;

  std::vector<VirtualNode> Nodes;
  std::vector<std::pair<StatementId, NodeId>> Roots;
  uint32_t SymbolCount;
};

} // namespace ili

#endif
