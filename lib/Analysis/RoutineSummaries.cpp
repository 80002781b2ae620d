#include "ili/Analysis/RoutineSummaries.h"

#include "Analysis/CaptureSlots.h"
#include "Analysis/OptionalArguments.h"
#include "Target/NamePatterns.h"
#include "Target/RuntimeFunctions.h"

namespace ili {
namespace {

/// Follows the statements of a routine in order, which is the order in which
/// the expander fills each table.
class CaptureCollector {
public:
  using TableMap = std::map<std::string, CaptureTable, std::less<>>;

  CaptureCollector(const View &IR, TableMap &SharedBlocks)
      : IR(IR), Names(*IR.Names), SharedBlocks(SharedBlocks) {}

  void visit(const Node &Root) {
    if (Root.is(Op::SMOVEJ))
      visitCopy(Root);
    else if (Root.is(Op::JSR) && callsOpenMp(Root))
      visitOpenMpCall(Root, 0);
    else if (Root.role() != Role::Store)
      return;
    else if (const Node Call = Root.getLink(1).getLink(1);
             Root.getLink(1).is(Op::DFRAR) &&
             getRuntimeRole(Call) == RuntimeRole::AllocateTask)
      visitOpenMpCall(Call, getPointerChain(Root.getAddress()).Symbol);
    else
      visitStore(Root);
  }

  CaptureTable StaticLink;

private:
  CaptureTable *findTable(const PointerChain &Address);
  CaptureSlot describeValue(const Node &Store) const;
  void visitStore(const Node &Store);
  void visitCopy(const Node &Copy);
  void visitOpenMpCall(const Node &Call, int32_t TaskPointer);

