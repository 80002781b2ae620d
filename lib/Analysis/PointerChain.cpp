#include "Analysis/PointerChain.h"

#include <algorithm>

namespace ili {

bool PointerChain::hasNoOffsetBefore(unsigned Index) const {
  return std::all_of(Offsets.begin(), Offsets.begin() + Index,
                     [](int64_t Offset) { return Offset == 0; });
}

PointerChain getPointerChain(DecomposedAddress Address) {
  const Symbols &Names = Address.Root.getSymbols();
  PointerChain Chain;
  Chain.IsIndexed = Address.IsIndexed;
  // The offsets are collected from the last to the first.
  for (; Address.Root.is(Op::LDA); ++Chain.LoadCount) {
    if (Chain.LoadCount == PointerChain::MaxLoadCount)
      return {};
    Chain.Offsets[Chain.LoadCount] = Address.Offset;
    Address = decomposeAddress(Address.Root.getAddress());
    if (Address.IsIndexed)
      return {};
  }
  if (!Address.isInVariable())
    return {};
  Chain.Offsets[Chain.LoadCount] = Address.Offset;
  const Variable Base = Names.getVariable(Address.Base);
  Chain.Symbol = Base.PointsTo != 0 ? Base.PointsTo : Address.Base;
  // The bridge translates both the ACON of a dummy argument and an LDA of that
  // ACON as the incoming pointer.
  if (Base.Storage == StorageClass::Dummy && Chain.LoadCount != 0)
    Chain.Offsets[--Chain.LoadCount] += static_cast<uint64_t>(Address.Offset);
  std::reverse(Chain.Offsets.begin(),
               Chain.Offsets.begin() + Chain.LoadCount + 1);
  return Chain;
}

} // namespace ili
