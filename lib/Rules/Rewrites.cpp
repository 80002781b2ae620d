// Reports the wrong rewrites and expansions that lib/Semantics has found.
#include "Rules/Rewrites.h"

#include "Rules/Checks.h"
#include "Semantics/Terms.h"
#include "Support/Formatting.h"

namespace ili {
namespace {

/// Returns true if \p T is a zero, or a complex number with a zero component.
bool hasZeroComponent(const Counterexample &Example, const Term &T) {
  const auto IsZero = [&](TermId Id) {
    const Term &Part = Example.Terms[Id];
    return Part.is(Operation::Constant) && Part.Constant.Float.real() == 0;
  };
  if (T.is(Operation::MakeComplex))
    return T.Semantics.OperandCount == 1 || IsZero(T.Operands[0]) ||
           IsZero(T.Operands[1]);
  return T.is(Operation::Constant) &&
         (T.Constant.Float.real() == 0 ||
          (isComplex(T.Semantics.ResultKind) && T.Constant.Float.imag() == 0));
}

/// Recognizes Flang's known defects by both the form of the original and the
/// most severe mismatch, so that any other wrong value remains an error.
WaiverTag getRewriteWaiver(const WrongRewrite &Rewrite) {
  const Counterexample &Example = *Rewrite.Mismatch;
  if (Example.Mismatch == MismatchKind::Poison)
    return Rewrite.Ilm.empty() ? WaiverTag::NswRewrite
                               : WaiverTag::NswExpansion;
  const Term &Root = Example.Terms[Example.Original];
  if (Example.Mismatch == MismatchKind::Value || !Rewrite.Ilm.empty() ||
      !Root.is(Operation::Add, Operation::Subtract, Operation::Multiply) ||
      !(hasZeroComponent(Example, Example.Terms[Root.Operands[0]]) ||
        hasZeroComponent(Example, Example.Terms[Root.Operands[1]])))
    return WaiverTag::None;
  if (Root.is(Operation::Multiply))
    return isComplex(Root.Semantics.ResultKind) ? WaiverTag::IeeeComplexProduct
                                                : WaiverTag::None;
  return Example.Mismatch == MismatchKind::ZeroSign ? WaiverTag::IeeeZeroSum
                                                    : WaiverTag::None;
}

const char *getPropertyNoun(IlmProperty Property) {
  constexpr std::array Nouns = {
      "value",        "address",       "memory access",
      "stored value", "branch target", "string length",
      "store size",   "load size",     "argument for its runtime call"};
  return Nouns[static_cast<size_t>(Property)];
}

/// Returns `EXPRESSION, which is VALUE`, or only the value of a constant.
std::string formatExpression(const Term &Root, const std::string &Expression,
                             const std::string &Result) {
  constexpr size_t MaxLength = 400;
  if (Root.is(Operation::Constant, Operation::NoStatement))
    return Result;
  return Expression.substr(0, MaxLength) +
         (Expression.size() > MaxLength ? "..." : "") + ", which is " + Result;
}

void describeWrongRewrite(const WrongRewrite &Rewrite,
                          FindingBuilder &Builder) {
  const Counterexample &Example = *Rewrite.Mismatch;
  const CounterexampleText Parts = formatCounterexample(Example);
  const std::string Expected = formatExpression(
      Example.Terms[Example.Original], Parts.Original, Parts.OriginalValue);
  const std::string Actual =
      formatExpression(Example.Terms[Example.Replacement], Parts.Replacement,
                       Parts.ReplacementValue) +
      (Parts.Inputs.empty() ? "" : ", when " + Parts.Inputs);
  const bool IsPoison = Example.Mismatch == MismatchKind::Poison;
  const char *PoisonReason =
      IsPoison ? ", because the bridge marks integer arithmetic 'nsw'" : "";
  if (Rewrite.Ilm.empty())
    Builder.setMessage(Expected, ", was rewritten to ", Actual, PoisonReason);
  else if (Rewrite.Property == IlmProperty::StoredLength)
    Builder.setMessage(
        "the string assignment stores ",
        formatCount(Example.Values[Example.Replacement].Integer, "character"),
        ", but the destination has length ", Expected);
  else
    Builder.setMessage("the expansion of the ILM ", Rewrite.Ilm,
                       IsPoison ? " can overflow" : " has the wrong ",
                       IsPoison ? "" : getPropertyNoun(Rewrite.Property),
                       ": expected ", Expected, ", found ", Actual,
                       PoisonReason);
  Builder.setExpected(Expected).setActual(Actual).setWaiverTag(
      getRewriteWaiver(Rewrite));
  // Unlike the operands, the top opcodes rarely change as the source is edited.
  Builder.Result.Subject =
      Rewrite.Ilm.empty() ? Parts.RootOpcodes : Rewrite.Ilm;
  Builder.Result.SourceLine = Rewrite.Line;
}

IRLocation getRewriteLocation(const View &IR, const WrongRewrite &Rewrite) {
  const Node Result(IR, Rewrite.Result);
  return Result.exists() ? IRLocation(Result) : IRLocation();
}

void emitWrongRewrites(const View &IR, bool AreExpansions,
                       RuleContext &Context) {
  for (const WrongRewrite &Rewrite :
       llvm::ArrayRef<WrongRewrite>(IR.Rewrites, IR.RewriteCount))
    if (Rewrite.Ilm.empty() != AreExpansions)
      describeWrongRewrite(
          Rewrite, Context.emitFinding(getRewriteLocation(IR, Rewrite)));
}

} // namespace

Finding makeRewriteFinding(const View &IR, const WrongRewrite &Rewrite) {
  FindingBuilder Builder;
  Finding &Result = Builder.Result;
  Result.RuleId = Rewrite.Ilm.empty() ? Rule::RewriteValue : Rule::IlmValue;
  Result.Severity = Severity::Error;
  Result.Location = getRewriteLocation(IR, Rewrite);
  describeWrongRewrite(Rewrite, Builder);
  return std::move(Result);
}

/// A wrong rewrite makes the program compute another value than its source.
void checkRewriteValue(const Routine &R, RuleContext &Context) {
  emitWrongRewrites(R.getView(), false, Context);
}

/// A wrong expansion can also access the wrong memory or take the wrong branch.
void checkIlmValue(const Routine &R, RuleContext &Context) {
  emitWrongRewrites(R.getView(), true, Context);
}

} // namespace ili
