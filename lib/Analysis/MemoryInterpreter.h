// The transfer function of the memory analysis: the abstract values, and the
// effect of a statement on the state of the tracked memory.
#ifndef ILI_LIB_ANALYSIS_MEMORYINTERPRETER_H
#define ILI_LIB_ANALYSIS_MEMORYINTERPRETER_H

#include "Analysis/PersistentArrays.h"
#include "Analysis/TrackedMemory.h"

namespace ili {

/// An index into MemoryInterpreter::steps(); 0 is none.
using TraceId = uint32_t;

/// One step in the history of a value.
struct TraceStep {
  enum StepKind : uint8_t {
    /// A read of memory that is uninitialised on every path, or on some path.
    Read,
    PossibleRead,
    StoreNull,
    Allocate,
    Free,
    /// A store of the value of Sources[0] to Variable.
    Copy,
    /// An operation on the values of both Sources.
    Combine
  };

  StepKind Kind;
  IRLocation Location;
  std::array<TraceId, 2> Sources{};
  /// The variable that is read or stored; null for a read of an allocated
  /// block. For Free, the variable for which the block was allocated, or null.
  const TrackedVariable *Variable = nullptr;
  /// For a read: its offset, or for Allocate the block's size; if known.
  std::optional<int64_t> Number{};
  /// For a read by the runtime: the descriptor field, or null.
  const char *FieldName = nullptr;
  /// For a read of an allocated block, or a Free: the call that allocated it.
  IRLocation Allocation{};
};

enum class FaultKind : uint8_t {
  Uninitialised,
  Null,
  UseAfterFree,
  DoubleFree,
  OutOfBounds
};

enum class UseKind : uint8_t {
  // With these uses, a wrong value changes the behaviour of the program.
  Address,
  Condition,
  RuntimeInput,
  /// Any load of a temporary that controls a DO loop or is set in the prologue.
  Load,
  // With these, it may never be read again.
  Argument,
  /// The last argument of an indirect call.
  Closure,
  /// A store to the program's memory, or the routine's result.
  Output,
  /// A store to a local that is not tracked.
  UntrackedCopy
};

struct MemoryUse {
  FaultKind Fault;
  UseKind Kind;
  IRLocation Location;
  TraceId Trace;
  /// For OutOfBounds: the accessed range of the allocation.
  int64_t Offset = 0;
  int64_t Bytes = 0;

  bool affectsBehavior() const { return Kind <= UseKind::Load; }
};

/// Each array maps a cell to an abstract value. The cells are those of
/// TrackedMemory, and then one for each allocation site.
struct MemoryState {
  /// The memory that only this routine can change.
  PersistentArrays::Handle Private = 0;
  /// The memory that an unknown call or a store through an unknown pointer can
  /// change. Those reset the array to 0, in constant time.
  PersistentArrays::Handle Escaped = 0;
};

enum class BranchOutcome : uint8_t { Unknown, Taken, NotTaken, NoReturn };

struct AbstractValue {
  enum ValueKind : uint8_t {
    /// Any initialised value.
    Unknown,
    /// On every path, or on some path. Trace is 0 until it is read.
    Uninitialised,
    PossiblyUninitialised,
    /// Number. It has a Trace if it is a null pointer from a variable.
    Constant,
    /// Such a null pointer plus an offset.
    NullOffset,
    /// Object is an index into TrackedMemory::variables().
    VariableAddress,
    /// Object is an allocation site.
    HeapAddress,
    // These occur only in MemoryState::Private.
    /// The cell's value is in MemoryState::Escaped.
    Escaped,
    /// The state of an allocation site.
    Freed
  };

  ValueKind Kind = Unknown;
  /// For an address: whether its offset, Number, is known.
  bool HasOffset = false;
  uint32_t Object = 0;
  TraceId Trace = 0;
  int64_t Number = 0;

  bool isUninitialised() const {
    return Kind == Uninitialised || Kind == PossiblyUninitialised;
  }
  bool isZero() const { return Kind == Constant && Number == 0; }
  bool isNullPointer() const {
    return Trace != 0 && (Kind == Constant || Kind == NullOffset);
  }
};

class MemoryInterpreter {
public:
  MemoryInterpreter(const Routine &R, const TrackedMemory &Memory)
      : R(R), Memory(Memory) {}

