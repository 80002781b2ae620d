#include "Analysis/MemoryInterpreter.h"

#include "Analysis/Walk.h"
#include "ili/Analysis/Budget.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {
namespace {

// The first entries of MemoryInterpreter::Values.
enum : uint32_t {
  UnknownId,
  UninitialisedId,
  PossiblyUninitialisedId,
  EscapedId
};

AbstractValue makeConstantValue(int64_t Number) {
  return {AbstractValue::Constant, false, 0, 0, Number};
}

/// Returns nullopt unless \p Code is a condition on integers.
std::optional<bool> evaluateCondition(int32_t Code, int64_t Left,
                                      int64_t Right) {
  switch (Code) {
  case Equal:
    return Left == Right;
  case NotEqual:
    return Left != Right;
  case Less:
    return Left < Right;
  case GreaterOrEqual:
    return Left >= Right;
  case LessOrEqual:
    return Left <= Right;
  case Greater:
    return Left > Right;
  default:
    return std::nullopt;
  }
}

/// Folds the operations with which flang1 tests a pointer or a flag. \p Right
/// is 0 for a unary one. A true comparison gives -1, like .TRUE.
std::optional<int64_t> foldOperation(const Node &Operation, int64_t Left,
                                     int64_t Right) {
  if (Operation.is(Op::AND, Op::KAND))
    return Left & Right;
  if (Operation.is(Op::OR, Op::KOR))
    return Left | Right;
  if (Operation.is(Op::NOT))
    return ~Left;
  if (Operation.is(Op::KIMV))
    return static_cast<int32_t>(Left);
  if (Operation.is(Op::IKMV))
    return Left;
  const bool IsComparison = Operation.is(Op::ICMP, Op::ICMPZ, Op::KCMP,
                                         Op::KCMPZ, Op::ACMP, Op::ACMPZ);
  if (!IsComparison && !Operation.is(Op::ICJMP, Op::ICJMPZ, Op::KCJMP,
                                     Op::KCJMPZ, Op::ACJMP, Op::ACJMPZ))
    return std::nullopt;
  const std::optional<bool> IsTrue =
      evaluateCondition(Operation.getCode(), Left, Right);
  if (!IsTrue)
    return std::nullopt;
  return *IsTrue ? -1 : 0;
}

} // namespace

//===-- Cells -------------------------------------------------------------===//

MemoryState MemoryInterpreter::reset() {
  // A call allocates at most two blocks.
  Arrays.reset(Memory.getCellCount() +
               size_t{2} * Memory.getRuntimeCallCount());
  Values = {{AbstractValue::Unknown},
            {AbstractValue::Uninitialised},
            {AbstractValue::PossiblyUninitialised},
            {AbstractValue::Escaped}};
  Steps.assign(1, {});
  Uses.clear();
  VisitCount = ChargedWork = 0;
  Sites.clear();
  SiteIndices.reset(R.getView().Nodes.Count);
  NodeValues.reset(R.getView().Nodes.Count);
  State = makeUnknownState();
  for (const TrackedVariable &Variable : Memory.variables())
    if (Variable.StartsUninitialised)
      for (uint32_t Cell = Variable.FirstCell; Cell < Variable.EndCell; ++Cell)
        Arrays.set(State.Private, Cell, UninitialisedId);
  Arrays.freeze();
  return State;
}

size_t MemoryInterpreter::getWorkCount() const {
  // The weights keep the memory that a full budget allows below a gigabyte.
  return VisitCount + 8 * (Arrays.getWorkCount() + Values.size()) +
         32 * (Steps.size() + Uses.size());
}

bool MemoryInterpreter::chargeBudget() {
  const size_t Work = getWorkCount();
  return R.getBudget().consume(Work - std::exchange(ChargedWork, Work));
}

MemoryState MemoryInterpreter::makeUnknownState() {
  MemoryState Result;
  for (const TrackedVariable &Variable : Memory.variables())
    if (Variable.StartsEscaped)
      for (uint32_t Cell = Variable.FirstCell; Cell < Variable.EndCell; ++Cell)
        Arrays.set(Result.Private, Cell, EscapedId);
  Arrays.freeze();
  return Result;
}

