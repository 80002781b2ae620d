// Each call matches what the compiler knows of its callee.
#include "Analysis/PointerChain.h"
#include "Rules/Checks.h"
#include "Support/Formatting.h"

namespace ili {

/// Returns the callee, or the interface of an indirect call, which may be 0.
static int32_t getCalleeSymbol(const Node &Call) {
  return Call.getOperand(Call.is(Op::JSRA) ? 4 : 1);
}

static DiagnosticArgument describeCallee(const Node &Call) {
  return describeSymbol(getCalleeSymbol(Call));
}

/// The program itself can call a procedure with the wrong arguments.
static Severity getMismatchSeverity(const Callee &Interface) {
  return Interface.IsUserCode ? Severity::Warning : Severity::Error;
}

/// With a prototype, the bridge converts between integers of any width and
/// between pointers and 64-bit integers, and loads a value from its address.
static bool isConvertibleArgument(const Node &Value, DataType Parameter) {
  return matchesTypeClass(Value, Parameter) &&
         (Parameter.Class != TypeClass::Pointer || Value.getKind() != Kind::IR);
}

/// Returns false if it reports \p Argument.
static bool checkArgumentType(const Node &Call, const Callee &Interface,
                              const Node &Argument, uint32_t Index,
                              RuleContext &Context) {
  const Node Value = Argument.getLink(1);
  if (Value.getKind() == Kind::AR || Index >= Interface.ParameterCount)
    return true;
  const DataType Parameter =
      Call.getSymbols().getParameterType(getCalleeSymbol(Call), Index);
  if (isConvertibleArgument(Value, Parameter))
    return true;
  Context
      .emitFinding(Call, "argument ", Index + 1, " of the call to ",
                   describeCallee(Call), " is ", Value, ", of kind ",
                   describeKind(Value), ", but the parameter is ", Parameter)
      .setSeverity(getMismatchSeverity(Interface))
      .setExpected(Parameter, " as argument ", Index + 1, " of ",
                   describeCallee(Call))
      .setActual(describeKind(Value), " from ", Value, " in ", Argument)
      .addNote(Argument, "the argument is here")
      .setDeduplicationKey(DeduplicationKey::Node, Call.getId());
  return false;
}

void checkCalleeArguments(const Node &Call, RuleContext &Context) {
  const Callee Interface = Call.getSymbols().getCallee(getCalleeSymbol(Call));
  if (!Interface.HasPrototype)
    return;
  uint32_t Count = 0;
  NodeId Last = 0;
  bool HasValidTypes = true;
  forEachPassedArgument(Call, Interface, getBudget(Context),
                        [&](const Node &Argument, uint32_t Index) {
                          Count = Index + 1;
                          Last = Argument.getId();
                          return HasValidTypes = checkArgumentType(
                                     Call, Interface, Argument, Index, Context);
                        });
  const uint32_t Expected = Interface.ParameterCount;
  if (!HasValidTypes || Count == Expected)
    return;
  // Without an interface, flang1 adds descriptors for procedure arguments and
  // lengths for character results, which the callee need not take.
  if (Interface.IsUserCode && Count > Expected)
    return;
  // The prototype of an interface ends in a static link, which only an internal
  // procedure reads.
  if (Call.is(Op::JSRA) && Count + 1 == Expected)
    return;
  if (!hasIntactChain(Context.getRoutine(), getTranslatedCall(Call)))
    return;
  // A callee ignores a static link that it does not take.
  const bool IsExtraStaticLink = Count == Expected + 1 &&
                                 !Interface.IsInternal &&
                                 isStaticLink(Node(Call.getView(), Last));
  Context
      .emitFinding(Call, Call, " passes ", formatCount(Count, "argument"),
                   " to ", describeCallee(Call), ", which takes ", Expected)
      .setSeverity(IsExtraStaticLink ? Severity::Warning
                                     : getMismatchSeverity(Interface))
      .setExpected(formatCount(Expected, "argument"))
      .setActual(formatCount(Count, "argument"))
      .setDeduplicationKey(DeduplicationKey::Node, Call.getId());
}

namespace {

/// What a call passes, and what its callee expects instead.
struct ArgumentConflict {
  const char *Actual = nullptr;
  const char *Expected = nullptr;
  /// flang1 chose the argument, rather than the expander.
  bool IsInIlm = false;
};

} // namespace

/// Returns whether \p Symbol holds the address of a POINTER or ALLOCATABLE.
static bool isPointerOfVariable(const Symbols &Names, int32_t Symbol) {
  if (!Names.getVariable(Symbol).IsCompilerGenerated)
    return false;
  const VariableAttributes Owner = Names.getAttributes(Names.getOwner(Symbol));
  return Owner.Pointer == Symbol &&
         Owner.hasAny(Attribute::Pointer | Attribute::Allocatable);
}

static ArgumentConflict findIndirectionConflict(const Node &Value,
                                                ParameterKind Parameter) {
  const Symbols &Names = Value.getSymbols();
  const DecomposedAddress Address = decomposeAddress(Value);
  const PointerChain Chain = getPointerChain(Address);
  const bool IsDirect = Chain.Symbol != 0 && Chain.LoadCount == 0;
  if (Parameter == ParameterKind::Data) {
    if (IsDirect && isPointerOfVariable(Names, Chain.Symbol))
      return {"the address of a pointer", "the address of the data", true};
    return {};
  }
  if (Parameter != ParameterKind::Pointer)
    return {};
  const VariableAttributes Attributes = Names.getAttributes(Chain.Symbol);
  const Variable Base = Names.getVariable(Chain.Symbol);
  const char *Expected =
      "the address of the pointer of a POINTER or ALLOCATABLE";
  // NULL() is the address of a literal zero.
  if (Address.Kind == AddressConstant::Literal &&
      Names.getConstantBits(Address.Base).Words[0] != 0)
    return {"the address of a constant", Expected, true};
  if (IsDirect && !Base.IsCompilerGenerated &&
      Attributes.hasAny(Attribute::FromIlm) &&
      !Attributes.hasAny(Attribute::Pointer | Attribute::Allocatable |
                         Attribute::Procedure | Attribute::Result) &&
      Base.IsScalar)
    return {"the address of a scalar that is no pointer", Expected, true};
  // The first component of a derived type may be a pointer.
  if (Chain.LoadCount == 1 && Chain.hasNoOffsetBefore(2) && !Chain.IsIndexed &&
      Base.Storage != StorageClass::Dummy &&
      isPointerOfVariable(Names, Chain.Symbol) &&
      !Names.getAttributes(Names.getOwner(Chain.Symbol))
           .hasAny(Attribute::DerivedType))
    return {"the value of a pointer", Expected, true};
  return {};
}

static ArgumentConflict
findArgumentConflict(int32_t Procedure, const Node &Argument, uint32_t Index) {
  const Symbols &Names = Argument.getSymbols();
  const Node Value = Argument.getLink(1);
  if (Value.getKind() == Kind::KR) {
    // A procedure outside the compile may take a C_PTR or a %VAL address here.
    const bool IsNumber =
        Names.getParameterKind(Procedure, Index) != ParameterKind::Unknown ||
        getConstantValue(Value).value_or(0) != 0;
    if (IsNumber && !Value.is(Op::AKMV) &&
        Names.getParameterType(Procedure, Index).Class == TypeClass::Pointer)
      return {"an integer", "an address"};
    return {};
  }
  // With the nme `?vol`, a GARG passes the value at the address.
  if (Value.getKind() != Kind::AR || !Argument.is(Op::GARG) ||
      Argument.getOperand(4) == VolatileName)
    return {};
  if (const ParameterKind Parameter = Names.getParameterKind(Procedure, Index);
      Parameter != ParameterKind::Unknown)
    return findIndirectionConflict(Value, Parameter);
  const TypeClass Class = Names.getParameterType(Procedure, Index).Class;
  if (Class == TypeClass::Integer || Class == TypeClass::Real)
    return {"an address",
            Class == TypeClass::Real ? "a real value" : "an integer value"};
  return {};
}

void checkArgumentAddress(const Node &Call, RuleContext &Context) {
  const int32_t Procedure = getCalleeSymbol(Call);
  const Callee Interface = Call.getSymbols().getCallee(Procedure);
  if (!Interface.HasPrototype || !Interface.IsUserCode)
    return;
  forEachPassedArgument(
      Call, Interface, getBudget(Context),
      [&](const Node &Argument, uint32_t Index) {
        const ArgumentConflict Conflict =
            findArgumentConflict(Procedure, Argument, Index);
        if (Conflict.Actual == nullptr)
          return true;
        FindingBuilder &Builder =
            Context
                .emitFinding(Call, "argument ", Index + 1, " of the call to ",
                             describeCallee(Call), " is ", Conflict.Actual,
                             ", but the callee expects ", Conflict.Expected)
                .setSeverity(Interface.HasInterface ? Severity::Error
                                                    : Severity::Warning)
                .setExpected(Conflict.Expected, " as argument ", Index + 1)
                .setActual(Conflict.Actual, " from ", Argument.getLink(1))
                .addNote(Argument, "the argument is here")
                .setDeduplicationKey(DeduplicationKey::Node, Call.getId());
        if (Conflict.IsInIlm && Interface.HasInterface)
          Builder.addNote(Call, "the fault is already in the ILM from flang1");
        return false;
      });
}

/// The bridge calls at the declared width, and extends the result.
static bool isReadWider(const Node &Result, DataType Declared) {
  return Declared.Class == TypeClass::Integer && Declared.Bytes < 8 &&
         Result.getKind() != Kind::IR;
}

void checkCalleeResult(const Node &Result, RuleContext &Context) {
  const Node Call = Result.getLink(1);
  if (Call.role() != Role::Call)
    return;
  const Callee Interface = Call.getSymbols().getCallee(getCalleeSymbol(Call));
  const DataType Type = Interface.Result;
  if (matchesTypeClass(Result, Type) &&
      !(Interface.IsUserCode && isReadWider(Result, Type)))
    return;
  // With a prototype, the bridge converts a real to the type that its user
  // expects.
  const bool IsConverted =
      Interface.HasPrototype && Type.Class == TypeClass::Real &&
      (Result.getInfo().ResultKinds & getKindsOfClass(TypeClass::Real)) != 0;
  Context
      .emitFinding(Result, Result, " reads a result of kind ",
                   describeKind(Result), ", but ", describeCallee(Call),
                   " returns ", Type)
      .setSeverity(IsConverted ? Severity::Warning
                               : getMismatchSeverity(Interface))
      .setExpected(Type, ", which ", describeCallee(Call), " returns")
      .setActual(describeKind(Result))
      .addNote(Call, "the call is here")
      .setDeduplicationKey(DeduplicationKey::Node, Result.getId());
}

/// The C ABI may return a complex value as an integer or a real, so the dtype
/// of the GARGRET \p Hidden decides too.
static bool isScalarResult(DataType Result, const Node &Hidden) {
  return (Result.Class == TypeClass::Real ||
          Result.Class == TypeClass::Integer) &&
         (Hidden.getOperand(3) < Complex4Type ||
          Hidden.getOperand(3) > Complex16Type);
}

/// Only a GARGRET lets the bridge follow the C ABI for the result, which may be
/// returned in registers.
void checkCalleeHiddenResult(const Node &Call, RuleContext &Context) {
  if (Call.getAlternate().role() != Role::GenericCall)
    return;
  const Callee Interface = Call.getSymbols().getCallee(getCalleeSymbol(Call));
  if (!Interface.HasHiddenResult &&
      Interface.Result.Class == TypeClass::Unknown)
    return;
  const Node First = Call.getAlternate().getLink(2);
  if (Interface.HasHiddenResult && !First.is(Op::GARGRET))
    Context
        .emitFinding(First.is(Op::GARG) ? First : Call, "BIND(C) function ",
                     describeCallee(Call),
                     " returns a derived type, but its arguments start with ",
                     First, " instead of a GARGRET")
        .setExpected("GARGRET for the derived-type result of ",
                     describeCallee(Call))
        .setActual(First)
        .addNote(Call, "the call is here");
  else if (First.is(Op::GARGRET) && !Interface.HasHiddenResult &&
           isScalarResult(Interface.Result, First))
    Context
        .emitFinding(First, First, " passes a hidden result, but ",
                     describeCallee(Call), " returns ", Interface.Result)
        .setSeverity(getMismatchSeverity(Interface))
        .setExpected("no hidden result, since ", describeCallee(Call),
                     " returns ", Interface.Result)
        .setActual(First)
        .addNote(Call, "the call is here");
}

} // namespace ili
