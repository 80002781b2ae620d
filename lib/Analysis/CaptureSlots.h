// Finds the slot of a static link or shared block that an address goes through.
#ifndef ILI_LIB_ANALYSIS_CAPTURESLOTS_H
#define ILI_LIB_ANALYSIS_CAPTURESLOTS_H

#include "Analysis/PointerChain.h"
#include "ili/IR/CrossRoutineFacts.h"

namespace ili {

struct SlotReference {
  /// Null if the address does not go through a table that the routine receives.
  const CaptureTable *Table = nullptr;
  bool IsStaticLink = false;
  int64_t Offset = 0;
  /// 0 for the address of the slot, 1 for the pointer in it, and so on.
  unsigned LoadCount = 0;

  /// Returns null if the enclosing routine does not store the slot.
  const CaptureSlot *getSlot() const {
    const auto It = Table->Slots.find(Offset);
    return It != Table->Slots.end() ? &It->second : nullptr;
  }
};

inline SlotReference findSlot(const View &IR, const PointerChain &Chain) {
  if (IR.CrossRoutine == nullptr || !IR.CrossRoutine->hasTable())
    return {};
  const VariableAttributes Base = IR.Names->getAttributes(Chain.Symbol);
  if (!Base.hasAny(Attribute::StaticLink | Attribute::SharedBlock))
    return {};
  const bool IsStaticLink = Base.hasAny(Attribute::StaticLink);
  const CaptureTable *Table =
      IsStaticLink ? IR.CrossRoutine->StaticLink : IR.CrossRoutine->SharedBlock;
  // A region may keep the table's address in a local, and the first word of a
  // task points to its shared block.
  const unsigned Depth =
      IR.Names->getVariable(Chain.Symbol).Storage == StorageClass::Local ||
      (!IsStaticLink && IR.Names->getRoutineScope().IsTask);
  if (Table == nullptr || !Chain.hasOffset(Depth) ||
      !Chain.hasNoOffsetBefore(Depth))
    return {};
  return {Table, IsStaticLink, Chain.Offsets[Depth], Chain.LoadCount - Depth};
}

} // namespace ili

#endif