MemoryInterpreter::ValueId
MemoryInterpreter::internValue(const AbstractValue &Value) {
  if (Value.Kind == AbstractValue::Unknown)
    return UnknownId;
  Values.push_back(Value);
  return static_cast<ValueId>(Values.size() - 1);
}

MemoryInterpreter::ValueId MemoryInterpreter::joinValues(ValueId LeftId,
                                                         ValueId RightId) {
  if (LeftId == EscapedId || RightId == EscapedId)
    return EscapedId;
  const AbstractValue Left = Values[LeftId];
  const AbstractValue &Right = Values[RightId];
  if (Left.Kind != Right.Kind || Left.Object != Right.Object) {
    // Only memory that was never written is reported for some path.
    const auto IsUnwritten = [](ValueId Id) {
      return Id == UninitialisedId || Id == PossiblyUninitialisedId;
    };
    return IsUnwritten(LeftId) || IsUnwritten(RightId) ? PossiblyUninitialisedId
                                                       : UnknownId;
  }
  if (Left.Kind == AbstractValue::Constant)
    return Left.Number == Right.Number ? LeftId : UnknownId;
  if (Left.HasOffset && (!Right.HasOffset || Left.Number != Right.Number))
    return internValue({Left.Kind, false, Left.Object, Left.Trace});
  return LeftId;
}

bool MemoryInterpreter::mergeInto(MemoryState &Target, MemoryState Incoming) {
  const auto Join = [&](ValueId Left, ValueId Right) {
    return joinValues(Left, Right);
  };
  const MemoryState Old = Target;
  Target.Private = Arrays.merge(Old.Private, Incoming.Private, Join);
  Target.Escaped = Old.Escaped == 0 || Incoming.Escaped == 0
                       ? 0
                       : Arrays.merge(Old.Escaped, Incoming.Escaped, Join);
  chargeBudget();
  return Target.Private != Old.Private || Target.Escaped != Old.Escaped;
}

const AbstractValue &MemoryInterpreter::getCell(uint32_t Cell) const {
  const ValueId Id = Arrays.get(State.Private, Cell);
  return Values[Id == EscapedId ? Arrays.get(State.Escaped, Cell) : Id];
}

void MemoryInterpreter::setCell(uint32_t Cell, ValueId Value) {
  const bool IsEscaped = Arrays.get(State.Private, Cell) == EscapedId;
  Arrays.set(IsEscaped ? State.Escaped : State.Private, Cell, Value);
}

std::pair<uint32_t, uint32_t>
MemoryInterpreter::findCells(const AbstractValue &Address,
                             int64_t Bytes) const {
  const TrackedVariable &Variable = Memory.variables()[Address.Object];
  if (!Address.HasOffset || Variable.FirstCell + 1 == Variable.EndCell)
    return {Variable.FirstCell, Variable.EndCell};
  const auto [First, End] = Memory.findCells(Variable, Address.Number, Bytes);
  return {First, Bytes != 0 ? End : Variable.EndCell};
}

void MemoryInterpreter::markEscaped(const AbstractValue &Address) {
  if (Address.Kind != AbstractValue::VariableAddress)
    return;
  const TrackedVariable &Variable = Memory.variables()[Address.Object];
  if (Arrays.get(State.Private, Variable.FirstCell) == EscapedId)
    return;
  for (uint32_t Cell = Variable.FirstCell; Cell < Variable.EndCell; ++Cell)
    Arrays.set(State.Private, Cell, EscapedId);
}

//===-- Traces ------------------------------------------------------------===//

IRLocation MemoryInterpreter::getLocation(const Node &User,
                                          unsigned Operand) const {
  return {IRLocation(User, *Stmt), Operand};
}

TraceId MemoryInterpreter::addStep(const TraceStep &Step) {
  Steps.push_back(Step);
  return static_cast<TraceId>(Steps.size() - 1);
}

