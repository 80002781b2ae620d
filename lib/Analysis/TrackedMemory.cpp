#include "Analysis/TrackedMemory.h"

#include "Analysis/Walk.h"
#include "Target/NamePatterns.h"
#include "ili/Analysis/Budget.h"
#include "ili/Analysis/ControlFlow.h"
#include "ili/Analysis/Uses.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {

/// Limits the cost of an access to a whole variable. The bytes after that many
/// cells form one cell.
constexpr uint32_t MaxCellsPerVariable = 256;

/// Returns whether \p Symbol is a static that flang1 creates to hold a
/// constant, but that has no initialiser.
static bool lacksInitialiser(const Routine &R, int32_t Symbol,
                             std::string_view Name) {
  return R.hasFacts(Fact::Attributes) &&
         matchesNameClass<NameClass::ConstructorConstant>(Name) &&
         !matchesNameClass<NameClass::Descriptor>(Name) &&
         !R.getView().Names->getAttributes(Symbol).hasAny(
             Attribute::Initialized);
}

void TrackedMemory::addVariable(const DecomposedAddress &Address,
                                bool IsControlTemporary) {
  const auto [Entry, IsNew] = SymbolIndices.try_emplace(Address.Base, 0);
  if (!IsNew)
    return;
  const Symbols &Table = *R.getView().Names;
  const Variable Info = Table.getVariable(Address.Base);
  const bool IsOpaque =
      Table.getAttributes(Address.Base)
          .hasAny(Attribute::Volatile | Attribute::TaskPrivate);
  const std::string_view Name = getBaseName(Address.Root);
  // An empty array is read only in loops that have no iterations.
  const bool IsEmpty = Info.Storage == StorageClass::Local && Info.Bytes == 0 &&
                       !Info.IsScalar && !Info.IsCompilerGenerated;
  if (Info.IsOverlaid || IsOpaque || IsEmpty ||
      matchesNameClass<NameClass::Display>(Name))
    return;
  const bool IsLocal = Info.Storage == StorageClass::Local ||
                       IsControlTemporary ||
                       lacksInitialiser(R, Address.Base, Name);
  // Without Fact::Storage, only its name shows that a variable is a temporary.
  const bool IsUnclassifiedTemporary =
      Info.Storage == StorageClass::Unknown &&
      matchesNameClass<NameClass::CompilerName>(Name);
  if (!IsLocal && !IsUnclassifiedTemporary &&
      Info.Storage != StorageClass::Static)
    return;
  const bool IsTemporary =
      IsControlTemporary || (Info.IsCompilerGenerated &&
                             matchesNameClass<NameClass::CompilerName>(Name) &&
                             !matchesNameClass<NameClass::ObjectBound>(Name));
  Variables.push_back({Address.Root, Address.Base, Info.Bytes, IsLocal,
                       !IsLocal && !IsUnclassifiedTemporary, IsControlTemporary,
                       IsTemporary, Info.IsCompilerGenerated, 0, 0});
  Entry->second = static_cast<uint32_t>(Variables.size());
}

bool TrackedMemory::isStoredBefore(NodeId Address, ListIndex ReadPosition,
                                   bool IsIndexed) const {
  const ListIndex AfterStore = FirstStores[Address];
  if (AfterStore == 0 || AfterStore > ReadPosition)
    return false;
  // An indexed read is a fault only if no element may have been written.
  if (IsIndexed)
    return true;
  const Statement &Store = R.getStatement(AfterStore - 1);
  const Statement &Read = R.getStatement(ReadPosition);
  if (Store.getBlockIndex() == Read.getBlockIndex())
    return true;
  const ControlFlow &Flow = R.getAnalysis<ControlFlow>();
  return Flow.getDominators().dominates(Flow.getVertex(Store),
                                        Flow.getVertex(Read));
}

void TrackedMemory::recordStores() {
  const Walk &Links = R.getWalk();
  for (const Access &Store : R.getAnalysis<AccessFinder>().accesses()) {
    if (!Store.IsWrite || !Store.Address.isInVariable())
      continue;
    ListIndex &First = FirstStores.getOrCreate(Store.Address.Root.getId());
    First = std::min(First - 1, Links.getFirstStatement(Store.Accessor)) + 1;
    if (Store.Accessor.is(Op::STA) && !Store.Address.IsIndexed)
      PointerStores.push_back(&Store);
  }
}

