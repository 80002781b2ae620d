// The iterative depth-first traversal of the nodes. It lists them in post-order
// and by role, and records each invalid link.
#ifndef ILI_LIB_ANALYSIS_WALK_H
#define ILI_LIB_ANALYSIS_WALK_H

#include "Analysis/LinkChecks.h"
#include "ili/Analysis/Routine.h"

#include <boost/container/vector.hpp>

#include <set>

namespace ili {

class Walk {
public:
  /// The statement position of a node that no statement uses. Only the errors
  /// for which appliesToUnusedNodes() holds are recorded in such a node.
  static constexpr ListIndex Unused = NoListIndex - 1;

  explicit Walk(const Routine &R) : R(R) {}

  /// Empties the lists of nodes and errors. The nodes that an earlier check has
  /// visited are skipped, until clearVisited() is called.
  void beginCheck();
  void clearVisited();

  /// Visits all nodes that are reachable from the routine's statements.
  void visitStatements();
  /// Visits all nodes that are reachable from \p Root.
  void visit(const Node &Root);
  /// Visits \p N and checks its links, but does not follow them.
  void visitShallow(const Node &N, ListIndex Stmt);
  /// Checks only that \p N exists and has a valid opcode.
  void checkOpcode(const Node &N);
  /// Visits the remaining nodes, after visitStatements().
  void visitUnused();

  Span<Node> nodes() const { return {Nodes.data(), Nodes.data() + UsedCount}; }
  RoleRange nodes(Role NodeRole) const {
    return {Nodes.data(), PrevOfRole.data(),
            LastOfRole[static_cast<size_t>(NodeRole)]};
  }
  /// Returns those of nodes() that have an alternate.
  const std::vector<Node> &nodesWithAlternate() const { return WithAlternate; }
  /// Returns the nodes that visitUnused() has visited.
  Span<Node> unusedNodes() const {
    return {nodes().end(), nodes().end() + UnusedCount};
  }
  /// Returns the position of the first statement that uses \p N. If there is
  /// none, the result is not a valid position.
  ListIndex getFirstStatement(const Node &N) const {
    return N.exists() && Visited.isSet(N.getId())
               ? Visited[N.getId()].FirstStatement
               : NoListIndex;
  }

  const std::vector<LinkError> &errors() const { return Errors; }
  bool hasError(const Node &User, unsigned Operand) const {
    return InvalidLinks.count({User.getId(), Operand}) != 0;
  }

private:
  struct NodeState {
    ListIndex FirstStatement;
    /// Empty while the node is on the stack, so that a back edge fails the test
    /// of its kind.
    KindSet ResultKinds;
  };
  struct Frame {
    const char *Record;
    const OpcodeInfo *Info;
    NodeId Id;
    /// The links that remain. The first is the one being followed.
    OperandRange Pending;
  };

  bool isUnvisited(const Node &N) const {
    return N.exists() && !Visited.isSet(N.getId());
  }
  template <class NextRootFn> void visitRoots(NextRootFn GetNextRoot);
  OperandRange getLinksToVisit(NodeId, ListIndex Stmt);
  NodeId getPendingLink(const Frame &) const;
  void appendNode(const Node &, size_t Index);
  /// \p Top is the top of the stack, whose first pending link is invalid.
  void recordOperandError(const Frame *Top, ListIndex Stmt);
  void recordCycle(const Frame *Top);
  void addError(const LinkError &);

  const Routine &R;
  EpochMap<NodeState> Visited;
  // These have an element for every node, so the traversal never resizes them.
  // Unlike std::vector, they can leave the elements uninitialized.
  boost::container::vector<Node> Nodes;
  boost::container::vector<uint32_t> PrevOfRole;
  boost::container::vector<Frame> Stack;
  uint32_t UsedCount = 0;
  uint32_t UnusedCount = 0;
  std::array<uint32_t, RoleCount> LastOfRole{};
  std::vector<Node> WithAlternate;
  std::vector<LinkError> Errors;
  std::set<std::pair<NodeId, unsigned>> InvalidLinks;
};

} // namespace ili

#endif