void MemoryInterpreter::checkInitialised(const AbstractValue &Value,
                                         UseKind Kind, const Node &User) {
  if (Value.isUninitialised())
    Uses.push_back(
        {FaultKind::Uninitialised, Kind, getLocation(User), Value.Trace});
}

const AbstractValue *
MemoryInterpreter::findFreedState(const AbstractValue &Address) const {
  if (Address.Kind != AbstractValue::HeapAddress)
    return nullptr;
  const AbstractValue &Site = getCell(Memory.getCellCount() + Address.Object);
  return Site.Kind == AbstractValue::Freed ? &Site : nullptr;
}

//===-- Accesses ----------------------------------------------------------===//

/// Records the faults of an access, and returns its address.
AbstractValue MemoryInterpreter::checkAddress(const AccessedRange &Range,
                                              bool MayBeNull) {
  AbstractValue Address = getOperandValue(Range.User, Range.Operand);
  if (Address.HasOffset)
    Address.Number = addWrapping(Address.Number, Range.Displacement);
  if (Address.Kind == AbstractValue::VariableAddress ||
      Address.Kind == AbstractValue::Unknown)
    return Address;
  const bool IsArgument = Range.User.isArgument();
  const UseKind Kind = IsArgument ? UseKind::RuntimeInput : UseKind::Address;
  const IRLocation Location = IsArgument
                                  ? getLocation(CurrentCall)
                                  : getLocation(Range.User, Range.Operand);
  if (Address.isUninitialised())
    Uses.push_back({FaultKind::Uninitialised,
                    MayBeNull ? UseKind::Argument : Kind, Location,
                    Address.Trace});
  else if (Address.isNullPointer() && !MayBeNull)
    Uses.push_back({FaultKind::Null, Kind, Location, Address.Trace});
  else if (const AbstractValue *Freed = findFreedState(Address))
    Uses.push_back({FaultKind::UseAfterFree, Kind, Location, Freed->Trace});
  else if (Address.Kind == AbstractValue::HeapAddress && Address.HasOffset &&
           !IsArgument)
    if (const AllocationSite &Site = Sites[Address.Object];
        Site.Bytes && (Address.Number < 0 || Address.Number >= *Site.Bytes ||
                       Range.Bytes > *Site.Bytes - Address.Number))
      Uses.push_back({FaultKind::OutOfBounds, Kind, Location, Site.Trace,
                      Address.Number, Range.Bytes});
  return Address;
}

/// A range is uninitialised only if all of it is: a copy may include padding.
AbstractValue MemoryInterpreter::readMemory(const AccessedRange &Range,
                                            bool MayBeNull) {
  const AbstractValue Address = checkAddress(Range, MayBeNull);
  AbstractValue Value;
  const TrackedVariable *Variable = nullptr;
  if (Address.Kind == AbstractValue::HeapAddress) {
    if (Sites[Address.Object].HasNestedAllocation && Range.User.is(Op::LDA) &&
        Address.HasOffset && Address.Number == 0)
      return {AbstractValue::HeapAddress, true, Address.Object + 1};
    const uint32_t Cell = Memory.getCellCount() + Address.Object;
    if (Arrays.get(State.Escaped, Cell) == UninitialisedId)
      Value = Values[UninitialisedId];
  } else if (Address.Kind == AbstractValue::VariableAddress) {
    Variable = &Memory.variables()[Address.Object];
    const auto [First, End] = findCells(Address, Range.Bytes);
    Value = getCell(First);
    if (!Value.isUninitialised())
      return Address.HasOffset &&
                     Memory.isWholeCell(First, Address.Number, Range.Bytes)
                 ? Value
                 : AbstractValue{};
    for (uint32_t Cell = First + 1; Cell < End; ++Cell)
      if (getCell(Cell).Kind != Value.Kind)
        return {};
    // Such paths are often infeasible, so the program's variables are exempt.
    if (Value.Kind == AbstractValue::PossiblyUninitialised &&
        !Variable->IsTemporary)
      return {};
  }
  if (!Value.isUninitialised() || Value.Trace != 0)
    return Value;
  TraceStep Read{
      Value.Kind == AbstractValue::Uninitialised ? TraceStep::Read
                                                 : TraceStep::PossibleRead,
      getLocation(Range.User.isArgument() ? CurrentCall : Range.User)};
  Read.Variable = Variable;
  if (Address.HasOffset)
    Read.Number = Address.Number;
  if (Variable == nullptr)
    Read.Allocation = Sites[Address.Object].Call;
  Read.FieldName = Range.FieldName;
  Value.Trace = addStep(Read);
  return Value;
}

