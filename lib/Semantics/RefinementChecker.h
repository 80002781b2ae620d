// Decides whether a replacement expression refines the original.
#ifndef ILI_LIB_SEMANTICS_REFINEMENTCHECKER_H
#define ILI_LIB_SEMANTICS_REFINEMENTCHECKER_H

#include "Semantics/CounterexampleSearch.h"
#include "Semantics/TermBuilder.h"

namespace ili {

using CounterexamplePtr = std::shared_ptr<const Counterexample>;

/// Caches verdicts and reuses its buffers, so keep one for many queries.
class RefinementChecker {
public:
  RefinementResult check(const RefinementQuery &);
  RefinementResult check(NamedTermPair);

  /// A faster check() for queries that almost always pass: the full search runs
  /// only if a few samples find a mismatch. Returns null unless they differ.
  CounterexamplePtr findCounterexample(const RefinementQuery &);

private:
  RefinementResult checkAtLevel(const RefinementQuery &,
                                TermBuilder::Abstraction);

  TermBuilder Builder;
  CounterexampleSearch Search;
};

} // namespace ili

#endif
