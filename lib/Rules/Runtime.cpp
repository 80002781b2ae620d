// Checks calls of the runtime libraries against their signatures.
#include "Rules/Checks.h"
#include "Support/DirectMappedCache.h"
#include "Target/RuntimeFunctions.h"

namespace ili {

static bool is64BitInteger(DataType Type) {
  return Type.Bytes == 8 &&
         (Type.Class == TypeClass::Integer || Type.Class == TypeClass::Pointer);
}
static bool isNarrowInteger(DataType Type) {
  return Type.Class == TypeClass::Integer && Type.Bytes != 0 && Type.Bytes < 8;
}

/// Like matchesTypeClass(), but also compares the width of a complex type.
static bool matchesRuntimeType(const Node &Value, DataType Type) {
  if (Type.Class == TypeClass::Complex)
    return Value.getKind() == (Type.Bytes == 8 ? Kind::CS : Kind::CD);
  return matchesTypeClass(Value, Type);
}

/// Returns true if the bridge passes only 32 bits for \p Argument. It converts
/// to \p Declared, the type in the compiler's prototype, or if that is unknown
/// to the dtype of a GARG.
static bool isPassedNarrow(const Node &Argument, DataType Declared) {
  if (Declared.Class != TypeClass::Unknown)
    return isNarrowInteger(Declared);
  const Node Value = Argument.getLink(1);
  if (!Argument.is(Op::GARG) || Value.getKind() == Kind::AR)
    return Value.getKind() == Kind::IR;
  const int32_t Dtype = Argument.getOperand(3);
  return Dtype != Integer8Type && Dtype != Logical8Type && Dtype < AddressType;
}

/// Returns the waiver for passing 32 bits of \p Value for a 64-bit parameter
/// with the signature letter \p Code.
static WaiverTag getNarrowArgumentWaiver(const RuntimeFunction &Function,
                                         char Code, const Node &Value) {
  if (Function.Library != RuntimeLibrary::Fortran || Code == 'p')
    return WaiverTag::None;
  if (Code == 'n' || Function.Role == RuntimeRole::Allocate ||
      Function.Role == RuntimeRole::TakesSizes)
    return WaiverTag::SizePassedNarrow;
  return Function.Role == RuntimeRole::WritesItem &&
                 Value.role() == Role::Compare
             ? WaiverTag::LogicalPassedNarrow
             : WaiverTag::None;
}

static void checkRuntimeArgument(const Node &Call,
                                 const RuntimeFunction &Function,
                                 const Node &Argument, unsigned Index,
                                 RuleContext &Context) {
  const Node Value = Argument.getLink(1);
  // The bridge loads a by-value argument from its address.
  if (Value.getKind() == Kind::AR && Argument.is(Op::GARG) &&
      Argument.getOperand(4) != 0)
    return;
  const char Code = Function.getParameterCodes()[Index];
  const DataType Expected = RuntimeFunction::decodeType(Code);
  const bool HasClass = matchesRuntimeType(Value, Expected);
  // A non-negative constant fills its register at either width.
  if (HasClass && (!is64BitInteger(Expected) ||
                   !isPassedNarrow(Argument, Call.getSymbols().getParameterType(
                                                 Call.getOperand(1), Index)) ||
                   getConstantValue(Value).value_or(-1) >= 0))
    return;
  const DiagnosticArgument Callee = describeSymbol(Call.getOperand(1));
  FindingBuilder &Builder =
      Context
          .emitFinding(Call, "parameter ", Index + 1, " of ", Callee, " is ",
                       Expected, ", but ", Argument, " passes ")
          .setExpected(Expected, " as argument ", Index + 1, " of ", Callee)
          .addNote(Argument, "the argument is here");
  WaiverTag Tag = WaiverTag::None;
  if (HasClass) {
    Builder.setMessage("32 bits of ", Value).setActual("32 bits of ", Value);
    Tag = getNarrowArgumentWaiver(Function, Code, Value);
  } else {
    Builder.setMessage(Value, ", whose kind is ", describeKind(Value))
        .setActual(describeKind(Value), " from ", Value);
  }
  // A waived finding must not represent the other findings of the call.
  if (Tag != WaiverTag::None)
    Builder.setWaiverTag(Tag);
  else
    Builder.setDeduplicationKey(DeduplicationKey::Node, Call.getId());
}

static void checkRuntimeArguments(const Node &Call,
                                  const RuntimeFunction &Function,
                                  RuleContext &Context) {
  Node Argument = getTranslatedCall(Call).getLink(2);
  // A hidden result is a parameter only of a function that returns void.
  if (Argument.is(Op::GARGRET) &&
      Function.getResultType().Class != TypeClass::Void)
    Argument = Argument.getNextArgument();
  const char *Codes = Function.getParameterCodes();
  unsigned Count = 0;
  for (; Codes[Count] != '\0' && Codes[Count] != '.' && Argument.isArgument();
       ++Count, Argument = Argument.getNextArgument())
    checkRuntimeArgument(Call, Function, Argument, Count, Context);
  if (Codes[Count] == '\0' || !Argument.is(Op::Null))
    return;
  // An item that may have any type has a hidden length only if it is a string.
  const size_t RequiredCount =
      std::string_view(Codes).find_last_not_of("mn.") + 1;
  if (Count >= RequiredCount)
    return;
  const DiagnosticArgument Callee = describeSymbol(Call.getOperand(1));
  Context
      .emitFinding(Call, Callee, " takes ", RequiredCount,
                   RequiredCount == 1 ? " argument" : " arguments", ", but ",
                   Call, " passes ", Count)
      .setExpected("the ", RequiredCount, " that ", Callee, " takes")
      .setActual(Count, Count == 1 ? " argument" : " arguments")
      .setDeduplicationKey(DeduplicationKey::Node, Call.getId());
}

namespace {

/// The 64-bit results of which some node uses more than the low 32 bits.
struct WideResultUses {
  explicit WideResultUses(const Routine &R) : R(R) {}