void MemoryInterpreter::writeMemory(const AccessedRange &Range,
                                    AbstractValue Value, bool MayBeNull) {
  const AbstractValue Address = checkAddress(Range, MayBeNull);
  if (Address.Kind == AbstractValue::HeapAddress) {
    Arrays.set(State.Escaped, Memory.getCellCount() + Address.Object,
               UnknownId);
    return;
  }
  if (Address.Kind != AbstractValue::VariableAddress) {
    if (Address.Kind != AbstractValue::Constant)
      clobberThrough(Range.User.getLink(Range.Operand));
    return;
  }
  const auto [First, End] = findCells(Address, Range.Bytes);
  const TrackedVariable &Variable = Memory.variables()[Address.Object];
  if (!Address.HasOffset ||
      !Memory.isWholeCell(First, Address.Number, Range.Bytes) ||
      Value.Kind == AbstractValue::PossiblyUninitialised ||
      Value.Kind == AbstractValue::VariableAddress ||
      (Value.Kind == AbstractValue::Constant && Range.Bytes < 4)) {
    Value = {};
  } else if (Value.Trace != 0 || (Value.isZero() && Range.User.is(Op::STA))) {
    Value.Trace =
        addStep({Value.Trace != 0 ? TraceStep::Copy : TraceStep::StoreNull,
                 getLocation(Range.User),
                 {Value.Trace, 0},
                 &Variable});
  }
  if (Value.Kind == AbstractValue::HeapAddress &&
      Sites[Value.Object].Owner == nullptr)
    Sites[Value.Object].Owner = &Variable;
  const ValueId Id = internValue(Value);
  for (uint32_t Cell = First; Cell < End; ++Cell)
    setCell(Cell, Id);
}

/// Applies a store to \p Address, which is not in the tracked memory.
void MemoryInterpreter::clobberThrough(const Node &Address) {
  if (State.Escaped == 0)
    return;
  const DecomposedAddress Split = decomposeAddress(Address);
  if (Split.Kind == AddressConstant::Literal)
    return;
  const StorageClass Storage =
      Split.isInVariable()
          ? Address.getSymbols().getVariable(Split.Base).Storage
          : StorageClass::Unknown;
  if (Storage != StorageClass::Local && Storage != StorageClass::Static)
    State.Escaped = 0;
}

//===-- Nodes -------------------------------------------------------------===//

BranchOutcome MemoryInterpreter::interpret(ListIndex First, ListIndex End,
                                           MemoryState &InOut) {
  State = InOut;
  Outcome = BranchOutcome::Unknown;
  for (ListIndex Index = First;
       Index < End && Outcome != BranchOutcome::NoReturn; ++Index) {
    Stmt = &R.getStatement(Index);
    const Node &Root = Stmt->root();
    const uint8_t Flags = Memory.getNodeFlags(Root.getId());
    if ((Flags & TrackedMemory::HasTrackedNode) != 0 ||
        (State.Escaped != 0 && (Flags != 0 || Root.role() != Role::Branch))) {
      evaluateStatement(Root);
      if (!chargeBudget())
        Outcome = BranchOutcome::NoReturn;
    }
  }
  Arrays.freeze();
  InOut = State;
  return Outcome;
}

