#include "ili/Analysis/Accesses.h"

#include <algorithm>

namespace ili {

std::optional<int64_t> getConstantValue(const Node &N) {
  if (N.is(Op::ACON)) {
    const AddressConstant Constant =
        N.getSymbols().getAddressConstant(N.getOperand(1));
    if (Constant.Kind == AddressConstant::Absolute)
      return Constant.Offset;
  } else if (N.is(Op::ICON, Op::KCON)) {
    const ConstantBits Constant =
        N.getSymbols().getConstantBits(N.getOperand(1));
    if (Constant.IsKnown)
      return N.is(Op::ICON) ? static_cast<int32_t>(Constant.Words[0])
                            : static_cast<int64_t>(Constant.Words[0]);
  }
  return std::nullopt;
}

[[gnu::always_inline]] static inline void
decomposeAddress(Node Address, DecomposedAddress &Result) {
  // Flang folds constant terms together, so real chains are much shorter.
  constexpr unsigned MaxTerms = 16;
  // Unsigned, so that it wraps as an address does.
  uint64_t Offset = 0;
  bool IsIndexed = false;
  for (unsigned Terms = 0;
       Address.is(Op::AADD, Op::ASUB, Op::CSEAR) && Terms < MaxTerms;
       ++Terms, Address = Address.getLink(1)) {
    if (IsIndexed || Address.is(Op::CSEAR))
      continue;
    const Node Term = Address.getLink(2);
    const std::optional<int64_t> Step =
        Term.is(Op::ACON) && Address.getOperand(3) == 0 ? getConstantValue(Term)
                                                        : std::nullopt;
    IsIndexed = !Step;
    const auto Distance = static_cast<uint64_t>(Step.value_or(0));
    Offset += Address.is(Op::AADD) ? Distance : 0 - Distance;
  }
  const AddressConstant Constant =
      Address.is(Op::ACON)
          ? Address.getSymbols().getAddressConstant(Address.getOperand(1))
          : AddressConstant{};
  Result = {
      Address, Constant.Kind, Constant.Base, IsIndexed,
      static_cast<int64_t>(Offset + static_cast<uint64_t>(Constant.Offset))};
}

DecomposedAddress decomposeAddress(Node Address) {
  DecomposedAddress Result;
  decomposeAddress(Address, Result);
  return Result;
}

[[gnu::always_inline]] inline void
AccessFinder::add(const Node &Accessor, unsigned Operand, int32_t Name,
                  int32_t Bytes, bool IsWrite) {
  Access &A = Accesses.emplace_back();
  A.Accessor = Accessor;
  A.Operand = Operand;
  A.Name = Name;
  A.Bytes = static_cast<uint32_t>(std::max(Bytes, 0));
  A.IsWrite = IsWrite;
  decomposeAddress(Accessor.getLink(Operand), A.Address);
  if (A.Address.isInVariable() && !A.Address.IsIndexed)
    A.BaseVariable = Accessor.getSymbols().getVariable(A.Address.Base);
}

void AccessFinder::compute() {
  Accesses.clear();
  IsEscaped.clear();
  // This is an upper bound unless most nodes are copies.
  Accesses.reserve(R.nodes().size());
  for (const Role AccessRole : {Role::Load, Role::Store, Role::AtomicUpdate})
    for (const Node &N : R.nodes(AccessRole))
      add(N, N.getAddressOperand(), N.getName(),
          N.hasInvalidCode() ? 0 : static_cast<int32_t>(N.getAccessBytes()),
          AccessRole != Role::Load);
  for (const Node &Copy : R.nodes(Role::Other)) {
    if (!Copy.is(Op::SMOVEJ, Op::GSMOVE))
      continue;
    // Operand 5 of GSMOVE is a dtype. A plain dump may truncate the length of
    // an SMOVEJ, so it is a lower bound.
    const int32_t Bytes = Copy.is(Op::SMOVEJ) ? Copy.getOperand(5) : 0;
    add(Copy, 1, Copy.getOperand(3), Bytes, false);
    add(Copy, 2, Copy.getOperand(4), Bytes, true);
  }
}

bool AccessFinder::isAddressEscaped(NodeId Id) const {
  if (IsEscaped.empty()) {
    const uint32_t Count = R.getView().Nodes.Count;
    IsEscaped.resize(Count);
    for (const Node &User : R.nodes())
      for (const unsigned Operand :
           OperandRange(User.getInfo().LinkMask &
                        ~(makeMask(User.getInfo().AddressOperand) >> 1)))
        if (const NodeId Target = User.getLinkId(Operand); Target < Count)
          IsEscaped[Target] = 1;
  }
  return IsEscaped[Id] != 0;
}

} // namespace ili
