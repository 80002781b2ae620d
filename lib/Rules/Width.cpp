// Each variable is accessed with one size and kind, and at one address.
#include "Rules/AccessNames.h"
#include "Rules/Checks.h"

namespace ili {

static DiagnosticArgument describeAccessKind(const Node &Accessor) {
  return describeKinds(makeMask(Accessor.getAccessKind()));
}

/// A scalar is passed to a target region as its bits, in a slot whose declared
/// type is a pointer. Returns whether \p Accessor is a part of such a copy.
static bool fillsOffloadSlot(const Node &Accessor, DataType Declared,
                             const Routine &R) {
  if (Accessor.role() != Role::Load)
    return Declared.Class == TypeClass::Pointer &&
           Accessor.getAccessBytes() <= 8 && storesOffloadSlot(Accessor);
  const ListIndex User = R.getWalk().getFirstStatement(Accessor);
  return Accessor.getAccessBytes() == Declared.Bytes &&
         User < R.statements().size() &&
         storesOffloadSlot(R.getStatement(User).root()) &&
         R.getStatement(User).root().getLinkId(1) == Accessor.getId();
}

/// Returns whether \p Accessor may differ from the \p Declared type of its nme.
static bool mayReinterpret(const Node &Accessor, DataType Declared) {
  // The pointer to a host's or a shared variable is loaded under its nme.
  if (Accessor.is(Op::LDA) && !Accessor.getAddress().is(Op::ACON))
    return true;
  if (Accessor.getAccessBytes() == Declared.Bytes)
    return Accessor.isAtomic() || matchesNameClass<NameClass::AtomicTemporary>(
                                      getVariableName(Accessor));
  // In a descriptor of 4-byte integers, each pointer takes two elements.
  return Declared.Class == TypeClass::Integer && Declared.Bytes == 4 &&
         Accessor.getAccessBytes() == 8 &&
         (makeMask(Accessor.getAccessKind()) & makeMask(Kind::KR, Kind::AR)) !=
             0 &&
         isInDescriptor(Accessor.getView(), Accessor.getName());
}

void checkDeclaredType(const Node &Accessor, RuleContext &Context) {
  const Symbols &Names = Accessor.getSymbols();
  const DataType Declared = Names.getNameType(Accessor.getName());
  if (Declared.Bytes == 0)
    return;
  const unsigned Bytes = Accessor.getAccessBytes();
  if (Bytes == Declared.Bytes && (getKindsOfClass(Declared.Class) &
                                  makeMask(Accessor.getAccessKind())) != 0)
    return;
  if (Bytes == 0 || mayReinterpret(Accessor, Declared))
    return;
  FindingBuilder &Builder =
      Context
          .emitFinding(Accessor, Accessor,
                       Accessor.role() == Role::Load ? " reads " : " writes ",
                       Bytes, " bytes of ", describeAccessKind(Accessor),
                       ", but ", describeName(Accessor), " is declared as ",
                       Declared)
          .setExpected(Declared, ", the type of ", describeName(Accessor))
          .setActual(Bytes, " bytes of ", describeAccessKind(Accessor))
          .setDeduplicationKey(DeduplicationKey::Node, Accessor.getId());
  // The size is then uncertain, and the finding on it takes precedence.
  if (Accessor.hasInvalidCode())
    Builder.setSeverity(Severity::Warning);
  if (fillsOffloadSlot(Accessor, Declared, Context.getRoutine()))
    Builder.setWaiverTag(WaiverTag::OffloadSlotType);
  else if (hasHostTrait(Accessor.getView(), HostTrait::Offload) &&
           Bytes <= Declared.Bytes &&
           matchesNameClass<NameClass::ReductionSlot>(
               str(Names.getNameText(Accessor.getName()))))
    Builder.setWaiverTag(WaiverTag::ReductionBufferType);
}

using ScalarAccesses = llvm::ArrayRef<ScalarAccess>;

/// If an access in \p Group differs in shape from \p First, reports the one of
/// the two whose shape is less frequent, or \p First if they are equally so.
static void reportShapeMismatch(ScalarAccesses Group, const ScalarAccess *First,
                                Severity Level, RuleContext &Context) {
  const ScalarAccess *Second = llvm::find_if(
      Group, [&](const ScalarAccess &A) { return A.Shape != First->Shape; });
  if (Second == Group.end())
    return;
  const Routine &R = Context.getRoutine();
  const auto GetRank = [&](const ScalarAccess *Candidate) {
    return R.getNode(Candidate->Id).hasInvalidCode()
               ? 0
               : llvm::count_if(Group, [&](const ScalarAccess &A) {
                   return A.Shape == Candidate->Shape;
                 });
  };
  if (GetRank(Second) < GetRank(First))
    std::swap(First, Second);
  const Node Actual = R.getNode(First->Id);
  const Node Expected = R.getNode(Second->Id);
  Context
      .emitFinding(Actual, Actual, " accesses ", describeName(Actual), " as ",
                   Actual.getAccessBytes(), " bytes of ",
                   describeAccessKind(Actual), ", but ", Expected,
                   " accesses it as ", Expected.getAccessBytes(), " bytes of ",
                   describeAccessKind(Expected))
      .setSeverity(Actual.hasInvalidCode() ? Severity::Warning : Level)
      .setExpected(Expected.getAccessBytes(), " bytes of ",
                   describeAccessKind(Expected), " for ",
                   describeName(Expected), ", as in ", Expected)
      .setActual(Actual.getAccessBytes(), " bytes of ",
                 describeAccessKind(Actual))
      .addNote(Expected, "the other access is here")
      .setDeduplicationKey(DeduplicationKey::Node, Actual.getId());
}

template <class Visitor>
static void forEachMixedName(const Routine &R, Visitor Visit) {
  forEachRun<ScalarAccess>(
      R.getAnalysis<MixedAccesses>().Accesses,
      [](const ScalarAccess &A) { return A.Name; }, Visit);
}

/// Visits the accesses to each variable whose declared type is unknown, with
/// the variable's name.
template <class Visitor>
static void forEachUntypedName(const Routine &R, Visitor Visit) {
  const Symbols &Names = *R.getView().Names;
  forEachMixedName(R, [&](ScalarAccesses Group) {
    const auto Name = static_cast<int32_t>(Group[0].Name);
    if (Names.getNameType(Name).Class == TypeClass::Unknown)
      Visit(Group, str(Names.getVariableText(Name)));
  });
}

void checkTempWidth(const Routine &R, RuleContext &Context) {
  forEachUntypedName(R, [&](ScalarAccesses Group, std::string_view Name) {
    if (!matchesNameClass<NameClass::CompilerName>(Name) ||
        matchesNameClass<NameClass::AtomicTemporary>(Name))
      return;
    forEachRun<ScalarAccess>(
        Group, [](const ScalarAccess &A) { return A.Address; },
        [&](ScalarAccesses AtAddress) {
          reportShapeMismatch(AtAddress, AtAddress.begin(), Severity::Warning,
                              Context);
        });
  });
}

/// The prologue copies a whole VALUE argument from `_V_name`, and only a scalar
/// takes a single store.
static bool copiesValueArgument(const Node &Store) {
  const Node Value = Store.getLink(1);
  return Value.role() == Role::Load &&
         matchesNameClass<NameClass::ValueArgument>(getVariableName(Value));
}

void checkVariableWidth(const Routine &R, RuleContext &Context) {
  forEachUntypedName(R, [&](ScalarAccesses Group, std::string_view Name) {
    // A derived type is copied in chunks, each under the nme of the variable.
    if (Group.front().Address != Group.back().Address ||
        matchesNameClass<NameClass::CompilerName>(Name))
      return;
    const ScalarAccess *Store =
        llvm::find_if(Group, [&](const ScalarAccess &A) {
          return R.getNode(A.Id).role() == Role::Store;
        });
    if (Store != Group.end())
      reportShapeMismatch(Group, Store,
                          copiesValueArgument(R.getNode(Store->Id))
                              ? Severity::Error
                              : Severity::Warning,
                          Context);
  });
}

void checkVariableAddress(const Routine &R, RuleContext &Context) {
  const auto IsDirect = [&](const ScalarAccess &A) {
    return R.getNode(A.Address).is(Op::ACON);
  };
  forEachMixedName(R, [&](ScalarAccesses Group) {
    // The pointer to a hidden result is stored under the nme of the result.
    const ScalarAccess *Direct =
        llvm::find_if(Group, [&](const ScalarAccess &A) {
          return IsDirect(A) && R.getNode(A.Id).getAccessKind() != Kind::AR;
        });
    const ScalarAccess *Indirect = llvm::find_if_not(Group, IsDirect);
    if (Direct == Group.end() || Indirect == Group.end())
      return;
    const Node Expected = R.getNode(Direct->Id);
    const Node Actual = R.getNode(Indirect->Id);
    Context
        .emitFinding({Actual, Actual.getInfo().AddressOperand}, Actual,
                     " accesses ", describeName(Actual),
                     " through the pointer to a dummy argument, but ", Expected,
                     " accesses it directly")
        .setExpected("the local address of ", describeName(Expected),
                     ", as in ", Expected)
        .setActual("a dummy argument's pointer, ", Actual.getAddress())
        .addNote(Expected, "the other access is here");
  });
}

} // namespace ili