/// Evaluates \p Root and the operands that can affect the state, in postorder.
void MemoryInterpreter::evaluateStatement(const Node &Root) {
  const auto Push = [&](const Node &Operand) {
    unsigned Links = Operand.getInfo().LinkMask;
    // The bridge translates a call's alternate, and reuses the value of a CSE.
    if (Operand.role() == Role::Call &&
        Operand.getAlternate().role() == Role::GenericCall)
      Links = 1U << (AltOperand - 1);
    else if (Operand.role() == Role::CSE && !Operand.is(Op::CSEAR) &&
             Operand.getLink(1).role() != Role::AtomicUpdate)
      Links = 0;
    Stack.emplace_back(Operand, OperandRange(Links));
  };

  NodeValues.clear();
  Stack.clear();
  Push(Root);
  while (!Stack.empty()) {
    auto &[Current, Pending] = Stack.back();
    if (Pending.empty()) {
      ++VisitCount;
      NodeValues.set(Current.getId(), evaluateNode(Current));
      Stack.pop_back();
      continue;
    }
    const NodeId Operand = Current.getLinkId(*Pending);
    ++Pending;
    if (Memory.getNodeFlags(Operand) != 0 && !NodeValues.isSet(Operand))
      Push(R.getNode(Operand));
  }
}

AbstractValue MemoryInterpreter::getOperandValue(const Node &User,
                                                 unsigned Operand) const {
  const NodeId Id = User.getLinkId(Operand);
  if (NodeValues.isSet(Id))
    return NodeValues[Id];
  const std::optional<int64_t> Number = getConstantValue(R.getNode(Id));
  return Number ? makeConstantValue(*Number) : AbstractValue{};
}

AbstractValue MemoryInterpreter::evaluateNode(const Node &Current) {
  switch (Current.role()) {
  case Role::Address: {
    const TrackedVariable *Variable = Memory.findVariable(Current);
    if (Variable == nullptr)
      return {};
    return {
        AbstractValue::VariableAddress, true,
        static_cast<uint32_t>(Variable - Memory.variables().data()), 0,
        Current.getSymbols().getAddressConstant(Current.getOperand(1)).Offset};
  }
  case Role::Load:
    return evaluateLoad(Current);
  case Role::Store:
    evaluateStore(Current);
    return {};
  case Role::Call:
    return evaluateCall(Current);
  case Role::GenericCall:
  case Role::Argument:
  case Role::GenericArgument:
    return {};
  case Role::Result:
    return getOperandValue(Current, 1);
  case Role::CSE: {
    // The operand's loads may since have been overwritten.
    const AbstractValue Value = NodeValues[Current.getLinkId(1)];
    return Value.Kind == AbstractValue::VariableAddress ? Value
                                                        : AbstractValue{};
  }
  default:
    break;
  }
  if (Current.is(Op::AADD, Op::ASUB))
    return evaluateAddressSum(Current);
  if (Current.is(Op::SMOVEJ, Op::GSMOVE)) {
    // GSMOVE has a dtype in place of the length.
    const int64_t Bytes =
        Current.is(Op::SMOVEJ) ? std::max(Current.getOperand(5), 0) : 0;
    checkAddress({Current, 1, Bytes});
    writeMemory({Current, 2, Bytes}, {});
    return {};
  }
  return evaluateOperation(Current);
}

AbstractValue MemoryInterpreter::evaluateLoad(const Node &Load) {
  const AbstractValue Value =
      readMemory({Load, 1, Load.hasInvalidCode() ? 0 : Load.getAccessBytes()});
  if (Value.isUninitialised())
    if (const TrackedVariable *Variable =
            Memory.findVariable(Load.getAddress());
        Variable != nullptr && Variable->IsControlTemporary) {
      if (Steps[Value.Trace].Kind != TraceStep::Copy)
        checkInitialised(Value, UseKind::Load, Load);
      return Steps[Value.Trace].Kind == TraceStep::Copy ? Value
                                                        : AbstractValue{};
    }
  return Value;
}

