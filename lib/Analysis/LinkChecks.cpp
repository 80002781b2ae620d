#include "Analysis/LinkChecks.h"

namespace ili {

/// Adds to \p Kinds the kinds of Flang's that its members subdivide.
static KindSet addFlangKinds(KindSet Kinds) {
  const auto Widen = [&](KindSet Subkind, Kind FlangKind) {
    return (Kinds & Subkind) != 0 ? makeMask(FlangKind) : 0;
  };
  return Kinds | Widen(makeMask(Kind::SingleSinCos), Kind::SP) |
         Widen(makeMask(Kind::DoubleSinCos), Kind::DP) |
         Widen(makeMask(Kind::CmpxchgDestination), Kind::AR);
}

std::optional<LinkErrorKind> classifyOperandError(Node User, unsigned Operand) {
  if (User.getLinkId(Operand) == UnprintedLink && User.getView().OmitsLinks)
    return std::nullopt;
  if (!User.getLink(Operand).exists())
    return LinkErrorKind::OutOfRange;
  if (User.getLinkId(Operand) == User.getId())
    return LinkErrorKind::Cycle;
  const OpcodeInfo &Info = User.getInfo();
  const KindSet Expected = Info.OperandKinds[Operand - 1];
  const KindSet Actual = User.getLink(Operand).getInfo().ResultKinds;
  if (Info.getOperand(Operand).ValueKind != Kind::Structural) {
    if ((addFlangKinds(Expected) & addFlangKinds(Actual)) == 0)
      return LinkErrorKind::WrongKind;
  } else if (Actual == makeMask(Kind::Terminal)) {
    return LinkErrorKind::Terminal;
  } else if (Operand != 1 && (Expected & makeMask(Kind::Call)) == 0) {
    return LinkErrorKind::ArgumentList;
  } else if (Info.NodeRole == Role::Result) {
    return LinkErrorKind::CallResult;
  } else if (Info.NodeRole == Role::GenericArgument) {
    return LinkErrorKind::ArgumentValue;
  }
  if (Actual == makeMask(Kind::GenericCall))
    return LinkErrorKind::GenericCall;
  if (Actual == makeMask(Kind::HiddenResult))
    return LinkErrorKind::ArgumentList;
  return ((Expected | Actual) & makeMask(Kind::CmpxchgDestination)) != 0
             ? LinkErrorKind::CmpxchgDestination
             : LinkErrorKind::SinCos;
}

} // namespace ili
