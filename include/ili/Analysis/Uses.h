// Finds the statements that evaluate each call, atomic update and CSE*, each
// load of a loop or prologue temporary, and each value that needs an alternate.
// Like the bridge, it evaluates a shared node again in each statement, and
// follows a node's alternate instead of its operands.
#ifndef ILI_ANALYSIS_USES_H
#define ILI_ANALYSIS_USES_H

#include "ili/Analysis/Routine.h"

namespace ili {

/// The evaluation of a tracked node by one statement.
struct Use {
  Node Value;
  const Statement *Stmt;
  /// The first statement that evaluates Value.
  const Statement *FirstStmt;
  /// The last statement before Stmt that evaluates Value, or null.
  const Statement *PreviousStmt;
  /// Value is reached through the alternate of a node other than a call.
  bool InAlternate;
  /// Value is a CSE* whose operand occurs in an earlier statement of the block.
  bool IsOperandAvailable;

  operator IRLocation() const { return {Value, *Stmt}; }
};

class UseFinder {
public:
  explicit UseFinder(const Routine &R) : R(R) {}

  /// Finds no uses outside a deep check of a routine.
  void compute();
  /// Returns the uses in statement order.
  const std::vector<Use> &uses() const { return Uses; }

private:
  struct NodeState {
    bool IsTracked;
    // These are positions plus 1, or 0 for none.
    ListIndex FirstStmt;
    ListIndex LastStmt;
    /// The last block in which occursEarlierInBlock() found the node.
    ListIndex LastBlock;
  };
  struct WorkItem {
    NodeId Id;
    bool InAlternate;
  };

  void computeShortcuts();
  void evaluate(WorkItem, const Statement &);
  void enqueue(NodeId, bool InAlternate);
  bool occursEarlierInBlock(const Node &, const Statement &);

  const Routine &R;
  std::vector<Use> Uses;
  /// By node: the nearest node at or below it through which all tracked nodes
  /// below it are reached, or 0 if there are none. This lets a statement skip
  /// the arithmetic that it shares with earlier ones.
  std::vector<NodeId> Shortcuts;
  EpochMap<NodeState> States;
  std::vector<WorkItem> Worklist;
  /// The first statement that occursEarlierInBlock() has not scanned.
  ListIndex NextToScan = 0;
};

/// The first use of each call of the OpenMP runtime.
struct OpenMpCalls {
  explicit OpenMpCalls(const Routine &R) : R(R) {}
  void compute();

  const Routine &R;
  std::vector<Use> Calls;
};

} // namespace ili

#endif
