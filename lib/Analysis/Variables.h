// Finds the variables that are accessed with more than one address or shape.
#ifndef ILI_LIB_ANALYSIS_VARIABLES_H
#define ILI_LIB_ANALYSIS_VARIABLES_H

#include "ili/Analysis/Routine.h"

#include <llvm/ADT/ArrayRef.h>

namespace ili {

/// A load or store of a whole variable, either at the variable's own address
/// or through the pointer to a dummy argument.
struct ScalarAccess {
  uint32_t Name;
  NodeId Address;
  NodeId Id;
  /// Encodes the kind and the size.
  uint32_t Shape;
};

struct MixedAccesses {
  explicit MixedAccesses(const Routine &R) : R(R) {}
  void compute();

  const Routine &R;
  /// Every access to each nme that has more than one address or shape, sorted
  /// by nme, address and node.
  std::vector<ScalarAccess> Accesses;
};

/// Returns whether the ACON \p Address is that of a dummy argument's pointer.
bool isDummyPointer(const Node &Address);

/// Calls \p Visit on each run of consecutive \p Items that have the same key.
template <class Item, class KeyFunction, class Visitor>
void forEachRun(llvm::ArrayRef<Item> Items, KeyFunction GetKey, Visitor Visit) {
  while (!Items.empty()) {
    const llvm::ArrayRef<Item> Run = Items.take_while([&](const Item &Element) {
      return GetKey(Element) == GetKey(Items[0]);
    });
    Visit(Run);
    Items = Items.drop_front(Run.size());
  }
}

} // namespace ili

#endif
