// The control-flow graph of a routine, as the bridge builds it: from the
// branches, and not from the blocks' FT (fall-through) flags.
#ifndef ILI_ANALYSIS_CONTROLFLOW_H
#define ILI_ANALYSIS_CONTROLFLOW_H

#include "ili/Analysis/Dominators.h"
#include "ili/Analysis/Routine.h"

namespace ili {

inline bool isSwitch(const Node &Root) { return Root.is(Op::JMPM, Op::JMPMK); }

inline bool isJump(const Node &Root) { return Root.getInfo().IsJump; }

/// Returns the operand that holds the label of \p Branch, or 0 for an indirect
/// branch.
inline unsigned getLabelOperand(const Node &Branch) {
  const OpcodeInfo &Info = Branch.getInfo();
  return Info.SymbolMask != 0 && Info.SymbolMask >> (Info.OperandCount - 1) != 0
             ? Info.OperandCount
             : 0;
}

/// A vertex is a basic block. That is one Block, except at -O1, where a Block
/// may continue after a conditional branch and is split into several vertices.
class ControlFlow {
public:
  /// A virtual predecessor of all entry blocks.
  static constexpr Vertex Entry = 0;

  struct Branch {
    const Statement &From;
    const Block &Target;

    bool isBackEdge() const {
      return From.getBlockIndex() >= Target.getIndex();
    }
  };

  explicit ControlFlow(const Routine &R) : R(R) {}

  void compute();
  /// Returns those of Fact::JumpTables, Fact::ValidControlFlow and
  /// Fact::ValidLoops that hold. Without the first two, edges are missing. None
  /// holds outside a deep check of a routine with Fact::ValidLists.
  uint32_t getFacts() const { return Facts; }

  /// Returns the virtual successor of the last block.
  Vertex getExit() const {
    return static_cast<Vertex>(R.blocks().size() + Splits.size()) + 1;
  }
  Vertex getStartVertex(const Block &B) const {
    return B.getIndex() + 1 + countSplitsBefore(B.getStartIndex());
  }
  Vertex getVertex(const Statement &Stmt) const {
    return Stmt.getBlockIndex() + 1 + countSplitsBefore(Stmt.getIndex());
  }
  /// Returns the branch edges in statement order. A switch has one per label.
  const std::vector<Branch> &branches() const { return Branches; }
  bool isReachable(const Statement &Stmt) const {
    return getDominators().isReachable(getVertex(Stmt));
  }
  /// Returns true if the edge shows that a counted loop can be entered other
  /// than from its preheader through its header.
  bool isLoopSideEntry(const Branch &) const;

  // These are computed on first use.
  const Graph &getGraph() const;
  const Dominators &getDominators() const { return getTree(Forward); }
  const Dominators &getPostDominators() const { return getTree(Backward); }

private:
  Vertex countSplitsBefore(ListIndex StmtIndex) const;
  void addBranch(const Statement &From, int32_t Label);
  void addBranches(const Statement &From);
  const Dominators &getTree(Direction) const;

  const Routine &R;
  std::vector<Branch> Branches;
  /// The positions of the branches that do not end their blocks.
  std::vector<ListIndex> Splits;
  uint32_t Facts = 0;
  mutable bool HasGraph = false;
  mutable std::array<bool, 2> HasTree{};
  mutable Graph CFG;
  mutable std::array<Dominators, 2> Trees;
};

} // namespace ili

#endif
