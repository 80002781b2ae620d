// Runs one check: reads the lists, walks the nodes, runs each enabled rule
// whose required facts hold, and filters the findings.
#ifndef ILI_LIB_VERIFY_CHECKER_H
#define ILI_LIB_VERIFY_CHECKER_H

#include "Verify/CheckFilter.h"
#include "ili/Verify/Verifier.h"

namespace ili {

enum class CheckScope : uint8_t {
  Rewrites,
  NewNode,
  Node,
  Statement,
  Block,
  Routine
};

class Checker {
public:
  /// Uses the default policy if \p UserPolicy is null.
  explicit Checker(const Policy *UserPolicy)
      : Rules(UserPolicy != nullptr ? *UserPolicy : DefaultPolicy.emplace()) {}

  /// \p Id is the node, statement or block to check, depending on \p Scope.
  Result check(const View &IR, CheckScope Scope, uint32_t Id, Level Depth);

  const Routine &getRoutine() const { return R; }

  // These implement Verifier::Walk.
  void beginWalk();
  void endWalk() { --OpenWalkCount; }

private:
  void readLists(CheckScope, uint32_t Id);
  void walkNodes(CheckScope, uint32_t Id, Level Depth);
  void runRules(Level Depth);

  std::optional<Policy> DefaultPolicy;
  const Policy &Rules;
  CheckFilter Filter{Rules};
  Routine R;
  std::vector<FindingBuilder> Builders;
  unsigned OpenWalkCount = 0;
};

} // namespace ili

#endif
