#include "Analysis/ListReader.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {

void ListReader::clear() {
  R.Blocks.clear();
  R.Statements.clear();
  R.NonStoreStatements.clear();
  R.Labels.clear();
  // No statement is added twice, so pointers to them stay valid.
  R.Statements.reserve(R.IR->Statements.Count);
  InvalidRoots.clear();
  Errors.clear();
  IsTruncated = false;
  BlockStates.reset(R.IR->Blocks.Count);
  StatementStates.reset(R.IR->Statements.Count);
}

LLVM_ATTRIBUTE_NOINLINE void ListReader::addError(const ListError &Error) {
  Errors.push_back(Error);
  IsTruncated |= Error.Kind != ListError::WrongPrev;
}

void ListReader::markFreeList(const ListArray &List, StateMap &States) {
  for (uint32_t Id = List.FirstFree; List.contains(Id) && !States.isSet(Id);
       Id = List.getField(Id, List.Next))
    States.set(Id, RecordState::OnFreeList);
}

/// Returns true if the block has the flag FREE.
bool ListReader::addBlock(BlockId Id, bool IsOnFreeList) {
  const BlockArray &List = R.IR->Blocks;
  const auto Index = static_cast<ListIndex>(R.Blocks.size());
  Block &B = R.Blocks.emplace_back();
  B.Parent = &R;
  B.Flags = readField<uint64_t>(List.getRecord(Id), List.Flags);
  B.Id = Id;
  B.Label = static_cast<int32_t>(List.getField(Id, List.Label));
  B.Index = Index;
  B.IsOnFreeList = IsOnFreeList;
  if (B.Label != 0)
    R.Labels.emplace_back(B.Label, Index);
  return B.hasFlag(BlockFlag::Free);
}

/// Returns true if the statement has the flag FREE.
[[gnu::always_inline]] inline bool
ListReader::addStatement(StatementId Id, ListIndex Index, ListIndex BlockIndex,
                         bool IsOnFreeList) {
  const View &IR = *R.IR;
  const StatementArray &List = IR.Statements;
  const Node Root(IR, List.getField(Id, List.Root));
  const uint32_t Flags = List.getField(Id, List.Flags);
  const Statement &Stmt = R.Statements.emplace_back(R, Id, Root, Flags, Index,
                                                    BlockIndex, IsOnFreeList);
  if (Root.role() != Role::Store || Root.getOpClass() != OpClass::Store)
    (Root.isValid() ? R.NonStoreStatements : InvalidRoots).push_back(&Stmt);
  return (Flags & getFlagMask(IR, StatementFlag::Free)) != 0;
}

/// Calls \p Add(Id, IsOnFreeList) for each record of the list at \p Head, which
/// belongs to the block \p Parent unless \p InBlockList. Returns the number of
/// the last record, or nullopt if the list is broken.
template <bool InBlockList, class AddFn>
[[gnu::always_inline]] inline std::optional<uint32_t>
ListReader::readList(uint32_t Head, BlockId Parent, AddFn Add) {
  const ListArray &List = InBlockList
                              ? static_cast<const ListArray &>(R.IR->Blocks)
                              : R.IR->Statements;
  StateMap &States = InBlockList ? BlockStates : StatementStates;
  const bool HasBackLinks = (R.Facts & Fact::BackLinks) != 0;
  const auto Report = [&](ListError::ErrorKind Kind, uint32_t Record,
                          uint32_t Actual, uint32_t Expected = 0) {
    addError({Kind, InBlockList,
              InBlockList ? IRLocation(Record, 0, 0, 0)
                          : IRLocation(Parent, Record, 0, 0),
              Actual, Expected});
    return std::nullopt;
  };
  uint32_t PrevId = 0;
  uint32_t PrevNumber = 0;
  for (uint32_t Id = Head; Id != 0;) {
    if (LLVM_UNLIKELY(!List.contains(Id)))
      return Report(ListError::OutOfRange, PrevId, Id);
    const RecordState State = States[Id];
    const uint32_t Number = List.getNumber(Id);
    const uint32_t Prev = List.getField(Id, List.Prev);
    const uint32_t Next = List.getField(Id, List.Next);
    if (LLVM_UNLIKELY(State == RecordState::Visited))
      return Report(ListError::Repeated, PrevId, Number);
    States.set(Id, RecordState::Visited);
    const bool IsOnFreeList = State == RecordState::OnFreeList;
    // The `next` field of a freed record links the free list.
    if (LLVM_UNLIKELY(Add(Id, IsOnFreeList) || IsOnFreeList) && HasBackLinks)
      return Report(ListError::Freed, Id, Number);
    if (LLVM_UNLIKELY(Prev != PrevNumber) && HasBackLinks)
      Report(ListError::WrongPrev, Id, Prev, PrevNumber);
    PrevNumber = Number;
    PrevId = std::exchange(Id, Next);
  }
  return PrevNumber;
}

[[gnu::always_inline]] inline void ListReader::readStatements(Block &B) {
  const BlockArray &List = R.IR->Blocks;
  auto End = static_cast<ListIndex>(R.Statements.size());
  B.Start = End;
  const std::optional<uint32_t> Expected = readList<false>(
      List.getField(B.Id, List.First), B.Id,
      [&](StatementId Id, bool IsOnFreeList) __attribute__((always_inline)) {
        return addStatement(Id, End++, B.Index, IsOnFreeList);
      });
  B.End = End;
  if (const uint32_t Actual = List.getField(B.Id, List.Last);
      Expected && Actual != *Expected)
    addError({ListError::WrongLast, false, B, Actual, *Expected});
}

[[gnu::flatten]] void ListReader::readRoutine() {
  const View &IR = *R.IR;
  R.Blocks.reserve(IR.Blocks.Count);
  if ((R.Facts & Fact::BackLinks) != 0) {
    markFreeList(IR.Blocks, BlockStates);
    markFreeList(IR.Statements, StatementStates);
  }
  if (IR.FirstBlock == 0)
    addError({ListError::OutOfRange, true, {}, 0, 0});
  readList<true>(IR.FirstBlock, 0, [&](BlockId Id, bool IsOnFreeList) {
    return addBlock(Id, IsOnFreeList);
  });
  llvm::sort(R.Labels, std::less());
  for (Block &B : R.Blocks)
    readStatements(B);
}

void ListReader::readBlock(BlockId Id) {
  if (!R.IR->Blocks.contains(Id))
    return addError({ListError::OutOfRange, true, {}, Id, 0});
  addBlock(Id, /*IsOnFreeList=*/false);
  readStatements(R.Blocks[0]);
}

void ListReader::readStatement(StatementId Id) {
  if (!R.IR->Statements.contains(Id))
    return addError({ListError::OutOfRange, false, {}, Id, 0});
  addStatement(Id, 0, NoListIndex, /*IsOnFreeList=*/false);
}

} // namespace ili
