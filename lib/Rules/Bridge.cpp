// Well-formed ILI that flang2's LLVM bridge (cgmain.cpp) cannot translate, or
// translates incorrectly.
#include "IR/BridgeSupport.h"
#include "Rules/Checks.h"

#include <utility>

namespace ili {

/// Returns true if the host's own bridge is known to have a case for \p N.
static bool isBridgedByHost(const Node &N) {
  return N.getInfo().Declared.Bridge == BridgeSupport::Bridged;
}

void checkBridgeOpcode(const Use &Evaluation, RuleContext &Context) {
  const Node Value = Evaluation.Value;
  if (!Value.getInfo().NeedsAlternate || Value.hasAlternate() ||
      Evaluation.PreviousStmt != nullptr)
    return;
  FindingBuilder &Builder =
      Context
          .emitFinding(Evaluation, "the LLVM bridge cannot translate ", Value,
                       ", which has no alternate")
          .setExpected(
              "an opcode that the bridge has a case for, or an alternate")
          .setActual("neither")
          .setDeduplicationKey(DeduplicationKey::Node, Value.getId());
  if (isRedefinedByFork(Value))
    Builder.setWaiverTag(WaiverTag::ForkBridgesOpcode);
}

void checkBridgeOpcode(const Statement &Stmt, RuleContext &Context) {
  const Node Root = Stmt.root();
  if (Root.getOpClass() == OpClass::Branch && !isBridgedByHost(Root) &&
      llvm::is_contained(bridge::MissingBranches, Root.getOpcode()))
    Context
        .emitFinding(Stmt, "the LLVM bridge cannot translate the branch ", Root)
        .setExpected("a branch that the bridge has a case for")
        .setActual(Root);
}

static bool isTranslatedStatement(const Node &Root) {
  // rm_smove replaces these before the bridge runs.
  if (Root.is(Op::GSMOVE, Op::SMOVEJ))
    return !Root.getView().CopiesLowered;
  return isBridgedByHost(Root) || Root.is(Op::Foreign) ||
         llvm::is_contained(bridge::Statements, Root.getOpcode());
}

void checkBridgeStatement(const Statement &Stmt, RuleContext &Context) {
  const Node Root = Stmt.root();
  if (Root.getKind() == Kind::Terminal && Root.getOpClass() != OpClass::Store &&
      Root.getOpClass() != OpClass::Branch && !isTranslatedStatement(Root))
    Context
        .emitFinding(Stmt, "the LLVM bridge has no case for the statement ",
                     Root, " and emits no code for it")
        .setExpected("a statement that the bridge has a case for")
        .setActual(Root)
        .setDeduplicationKey(DeduplicationKey::Node, Root.getId());
}

static bool isIcmpzOfFcmp(const Node &N) {
  return N.is(Op::ICMPZ) && !N.hasAlternate() && N.getLink(1).is(Op::FCMP);
}

/// Returns the first comparison that the bridge emits for the operands of
/// \p Comparison, or an invalid Node.
static Node findNestedComparison(const Node &Comparison, RuleContext &Context) {
  EpochMap<uint32_t> &Visited = Context.getRoutine().getScratchMap();
  std::vector<Node> Worklist{Comparison.getLink(2), Comparison.getLink(1)};
  while (!Worklist.empty() && getBudget(Context).consume()) {
    Node N = Worklist.back();
    Worklist.pop_back();
    if (N.hasAlternate())
      N = N.getAlternate();
    // The value of a CSE* is already computed.
    if (!N.isValid() || N.role() == Role::CSE ||
        std::exchange(Visited.getOrCreate(N.getId()), 1) != 0)
      continue;
    // This one sets the negation itself, and then clears it.
    if (isIcmpzOfFcmp(N))
      break;
    if (N.role() == Role::Compare)
      return N;
    const size_t Size = Worklist.size();
    for (const unsigned Operand : N.linkOperands())
      Worklist.push_back(N.getLink(Operand));
    std::reverse(Worklist.begin() + Size, Worklist.end());
  }
  return Context.getRoutine().getNode(0);
}

/// For an ICMPZ of an FCMP, gen_llvm_expr ignores the condition of the ICMPZ,
/// and emits the FCMP with fcmp_negate set. That flag also applies to every
/// comparison in the operands of the FCMP.
void checkBridgeCondition(const Node &Test, RuleContext &Context) {
  if (!isIcmpzOfFcmp(Test) ||
      hasHostTrait(Test.getView(), HostTrait::ReadsIcmpzCondition))
    return;
  const Node Comparison = Test.getLink(1);
  // With two possible values, one ordering negates the comparison as `eq` does.
  const int32_t Ordering = hasHostTrait(Test.getView(), HostTrait::TrueIsOne)
                               ? LessOrEqual
                               : GreaterOrEqual;
  if (const int32_t Code = Test.getCode(); Code != Equal && Code != Ordering)
    Context
        .emitFinding({Test, 2}, "the LLVM bridge translates ", Test,
                     " as the negation of ", Comparison,
                     ", but its condition is '", getConditionName(Code),
                     "', not 'eq'")
        .setExpected("eq")
        .setActual(getConditionName(Code));
  else if (const Node Nested = findNestedComparison(Comparison, Context);
           Nested.isValid())
    Context
        .emitFinding(Test, "the LLVM bridge negates ", Comparison, " for ",
                     Test, ", and so changes the condition of ", Nested,
                     " in its operands")
        .setExpected("no comparison in the operands of ", Comparison)
        .setActual(Nested)
        .addNote(Nested, "the nested comparison is here");
}

/// rm_smove starts at the last entry, and the bridge drops the copies before
/// it.
void checkCopyBeforeEntry(const Routine &R, RuleContext &Context) {
  const bool IsLowered = R.getView().CopiesLowered;
  const Block *LastEntry = &R.getBlock(0);
  for (const Block &B : R.blocks())
    if (B.hasFlag(BlockFlag::Entry))
      LastEntry = &B;
  for (const Statement &Stmt : R.statements()) {
    if (!IsLowered && Stmt.getIndex() == LastEntry->getStartIndex())
      return;
    const Node Copy = Stmt.root();
    if (!Copy.is(Op::SMOVEJ) && (IsLowered || !Copy.is(Op::GSMOVE)))
      continue;
    FindingBuilder &Builder =
        Context
            .emitFinding(Stmt, "the LLVM bridge drops the block copy ", Copy,
                         IsLowered ? ", which rm_smove has not lowered"
                                   : ", because rm_smove lowers only the "
                                     "copies after the last ENTRY")
            .setExpected("a copy that rm_smove lowers");
    if (IsLowered)
      Builder.setActual("a copy that remains after rm_smove")
          .setDeduplicationKey(DeduplicationKey::Node, Copy.getId());
    else
      Builder.setActual("a copy before the last entry")
          .addNote(*LastEntry, "the last entry is here");
  }
}

} // namespace ili
