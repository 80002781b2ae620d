// Copies the linked lists of blocks and statements into a Routine's arrays, and
// records their broken links.
#ifndef ILI_LIB_ANALYSIS_LISTREADER_H
#define ILI_LIB_ANALYSIS_LISTREADER_H

#include "ili/Analysis/Routine.h"

namespace ili {

/// A wrong `next`, `prev`, `first` or `last` field.
struct ListError {
  enum ErrorKind : uint8_t {
    OutOfRange,
    Repeated,
    WrongPrev,
    WrongLast,
    Freed
  };
  ErrorKind Kind;
  bool InBlockList;
  /// The record that has the field. It is empty for the head of the block list,
  /// and for an id that the caller passed.
  IRLocation Location;
  uint32_t Actual;
  uint32_t Expected;
};

class ListReader {
public:
  explicit ListReader(Routine &R) : R(R) {}

  /// Empties the routine. Call it before one of the read functions.
  void clear();
  void readRoutine();
  void readBlock(BlockId);
  /// The statement gets no parent block.
  void readStatement(StatementId);

  const std::vector<ListError> &errors() const { return Errors; }
  /// Returns the statements whose root is not Node::isValid().
  const std::vector<const Statement *> &invalidRoots() const {
    return InvalidRoots;
  }
  /// Returns true if there is an error other than a wrong `prev` field.
  bool isTruncated() const { return IsTruncated; }

private:
  enum class RecordState : uint8_t { Unvisited, OnFreeList, Visited };
  using StateMap = EpochMap<RecordState>;

  static void markFreeList(const ListArray &, StateMap &);
  template <bool InBlockList, class AddFn>
  std::optional<uint32_t> readList(uint32_t Head, BlockId Parent, AddFn Add);
  bool addBlock(BlockId, bool IsOnFreeList);
  bool addStatement(StatementId, ListIndex Index, ListIndex BlockIndex,
                    bool IsOnFreeList);
  void readStatements(Block &);
  void addError(const ListError &);

  Routine &R;
  std::vector<const Statement *> InvalidRoots;
  std::vector<ListError> Errors;
  bool IsTruncated = false;
  StateMap BlockStates;
  StateMap StatementStates;
};

} // namespace ili

#endif
