// Checks a link against the kinds that its operand accepts, and classifies the
// errors.
#ifndef ILI_ANALYSIS_LINKCHECKS_H
#define ILI_ANALYSIS_LINKCHECKS_H

#include "ili/IR/IRLocation.h"

namespace ili {

/// A node with an invalid opcode has every kind, so that its users are not
/// reported as well.
inline bool acceptsKinds(const OpcodeInfo &User, size_t Operand,
                         KindSet Kinds) {
  return (Kinds & User.OperandKinds[Operand - 1]) != 0;
}

inline bool isLinkValid(const Node &User, size_t Operand, NodeId TargetId) {
  const Node Target(User.getView(), TargetId);
  return Target.exists() && TargetId != User.getId() &&
         acceptsKinds(User.getInfo(), Operand, Target.getInfo().ResultKinds);
}

/// Flang creates most nodes speculatively, and an unused node needs only valid
/// links. Returns true for the nodes that it creates only in order to use them.
inline bool isAlwaysUsed(const Node &N) {
  return N.role() == Role::Store || N.role() == Role::AtomicUpdate;
}

/// Returns true if the newly created \p N has an error that can be reported
/// before its routine is complete.
inline bool isNewNodeInvalid(const Node &N) {
  for (OperandRange Links(N.getInfo().LinkMask); !Links.empty(); ++Links)
    if (const size_t Operand = Links.getIndex() + 1; !isLinkValid(
            N, Operand, static_cast<NodeId>(N.getDeclaredOperand(Operand))))
      return true;
  return !N.isValid() || (isAlwaysUsed(N) && N.hasInvalidCode());
}

enum class LinkErrorKind : uint8_t {
  // These are errors in any node, used or not.
  InvalidOpcode,
  OutOfRange,
  Cycle,
  WrongKind,
  Terminal,
  // These are errors only in a node that a statement uses.
  ArgumentList,
  ArgumentValue,
  CallResult,
  GenericCall,
  SinCos,
  CmpxchgDestination
};

inline bool appliesToUnusedNodes(LinkErrorKind Kind) {
  return Kind <= LinkErrorKind::Terminal;
}
/// Returns true if a traversal through such a link may read out of bounds or
/// not terminate.
inline bool isGraphError(LinkErrorKind Kind) {
  return Kind <= LinkErrorKind::Cycle;
}

/// Classifies a link that isLinkValid() rejects. Returns nullopt if the dump
/// does not print the link.
std::optional<LinkErrorKind> classifyOperandError(Node User, unsigned Operand);

struct LinkError {
  Node User;
  /// 0 for an error in the node itself.
  unsigned Operand;
  LinkErrorKind Kind;

  Node getTarget() const { return User.getLink(Operand); }
  operator IRLocation() const { return {User, Operand}; }
};

} // namespace ili

#endif
