#include "ili/Verify/Policy.h"

#include "Support/StringUtils.h"
#include "ili/IR/Node.h"

#include <llvm/ADT/STLExtras.h>

#include <fnmatch.h>

namespace ili {

/// Returns whether \p Name is an item of the comma-separated \p List.
static bool isInCommaList(llvm::StringRef List, std::string_view Name) {
  while (!List.empty())
    if (takeUntil(List, ',') == Name)
      return true;
  return false;
}

bool Waiver::matchesLocation(std::string_view Opcode, unsigned ActualOperand,
                             std::string_view RoutineName) const {
  return (Operand == 0 || Operand == ActualOperand) &&
         (Opcodes.empty() || isInCommaList(Opcodes, Opcode)) &&
         (RoutinePattern.empty() ||
          fnmatch(std::string(RoutinePattern).c_str(),
                  std::string(RoutineName).c_str(), 0) == 0);
}

bool Waiver::matches(const View &IR, const Finding &F) const {
  if (Tag != WaiverTag::None)
    return F.Tag == Tag;
  const unsigned Link = F.Location.Operand;
  const Node User(IR, F.Location.Node);
  if (F.RuleId != RuleId ||
      !matchesLocation(User.getInfo().getName(), Link, str(IR.RoutineName)))
    return false;
  if (OperandPattern.empty())
    return true;
  if (Link == 0 || (User.getLinkMask() & makeMask(Link - 1)) == 0)
    return false;
  const Node Target = User.getLink(Link);
  return Target.isValid() &&
         (isInCommaList(OperandPattern, Target.getInfo().getName()) ||
          isInCommaList(OperandPattern, getSpelling(Target.getKind())));
}

void Policy::disable(Rule Id) {
  Settings[getIndex(Id)].IsDisabled = true;
  if (Id == Rule::RewriteValue)
    Settings[getIndex(Rule::IlmValue)].IsDisabled = true;
}

const Waiver *Policy::findTaggedWaiver(Rule Id, WaiverTag Tag) const {
  if (Strict || Tag == WaiverTag::None)
    return nullptr;
  const Waiver &W = *llvm::find_if(
      getBuiltinWaivers(), [&](const Waiver &W) { return W.Tag == Tag; });
  const bool IsOverridden = W.reportsOnce() && Settings[getIndex(Id)].IsRaised;
  return IsOverridden ? nullptr : &W;
}

Severity Policy::getBaseSeverity(const Finding &F) const {
  const Waiver *W = findTaggedWaiver(F);
  if (W != nullptr && W->reportsOnce())
    return W->Effect == WaiverEffect::LowerAndReportOnce
               ? std::min(F.Severity, Severity::Warning)
               : Severity::Note;
  return Settings[getIndex(F.RuleId)].IsRaised ? Severity::Error : F.Severity;
}

const Waiver *Policy::findWaiver(const View &IR, const Finding &F) const {
  for (const auto &W : UserWaivers)
    if (W->UnknownRule.empty() && W->matches(IR, F))
      return W.get();
  if (!Strict)
    for (const Waiver &W : getBuiltinWaivers())
      if (W.Tag == WaiverTag::None && W.matches(IR, F))
        return &W;
  return findTaggedWaiver(F);
}

void Policy::apply(const View &IR, std::vector<Finding> &Findings) const {
  llvm::erase_if(Findings, [&](const Finding &F) {
    const Waiver *W = findTaggedWaiver(F);
    return isDisabled(F.RuleId) ||
           (W != nullptr && W->Effect == WaiverEffect::Suppress);
  });
  for (Finding &F : Findings) {
    F.Severity = getBaseSeverity(F);
    F.WaivedBy = findWaiver(IR, F);
    if (F.WaivedBy != nullptr && F.WaivedBy->Effect == WaiverEffect::Lower)
      F.Severity =
          F.Severity == Severity::Error ? Severity::Warning : Severity::Note;
  }
}

} // namespace ili