/// Selects the variables that receive a new block or null.
void TrackedMemory::selectForPointerStores() {
  std::vector<DecomposedAddress> Targets;
  for (const Access *Store : PointerStores) {
    const Node Stored = Store->Accessor.getLink(1);
    if (!Stored.is(Op::DFRAR)) {
      if (getConstantValue(Stored) == 0)
        Targets.push_back(Store->Address);
      continue;
    }
    const Node Call = Stored.getLink(1);
    const RuntimeEffects *Effects = getEffects(Call).Effects;
    if (Effects == nullptr)
      continue;
    // The pointers of automatic arrays and string temporaries are valid
    // throughout their scope, so only a constant size makes them of interest.
    if (Effects->Result == RuntimeEffects::AutomaticArray) {
      SymbolIndices.try_emplace(Store->Address.Base, 0);
      continue;
    }
    if (Effects->Result == RuntimeEffects::StringTemporary) {
      const Node Size = getFirstArgumentNode(Call);
      if (!Size.isArgument())
        continue;
      if (const Node List = Size.getNextArgument(); List.isArgument())
        SymbolIndices.try_emplace(decomposeAddress(List.getLink(1)).Base, 0);
      if (!getConstantValue(Size.getLink(1)))
        continue;
    }
    Targets.push_back(Store->Address);
  }
  for (const DecomposedAddress &Address : Targets)
    addVariable(Address);
}

void TrackedMemory::selectForLoads() {
  const Walk &Links = R.getWalk();
  const Symbols &Table = *R.getView().Names;
  for (const Access &Load : R.getAnalysis<AccessFinder>().accesses()) {
    if (Load.IsWrite || !Load.Address.isInVariable())
      continue;
    const Variable Info = Load.Address.IsIndexed
                              ? Table.getVariable(Load.Address.Base)
                              : Load.BaseVariable;
    if (Info.Storage == StorageClass::Local
            ? !isStoredBefore(Load.Address.Root.getId(),
                              Links.getFirstStatement(Load.Accessor),
                              Load.Address.IsIndexed)
            : Info.Storage == StorageClass::Static &&
                  Info.IsCompilerGenerated &&
                  lacksInitialiser(R, Load.Address.Base,
                                   getBaseName(Load.Address.Root)))
      addVariable(Load.Address);
  }
}

void TrackedMemory::selectForArgument(const Node &Call, const Node &Argument,
                                      ArgumentEffect Effect) {
  const bool IsAllocation = Effect.Kind == ArgumentEffect::Allocate ||
                            Effect.Kind == ArgumentEffect::AllocateZeroed;
  if (!IsAllocation && Effect.Kind != ArgumentEffect::Input &&
      (Effect.ReadFields | Effect.WrittenFields) == 0)
    return;
  const DecomposedAddress Address = decomposeAddress(Argument.getLink(1));
  if (!Address.isInVariable() || Address.IsIndexed)
    return;
  const NodeId Root = Address.Root.getId();
  if (IsAllocation) {
    RuntimeWrites.push_back({Root, Address.Offset, 8});
    addVariable(Address);
    return;
  }
  for (const unsigned Bit : OperandRange(Effect.WrittenFields)) {
    const FieldLayout Field = getFieldLayout(
        static_cast<DescriptorField>(Bit - 1), getEffects(Call).WordBytes);
    RuntimeWrites.push_back(
        {Root, addWrapping(Address.Offset, Field.Offset), Field.Bytes});
  }
  if (Effect.WrittenFields == 0 && R.hasFacts(Fact::DataFlow) &&
      Call.getSymbols().getVariable(Address.Base).Storage ==
          StorageClass::Local &&
      (Effect.ReadFields != 0 ||
       !isStoredBefore(Root, R.getWalk().getFirstStatement(Call))))
    addVariable(Address);
}

void TrackedMemory::selectForCalls() {
  Budget &Steps = R.getBudget();
  for (const Node &Call : R.nodes(Role::Call)) {
    const RuntimeEffects *Effects = getEffects(Call).Effects;
    if (Effects == nullptr)
      continue;
    ++RuntimeCallCount;
    size_t Index = 0;
    for (Node Argument = getFirstArgumentNode(Call);
         Argument.isArgument() && Steps.consume();
         Argument = Argument.getNextArgument())
      selectForArgument(Call, Argument, Effects->getArgument(Index++));
  }
}

void TrackedMemory::selectCandidates() {
  Variables.clear();
  SymbolIndices.clear();
  RuntimeWrites.clear();
  PointerStores.clear();
  FirstStores.reset(R.getView().Nodes.Count);
  Callees.clear();
  RuntimeCallCount = 0;

  recordStores();
  if (R.hasFacts(Fact::DataFlow)) {
    selectControlTemporaries();
    selectForLoads();
  }
  selectForPointerStores();
  selectForCalls();
  if (Variables.empty())
    return;
  computeNodeFlags();
  computeCells();
}

void TrackedMemory::selectControlTemporaries() {
  for (const Use &Load : R.getAnalysis<UseFinder>().uses()) {
    if (Load.Value.role() != Role::Load ||
        isStoredBefore(Load.Value.getLinkId(1), Load.Stmt->getIndex()))
      continue;
    const std::string_view Name = getVariableName(Load.Value);
    if (matchesNameClass<NameClass::LoopTemporary>(Name) ||
        matchesNameClass<NameClass::PrologueTemporary>(Name))
      addVariable(decomposeAddress(Load.Value.getAddress()),
                  /*IsControlTemporary=*/true);
  }
}

