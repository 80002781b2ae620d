// Searches for inputs on which two expressions differ.
#ifndef ILI_LIB_SEMANTICS_COUNTEREXAMPLESEARCH_H
#define ILI_LIB_SEMANTICS_COUNTEREXAMPLESEARCH_H

#include "Semantics/InputSampler.h"

#include <unordered_map>

namespace ili {

class CounterexampleSearch {
public:
  /// The number of pseudo-random samples for each free variable.
  enum SampleCount : unsigned { MinSamples = 4, MaxSamples = 1024 };

  /// Returns the most severe mismatch on the sampled inputs. With NswIsPoison,
  /// the sample count is fixed.
  MismatchKind findMismatch(const TermPair &, SampleCount = MaxSamples);
  /// Returns the value of each term in the mismatch that was just found.
  const std::vector<Value> &getValues() const { return Values; }
  /// Returns false if the original was undefined on every sample of the latest
  /// search, which then proved nothing.
  bool wasOriginalDefined() const { return WasOriginalDefined; }

private:
  struct Outcome {
    MismatchKind Mismatch;
    unsigned Sample;
    bool WasOriginalDefined;
  };
  Outcome runSamples(const TermPair &, unsigned First, unsigned Last);

  InputSampler Sampler;
  std::vector<Value> Values;
  bool WasOriginalDefined = false;
  /// Keyed by a hash of the terms. Most pairs recur with different leaf nodes.
  std::unordered_map<uint64_t, Outcome> Cache;
};

/// Returns true if \p Actual equals \p Expected. Unless \p IsExact, reals may
/// differ by the rounding error of numbers of magnitude \p Scale.
bool isSameValue(Kind, const Value &Expected, const Value &Actual, bool IsExact,
                 double Scale = 0);

} // namespace ili

#endif
