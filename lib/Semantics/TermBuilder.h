// Translates nodes into terms.
#ifndef ILI_LIB_SEMANTICS_TERMBUILDER_H
#define ILI_LIB_SEMANTICS_TERMBUILDER_H

#include "Semantics/ExprBuilder.h"
#include "Semantics/Terms.h"

namespace ili {

/// Returns the value of a constant node other than an ACON, or nullopt if the
/// input does not provide it.
std::optional<Value> evaluateConstant(Node);

/// Safe on invalid IR. A returned TermPair is valid until the next build.
class TermBuilder {
public:
  /// Which nodes become free variables, from the most abstract to the least.
  enum Abstraction : uint8_t {
    /// Every node that both expressions use, including constants. Most rewrites
    /// then produce the same terms as one that has already been checked.
    SharedNodesAndConstants,
    /// Non-constant nodes that both expressions use. Such a variable takes
    /// every boundary value, even if the node's range is narrower.
    SharedNodes,
    /// Only loads, calls and opcodes without semantics.
    LeavesOnly
  };
  /// The entity that a Term::NameId denotes.
  struct NamedEntity {
    bool IsNode;
    /// A node or a symbol.
    int32_t Id;
    /// If non-null, the entity is the callee of a virtual node.
    const char *Callee = nullptr;
  };

  const TermPair &build(const RefinementQuery &, Abstraction);
  /// Indexed by Term::NameId - 1.
  const std::vector<NamedEntity> &getEntities() const { return Entities; }

private:
  enum SideMask : uint8_t { InOriginal = 1, InReplacement = 2, InBoth = 3 };
  struct WorkItem {
    NodeId Source;
    TermId Result;
    uint8_t Sides;
  };

  TermId enqueue(NodeId, uint8_t Sides);
  void translateNode(const WorkItem &);
  void translateVirtualNode(const WorkItem &, const VirtualNode &);
  void translateOperation(const WorkItem &, Op, const OpSemantics &,
                          const OperandList &);
  bool translateCall(const WorkItem &, Node CallResult);
  void makeConstant(Term &, Node);
  void makeVariable(Term &, Node, Term::OriginKind);
  uint32_t getNameId(NamedEntity);

  const RefinementQuery *Query = nullptr;
  Abstraction Level = SharedNodes;
  TermPair Pair;
  std::vector<NamedEntity> Entities;
  /// Sorted by node id and processed from the highest. Links almost always
  /// point to lower ids, so a node is translated after all of its users.
  /// Otherwise it merely gets a second term.
  std::vector<WorkItem> Worklist;
};

} // namespace ili

#endif