void TrackedMemory::selectAllLocals() {
  for (const Node &Constant : R.nodes(Role::Address))
    if (const DecomposedAddress Address = decomposeAddress(Constant);
        Address.isInVariable() &&
        Constant.getSymbols().getVariable(Address.Base).Storage ==
            StorageClass::Local)
      addVariable(Address);
  computeNodeFlags();
  computeCells();
}

void TrackedMemory::computeNodeFlags() {
  AddressIndices.reset(R.getView().Nodes.Count);
  NodeFlags.assign(R.getView().Nodes.Count, 0);
  uint8_t *const Flags = NodeFlags.data();
  for (const Node &Constant : R.nodes(Role::Address)) {
    const AddressConstant Address =
        Constant.getSymbols().getAddressConstant(Constant.getOperand(1));
    if (Address.Kind != AddressConstant::Symbol)
      continue;
    if (const auto Entry = SymbolIndices.find(Address.Base);
        Entry != SymbolIndices.end() && Entry->second != 0) {
      AddressIndices.set(Constant.getId(), Entry->second);
      Flags[Constant.getId()] = HasTrackedNode;
    }
  }
  for (const Node &Call : R.nodes(Role::Call)) {
    const RuntimeEffects *Effects = getEffects(Call).Effects;
    const bool Exits =
        Effects != nullptr && Effects->Result == RuntimeEffects::NoReturn;
    Flags[Call.getId()] = Exits ? HasCall | HasTrackedNode : HasCall;
  }
  for (const Node &User : R.nodes()) {
    const unsigned Links = User.getInfo().LinkMask;
    uint8_t &Union = Flags[User.getId()];
    // Most nodes have one of the first two forms, at a third of the cost.
    if (Links == 0b11 && User.role() != Role::Call)
      Union |= Flags[User.getLinkId(1)] | Flags[User.getLinkId(2)];
    else if (Links == 0b1)
      Union = Flags[User.getLinkId(1)];
    else if (Links != 0)
      for (const unsigned Operand : User.linkOperands())
        Union |= Flags[User.getLinkId(Operand)];
  }
}

void TrackedMemory::computeCells() {
  // Pairs of a variable's index plus 1, and an offset at which a cell starts.
  std::vector<std::pair<uint32_t, int64_t>> Boundaries;
  const auto AddRange = [&](const WrittenRange &Range) {
    const uint32_t Index = AddressIndices[Range.Address];
    if (Index == 0)
      return;
    const int64_t Size = Variables[Index - 1].Bytes;
    for (const int64_t Offset :
         {Range.Offset, addWrapping(Range.Offset, Range.Bytes)})
      if (Offset > 0 && (Size == 0 || Offset < Size))
        Boundaries.emplace_back(Index, Offset);
  };
  for (const Access &Store : R.getAnalysis<AccessFinder>().accesses())
    if (Store.IsWrite && !Store.Address.IsIndexed)
      AddRange({Store.Address.Root.getId(), Store.Address.Offset, Store.Bytes});
  llvm::for_each(RuntimeWrites, AddRange);
  llvm::sort(Boundaries);

  Cells.clear();
  auto Boundary = Boundaries.begin();
  uint32_t Index = 0;
  for (TrackedVariable &Tracked : Variables) {
    ++Index;
    Tracked.FirstCell = getCellCount();
    int64_t Start = 0;
    for (; Boundary != Boundaries.end() && Boundary->first == Index; ++Boundary)
      if (Boundary->second != Start &&
          getCellCount() - Tracked.FirstCell < MaxCellsPerVariable) {
        Cells.push_back({Start, Boundary->second - Start});
        Start = Boundary->second;
      }
    Cells.push_back({Start, Tracked.Bytes - Start});
    Tracked.EndCell = getCellCount();
  }
}

const TrackedVariable *TrackedMemory::findVariable(const Node &Address) const {
  const uint32_t Index = AddressIndices[Address.getId()];
  return Index != 0 ? &Variables[Index - 1] : nullptr;
}

std::pair<uint32_t, uint32_t>
TrackedMemory::findCells(const TrackedVariable &Variable, int64_t Offset,
                         int64_t Bytes) const {
  uint32_t First = Variable.FirstCell;
  while (First + 1 < Variable.EndCell && Cells[First + 1].Offset <= Offset)
    ++First;
  uint32_t End = First + 1;
  while (End < Variable.EndCell &&
         Cells[End].Offset < addWrapping(Offset, Bytes))
    ++End;
  return {First, End};
}

} // namespace ili