void MemoryInterpreter::evaluateStore(const Node &Store) {
  const AbstractValue Value = getOperandValue(Store, 1);
  markEscaped(Value);
  if (Value.isUninitialised()) {
    const DecomposedAddress Target = decomposeAddress(Store.getAddress());
    const Variable Info = Target.isInVariable()
                              ? Store.getSymbols().getVariable(Target.Base)
                              : Variable{};
    if (!Info.IsCompilerGenerated)
      checkInitialised(Value, UseKind::Output, Store);
    if (Info.Storage == StorageClass::Local && !Target.IsIndexed &&
        Value.Kind == AbstractValue::Uninitialised &&
        Memory.findVariable(Target.Root) == nullptr)
      checkInitialised(Value, UseKind::UntrackedCopy, Store);
  }
  writeMemory({Store, 2, Store.hasInvalidCode() ? 0 : Store.getAccessBytes()},
              Value);
}

AbstractValue MemoryInterpreter::evaluateAddressSum(const Node &Sum) {
  AbstractValue Base = NodeValues[Sum.getLinkId(1)];
  if (!Base.isNullPointer() && Base.Kind != AbstractValue::VariableAddress &&
      Base.Kind != AbstractValue::HeapAddress)
    return evaluateOperation(Sum);
  const AbstractValue Term = getOperandValue(Sum, 2);
  markEscaped(Term);
  // The sum keeps its base, so that a store through it updates that object.
  checkInitialised(Term, UseKind::Address, Sum);
  if (Base.isNullPointer())
    return {AbstractValue::NullOffset, false, 0, Base.Trace};
  // A subscript is not an ACON, even if its value is known.
  Base.HasOffset &= Term.Kind == AbstractValue::Constant &&
                    Sum.getLink(2).is(Op::ACON) && Sum.getOperand(3) == 0;
  Base.Number =
      addWrapping(Base.Number, Sum.is(Op::AADD) ? Term.Number
                                                : addWrapping(~Term.Number, 1));
  return Base;
}

/// Evaluates arithmetic, a branch, or any other node without special effects.
AbstractValue MemoryInterpreter::evaluateOperation(const Node &Operation) {
  AbstractValue Result;
  bool HasConstant = false;
  for (const unsigned Operand : OperandRange(Operation.getInfo().LinkMask)) {
    const AbstractValue Value = NodeValues[Operation.getLinkId(Operand)];
    HasConstant |= Value.Kind == AbstractValue::Constant;
    markEscaped(Value);
    if (!Value.isUninitialised() || Value.Trace == Result.Trace)
      continue;
    if (Result.Trace != 0)
      Result.Trace =
          addStep({TraceStep::Combine, {}, {Result.Trace, Value.Trace}});
    else
      Result.Trace = Value.Trace;
    if (Result.Kind != AbstractValue::Uninitialised)
      Result.Kind = Value.Kind;
  }
  if (Operation.role() == Role::AtomicUpdate || Operation.is(Op::SMOVE))
    State.Escaped = 0;
  if (HasConstant) {
    const AbstractValue Left = getOperandValue(Operation, 1);
    const AbstractValue Right = (Operation.getInfo().LinkMask & 2) != 0
                                    ? getOperandValue(Operation, 2)
                                    : makeConstantValue(0);
    if (Operation.is(Op::AND, Op::KAND) && (Left.isZero() || Right.isZero()))
      return makeConstantValue(0);
    if (Operation.is(Op::AKMV, Op::KAMV))
      return Left;
    if (Left.Kind == AbstractValue::Constant &&
        Right.Kind == AbstractValue::Constant)
      if (const std::optional<int64_t> Number =
              foldOperation(Operation, Left.Number, Right.Number))
        Result = makeConstantValue(*Number);
  }
  if (Operation.role() == Role::Branch) {
    checkInitialised(Result, UseKind::Condition, Operation);
    if (Result.Kind == AbstractValue::Constant &&
        Outcome != BranchOutcome::NoReturn)
      Outcome =
          Result.isZero() ? BranchOutcome::NotTaken : BranchOutcome::Taken;
  } else if (Operation.getKind() == Kind::Terminal) {
    checkInitialised(Result, UseKind::Output, Operation);
  }
  return Result;
}

//===-- Calls -------------------------------------------------------------===//