  /// Discards all states, steps and uses. Returns the state on entry.
  MemoryState reset();
  /// Returns a state in which no value is known.
  MemoryState makeUnknownState();
  /// Applies the statements [First, End) to \p InOut, and appends to uses().
  BranchOutcome interpret(ListIndex First, ListIndex End, MemoryState &InOut);
  /// Joins \p Incoming into \p Target, and returns whether that changed.
  bool mergeInto(MemoryState &Target, MemoryState Incoming);

  /// Returns a measure of the time and memory spent since reset().
  size_t getWorkCount() const;

  std::vector<MemoryUse> &uses() { return Uses; }
  const std::vector<TraceStep> &steps() const { return Steps; }

private:
  /// An index into Values.
  using ValueId = uint32_t;

  struct AllocationSite {
    IRLocation Call;
    std::optional<int64_t> Bytes;
    /// The first word of this allocation points to the allocation of the next
    /// element of Sites.
    bool HasNestedAllocation;
    TraceId Trace;
    /// The first variable in which the pointer is stored, or null.
    const TrackedVariable *Owner = nullptr;
  };
  /// An operand that is used as the address of \p Bytes bytes. A size of 0
  /// stands for all bytes from the address on.
  struct AccessedRange {
    Node User;
    unsigned Operand;
    int64_t Bytes;
    int64_t Displacement = 0;
    const char *FieldName = nullptr;
  };

  /// Charges the new work to the routine's budget, and returns whether any is
  /// left.
  bool chargeBudget();

  // Cells.
  ValueId internValue(const AbstractValue &Value);
  ValueId joinValues(ValueId LeftId, ValueId RightId);
  const AbstractValue &getCell(uint32_t Cell) const;
  void setCell(uint32_t Cell, ValueId Value);
  std::pair<uint32_t, uint32_t> findCells(const AbstractValue &Address,
                                          int64_t Bytes) const;
  void markEscaped(const AbstractValue &Address);

  // Traces.
  IRLocation getLocation(const Node &User, unsigned Operand = 0) const;
  TraceId addStep(const TraceStep &Step);
  void checkInitialised(const AbstractValue &Value, UseKind Kind,
                        const Node &User);
  const AbstractValue *findFreedState(const AbstractValue &Address) const;

  // Accesses.
  AbstractValue checkAddress(const AccessedRange &Range,
                             bool MayBeNull = false);
  AbstractValue readMemory(const AccessedRange &Range, bool MayBeNull = false);
  void writeMemory(const AccessedRange &Range, AbstractValue Value,
                   bool MayBeNull = false);
  void clobberThrough(const Node &Address);

  // Nodes.
  void evaluateStatement(const Node &Root);
  AbstractValue getOperandValue(const Node &User, unsigned Operand) const;
  AbstractValue evaluateNode(const Node &Current);
  AbstractValue evaluateLoad(const Node &Load);
  void evaluateStore(const Node &Store);
  AbstractValue evaluateAddressSum(const Node &Sum);
  AbstractValue evaluateOperation(const Node &Operation);

  // Calls.
  AbstractValue evaluateCall(const Node &Call);
  AbstractValue evaluateRuntimeCall(const RuntimeEffects &Effects);
  void passToUnknownCallee(const Node &Argument);
  void readArgument(const Node &Argument, ArgumentEffect Effect);
  void writeArgument(const Node &Argument, ArgumentEffect Effect,
                     bool HasStatus);
  void freeAllocation(const AbstractValue &Address, bool MayBeNull);
  AbstractValue createAllocation(bool IsInitialised);

  const Routine &R;
  const TrackedMemory &Memory;
  PersistentArrays Arrays;
  std::vector<AbstractValue> Values;
  std::vector<TraceStep> Steps;
  std::vector<MemoryUse> Uses;
  std::vector<AllocationSite> Sites;
  /// By call: an index into Sites.
  EpochMap<uint32_t> SiteIndices;

  size_t VisitCount = 0;
  size_t ChargedWork = 0;

  // These describe the current statement.
  MemoryState State;
  const Statement *Stmt = nullptr;
  BranchOutcome Outcome = BranchOutcome::Unknown;
  EpochMap<AbstractValue> NodeValues;
  /// Pairs of a node and the mask of its links that are still to be visited.
  std::vector<std::pair<Node, OperandRange>> Stack;
  Node CurrentCall{};
  /// The argument nodes of CurrentCall.
  std::vector<Node> Arguments;
};

} // namespace ili

#endif
