// The argument chains of a call and of its generic alternate.
#include "Rules/Checks.h"
#include "Target/RuntimeFunctions.h"

namespace ili {

/// The bridge stops with an internal error at a node that is not an argument.
void checkArgChain(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind != LinkErrorKind::ArgumentList)
    return;
  const Node Target = Error.getTarget();
  const Role UserRole = Error.User.role();
  const char *Expected = "GARGRET only first in a generic call's chain";
  if (UserRole == Role::Call || UserRole == Role::Argument)
    Expected = "ARG*, DA* or NULL";
  else if (!Target.is(Op::GARGRET))
    Expected = "GARG or NULL";
  Context
      .emitFinding(Error, "the argument chain continues from ", Error.User,
                   " to ", Target, ", expected ", Expected)
      .setExpected(Expected)
      .setActual(Target)
      .setRecoverable(Target.isArgument());
}

void checkArgValue(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind != LinkErrorKind::ArgumentValue)
    return;
  const char *Expected = Error.User.is(Op::GARGRET) ? "an address" : "a value";
  Context
      .emitFinding(Error, Error.User, " passes ", Error.getTarget(),
                   ", which is not ", Expected)
      .setExpected(Expected)
      .setActual(describeKind(Error.getTarget()), " from ", Error.getTarget());
}

/// Returns the Fortran spelling of a predefined dtype up to Logical8Type.
static DiagnosticArgument describeDtype(int32_t Dtype) {
  constexpr std::array Names = {
      "integer(1)", "integer(2)", "integer(4)", "integer(8)",
      "real(2)",    "real(4)",    "real(8)",    "real(16)",
      "complex(2)", "complex(4)", "complex(8)", "complex(16)",
      "logical(1)", "logical(2)", "logical(4)", "logical(8)"};
  return {DiagnosticArgument::String, 0,
          Dtype >= Integer1Type && Dtype <= Logical8Type
              ? Names[Dtype - Integer1Type]
              : "dtype " + std::to_string(Dtype)};
}

static KindSet getKindsOfDtype(int32_t Dtype) {
  switch (Dtype) {
  case Real4Type:
    return makeMask(Kind::SP);
  case Real8Type:
    return makeMask(Kind::DP);
  case Real16Type:
    return makeMask(Kind::QP);
  case Integer1Type:
  case Integer2Type:
  case Integer4Type:
  case Integer8Type:
  case Logical1Type:
  case Logical2Type:
  case Logical4Type:
  case Logical8Type:
    // The bridge converts between integer widths.
    return makeMask(Kind::IR, Kind::KR);
  default:
    return EveryKind;
  }
}

void checkArgDtypeClass(const Node &Argument, RuleContext &Context) {
  const Node Value = Argument.getLink(1);
  // For an address, the dtype is that of the pointee.
  if (Value.getKind() == Kind::AR || Argument.is(Op::GARGRET))
    return;
  const int32_t Dtype = Argument.getOperand(3);
  const KindSet Expected = getKindsOfDtype(Dtype);
  if ((Value.getInfo().ResultKinds & Expected) == 0)
    Context
        .emitFinding({Argument, 1}, Argument, " declares its argument as ",
                     describeDtype(Dtype), " but passes ", Value,
                     ", whose kind is ", describeKind(Value))
        .setExpected(describeKinds(Expected), ", for dtype ", Dtype)
        .setActual(describeKind(Value), " from ", Value);
}

void checkArgByValue(const Node &Argument, RuleContext &Context) {
  // The dtype of an address differs between compilers, but is always higher.
  const int32_t Dtype = Argument.getOperand(3);
  if (Argument.getOperand(4) == 0 || Dtype > Logical8Type ||
      !Argument.is(Op::GARG) || !Argument.getLink(1).is(Op::ACON))
    return;
  if (const auto Address = getConstantValue(Argument.getLink(1)))
    Context
        .emitFinding({Argument, 1}, "the ", describeDtype(Dtype),
                     " VALUE argument in ", Argument,
                     " is loaded from the constant address ", *Address)
        .setExpected("a value of dtype ", Dtype, ", or its address")
        .setActual("the constant address ", *Address, " in ",
                   Argument.getLink(1));
}