AbstractValue MemoryInterpreter::evaluateCall(const Node &Call) {
  // The bridge emits a call that several statements share only once.
  if (Call.is(Op::JSR, Op::JSRA) &&
      R.getWalk().getFirstStatement(Call) != Stmt->getIndex())
    return {};
  CurrentCall = Call;
  Arguments.clear();
  for (Node Argument = getFirstArgumentNode(Call); Argument.isArgument();
       Argument = Argument.getNextArgument())
    Arguments.push_back(Argument);
  VisitCount += Arguments.size();
  if (const CalleeEffects Callee = Memory.getEffects(Call);
      Callee.Effects != nullptr)
    return evaluateRuntimeCall(*Callee.Effects);
  if (Call.is(Op::JSRA))
    checkAddress({Call, 1, 0});
  for (const Node &Argument : Arguments)
    passToUnknownCallee(Argument);
  State.Escaped = 0;
  return {};
}

void MemoryInterpreter::passToUnknownCallee(const Node &Argument) {
  const AbstractValue Value = NodeValues[Argument.getLinkId(1)];
  const bool IsClosure =
      CurrentCall.is(Op::JSRA) && &Argument == &Arguments.back();
  checkInitialised(Value, IsClosure ? UseKind::Closure : UseKind::Argument,
                   CurrentCall);
  markEscaped(Value);
}

AbstractValue
MemoryInterpreter::evaluateRuntimeCall(const RuntimeEffects &Effects) {
  for (const auto &Argument : llvm::enumerate(Arguments))
    if (const ArgumentEffect::EffectKind Kind =
            Effects.getArgument(Argument.index()).Kind;
        (Kind == ArgumentEffect::NullTested ||
         Kind == ArgumentEffect::FreeUnlessNull) &&
        getOperandValue(Argument.value(), 1).isZero())
      return makeConstantValue(Effects.getResultForNull());

  // A function reads its inputs before it writes its outputs.
  bool HasStatus = false;
  for (const auto &Argument : llvm::enumerate(Arguments))
    readArgument(Argument.value(), Effects.getArgument(Argument.index()));
  for (const auto &Argument : llvm::enumerate(Arguments)) {
    const ArgumentEffect Effect = Effects.getArgument(Argument.index());
    if (Effect.Kind == ArgumentEffect::Status)
      HasStatus = !getOperandValue(Argument.value(), 1).isZero();
    writeArgument(Argument.value(), Effect, HasStatus);
  }
  if (Effects.Result == RuntimeEffects::NoReturn)
    Outcome = BranchOutcome::NoReturn;
  return Effects.returnsBlock()
             ? createAllocation(Effects.Result != RuntimeEffects::NewBlock)
             : AbstractValue{};
}

void MemoryInterpreter::readArgument(const Node &Argument,
                                     ArgumentEffect Effect) {
  const AbstractValue Value = NodeValues[Argument.getLinkId(1)];
  if (Value.Kind == AbstractValue::Unknown)
    return;
  const auto CheckRead = [&](const AccessedRange &Range, bool MayBeNull) {
    if (const AbstractValue Read = readMemory(Range, MayBeNull);
        Read.Kind == AbstractValue::Uninitialised)
      checkInitialised(Read, UseKind::RuntimeInput, CurrentCall);
  };
  for (const unsigned Bit : OperandRange(Effect.ReadFields)) {
    const FieldLayout Field =
        getFieldLayout(static_cast<DescriptorField>(Bit - 1),
                       Memory.getEffects(CurrentCall).WordBytes);
    CheckRead({Argument, 1, Field.Bytes, Field.Offset, Field.Name}, true);
  }
  switch (Effect.Kind) {
  case ArgumentEffect::Input:
    CheckRead({Argument, 1, 1}, false);
    break;
  case ArgumentEffect::MayRead:
    checkAddress({Argument, 1, 0}, /*MayBeNull=*/!Effect.RequiresObject);
    break;
  case ArgumentEffect::Value:
  case ArgumentEffect::BlockSize:
  case ArgumentEffect::InnerBlockSize:
  case ArgumentEffect::Free:
  case ArgumentEffect::FreeUnlessNull:
  case ArgumentEffect::NullTested:
    checkInitialised(Value, UseKind::RuntimeInput, CurrentCall);
    break;
  default:
    break;
  }
}

