// Accesses respect the OPTIONAL, VOLATILE and PRIVATE attributes of variables.
#include "Analysis/OptionalArguments.h"
#include "Rules/AccessNames.h"
#include "Rules/Checks.h"
#include "ili/IR/CrossRoutineFacts.h"

namespace ili {

static bool usesAttribute(const Routine &R, uint32_t Mask) {
  return (R.getView().Names->getRoutineScope().UsedAttributes & Mask) != 0;
}

/// Reports the calls that omit an argument which their callee, compiled
/// earlier, accesses.
static void checkAbsentArguments(const Routine &R,
                                 const CrossRoutineFacts &Earlier,
                                 RuleContext &Context) {
  forEachAbsentArgument(R, [&](const Node &Call, uint32_t Index) {
    const auto It = Earlier.AccessedArguments.find({Call.getOperand(1), Index});
    if (It == Earlier.AccessedArguments.end())
      return;
    const DiagnosticArgument Callee = describeSymbol(Call.getOperand(1));
    Context
        .emitFinding(Call, Call, " omits OPTIONAL argument '", It->second,
                     "', which ", Callee,
                     " accesses on every path, without a presence test")
        .setExpected("a test of PRESENT in ", Callee)
        .setActual("none")
        .addNote(
            Call, "unless the source of ", Callee,
            " has that reference, the fault is already in its ILM from flang1")
        .setDeduplicationKey(DeduplicationKey::Node, Call.getId());
  });
}

void checkOptionalAccess(const Routine &R, RuleContext &Context) {
  static const CrossRoutineFacts NoTables;
  const CrossRoutineFacts &Earlier = R.getView().CrossRoutine != nullptr
                                         ? *R.getView().CrossRoutine
                                         : NoTables;
  if (!Earlier.AccessedArguments.empty())
    checkAbsentArguments(R, Earlier, Context);
  for (const auto &[At, Dummy, A] :
       R.getAnalysis<UnguardedAccesses>().Accesses) {
    FindingBuilder &Builder =
        Context
            .emitFinding(*A, A->Accessor, A->IsWrite ? " writes" : " reads",
                         " OPTIONAL argument ", describeSymbol(Dummy),
                         " on every path, without a presence test")
            .setExpected("a test of PRESENT before the access")
            .setActual("none")
            .setDeduplicationKey(DeduplicationKey::Symbol,
                                 static_cast<uint32_t>(Dummy));
    const auto Caller = Earlier.OmittedArguments.find(
        R.getView().Names->getAttributes(Dummy).ArgumentNumber - 1);
    if (Caller == Earlier.OmittedArguments.end())
      Builder.setWaiverTag(WaiverTag::OptionalNeverOmitted);
    else
      Builder.addNote(
          R.getStatement(0), "'", Caller->second,
          "' omits the argument, so its address is null from here on");
    Builder.addNote(
        R.getStatement(At),
        "unless the source has this reference, the fault is already "
        "in the ILM from flang1");
  }
}

void checkDescriptorStore(const Node &Store, RuleContext &Context) {
  // This test rejects most stores without a query of the symbol table.
  const Node Sum = Store.getAddress();
  const Node Pointer = Sum.is(Op::AADD) ? Sum.getLink(1) : Sum;
  if (!Pointer.is(Op::LDA) || !Pointer.getAddress().is(Op::ACON))
    return;
  const Symbols &Names = Store.getSymbols();
  const int32_t Slot =
      Names.getAddressConstant(Pointer.getAddress().getOperand(1)).Base;
  const int32_t Pointee = Names.getVariable(Slot).PointsTo;
  const int32_t Descriptor = Pointee != 0 ? Pointee : Slot;
  const Variable Base = Names.getVariable(Descriptor);
  if (Base.Storage != StorageClass::Dummy || !Base.IsCompilerGenerated ||
      !Names.getAttributes(Descriptor).hasAny(Attribute::Descriptor))
    return;
  const int32_t Dummy = Names.getOwner(Descriptor);
  const VariableAttributes Attributes = Names.getAttributes(Dummy);
  if (Dummy == 0 ||
      Attributes.hasAny(Attribute::Pointer | Attribute::Allocatable |
                        Attribute::Result))
    return;
  const bool IsOptional = Attributes.hasAny(Attribute::Optional);
  Context
      .emitFinding({Store, Store.getAddressOperand()}, Store,
                   " writes the caller's descriptor of ",
                   IsOptional ? "OPTIONAL " : "", "argument ",
                   describeSymbol(Dummy),
                   ", which is neither POINTER nor ALLOCATABLE")
      .setExpected("no store to ", describeSymbol(Descriptor))
      .setActual("a store to ", describeName(Store))
      .addNote(Store, "the fault is already in the ILM from flang1")
      .setDeduplicationKey(DeduplicationKey::Symbol,
                           static_cast<uint32_t>(Descriptor));
}

/// Returns the declared variable whose data \p A accesses, or 0.
static int32_t getAccessedVariable(const Access &A) {
  if (A.Address.isInVariable())
    return A.Address.Base;
  const Symbols &Names = A.Accessor.getSymbols();
  const NamePath Path = Names.getNamePath(A.Name);
  // A slot of the static link is loaded under the nme of its variable.
  if (Path.IndirectionCount == 0)
    return A.Accessor.is(Op::LDA) ? 0 : Path.Root;
  const int32_t Owner = Names.getOwner(Path.Root);
  return Path.IndirectionCount == 1 &&
                 Names.getAttributes(Owner).Pointer == Path.Root
             ? Owner
             : 0;
}

void checkVolatileAccess(const Routine &R, RuleContext &Context) {
  if (!usesAttribute(R, Attribute::Volatile))
    return;
  const Symbols &Names = *R.getView().Names;
  for (const Access &A : R.getAnalysis<AccessFinder>().accesses()) {
    if (A.Name == VolatileName || A.Accessor.isAtomic())
      continue;
    const int32_t Symbol = getAccessedVariable(A);
    if (!Names.getAttributes(Symbol).hasAny(Attribute::Volatile))
      continue;
    const bool IsPointee =
        Names.getVariable(Symbol).Storage == StorageClass::Based;
    Context
        .emitFinding(
            A, A.Accessor, " accesses VOLATILE ", describeSymbol(Symbol),
            " under the name ", describeAccessName(A),
            ", so the bridge emits an ordinary ", A.IsWrite ? "store" : "load")
        .setExpected("the name '?vol'")
        .setActual(describeAccessName(A))
        .setWaiverTag(IsPointee ? WaiverTag::VolatilePointee : WaiverTag::None)
        .setDeduplicationKey(DeduplicationKey::Symbol,
                             static_cast<uint32_t>(Symbol));
  }
}

/// The bridge gives a private an alloca of its own size, and still adds the
/// offset that flang1 assigned to it in an area of all privates.
void checkPrivateOffset(const Routine &R, RuleContext &Context) {
  if (!usesAttribute(R, Attribute::Private))
    return;
  const Symbols &Names = *R.getView().Names;
  const auto GetOffset = [&](int32_t Symbol) {
    const VariableAttributes Attributes = Names.getAttributes(Symbol);
    return Attributes.hasAny(Attribute::Private) ? Attributes.Offset : 0;
  };
  const auto Emit = [&](IRLocation Location,
                        int32_t Symbol) -> FindingBuilder & {
    return Context
        .emitFinding(Location, "the bridge adds ", GetOffset(Symbol),
                     " to the address of private ", describeSymbol(Symbol),
                     ", so ")
        .setExpected("offset 0 for ", describeSymbol(Symbol))
        .setActual("offset ", GetOffset(Symbol))
        .addNote(Location,
                 "the offset is already in the ILM's symbol table from flang1")
        .setDeduplicationKey(DeduplicationKey::Symbol,
                             static_cast<uint32_t>(Symbol));
  };
  std::vector<std::pair<Node, int32_t>> Shifted;
  for (const Node &Address : R.nodes(Role::Address))
    if (const int32_t Symbol =
            Names.getAddressConstant(Address.getOperand(1)).Base;
        GetOffset(Symbol) != 0)
      Shifted.emplace_back(Address, Symbol);
  if (Shifted.empty())
    return;
  const AccessFinder &Accesses = R.getAnalysis<AccessFinder>();
  for (const Access &A : Accesses.accesses()) {
    const int64_t Bytes = A.BaseVariable.Bytes;
    if (const int64_t Offset = Bytes != 0 ? GetOffset(A.Address.Base) : 0;
        Offset != 0 &&
        !A.isWithin(static_cast<int64_t>(0 - static_cast<uint64_t>(Offset)),
                    Bytes))
      Emit(A, A.Address.Base)
          .setMessage(A.Accessor, A.IsWrite ? " writes" : " reads",
                      " outside its ", Bytes, " bytes");
  }
  for (const auto &[Address, Symbol] : Shifted)
    if (Accesses.isAddressEscaped(Address.getId()))
      Emit({Address, 1}, Symbol)
          .setMessage("the object at ", Address, " extends past its storage");
}

} // namespace ili
