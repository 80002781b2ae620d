// An internal procedure or outlined region accesses the variables of its host
// in the way that the host provides them. The shared block is the struct of
// pointers through which an outlined OpenMP region accesses its shared
// variables.
#include "Analysis/CaptureSlots.h"
#include "Rules/AccessNames.h"
#include "Rules/Checks.h"
#include "Support/Formatting.h"
#include "Target/RuntimeFunctions.h"

#include <set>

namespace ili {

static int32_t getBaseSymbol(const Node &Address) {
  const AddressConstant Value =
      Address.getSymbols().getAddressConstant(Address.getOperand(1));
  return Value.Kind == AddressConstant::Symbol ? Value.Base : 0;
}

/// Returns the variables that \p R stores to, or passes to code that may.
static std::set<int32_t> findWrittenVariables(const Routine &R) {
  const AccessFinder &Accesses = R.getAnalysis<AccessFinder>();
  std::set<int32_t> Written;
  for (const Access &A : Accesses.accesses())
    if (A.IsWrite && A.Address.isInVariable())
      Written.insert(A.Address.Base);
  for (const Node &Address : R.nodes(Role::Address))
    if (Accesses.isAddressEscaped(Address.getId()))
      Written.insert(getBaseSymbol(Address));
  return Written;
}

/// The bridge gives each function an alloca of its own for a local, so the ACON
/// denotes a second, uninitialised variable.
void checkHostVariable(const Routine &R, RuleContext &Context) {
  const Symbols &Names = *R.getView().Names;
  const RoutineScope Scope = Names.getRoutineScope();
  if (!Scope.IsOutlined && Scope.HostName.Size == 0)
    return;
  std::optional<std::set<int32_t>> Written;
  for (const Node &Address : R.nodes(Role::Address)) {
    const int32_t Symbol = getBaseSymbol(Address);
    if (Names.getVariable(Symbol).Storage != StorageClass::Local)
      continue;
    const VariableAttributes Attributes = Names.getAttributes(Symbol);
    const bool IsOfHost = Attributes.hasAny(Attribute::HostAssociated);
    if (Attributes.hasAny(Attribute::Private) ||
        !(IsOfHost ||
          (Scope.IsOutlined && Attributes.hasAny(Attribute::Shared))))
      continue;
    // flang1 declares some temporaries of an internal procedure in its host.
    if (!Attributes.hasAny(Attribute::Captured | Attribute::Shared) &&
        Names.getVariable(Symbol).IsCompilerGenerated) {
      if (!Written)
        Written = findWrittenVariables(R);
      if (Written->count(Symbol) != 0)
        continue;
    }
    const char *Table = IsOfHost ? "the static link" : "the shared block";
    FindingBuilder &Builder =
        Context
            .emitFinding(
                {Address, 1}, describeSymbol(Symbol), " belongs to the ",
                IsOfHost ? "host" : "enclosing routine", ", but ", Address,
                " addresses it as a local instead of through ", Table)
            .setExpected("an address from ", Table)
            .setActual("the address of a local")
            .setDeduplicationKey(DeduplicationKey::Symbol,
                                 static_cast<uint32_t>(Symbol));
    if (IsOfHost && !Attributes.hasAny(Attribute::Captured))
      Builder.addNote(
          Address,
          "the fault is already in the ILM, where flang1 does not mark ",
          describeSymbol(Symbol), " as referenced by an internal procedure");
  }
}

/// Returns the argument nodes of the calls that look up a thread's copy.
static std::set<NodeId> findThreadPrivateLookups(const Routine &R,
                                                 Budget &Steps) {
  std::set<NodeId> Arguments;
  for (const Node &Call : R.nodes(Role::Call))
    if (getRuntimeRole(Call) == RuntimeRole::ThreadPrivateLookup)
      for (const Node &Form : {Call, getTranslatedCall(Call)})
        for (Node Argument = Form.getLink(2);
             Argument.isArgument() && Steps.consume();
             Argument = Argument.getNextArgument())
          Arguments.insert(Argument.getId());
  return Arguments;
}

void checkThreadPrivateAddress(const Routine &R, RuleContext &Context) {
  const Symbols &Names = *R.getView().Names;
  if ((Names.getRoutineScope().UsedAttributes & Attribute::ThreadPrivate) == 0)
    return;
  std::set<NodeId> Originals;
  for (const Node &Address : R.nodes(Role::Address))
    if (Names.getAttributes(getBaseSymbol(Address))
            .hasAny(Attribute::ThreadPrivate))
      Originals.insert(Address.getId());
  const std::set<NodeId> Lookups =
      findThreadPrivateLookups(R, getBudget(Context));
  for (const Node &User : R.nodes())
    for (const unsigned Operand : OperandRange(User.getInfo().LinkMask)) {
      if (Originals.count(User.getLinkId(Operand)) == 0 ||
          Lookups.count(User.getId()) != 0)
        continue;
      const Node Address = User.getLink(Operand);
      const int32_t Symbol = getBaseSymbol(Address);
      Context
          .emitFinding({User, Operand}, User,
                       " uses the original of threadprivate ",
                       describeSymbol(Symbol), " instead of a thread's copy")
          .setExpected(
              "an address from the threadprivate cache or the shared block")
          .setActual(Address)
          .setDeduplicationKey(DeduplicationKey::Symbol,
                               static_cast<uint32_t>(Symbol));
    }
}

static std::string describeSlot(const SlotReference &Reference) {
  return "offset " + std::to_string(Reference.Offset) + " of the " +
         (Reference.IsStaticLink ? "static link" : "shared block");
}

static std::string describeSlotValue(const CaptureSlot &Slot) {
  if (Slot.Variable.empty())
    return Slot.IsAddress ? "an address" : "an integer";
  return (Slot.LoadCount == 0   ? "the address of '"
          : Slot.LoadCount == 1 ? "the value of '"
                                : "a value loaded through '") +
         Slot.Variable + "'";
}

static FindingBuilder &emitSlotFinding(const Access &A,
                                       const SlotReference &Reference,
                                       RuleContext &Context) {
  return Context.emitFinding(A).setDeduplicationKey(
      DeduplicationKey::Node,
      Reference.LoadCount == 0 ? A.Accessor.getId() : A.Address.Root.getId());
}

/// Checks a load of the slot itself.
static void checkSlotLoad(const Access &A, const SlotReference &Reference,
                          RuleContext &Context) {
  const CaptureSlot *Slot = Reference.getSlot();
  const bool IsAddress = A.Accessor.is(Op::LDA);
  // rm_smove copies a shared block as integers, unused slots included.
  if (A.IsWrite || A.isCopy() ||
      (!IsAddress && A.Accessor.getView().CopiesLowered))
    return;
  const std::string &Provider = Reference.Table->Provider;
  if (Slot == nullptr)
    emitSlotFinding(A, Reference, Context)
        .setMessage(A.Accessor, " reads ", describeSlot(Reference), ", which '",
                    Provider, "' never stores")
        .setExpected("a slot that '", Provider, "' stores")
        .setActual("offset ", Reference.Offset);
  else if (Slot->Bytes != A.Bytes || Slot->IsAddress != IsAddress)
    emitSlotFinding(A, Reference, Context)
        .setMessage(A.Accessor, " reads ", IsAddress ? "an address" : "a value",
                    " of ", A.Bytes, " bytes at ", describeSlot(Reference),
                    ", where '", Provider, "' stores ",
                    describeSlotValue(*Slot), " in ", Slot->Bytes, " bytes")
        .setExpected(describeSlotValue(*Slot), " in ", Slot->Bytes, " bytes")
        .setActual(A.Bytes, " bytes of ",
                   describeKinds(makeMask(A.Accessor.getAccessKind())));
}

/// Checks an access through the pointer in a slot against the access's nme.
static void checkSlotTarget(const Access &A, const SlotReference &Reference,
                            RuleContext &Context) {
  const CaptureSlot *Slot = Reference.getSlot();
  if (Slot == nullptr || Slot->Variable.empty())
    return;
  const Symbols &Names = A.Accessor.getSymbols();
  const NamePath Path = Names.getNamePath(A.Name);
  const int64_t LoadCount = int64_t{Slot->LoadCount} + Reference.LoadCount - 1;
  if (str(Names.getSymbolText(Path.Root)) == Slot->Variable) {
    if (LoadCount == Path.IndirectionCount)
      return;
  } else if (LoadCount != 0 || Path.IndirectionCount != 0 ||
             !Names.getAttributes(Path.Root).hasAny(
                 Attribute::Shared | Attribute::HostAssociated) ||
             Names.getVariable(Path.Root).Storage == StorageClass::Based) {
    return;
  }
  // An absent argument makes the extra load a null dereference.
  const int32_t Dummy = Names.getVariable(Path.Root).PointsTo;
  const bool IsExtraLoad =
      A.Accessor.is(Op::LDA) && Reference.IsStaticLink && Dummy != 0 &&
      str(Names.getSymbolText(Dummy)) == Slot->Variable &&
      !Names.getAttributes(Dummy).hasAny(Attribute::Optional);
  emitSlotFinding(A, Reference, Context)
      .setWaiverTag(IsExtraLoad ? WaiverTag::HostDummyExtraLoad
                                : WaiverTag::None)
      .setMessage(A.Accessor, " accesses ", describeAccessName(A), " by ",
                  formatCount(Reference.LoadCount, "load"), " from ",
                  describeSlot(Reference), ", where '",
                  Reference.Table->Provider, "' stores ",
                  describeSlotValue(*Slot))
      .setExpected("the address of ", describeAccessName(A))
      .setActual(formatCount(Reference.LoadCount, "load"), " from a slot with ",
                 describeSlotValue(*Slot));
}

/// Checks that an access to a task is not meant for its shared block.
static void checkTaskField(const Access &A, const CaptureTable &Table,
                           int64_t Offset, RuleContext &Context) {
  const Symbols &Names = A.Accessor.getSymbols();
  const int32_t Root = Names.getNamePath(A.Name).Root;
  const auto It = Table.Slots.find(Offset);
  if (It == Table.Slots.end() || Root == 0 ||
      Names.getAttributes(Root).hasAny(Attribute::Private) ||
      It->second.Variable != str(Names.getSymbolText(Root)))
    return;
  Context
      .emitFinding(A, A.Accessor, " accesses ", describeAccessName(A),
                   " at offset ", Offset, " of the task, but '", Table.Provider,
                   "' stores ", describeSlotValue(It->second),
                   " at that offset of the shared block")
      .setExpected("an address in the shared block")
      .setActual("an address in the task");
}

/// Checks that a region takes its static link from a slot of the shared block.
static void checkStaticLinkCopy(const Routine &R, const Access &Use,
                                RuleContext &Context) {
  const View &IR = R.getView();
  for (const Node &Store : R.nodes(Role::Store)) {
    if (!Store.is(Op::STA) ||
        !IR.Names->getAttributes(IR.Names->getNamePath(Store.getName()).Root)
             .hasAny(Attribute::StaticLink))
      continue;
    const SlotReference Value = findSlot(IR, getPointerChain(Store.getLink(1)));
    if (Value.Table != nullptr && !Value.IsStaticLink && Value.LoadCount == 0)
      Context
          .emitFinding({Store, 1}, Store,
                       " uses the shared block as the static link, which '",
                       Value.Table->Provider,
                       "' stores in a slot of that block")
          .setExpected("the pointer in a slot of the shared block")
          .setActual("the address of the shared block")
          .addNote(Use,
                   "a host-associated variable is accessed through it here");
  }
}

void checkCaptureSlot(const Routine &R, RuleContext &Context) {
  const View &IR = R.getView();
  if (IR.CrossRoutine == nullptr || !IR.CrossRoutine->hasTable())
    return;
  const bool IsTask =
      IR.Names->getRoutineScope().IsTask && IR.CrossRoutine->SharedBlock;
  const Access *StaticLinkUse = nullptr;
  for (const Access &A : R.getAnalysis<AccessFinder>().accesses()) {
    if (!A.Address.Root.is(Op::LDA))
      continue;
    const PointerChain Chain = getPointerChain(A.Address);
    const SlotReference Reference = findSlot(IR, Chain);
    if (Reference.IsStaticLink && !A.IsWrite)
      StaticLinkUse = &A;
    if (Reference.Table != nullptr)
      (Reference.LoadCount == 0 ? checkSlotLoad : checkSlotTarget)(A, Reference,
                                                                   Context);
    else if (IsTask && Chain.LoadCount == 0 && !Chain.IsIndexed &&
             IR.Names->getAttributes(Chain.Symbol)
                 .hasAny(Attribute::SharedBlock))
      checkTaskField(A, *IR.CrossRoutine->SharedBlock, Chain.Offsets[0],
                     Context);
  }
  if (StaticLinkUse != nullptr && IR.CrossRoutine->SharedBlock)
    checkStaticLinkCopy(R, *StaticLinkUse, Context);
}

} // namespace ili
