// Describes an address as a sequence of loads that starts at a variable.
#ifndef ILI_LIB_ANALYSIS_POINTERCHAIN_H
#define ILI_LIB_ANALYSIS_POINTERCHAIN_H

#include "ili/Analysis/Accesses.h"

namespace ili {

/// The address `*(*(&Symbol + Offsets[0]) + Offsets[1]) + Offsets[2]`, for a
/// LoadCount of 2.
struct PointerChain {
  static constexpr unsigned MaxLoadCount = 5;

  /// 0 if the address has no such form. For a dummy argument it is the argument
  /// itself, and the load of its pointer does not count.
  int32_t Symbol = 0;
  unsigned LoadCount = 0;
  std::array<int64_t, MaxLoadCount + 1> Offsets{};
  /// The last offset is not a constant.
  bool IsIndexed = false;

  /// Returns whether Offsets[Index] exists and is a constant.
  bool hasOffset(unsigned Index) const {
    return Index + IsIndexed <= LoadCount;
  }
  /// Returns whether the offsets before \p Index are all zero.
  bool hasNoOffsetBefore(unsigned Index) const;
};

PointerChain getPointerChain(DecomposedAddress Address);
inline PointerChain getPointerChain(const Node &Address) {
  return getPointerChain(decomposeAddress(Address));
}

} // namespace ili

#endif
