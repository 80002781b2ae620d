// The part of a routine that a finding or a note refers to.
#ifndef ILI_IR_IRLOCATION_H
#define ILI_IR_IRLOCATION_H

#include "ili/IR/Node.h"

namespace ili {

/// Indices into the arrays of a View. A field that does not apply is 0.
/// Statement and Block convert to this type.
struct IRLocation {
  constexpr IRLocation() = default;
  constexpr IRLocation(BlockId Block, StatementId Statement, NodeId Node,
                       unsigned Operand)
      : Block(Block), Statement(Statement), Node(Node), Operand(Operand) {}
  IRLocation(const ili::Node &N, unsigned Operand = 0)
      : Node(N.getId()), Operand(Operand) {}
  /// Refers to operand \p Operand of the node at \p Base.
  IRLocation(const IRLocation &Base, unsigned Operand)
      : IRLocation(Base.Block, Base.Statement, Base.Node, Operand) {}
  /// Refers to \p N as it is evaluated in the statement at \p Stmt.
  IRLocation(const ili::Node &N, const IRLocation &Stmt)
      : IRLocation(Stmt.Block, Stmt.Statement, N.getId(), 0) {}

  BlockId Block = 0;
  StatementId Statement = 0;
  NodeId Node = 0;
  /// From 1 to AltOperand.
  unsigned Operand = 0;
};

} // namespace ili

#endif
