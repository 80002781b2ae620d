// The ways in which a compiler differs from upstream's default build.
//
// The plugin derives them from the sources that it is built into (see
// cmake/FlangFacts.cmake), and a snapshot records them. A stock dump has none,
// unless --opcodes names a snapshot.
#ifndef ILI_TARGET_HOSTPROFILE_H
#define ILI_TARGET_HOSTPROFILE_H

#include "ili/IR/View.h"

#include <array>
#include <string_view>

namespace ili {

/// The bits of View::HostTraits.
struct HostTrait {
  enum : uint32_t {
    /// It neither sets nor uses the block flag HEAD.
    NoLoopHeadFlag = 1U << 0,
    /// It is built with OpenMP offloading, whose code generator builds routines
    /// without the expander and leaves conversions to the bridge.
    Offload = 1U << 1,
    /// Its bridge has no special case for an ICMPZ of an FCMP that ignores the
    /// condition of the ICMPZ.
    ReadsIcmpzCondition = 1U << 2,
    /// .TRUE. is 1 instead of -1, as with `-x 125 8`.
    TrueIsOne = 1U << 3,

    /// Snapshots before version 3 have no profile. They were checked as if
    /// their compiler had these traits.
    BeforeVersion3 = NoLoopHeadFlag | Offload
  };
};

/// The snapshot keyword of each trait, by bit number.
inline constexpr std::array<std::string_view, 4> HostTraitKeywords = {
    "no-loop-head-flag", "offload", "reads-icmpz-condition", "true-is-one"};

inline bool hasHostTrait(const View &IR, uint32_t Trait) {
  return (IR.HostTraits & Trait) != 0;
}

} // namespace ili

#endif
