// Checks whether one expression refines another: wherever the original is
// defined, the replacement must have the same value. See docs/rewrites.md.
#ifndef ILI_SEMANTICS_REFINEMENT_H
#define ILI_SEMANTICS_REFINEMENT_H

#include "ili/IR/View.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace ili {

/// The options that change the semantics of ILI.
struct EvaluationMode {
  /// `-ieee 1`: infinities, NaNs, signed zeros and rounding are significant.
  bool IsIeee = false;
  /// `-x 125 8`: a true comparison evaluates to 1 instead of -1.
  bool TrueIsOne = false;
  /// A KIMV that loses bits is undefined, as the phase `widen` assumes.
  bool NarrowingFits = false;
  /// Signed overflow in an integer add, sub, mul or shl is poison, because the
  /// bridge emits those instructions with `nsw`. Otherwise the result wraps.
  bool NswIsPoison = false;
  /// NswIsPoison applies to the replacement only: the original is a Fortran
  /// operation, which may shift bits out.
  bool OriginalWraps = false;
};

/// Two expressions, and inputs for which their values differ.
struct Counterexample;

struct RefinementResult {
  enum StatusKind : uint8_t {
    /// No sampled input distinguishes the expressions.
    Refines,
    Differs,
    /// The result depends on an opcode, function or constant whose semantics
    /// are unknown.
    Unknown
  };
  StatusKind Status = Unknown;
  /// Non-null if Status is Differs.
  std::shared_ptr<const Counterexample> Mismatch{};
};

struct CounterexampleText {
  std::string Original;
  std::string Replacement;
  std::string OriginalValue;
  std::string ReplacementValue;
  /// `x = 5, y = -1`; empty if both expressions are constant.
  std::string Inputs;
  /// The mode and both expressions, in the syntax that checkRefinement() reads.
  std::string Rewrite;
  /// The opcodes in the top two levels of the original, separated by commas.
  std::string RootOpcodes;
};

/// Checks two nodes of \p IR. A \p Replacement of 0 denotes a deleted branch.
RefinementResult checkRefinement(const View &IR, NodeId Original,
                                 NodeId Replacement, EvaluationMode = {});

/// Checks text such as `ieee FMUL(x:sp, FCON(2)) => FADD(x:sp, x:sp)`. Returns
/// nullopt if \p Rewrite is malformed.
std::optional<RefinementResult> checkRefinement(std::string_view Rewrite);

CounterexampleText formatCounterexample(const Counterexample &);

} // namespace ili

#endif
