// Each access stays inside the object that it is meant for.
#include "Rules/AccessNames.h"
#include "Rules/Checks.h"

namespace ili {

/// Emits `ACCESSOR writes bytes [8, 12) of `, which the caller completes.
static FindingBuilder &emitRangeFinding(const Access &A, RuleContext &Context) {
  const int64_t Offset = A.Address.Offset;
  FindingBuilder &Builder =
      Context.emitFinding(A, A.Accessor, A.IsWrite ? " writes " : " reads ");
  if (A.Bytes == 0)
    Builder.setMessage("at offset ", Offset, " of ");
  else
    Builder
        .setMessage(
            "bytes [", Offset, ", ",
            static_cast<int64_t>(static_cast<uint64_t>(Offset) + A.Bytes),
            ") of ")
        .setActual(A.Bytes, A.Bytes == 1 ? " byte at " : " bytes at ");
  if (A.Address.isInVariable())
    Builder.setMessage("'", getBaseName(A.Address.Root), "'");
  else
    Builder.setMessage("the target of ", A.Address.Root);
  // One wrong address is reported once, however many accesses use it.
  return Builder.setActual("offset ", Offset)
      .setDeduplicationKey(DeduplicationKey::Node,
                           A.Accessor.getLinkId(A.Operand));
}

void checkAccessBounds(const Access &A, RuleContext &Context) {
  const Variable &Base = A.BaseVariable;
  if (Base.Bytes == 0 || A.isWithin(0, Base.Bytes))
    return;
  // The program chooses subscripts and substrings, and may never execute them.
  if (!Base.IsCompilerGenerated && !Base.IsScalar && !A.isCopy())
    return;
  FindingBuilder &Builder =
      emitRangeFinding(A, Context)
          .setMessage(", whose size is ", Base.Bytes)
          .setExpected("an offset in the ", Base.Bytes, " bytes of '",
                       getBaseName(A.Address.Root), "'");
  // flang1's array and string temporaries take the program's subscripts.
  if (!Base.IsScalar &&
      !matchesNameClass<NameClass::CompilerName>(getBaseName(A.Address.Root)))
    Builder.setSeverity(Severity::Warning);
  // At offset 0 the size is at fault, rather than the address.
  if (A.Address.Offset == 0)
    Builder.setDeduplicationKey(DeduplicationKey::Node, A.Accessor.getId());
}

void checkAccessBeforeStart(const Access &A, RuleContext &Context) {
  // A substring, like a subscript, may be out of range in the program.
  if (A.Address.Offset >= 0 || A.Address.IsIndexed || A.Name == VolatileName ||
      (!A.Address.isInVariable() && !A.Address.Root.is(Op::LDA)))
    return;
  const View &IR = A.Accessor.getView();
  if (!IR.Names->getNamePath(A.Name).HasSubscript || isInDescriptor(IR, A.Name))
    emitRangeFinding(A, Context)
        .setMessage(", before its start")
        .setExpected("a non-negative offset");
}

void checkAddressBounds(const Node &Address, RuleContext &Context) {
  const Symbols &Names = Address.getSymbols();
  const AddressConstant Value = Names.getAddressConstant(Address.getOperand(1));
  if (Value.Offset == 0 || Value.Kind != AddressConstant::Symbol)
    return;
  const Variable Base = Names.getVariable(Value.Base);
  // The ACON of a dummy argument's pointer may denote the argument's data.
  if (!Base.IsScalar || Base.PointsTo != 0 ||
      (Value.Offset >= 0 && Value.Offset < Base.Bytes))
    return;
  const std::string Name(getBaseName(Address));
  Context
      .emitFinding({Address, 1}, Address, " points to offset ", Value.Offset,
                   " of '", Name, "', whose size is ", Base.Bytes)
      .setExpected("an offset in the ", Base.Bytes, " bytes of '", Name, "'")
      .setActual("offset ", Value.Offset)
      .setDeduplicationKey(DeduplicationKey::Node, Address.getId());
}

void checkAccessAlignment(const Access &A, RuleContext &Context) {
  if (!A.Address.isInVariable() || A.Address.IsIndexed || A.isCopy() ||
      A.Bytes == 0)
    return;
  const bool IsComplex = (getKindsOfClass(TypeClass::Complex) &
                          makeMask(A.Accessor.getAccessKind())) != 0;
  const int64_t Alignment = std::min(A.Bytes / (IsComplex ? 2 : 1), 8U);
  // The expander copies strings in unaligned words, under the name `?vol`.
  if ((A.Address.Offset & (Alignment - 1)) != 0 && A.Name > VolatileName)
    emitRangeFinding(A, Context)
        .setMessage(", but the bridge assumes an alignment of ", Alignment)
        .setExpected("an offset that is a multiple of ", Alignment);
}

/// Returns whether the base pointer of \p A points to the start of the object
/// in which \p Named lies. The expander also reuses an object's nme for the
/// slot that holds its address.
static bool pointsToNamedObject(const Access &A, const MemoryLocation &Named) {
  if (Named.BaseSymbol == 0)
    return !A.Accessor.is(Op::LDA);
  const Node Pointer = A.Address.Root.getAddress();
  return Pointer.getSymbols()
             .getVariable(decomposeAddress(Pointer).Base)
             .PointsTo == Named.BaseSymbol;
}

/// The bridge derives LLVM's alias metadata from the nme.
void checkAddressName(const Access &A, RuleContext &Context) {
  const DecomposedAddress &Address = A.Address;
  if (!Address.isInVariable() &&
      (Address.IsIndexed || !Address.Root.is(Op::LDA)))
    return;
  const Symbols &Names = A.Accessor.getSymbols();
  const MemoryLocation Named = Names.getMemoryLocation(A.Name);
  if (Address.isInVariable() && Named.BaseSymbol != Address.Base) {
    // The pointer to a dummy argument may be loaded under the argument's nme.
    if (Named.BaseSymbol == 0 || isDummyPointer(Address.Root))
      return;
    const std::string Actual(getBaseName(Address.Root));
    Context
        .emitFinding(A, A.Accessor, " accesses '", Actual, "', but its nme is ",
                     describeAccessName(A))
        .setExpected("an address in ", describeAccessName(A))
        .setActual("an address in '", Actual, "'")
        .setDeduplicationKey(DeduplicationKey::Node, A.Accessor.getId());
    return;
  }
  if (Address.IsIndexed || !Named.HasOffset || Named.Bytes == 0 ||
      A.isWithin(Named.Offset, Named.Bytes) || Address.Offset == Named.Offset ||
      (!Address.isInVariable() && !pointsToNamedObject(A, Named)))
    return;
  FindingBuilder &Builder =
      emitRangeFinding(A, Context)
          .setMessage(", but its nme ", describeAccessName(A), " is the ",
                      Named.Bytes, " bytes at offset ", Named.Offset)
          .setExpected("an offset in the ", Named.Bytes, " bytes of ",
                       describeAccessName(A), ", at offset ", Named.Offset);
  if (A.Accessor.getView().CopiesLowered && A.Bytes == Named.Bytes &&
      matchesNameClass<NameClass::CopyChunk>(str(Names.getNameText(A.Name))))
    Builder.setWaiverTag(WaiverTag::CopyChunkName);
}

} // namespace ili
