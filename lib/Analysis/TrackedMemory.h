// Selects the variables that the memory analysis tracks, and divides each into
// cells: byte ranges that every store covers either fully or not at all.
#ifndef ILI_LIB_ANALYSIS_TRACKEDMEMORY_H
#define ILI_LIB_ANALYSIS_TRACKEDMEMORY_H

#include "Analysis/Chains.h"
#include "Support/DirectMappedCache.h"
#include "Target/RuntimeEffects.h"
#include "ili/Analysis/Accesses.h"
#include "ili/Support/EpochMap.h"

#include <unordered_map>

namespace ili {

/// Adds two offsets from the input, modulo 2^64.
inline int64_t addWrapping(int64_t Left, int64_t Right) {
  return static_cast<int64_t>(static_cast<uint64_t>(Left) +
                              static_cast<uint64_t>(Right));
}

struct TrackedVariable {
  /// One of its ACONs.
  Node Address;
  int32_t Symbol;
  /// Zero if the size is not known.
  int64_t Bytes;
  bool StartsUninitialised;
  /// Other routines can access it without being given its address.
  bool StartsEscaped;
  /// It controls a DO loop or is set in the prologue, so every load is a use.
  bool IsControlTemporary;
  /// The compiler must store it on every path to each read.
  bool IsTemporary;
  bool IsCompilerGenerated;
  /// Its cells are [FirstCell, EndCell).
  uint32_t FirstCell;
  uint32_t EndCell;
};

/// Returns the first argument node of the form of \p Call that reaches LLVM.
inline Node getFirstArgumentNode(const Node &Call) {
  return getTranslatedCall(Call).getLink(2);
}

class TrackedMemory {
public:
  /// The bits of getNodeFlags(). They include a node's transitive operands.
  enum NodeFlag : uint8_t {
    /// The address of a tracked variable, or a call that does not return.
    HasTrackedNode = 1,
    HasCall = 2
  };

  explicit TrackedMemory(const Routine &R) : R(R) {}

  /// Selects the variables that can take part in a fault: those that may be
  /// read before a store, and the pointers that are set to null or allocated.
  /// A load is examined only in the first statement that evaluates it, unless
  /// it is of a control temporary.
  void selectCandidates();
  /// Adds all other locals.
  void selectAllLocals();

  const std::vector<TrackedVariable> &variables() const { return Variables; }
  /// Returns null unless \p Address is an ACON of a tracked variable.
  const TrackedVariable *findVariable(const Node &Address) const;
  uint8_t getNodeFlags(NodeId Id) const { return NodeFlags[Id]; }
  CalleeEffects getEffects(const Node &Call) const {
    if (!Call.is(Op::JSR))
      return {};
    return Callees.get(Call.getOperand(1),
                       [&] { return findRuntimeEffects(Call); });
  }
  /// Returns an upper bound on the number of allocation sites.
  uint32_t getRuntimeCallCount() const { return RuntimeCallCount; }

  uint32_t getCellCount() const { return static_cast<uint32_t>(Cells.size()); }
  /// Returns the half-open range of the cells of \p Variable that overlap
  /// \p Bytes bytes at \p Offset.
  std::pair<uint32_t, uint32_t> findCells(const TrackedVariable &Variable,
                                          int64_t Offset, int64_t Bytes) const;
  bool isWholeCell(uint32_t Cell, int64_t Offset, int64_t Bytes) const {
    return Cells[Cell].Offset == Offset && Cells[Cell].Bytes == Bytes;
  }

private:
  struct Cell {
    int64_t Offset;
    int64_t Bytes;
  };
  /// A range that a runtime function writes.
  struct WrittenRange {
    NodeId Address;
    int64_t Offset;
    int64_t Bytes;
  };

  void addVariable(const DecomposedAddress &Address,
                   bool IsControlTemporary = false);
  void recordStores();
  /// Returns whether the first store to the ACON \p Address makes a read at
  /// \p ReadPosition safe.
  bool isStoredBefore(NodeId Address, ListIndex ReadPosition,
                      bool IsIndexed = false) const;
  void selectControlTemporaries();
  void selectForPointerStores();
  void selectForLoads();
  void selectForCalls();
  void selectForArgument(const Node &Call, const Node &Argument,
                         ArgumentEffect Effect);
  void computeCells();
  void computeNodeFlags();

  const Routine &R;
  std::vector<TrackedVariable> Variables;
  /// By symbol: an index into Variables plus 1, or 0 if it cannot be tracked.
  std::unordered_map<int32_t, uint32_t> SymbolIndices;
  /// The same by ACON.
  EpochMap<uint32_t> AddressIndices;
  /// By ACON: the position of the first store to it, plus 1.
  EpochMap<ListIndex> FirstStores;
  std::vector<const Access *> PointerStores;
  mutable DirectMappedCache<CalleeEffects, 256> Callees;
  uint32_t RuntimeCallCount = 0;
  std::vector<WrittenRange> RuntimeWrites;
  std::vector<Cell> Cells;
  std::vector<uint8_t> NodeFlags;
};

} // namespace ili

#endif
