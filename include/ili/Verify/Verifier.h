// The library's entry points. They never print, exit or write to the IR.
#ifndef ILI_VERIFY_VERIFIER_H
#define ILI_VERIFY_VERIFIER_H

#include "ili/Verify/Policy.h"

#include <memory>

namespace ili {

class Checker;
class Routine;

struct Result {
  /// In the order of the routine.
  std::vector<Finding> Findings;
  /// The Fact bits that the input provided or the verifier established.
  uint32_t Facts = Fact::WithinBudget;
  Level Depth = Level::Deep;
  /// The waivers with WaiverEffect::Suppress that removed a finding.
  std::vector<const Waiver *> SuppressedBy{};

  /// Also returns true if exceededBudget(), since the check is then incomplete.
  bool hasErrors() const;
  bool exceededBudget() const { return (Facts & Fact::WithinBudget) == 0; }
  /// Returns the facts for lack of which the enabled rule \p Id was skipped, or
  /// 0 if it ran or requires a higher level.
  uint32_t getMissingFacts(Rule Id) const {
    return Depth >= getRuleInfo(Id).MinLevel
               ? getRuleInfo(Id).RequiredFacts & ~Facts
               : 0;
  }
};

/// Keeps its buffers between checks, so reuse one object in each thread.
class Verifier {
public:
  /// Uses the default Policy, which has the built-in waivers.
  Verifier();
  /// The policy must outlive the verifier and its results.
  explicit Verifier(const Policy &);
  Verifier(Verifier &&) noexcept;
  Verifier &operator=(Verifier &&) noexcept;
  ~Verifier();

  /// Below Level::Shallow, this only checks that the node exists.
  Result verifyNode(const View &, NodeId, Level = Level::Deep);
  Result verifyStatement(const View &, StatementId, Level = Level::Deep);
  Result verifyBlock(const View &, BlockId, Level = Level::Deep);
  /// Only this one runs the rules that need more than one block.
  Result verifyRoutine(const View &, Level = Level::Deep);
  /// Checks a node that the compiler has just created, and may never use.
  Result verifyNewNode(const View &, NodeId);
  /// Checks only View::Rewrites. verifyRoutine includes this check.
  Result verifyRewrites(const View &);

  /// Returns the subject of the last check with its analyses. It refers to the
  /// View of that check.
  const Routine &getRoutine() const;

  /// During the lifetime of a Walk, a deep check skips the nodes that an
  /// earlier check has visited, so those must not be modified. Walks can be
  /// nested. verifyRoutine visits every node again, but repeats no finding.
  class Walk {
  public:
    explicit Walk(Verifier &);
    Walk(const Walk &) = delete;
    Walk &operator=(const Walk &) = delete;
    ~Walk();

  private:
    Verifier &Owner;
  };

private:
  std::unique_ptr<Checker> Impl;
};

} // namespace ili

#endif