static bool usesSameRegister(const Node &Left, const Node &Right) {
  const OperandType Type = Right.getInfo().getOperand(2);
  return Type.Class == OperandClass::Register &&
         Type.ValueKind == Left.getInfo().getOperand(2).ValueKind &&
         Left.getOperand(2) == Right.getOperand(2);
}

void checkArgRegisterUnique(const Node &Argument, RuleContext &Context) {
  if (Argument.getInfo().getOperand(2).Class != OperandClass::Register)
    return;
  for (Node Later = Argument.getNextArgument();
       Later.role() == Role::Argument && getBudget(Context).consume();
       Later = Later.getNextArgument()) {
    if (!usesSameRegister(Argument, Later))
      continue;
    Context
        .emitFinding({Argument, 2}, Argument, " and ", Later,
                     " pass two arguments of one call in register ",
                     Argument.getOperand(2))
        .setExpected("a free register")
        .setActual("register ", Argument.getOperand(2), ", as in ", Later)
        .addNote(Later, "the other argument is here");
    return;
  }
}

/// The optimiser reads the call, while the bridge translates the alternate.
void checkAltArguments(const ArgumentMismatch &Mismatch, RuleContext &Context) {
  if (Mismatch.isAllowed())
    return;
  const auto &[Call, Plain, Generic, Index] = Mismatch;
  FindingBuilder &Builder =
      Context.emitFinding(Call, "argument ", Index + 1, " of ");
  if (Call.is(Op::JSRA))
    Builder.setMessage(Call);
  else
    Builder.setMessage("the call to ", describeSymbol(Call.getOperand(1)));
  if (Plain.is(Op::Null))
    Builder.setMessage(" is absent").setExpected("no further argument");
  else
    Builder.setMessage(" is ", Plain.getLink(1), " in ", Plain)
        .setExpected(Plain.getLink(1), ", as in ", Plain);
  if (Generic.is(Op::Null))
    Builder.setMessage(", but its alternate does not pass it")
        .setActual("the end of the alternate's chain");
  else
    Builder.setMessage(", but its alternate passes ", Generic.getLink(1))
        .setActual(Generic.getLink(1), " in ", Generic)
        .addNote(Generic, "the alternate's argument is here");
}

static bool mayTakeStaticLink(const Node &Call) {
  if (getRuntimeRole(Call) == RuntimeRole::TakesStaticLink)
    return true;
  if ((Call.getView().Facts & Fact::Declarations) != 0)
    return Call.getSymbols().getCallee(Call.getOperand(1)).IsInternal;
  // Without declarations, only a runtime function is known not to be internal.
  const std::string_view Name = getSymbolName(Call);
  return !matchesNameClass<NameClass::CompilerName>(Name) &&
         !matchesNameClass<NameClass::FortranRuntime>(Name);
}

/// flang2 appends a static link to a chain in place, so every call that shares
/// the last node of the chain gains it.
void checkStaticLinkLeak(const ArgumentMismatch &Mismatch,
                         RuleContext &Context) {
  const Node &Call = Mismatch.Call;
  if (!Call.is(Op::JSR) || !Mismatch.Plain.is(Op::Null) ||
      !isStaticLink(Mismatch.Generic) || mayTakeStaticLink(Call))
    return;
  const DiagnosticArgument Callee = describeSymbol(Call.getOperand(1));
  Context
      .emitFinding(Call, Mismatch.Generic, " passes a static link to ", Callee,
                   ", which is not an internal procedure")
      .setExpected("no static link for ", Callee)
      .setActual(Mismatch.Generic)
      .addNote(Mismatch.Generic, "the extra argument is here")
      .setDeduplicationKey(DeduplicationKey::Node, Call.getId());
}

} // namespace ili
