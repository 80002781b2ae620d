#include "Verify/CheckFilter.h"

#include "Analysis/Walk.h"

#include <llvm/ADT/STLExtras.h>

#include <unordered_map>

namespace ili {

/// Returns whether \p F may be wrong if the signature of an Op::Foreign is.
static bool dependsOnForeignOpcode(const Routine &R, const Finding &F) {
  if (F.RuleId == Rule::LinkRange || F.RuleId == Rule::LinkAcyclic ||
      F.RuleId == Rule::LinkNotTerminal)
    return false;
  const Node N = R.getNode(F.Location.Node);
  for (const unsigned Operand : OperandRange(N.getLinkMask()))
    if ((F.RuleId != Rule::LinkKind || Operand == F.Location.Operand) &&
        N.getLink(Operand).is(Op::Foreign))
      return true;
  return N.is(Op::Foreign) ||
         llvm::any_of(F.Notes, [&](const FindingNote &Note) {
           return R.getNode(Note.Location.Node).is(Op::Foreign);
         });
}

/// Returns whether \p Builder is at an invalid link, or names an invalid node
/// or one with an invalid link, which an enabled rule reports.
bool CheckFilter::isConsequence(const Routine &R,
                                const FindingBuilder &Builder) const {
  const Finding &F = Builder.Result;
  if (Builder.IsLinkError || F.RuleId == Rule::LinkRange)
    return false;
  const auto NamesInvalidNode = [&](const DiagnosticText &Text,
                                    const std::set<NodeId> &Users) {
    return llvm::any_of(Text, [&](const DiagnosticArgument &Part) {
      if (Part.Kind != DiagnosticArgument::NodeIndex ||
          Part.Value == F.Location.Node)
        return false;
      const Node N = R.getNode(static_cast<NodeId>(Part.Value));
      if (N.isValid())
        return Users.count(N.getId()) != 0;
      return !Rules.isDisabled(N.exists() ? Rule::OpcodeValid
                                          : Rule::LinkRange);
    });
  };
  // A message also names innocent nodes, whose waived link must hide no error.
  return InvalidLinks.count({F.Location.Node, F.Location.Operand}) != 0 ||
         NamesInvalidNode(F.Actual, LinkUsers) ||
         NamesInvalidNode(F.Message, UnwaivedLinkUsers);
}

/// Fills in the statement and the block that first use the node of \p Location.
static void completeLocation(const Routine &R, IRLocation &Location) {
  if (Location.Statement != 0)
    return;
  const ListIndex First =
      R.getWalk().getFirstStatement(R.getNode(Location.Node));
  if (First < R.statements().size())
    Location = {IRLocation(R.getNode(Location.Node), R.getStatement(First)),
                Location.Operand};
}

/// Of the findings with one key, the one with the lowest rank is kept.
static auto getDeduplicationRank(const Finding &F) {
  const RuleInfo &Info = getRuleInfo(F.RuleId);
  return std::make_tuple(-static_cast<int>(F.Severity),
                         !Info.hasTrait(Trait::Corruption),
                         Info.hasTrait(Trait::Symptom), Info.Id);
}

static void sortInRoutineOrder(const Routine &R,
                               std::vector<Finding> &Findings) {
  // A block's own findings precede those of its statements, and the findings
  // that are in no block come last.
  std::unordered_map<uint32_t, ListIndex> Blocks{{0, NoListIndex}};
  std::unordered_map<uint32_t, ListIndex> Statements;
  for (const Finding &F : Findings) {
    Blocks.try_emplace(F.Location.Block);
    Statements.try_emplace(F.Location.Statement);
  }
  for (const Block &B : R.blocks())
    if (const auto It = Blocks.find(B.getId()); It != Blocks.end())
      It->second = B.getIndex();
  for (const Statement &Stmt : R.statements())
    if (const auto It = Statements.find(Stmt.getId()); It != Statements.end())
      It->second = Stmt.getIndex() + 1;
  const auto GetKey = [&](const Finding &F) {
    return std::make_tuple(Blocks[F.Location.Block],
                           Statements[F.Location.Statement], F.Location.Node,
                           F.Location.Operand, getRuleInfo(F.RuleId).Id);
  };
  llvm::stable_sort(Findings, [&](const Finding &LHS, const Finding &RHS) {
    return GetKey(LHS) < GetKey(RHS);
  });
}

std::vector<Finding>
CheckFilter::filter(const Routine &R, std::vector<FindingBuilder> &Builders,
                    std::vector<const Waiver *> &SuppressedBy) {
  for (const FindingBuilder &Builder : Builders) {
    const Finding &F = Builder.Result;
    if (!Builder.IsLinkError || Rules.isDisabled(F.RuleId))
      continue;
    InvalidLinks.emplace(F.Location.Node, F.Location.Operand);
    LinkUsers.insert(F.Location.Node);
    if (Rules.findWaiver(R.getView(), F) == nullptr)
      UnwaivedLinkUsers.insert(F.Location.Node);
  }

  // Remove these before deduplication, so that none represents its group.
  llvm::erase_if(Builders, [&](const FindingBuilder &Builder) {
    const Finding &F = Builder.Result;
    if (Rules.isDisabled(F.RuleId) ||
        (Rules.HasInferredOpcodes && dependsOnForeignOpcode(R, F)) ||
        isConsequence(R, Builder))
      return true;
    const Waiver *W = Rules.findTaggedWaiver(F);
    if (W == nullptr || W->Effect != WaiverEffect::Suppress)
      return false;
    if (!llvm::is_contained(SuppressedBy, W))
      SuppressedBy.push_back(W);
    return true;
  });
  if (Builders.empty())
    return {};

  for (FindingBuilder &Builder : Builders)
    Builder.Result.Severity = Rules.getBaseSeverity(Builder.Result);
  llvm::stable_sort(Builders, [](const FindingBuilder &LHS,
                                 const FindingBuilder &RHS) {
    return getDeduplicationRank(LHS.Result) < getDeduplicationRank(RHS.Result);
  });
  std::set<std::pair<DeduplicationKey, uint32_t>> Keys;
  std::vector<Finding> Findings;
  for (FindingBuilder &Builder : Builders) {
    Finding &F = Builder.Result;
    // An invalid operand is reported once, however many statements share it.
    const bool IsOnOperand =
        F.Location.Operand != 0 || F.RuleId == Rule::OpcodeValid;
    if ((IsOnOperand &&
         !ReportedOperands
              .emplace(F.RuleId, F.Location.Node, F.Location.Operand)
              .second) ||
        (Builder.Key.first != DeduplicationKey::None &&
         !Keys.insert(Builder.Key).second))
      continue;
    completeLocation(R, F.Location);
    for (FindingNote &Note : F.Notes)
      completeLocation(R, Note.Location);
    Findings.push_back(std::move(F));
  }
  if (Findings.size() > 1)
    sortInRoutineOrder(R, Findings);
  Rules.apply(R.getView(), Findings);
  return Findings;
}

} // namespace ili
