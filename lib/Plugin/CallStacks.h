// The call stack at which each node, statement and block was created. Capturing
// runs for every one of them, so it only copies return addresses.
#ifndef ILI_LIB_PLUGIN_CALLSTACKS_H
#define ILI_LIB_PLUGIN_CALLSTACKS_H

#include "ili/IR/CreationSite.h"

#include <boost/container/vector.hpp>

#include <algorithm>
#include <array>

namespace ili {

struct CallStack {
  /// The low 32 bits of each, innermost first. Unused elements are 0.
  std::array<uint32_t, 15> ReturnAddresses;
  /// The opcode of the ILM that was being expanded, or 0.
  uint32_t Ilm;

  /// Follows the frame pointer chain from the caller of \p Frame up to \p
  /// Limit. A function without a frame pointer breaks the chain, so addresses
  /// outside that range are never read.
  [[gnu::always_inline]] void capture(const void *Frame, const void *Limit) {
    // Word offsets from a frame pointer to the saved one and the return
    // address.
#ifdef __riscv
    constexpr int LinkSlot = -2, ReturnSlot = -1;
#elif defined(__powerpc64__)
    constexpr int LinkSlot = 0, ReturnSlot = 2;
#else
    constexpr int LinkSlot = 0, ReturnSlot = 1;
#endif
    const char *Base = static_cast<const char *const *>(Frame)[LinkSlot];
    const auto Bottom = reinterpret_cast<uintptr_t>(Base);
    const uintptr_t Span =
        std::max(reinterpret_cast<uintptr_t>(Limit), Bottom) - Bottom;
    ReturnAddresses = {};
    uintptr_t Offset = 0;
#pragma GCC unroll 16
    for (uint32_t &Address : ReturnAddresses) {
      const auto *Words = reinterpret_cast<const uintptr_t *>(Base + Offset);
      Address = static_cast<uint32_t>(Words[ReturnSlot]);
      Offset = Words[LinkSlot] - Bottom;
      if (Offset >= Span)
        return;
    }
  }
};

/// An entry is overwritten when the compiler reuses its number, so the table is
/// not cleared between routines.
class CallStackTable {
public:
  CallStack &getOrCreate(IRUnit Unit) {
    StackVector &Stacks = StacksByKind[Unit.Kind];
    if (Unit.Number >= Stacks.size())
      grow(Stacks, Unit.Number);
    return Stacks[Unit.Number];
  }
  const CallStack *find(IRUnit Unit) const {
    const StackVector &Stacks = StacksByKind[Unit.Kind];
    return Unit.Number < Stacks.size() ? &Stacks[Unit.Number] : nullptr;
  }

private:
  /// Unlike std::vector, it stores its size and zero-fills with one memset.
  using StackVector = boost::container::vector<CallStack>;

  [[gnu::noinline]] static void grow(StackVector &Stacks, size_t Number) {
    // Avoids reallocation in all but the largest routines.
    Stacks.reserve(size_t{1} << 14);
    Stacks.resize(Number + 30);
  }

  std::array<StackVector, 3> StacksByKind;
};

} // namespace ili

#endif