  void compute() {
    IsUsedWide.assign(R.getView().Nodes.Count, false);
    for (const Node &User : R.nodes())
      for (const unsigned Operand : User.linkOperands())
        if (User.getLink(Operand).is(Op::DFRKR) && !truncates(User, Operand))
          IsUsedWide[User.getLinkId(Operand)] = true;
  }

  const Routine &R;
  std::vector<bool> IsUsedWide;

private:
  static bool truncates(const Node &User, unsigned Operand) {
    if (User.is(Op::GARG))
      return isPassedNarrow(User, {});
    return Operand == 1 && User.is(Op::KIMV, Op::ST, Op::ARGIR, Op::DAIR);
  }
};

} // namespace

/// Returns the waiver for \p Result, which reads the result of \p Function with
/// the wrong width.
static WaiverTag getResultWidthWaiver(const RuntimeFunction &Function,
                                      const Node &Result, const Routine &R) {
  if (Function.Library != RuntimeLibrary::Fortran)
    return WaiverTag::None;
  if (!isNarrowInteger(Function.getResultType()))
    return Function.Role == RuntimeRole::StringSearch
               ? WaiverTag::PositionReadNarrow
               : WaiverTag::None;
  if (Function.Role == RuntimeRole::ReturnsLength ||
      (Result.is(Op::DFRKR) &&
       !R.getAnalysis<WideResultUses>().IsUsedWide[Result.getId()]))
    return WaiverTag::SizeReadWide;
  return Function.Role == RuntimeRole::ReturnsBound ? WaiverTag::BoundReadWide
                                                    : WaiverTag::None;
}

/// The bridge calls with the result type of the callee's symbol, and converts
/// that to the kind of \p Result.
static void checkRuntimeResult(const Node &Result,
                               const RuntimeFunction &Function,
                               RuleContext &Context) {
  const Node Call = Result.getLink(1);
  const DataType Returned = Function.getResultType();
  const bool HasClass = matchesRuntimeType(Result, Returned);
  if (HasClass && Result.getKind() == Kind::IR)
    return;
  const DataType Declared =
      Call.getSymbols().getCallee(Call.getOperand(1)).Result;
  if (HasClass && !(is64BitInteger(Returned) && isNarrowInteger(Declared)) &&
      !(isNarrowInteger(Returned) && is64BitInteger(Declared)))
    return;
  const DiagnosticArgument Callee = describeSymbol(Call.getOperand(1));
  FindingBuilder &Builder =
      Context
          .emitFinding(Result, Callee, " returns ", Returned, ", but ", Result,
                       " reads its result as ")
          .setExpected(Returned, ", which ", Callee, " returns")
          .addNote(Call, "the call is here")
          .setDeduplicationKey(DeduplicationKey::Node, Result.getId());
  if (HasClass)
    Builder.setMessage(Declared, ", the type that the compiler declares")
        .setActual(describeKind(Result), " from a callee that is declared as ",
                   Declared)
        .setWaiverTag(
            getResultWidthWaiver(Function, Result, Context.getRoutine()));
  else
    Builder.setMessage(describeKind(Result)).setActual(describeKind(Result));
}

void checkRuntimeSignature(const Routine &R, RuleContext &Context) {
  // A routine calls few functions, many times each.
  DirectMappedCache<const RuntimeFunction *, 64> Cache;
  const auto FindCallee = [&](const Node &Call) {
    return Call.is(Op::JSR, Op::QJSR)
               ? Cache.get(Call.getOperand(1),
                           [&] { return findRuntimeCallee(Call); })
               : nullptr;
  };
  for (const Node &Call : R.nodes(Role::Call))
    if (const RuntimeFunction *Function = FindCallee(Call))
      checkRuntimeArguments(Call, *Function, Context);
  for (const Node &Result : R.nodes(Role::Result))
    if (const RuntimeFunction *Function = FindCallee(Result.getLink(1)))
      checkRuntimeResult(Result, *Function, Context);
}

} // namespace ili
