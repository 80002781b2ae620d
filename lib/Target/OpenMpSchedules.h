// The values of libomp's sched_type that each way of starting a loop accepts.
#ifndef ILI_TARGET_OPENMPSCHEDULES_H
#define ILI_TARGET_OPENMPSCHEDULES_H

#include <cstdint>

namespace ili {

class OpenMpSchedule {
public:
  explicit OpenMpSchedule(int64_t Value) : Number(Value & ~ModifierBits) {}

  /// Whether __kmpc_for_static_init_* accepts it.
  bool isValidForStaticInit() const {
    return isValidForDistributeInit() || Number == StaticBalancedChunked ||
           Number == DistributeChunked || Number == Distribute;
  }
  /// Whether __kmpc_dist_for_static_init_* accepts it.
  bool isValidForDistributeInit() const {
    return Number == StaticChunked || Number == Static;
  }
  /// Whether a device runtime accepts it for a DISTRIBUTE loop.
  bool isDeviceDistribute() const {
    return Number >= DistributeChunked && Number <= DistributeChunkOne;
  }
  /// Whether __kmpc_dispatch_init_* and __kmpc_dist_dispatch_init_* accept it.
  bool isValidForDispatchInit() const {
    return isOrdered() || isInRange(StaticChunked, LastUnordered);
  }
  bool isOrdered() const { return isInRange(FirstOrdered, LastOrdered); }

private:
  enum : int64_t {
    StaticChunked = 33,
    Static = 34,
    StaticBalancedChunked = 45,
    LastUnordered = 47,
    FirstOrdered = 65,
    LastOrdered = 71,
    DistributeChunked = 91,
    Distribute = 92,
    DistributeChunkOne = 93,
    /// Added to a dispatched schedule, it keeps chunks from being merged.
    NoMergeOffset = 128,
    /// MONOTONIC and NONMONOTONIC.
    ModifierBits = 3 << 29
  };

  bool isInRange(int64_t First, int64_t Last) const {
    const int64_t Base =
        Number > NoMergeOffset ? Number - NoMergeOffset : Number;
    return Base >= First && Base <= Last;
  }

  int64_t Number;
};

} // namespace ili

#endif
