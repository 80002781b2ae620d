// A call, its generic alternate and its result.
#include "Rules/Checks.h"

#include <utility>

namespace ili {

static Op getGenericOpcode(const Node &Call) {
  return Call.is(Op::JSR) ? Op::GJSR : Op::GJSRA;
}

/// ili_throw_label() reads the label of a call from its alternate, and stops
/// with an internal error if that is not a generic call.
void checkAltCall(const Node &Call, RuleContext &Context) {
  if (!Call.hasAlternate())
    return;
  const auto Report = [&](const Node &User, const char *Expected) {
    Context
        .emitFinding({User, AltOperand}, "the alternate of ", User, " is ",
                     User.getAlternate(), ", expected ", Expected)
        .setExpected(Expected)
        .setActual(User.getAlternate());
  };
  const Node Alternate = Call.getAlternate();
  if (Call.is(Op::QJSR))
    Report(Call, "no alternate");
  else if (!Alternate.is(getGenericOpcode(Call)))
    Report(Call, Call.is(Op::JSR) ? "GJSR" : "GJSRA");
  else if (Alternate.hasAlternate())
    Report(Alternate, "no alternate");
}

void checkAltCall(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind == LinkErrorKind::GenericCall)
    Context
        .emitFinding(Error, Error.User, " uses the generic call ",
                     Error.getTarget(),
                     ", which may only be the alternate of a call")
        .setExpected("a generic call only as an alternate")
        .setActual(Error.getTarget());
}

/// The bridge translates the alternate, so its callee is the one that runs.
void checkAltCallee(const Node &Call, RuleContext &Context) {
  const Node Alternate = Call.getAlternate();
  if (Call.is(Op::QJSR) || !Alternate.is(getGenericOpcode(Call)))
    return;
  for (const unsigned Operand :
       OperandRange(Call.is(Op::JSR) ? makeMask(0) : makeMask(0, 2, 3))) {
    const int32_t Expected = Call.getOperand(Operand);
    const int32_t Actual = Alternate.getOperand(Operand);
    if (Expected == Actual)
      continue;
    // symbol-present uses the node whose symbol is missing as its key.
    const Node &KeyNode = Operand == 1 && Actual <= 0 ? Alternate : Call;
    FindingBuilder &Builder =
        Context.emitFinding({Alternate, Operand})
            .addNote(Call, "the call is here")
            .setDeduplicationKey(DeduplicationKey::Node, KeyNode.getId());
    if (Call.is(Op::JSR))
      Builder
          .setMessage(Call, " calls ", describeSymbol(Expected),
                      ", but its alternate ", Alternate, " calls ",
                      describeSymbol(Actual))
          .setExpected(describeSymbol(Expected), ", as in ", Call)
          .setActual(describeSymbol(Actual));
    else
      Builder
          .setMessage("the ",
                      Operand == 1   ? "callee link"
                      : Operand == 3 ? "flags operand"
                                     : "interface symbol",
                      " of ", Call, " is ", Expected,
                      ", but that of its alternate ", Alternate, " is ", Actual)
          .setExpected(Expected, ", as in ", Call)
          .setActual(Actual);
  }
}

void checkResultOfCall(const LinkError &Error, RuleContext &Context) {
  if (Error.Kind == LinkErrorKind::CallResult)
    Context
        .emitFinding(Error, Error.User, " reads the result of ",
                     Error.getTarget(), ", which is not a JSR, JSRA or QJSR")
        .setExpected("JSR, JSRA or QJSR")
        .setActual(Error.getTarget());
}

/// The bridge takes the callee's return type from the node that reads it.
void checkResultOfCall(const Routine &R, RuleContext &Context) {
  if (R.nodes(Role::Result).empty())
    return;
  EpochMap<NodeId> &ReaderOfCall = R.getScratchMap();
  for (const Node &Reader : R.nodes(Role::Result)) {
    if (Reader.getLink(1).role() != Role::Call)
      continue;
    const Node Other = R.getNode(std::exchange(
        ReaderOfCall.getOrCreate(Reader.getLinkId(1)), Reader.getId()));
    if (Other.exists() && Other.getOpcode() != Reader.getOpcode())
      Context
          .emitFinding(Other, Other, " and ", Reader, " read the result of ",
                       Reader.getLink(1), " as two different types")
          .setExpected("the opcode of the call's other reader, ", Reader)
          .setActual(describeKind(Other))
          .addNote(Reader, "the other reader is here");
  }
}

void checkResultRegister(const Node &Result, RuleContext &Context) {
  const OperandType Type = Result.getInfo().getOperand(2);
  // A dump does not print hp registers.
  if (Type.Class != OperandClass::Register || Type.ValueKind == Kind::HP)
    return;
  const int32_t Register = Result.getOperand(2);
  if (Register != 1 &&
      (Type.ValueKind != Kind::KR || Register != encodeRegisterPair(3, 1)))
    Context
        .emitFinding({Result, 2}, Result, " names register ", Register,
                     ", but a result is in register 1")
        .setExpected("register 1")
        .setActual("register ", Register);
}

} // namespace ili
