// Generates boundary and pseudo-random inputs for a pair of expressions. The
// inputs depend only on the terms, so a verdict is reproducible.
#ifndef ILI_LIB_SEMANTICS_INPUTSAMPLER_H
#define ILI_LIB_SEMANTICS_INPUTSAMPLER_H

#include "Semantics/Terms.h"

namespace ili {

/// The first samples are typical values. The next ones assign each boundary
/// value to all inputs at once. All later samples are pseudo-random.
class InputSampler {
public:
  /// Collects the limits of the input types and the neighbours of the constants
  /// in \p Pair. With \p IsExact, adds infinities, NaN and extreme reals.
  void collectBoundaries(const TermPair &Pair, bool IsExact);
  /// Returns the number of samples that precede the pseudo-random ones.
  unsigned getSystematicCount() const;
  /// Returns the value of \p Input, identified by \p Key, in sample \p Sample.
  Value getInput(const Term &Input, uint64_t Key, unsigned Sample) const;

private:
  int64_t getInteger(unsigned Width, uint64_t Key, unsigned Sample) const;
  double getReal(uint64_t Key, unsigned Sample) const;

  std::vector<int64_t> Integers;
  std::vector<double> Reals;
  bool HasWideRange = false;
  /// Every second random sample has only boundary values.
  bool FavoursBoundaries = false;
};

} // namespace ili

#endif