void MemoryInterpreter::writeArgument(const Node &Argument,
                                      ArgumentEffect Effect, bool HasStatus) {
  for (const unsigned Bit : OperandRange(Effect.WrittenFields)) {
    const FieldLayout Field =
        getFieldLayout(static_cast<DescriptorField>(Bit - 1),
                       Memory.getEffects(CurrentCall).WordBytes);
    writeMemory({Argument, 1, Field.Bytes, Field.Offset}, {});
  }
  switch (Effect.Kind) {
  case ArgumentEffect::Unknown:
    passToUnknownCallee(Argument);
    State.Escaped = 0;
    break;
  case ArgumentEffect::Output:
  case ArgumentEffect::Status:
    if (Argument.getLink(1).getKind() == Kind::AR)
      writeMemory({Argument, 1, 0}, {}, /*MayBeNull=*/!Effect.RequiresObject);
    break;
  case ArgumentEffect::Allocate:
  case ArgumentEffect::AllocateZeroed:
    writeMemory(
        {Argument, 1, 8},
        createAllocation(Effect.Kind == ArgumentEffect::AllocateZeroed));
    break;
  case ArgumentEffect::Free:
  case ArgumentEffect::FreeUnlessNull:
    freeAllocation(NodeValues[Argument.getLinkId(1)], /*MayBeNull=*/HasStatus);
    break;
  default:
    break;
  }
}

void MemoryInterpreter::freeAllocation(const AbstractValue &Address,
                                       bool MayBeNull) {
  const IRLocation Location = getLocation(CurrentCall);
  if (Address.isNullPointer() && !MayBeNull)
    Uses.push_back(
        {FaultKind::Null, UseKind::RuntimeInput, Location, Address.Trace});
  if (Address.Kind != AbstractValue::HeapAddress)
    return;
  if (const AbstractValue *Freed = findFreedState(Address))
    Uses.push_back(
        {FaultKind::DoubleFree, UseKind::RuntimeInput, Location, Freed->Trace});
  TraceStep Step{TraceStep::Free, Location};
  Step.Allocation = Sites[Address.Object].Call;
  Step.Variable = Sites[Address.Object].Owner;
  const uint32_t Cell = Memory.getCellCount() + Address.Object;
  setCell(Cell, internValue({AbstractValue::Freed, false, 0, addStep(Step)}));
  Arrays.set(State.Escaped, Cell, UnknownId);
}

/// A site stands for the last block that it allocated. A pointer to an earlier
/// one has passed a loop header, where the join with the value on entry made it
/// Unknown.
AbstractValue MemoryInterpreter::createAllocation(bool IsInitialised) {
  if (!SiteIndices.isSet(CurrentCall.getId())) {
    const auto Index = static_cast<uint32_t>(Sites.size());
    SiteIndices.set(CurrentCall.getId(), Index);
    const auto AddSite = [&](ArgumentEffect::EffectKind SizeKind) {
      const RuntimeEffects &Effects = *Memory.getEffects(CurrentCall).Effects;
      TraceStep Step{TraceStep::Allocate, getLocation(CurrentCall)};
      for (const auto &Argument : llvm::enumerate(Arguments))
        if (Effects.getArgument(Argument.index()).Kind == SizeKind)
          Step.Number = getConstantValue(Argument.value().getLink(1));
      Sites.push_back({Step.Location, Step.Number, false, addStep(Step)});
    };
    AddSite(ArgumentEffect::BlockSize);
    AddSite(ArgumentEffect::InnerBlockSize);
    Sites[Index].HasNestedAllocation = Sites.back().Bytes.has_value();
  }
  const uint32_t Site = SiteIndices[CurrentCall.getId()];
  setCell(Memory.getCellCount() + Site, UnknownId);
  Arrays.set(State.Escaped, Memory.getCellCount() + Site,
             IsInitialised ? UnknownId : UninitialisedId);
  return {AbstractValue::HeapAddress, true, Site};
}

} // namespace ili
