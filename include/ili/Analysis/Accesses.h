// The address and size of each load, store, atomic update and block copy.
#ifndef ILI_ANALYSIS_ACCESSES_H
#define ILI_ANALYSIS_ACCESSES_H

#include "ili/Analysis/Routine.h"

namespace ili {

/// The nme `?vol`, which is used for strings. Like nme 0 (`?`), it may alias
/// any memory.
constexpr int32_t VolatileName = 1;

/// An address, decomposed into a base pointer and an offset.
struct DecomposedAddress {
  /// The base pointer: an ACON, or any other node that is not an addition.
  Node Root;
  /// The kind and the symbol of Root, if it is an ACON.
  AddressConstant::AddressKind Kind;
  int32_t Base;
  /// A variable term is added, so Offset is meaningless.
  bool IsIndexed;
  int64_t Offset;

  bool isInVariable() const { return Kind == AddressConstant::Symbol; }
};

DecomposedAddress decomposeAddress(Node Address);

struct Access {
  Node Accessor;
  /// The operand of Accessor that holds the address.
  unsigned Operand;
  /// The nme.
  int32_t Name;
  /// 0 if the size is unknown.
  uint32_t Bytes;
  bool IsWrite;
  DecomposedAddress Address;
  /// The variable, if the access is at a constant offset in one.
  Variable BaseVariable;

  /// Returns true if the address operand is Address.Root itself.
  bool isAtRoot() const {
    return Address.Root.getId() == Accessor.getLinkId(Operand);
  }
  bool isCopy() const { return Accessor.role() == Role::Other; }
  /// Returns true if the accessed bytes are in [Start, Start + Length).
  /// Requires a constant offset.
  bool isWithin(int64_t Start, int64_t Length) const {
    const uint64_t Distance =
        static_cast<uint64_t>(Address.Offset) - static_cast<uint64_t>(Start);
    return Distance < static_cast<uint64_t>(Length) &&
           Bytes <= static_cast<uint64_t>(Length) - Distance;
  }
  operator IRLocation() const { return {Accessor, Operand}; }
};

class AccessFinder {
public:
  explicit AccessFinder(const Routine &R) : R(R) {}

  void compute();
  const std::vector<Access> &accesses() const { return Accesses; }
  /// Returns true if the node is used other than as the address operand of a
  /// load or store, so that unknown code may access memory through it.
  bool isAddressEscaped(NodeId) const;

private:
  void add(const Node &Accessor, unsigned Operand, int32_t Name, int32_t Bytes,
           bool IsWrite);

  const Routine &R;
  std::vector<Access> Accesses;
  /// Indexed by node id, and computed on first use.
  mutable std::vector<uint8_t> IsEscaped;
};

/// Returns the value of an integer constant, or of an ACON without a symbol.
std::optional<int64_t> getConstantValue(const Node &);

} // namespace ili

#endif