  const View &IR;
  const Symbols &Names;
  TableMap &SharedBlocks;
  /// The shared blocks on the stack, by variable.
  std::map<int32_t, CaptureTable> LocalBlocks;
  /// The shared block of the task that each pointer variable last received.
  std::map<int32_t, CaptureTable *> TaskBlocks;
};

/// Returns the table that \p Address points into, or null.
CaptureTable *CaptureCollector::findTable(const PointerChain &Address) {
  if (Address.IsIndexed)
    return nullptr;
  if (Address.LoadCount == 2 && Address.hasNoOffsetBefore(2)) {
    const auto It = TaskBlocks.find(Address.Symbol);
    return It != TaskBlocks.end() ? It->second : nullptr;
  }
  const Variable Base = Names.getVariable(Address.Symbol);
  if (Address.LoadCount != 0 || Base.Storage != StorageClass::Local ||
      !Base.IsCompilerGenerated || Base.IsScalar)
    return nullptr;
  const VariableAttributes Attributes = Names.getAttributes(Address.Symbol);
  if (Attributes.hasAny(Attribute::StaticLink))
    return &StaticLink;
  return Attributes.hasAny(Attribute::FromIlm) ? nullptr
                                               : &LocalBlocks[Address.Symbol];
}

CaptureSlot CaptureCollector::describeValue(const Node &Store) const {
  CaptureSlot Slot;
  Slot.Bytes = Store.getAccessBytes();
  Slot.IsAddress = Store.is(Op::STA);
  const Node Value = Store.getLink(1);
  const bool IsIntegerLoad = !Slot.IsAddress && Value.role() == Role::Load;
  const PointerChain Chain =
      getPointerChain(IsIntegerLoad ? Value.getAddress() : Value);
  if (const SlotReference Received = findSlot(IR, Chain); Received.Table) {
    const CaptureSlot *Source = Received.getSlot();
    if (Source != nullptr && Received.LoadCount + IsIntegerLoad != 0) {
      Slot.Variable = Source->Variable;
      Slot.LoadCount =
          Source->LoadCount + Received.LoadCount + IsIntegerLoad - 1;
    }
  } else if (!Chain.IsIndexed && Chain.hasNoOffsetBefore(Chain.LoadCount + 1)) {
    Slot.Variable = str(Names.getSymbolText(Chain.Symbol));
    Slot.LoadCount = Chain.LoadCount + IsIntegerLoad;
  }
  return Slot;
}

void CaptureCollector::visitStore(const Node &Store) {
  const DecomposedAddress Target = decomposeAddress(Store.getAddress());
  // Only the table of a task is reached through a pointer.
  if (Target.IsIndexed || (!Target.isInVariable() && TaskBlocks.empty()))
    return;
  const PointerChain Address = getPointerChain(Target);
  if (CaptureTable *Table = findTable(Address))
    Table->Slots[Address.Offsets[Address.LoadCount]] = describeValue(Store);
}

/// The block of a nested region starts as a copy of the enclosing region's.
void CaptureCollector::visitCopy(const Node &Copy) {
  CaptureTable *Table = findTable(getPointerChain(Copy.getLink(2)));
  if (Table == nullptr)
    return;
  const int64_t Bytes = Copy.getOperand(5);
  const SlotReference Source = findSlot(IR, getPointerChain(Copy.getLink(1)));
  if (Source.Table != nullptr && Source.LoadCount == 0 && Source.Offset == 0)
    Table->Slots = {Source.Table->Slots.begin(),
                    Source.Table->Slots.lower_bound(Bytes)};
  else
    Table->IsComplete = false;
}

/// Gives its shared block to each outlined routine that \p Call passes to the
/// runtime. \p TaskPointer is the variable that receives a new task, or 0.
void CaptureCollector::visitOpenMpCall(const Node &Call, int32_t TaskPointer) {
  // Ends the traversal of a cyclic argument chain.
  constexpr unsigned MaxArguments = 16;
  const CaptureTable *Task = nullptr;
  Node Argument = Call.getLink(2);
  for (unsigned Count = 0; Argument.isArgument() && Count < MaxArguments;
       Argument = Argument.getNextArgument(), ++Count) {
    const PointerChain Value = getPointerChain(Argument.getLink(1));
    if (const auto It = TaskBlocks.find(Value.Symbol); It != TaskBlocks.end())
      Task = It->second;
    if (!Names.getAttributes(Value.Symbol).hasAny(Attribute::Procedure))
      continue;
    // The function that duplicates a task follows that task.
    CaptureTable Block = Task != nullptr ? *Task : CaptureTable{};
    if (Task == nullptr && TaskPointer == 0) {
      const Node Next = Argument.getNextArgument();
      const PointerChain Address = getPointerChain(Next.getLink(1));
      const SlotReference Received = findSlot(IR, Address);
      if (Received.Table != nullptr && Received.LoadCount == 0)
        Block = *Received.Table;
      else if (const CaptureTable *Local = findTable(Address))
        Block = *Local;
      else
        Block.IsComplete =
            Next.isArgument() && getConstantValue(Next.getLink(1)) == 0;
    }
    Block.Provider = str(IR.RoutineName);
    CaptureTable &Recorded =
        SharedBlocks[std::string(str(Names.getSymbolText(Value.Symbol)))] =
            std::move(Block);
    if (TaskPointer != 0)
      TaskBlocks[TaskPointer] = &Recorded;
    return;
  }
}

} // namespace

/// Returns the link name of the routine, or "" if it has several entries, which
/// may number one dummy argument differently.
static std::string getOnlyEntryName(const Symbols &Names) {
  std::vector<int32_t> Entries;
  Names.getEntries(Entries);
  return Entries.size() == 1 ? std::string(str(Names.getLinkName(Entries[0])))
                             : "";
}

void RoutineSummaries::attachOptionalArguments(const View &IR) {
  const Symbols &Names = *IR.Names;
  if (!OmittedArguments.empty())
    if (const auto It = OmittedArguments.find(getOnlyEntryName(Names));
        It != OmittedArguments.end())
      Current.OmittedArguments = It->second;
  if (AccessedArguments.empty())
    return;
  for (NodeId Id = 1; Id < IR.Nodes.Count; ++Id) {
    const Node Call(IR, Id);
    if (!Call.is(Op::JSR) || !Names.getCallee(Call.getOperand(1)).HasInterface)
      continue;
    if (const auto It =
            AccessedArguments.find(str(Names.getLinkName(Call.getOperand(1))));
        It != AccessedArguments.end())
      for (const auto &[Index, Dummy] : It->second)
        Current.AccessedArguments[{Call.getOperand(1), Index}] = Dummy;
  }
}

void RoutineSummaries::recordOptionalArguments(const Routine &R) {
  const Symbols &Names = *R.getView().Names;
  const auto Record = [](ParameterMap &Map, const std::string &Procedure,
                         uint32_t Index, Text Name) {
    if (!Procedure.empty())
      Map[Procedure].try_emplace(Index, str(Name));
  };
  forEachAbsentArgument(R, [&](const Node &Call, uint32_t Index) {
    Record(OmittedArguments,
           std::string(str(Names.getLinkName(Call.getOperand(1)))), Index,
           R.getView().RoutineName);
  });
  for (const auto &[At, Dummy, A] :
       R.getAnalysis<UnguardedAccesses>().Accesses) {
    const std::string Entry = getOnlyEntryName(Names);
    Record(AccessedArguments, Entry,
           Names.getAttributes(Dummy).ArgumentNumber - 1,
           Names.getSymbolText(Dummy));
  }
}

void RoutineSummaries::attach(View &IR) {
  if ((IR.Facts & Fact::Attributes) == 0)
    return;
  Current = {};
  attachOptionalArguments(IR);
  bool IsKnown = true;
  const auto LookUp = [&](const TableMap &Tables, bool IsReceived,
                          Text Key) -> const CaptureTable * {
    if (!IsReceived)
      return nullptr;
    if (const auto It = Tables.find(str(Key));
        It != Tables.end() && It->second.IsComplete)
      return &It->second;
    IsKnown = false;
    return nullptr;
  };
  const RoutineScope Scope = IR.Names->getRoutineScope();
  Current.StaticLink =
      LookUp(StaticLinks, Scope.HostName.Size != 0, Scope.HostName);
  Current.SharedBlock = LookUp(SharedBlocks, Scope.IsOutlined, IR.RoutineName);
  IR.CrossRoutine = &Current;
  IR.Facts |= IsKnown ? uint32_t{Fact::Summaries} : 0;
}

void RoutineSummaries::record(const Routine &R) {
  const View &IR = R.getView();
  if ((IR.Facts & Fact::Attributes) == 0)
    return;
  recordOptionalArguments(R);
  const RoutineScope Scope = IR.Names->getRoutineScope();
  if (!Scope.HasNested)
    return;
  CaptureCollector Collector(IR, SharedBlocks);
  for (const Statement &Stmt : R.statements())
    Collector.visit(Stmt.root());
  if (Scope.IsOutlined || Scope.HostName.Size != 0)
    return;
  Collector.StaticLink.Provider = str(IR.RoutineName);
  Collector.StaticLink.IsComplete &= R.hasFacts(Fact::ValidLists);
  StaticLinks[std::string(str(IR.RoutineName))] =
      std::move(Collector.StaticLink);
}

} // namespace ili
