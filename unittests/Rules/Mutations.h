// Mutations that inject each kind of fault into a valid routine.
#ifndef ILI_UNITTESTS_MUTATIONS_H
#define ILI_UNITTESTS_MUTATIONS_H

#include "ili/IR/Store.h"
#include "ili/Rules/Rule.h"

#include <algorithm>
#include <functional>
#include <set>

namespace ili::test {

/// A node, with the first statement that uses it and that statement's block.
struct MutationSite {
  Store &IR;
  Node N;
  StatementId Statement;
  BlockId Block;

  bool isRoot() const { return getStatement().Root == N.getId(); }
  StatementRecord &getStatement() const { return IR.Statements[Statement]; }
  BlockRecord &getBlock() const { return IR.Blocks[Block]; }
};

struct Mutation {
  /// The rule that must report the fault.
  Rule ExpectedRule;
  /// Whether to mutate the snapshot or the plain dump.
  bool NeedsSnapshot;
  /// Returns false, and changes nothing, if it does not apply to the site.
  std::function<bool(const MutationSite &)> InjectFault;
  /// The other rules that the mutation may violate.
  std::set<Rule> AllowedRules = {};

  Mutation allowing(std::set<Rule> Rules) const {
    return {ExpectedRule, NeedsSnapshot, InjectFault, std::move(Rules)};
  }
};

std::vector<Mutation> getMutations();

} // namespace ili::test

#endif
