// Rules on branches: their conditions, their targets, and what follows them.
#include "Analysis/Offload.h"
#include "Rules/Checks.h"

namespace ili {

void checkConditionCode(const Node &N, RuleContext &Context) {
  if (!N.hasInvalidCode())
    return;
  const int MaxCondition = 31 - __builtin_clz(N.getInfo().ValidCodes);
  Context
      .emitFinding({N, N.getInfo().CodeOperand}, "the condition code of ", N,
                   " is ", N.getCode(), ", expected 1 to ", MaxCondition)
      .setExpected("1 to ", MaxCondition)
      .setActual(N.getCode());
}

void checkJumpEndsBlock(const Statement &Stmt, RuleContext &Context) {
  if (isJump(Stmt.root()) && !Stmt.endsBlock())
    Context
        .emitFinding(Stmt, Stmt.root(),
                     " does not end its block, so the statements after it are "
                     "unreachable")
        .setExpected("the end of the block")
        .setActual("another statement")
        .setDeduplicationKey(DeduplicationKey::Block, Stmt.getBlockIndex());
}

/// Only -O1 builds extended basic blocks.
void checkBranchEndsBlock(const Statement &Stmt, RuleContext &Context) {
  const Node &Root = Stmt.root();
  if (Root.role() == Role::Branch && Root.getView().OptLevel != 1 &&
      !isJump(Root) && !Stmt.endsBlock())
    Context
        .emitFinding(Stmt, Root, " is a branch, so it must end its block at -O",
                     Root.getView().OptLevel)
        .setExpected("the end of the block")
        .setActual("another statement");
}

static void checkBranchLabel(const Statement &Stmt, unsigned Operand,
                             int32_t Label, RuleContext &Context) {
  const Block *Target = Stmt.getRoutine().findBlockByLabel(Label);
  if (Target != nullptr && !Target->hasFlag(BlockFlag::Entry))
    return;
  FindingBuilder &Builder =
      Context
          .emitFinding({Stmt, Operand}, Stmt.root(), " branches to ",
                       describeSymbol(Label),
                       Target != nullptr
                           ? ", which is an entry block"
                           : ", which labels no block of the routine")
          .setExpected("the label of a block that is not an entry")
          .setActual(describeSymbol(Label))
          .setDeduplicationKey(DeduplicationKey::Node, Stmt.root().getId());
  if (Target != nullptr)
    Builder.addNote(*Target, "the entry block is here");
}

void checkBranchTarget(const Statement &Stmt, RuleContext &Context) {
  const Node &Root = Stmt.root();
  if (Root.role() != Role::Branch)
    return;
  if (const unsigned Operand = getLabelOperand(Root))
    checkBranchLabel(Stmt, Operand, Root.getOperand(Operand), Context);
}

void checkSwitchShape(const Node &Branch, RuleContext &Context) {
  if (!isSwitch(Branch))
    return;
  const Routine &R = Context.getRoutine();
  const int32_t Table = Branch.getOperand(3);
  if (!Branch.getLink(2).is(Op::ICON))
    Context
        .emitFinding({Branch, 2}, "the table size of ", Branch, " is ",
                     Branch.getLink(2), ", expected an ICON")
        .setExpected("ICON")
        .setActual(Branch.getLink(2));
  else if (Table > 0 && (Table == Branch.getOperand(4) ||
                         (R.hasFacts(Fact::ValidLists) &&
                          R.findBlockByLabel(Table) != nullptr)))
    Context
        .emitFinding({Branch, 3}, "operand 3 of ", Branch, " is the label ",
                     describeSymbol(Table), ", expected a jump table")
        .setExpected("a jump table")
        .setActual("the label ", describeSymbol(Table))
        .setDeduplicationKey(DeduplicationKey::Node, Branch.getId());
}

void checkSwitchTable(const Statement &Stmt, RuleContext &Context) {
  const Node &Root = Stmt.root();
  if (!isSwitch(Root))
    return;
  std::vector<int32_t> Labels;
  Root.getSymbols().getCaseLabels(Root.getOperand(3), Labels);
  for (const int32_t Label : Labels)
    checkBranchLabel(Stmt, 3, Label, Context);
}

namespace {

/// The properties of a routine that select a waiver of flag-fallthrough.
struct FallthroughWaivers {
  explicit FallthroughWaivers(const Routine &R) : R(R) {}
  void compute() {
    IsSynthesized = isSynthesised(R);
    MayUseOpenMp =
        !R.hasFacts(Fact::WholeRoutine) ||
        llvm::any_of(R.statements(), [](const Statement &Stmt) {
          // The call is a statement, or its result is stored or tested.
          const Node &Root = Stmt.root();
          return callsOpenMp(Root) || callsOpenMp(Root.getLink(1).getLink(1));
        });
  }

  const Routine &R;
  bool IsSynthesized = false;
  bool MayUseOpenMp = false;
};

} // namespace

/// Returns true if \p B ends in a JMP that the OpenMP expander appended to a
/// finished block: to a label that flang2 generated, or after a runtime call.
static bool endsInOpenMpJump(const Block &B) {
  const Routine &R = B.getRoutine();
  const Node Jump = B.getLastRoot();
  if (!Jump.is(Op::JMP))
    return false;
  if (matchesNameClass<NameClass::OpenMpLabel>(getSymbolName(Jump)))
    return R.getAnalysis<FallthroughWaivers>().MayUseOpenMp;
  return B.statements().size() >= 2 &&
         callsOpenMp(R.getStatement(B.getEndIndex() - 2).root());
}

/// unsplit() merges blocks by the flag. The bridge does not read it.
void checkFlagFallthrough(const Block &B, RuleContext &Context) {
  const Routine &R = B.getRoutine();
  const Node Last = B.getLastRoot();
  const bool IsSet = B.hasFlag(BlockFlag::FallsThrough);
  if (IsSet != isJump(Last))
    return;
  // How the block ends is unknown if its list or its last root is invalid.
  if (R.hasTruncatedList() || (!B.empty() && !Last.isValid()))
    return;
  FindingBuilder &Builder =
      Context.emitFinding(B, "block ", B.getNumber())
          .setExpected(IsSet ? "FT clear" : "FT set")
          .setActual(IsSet ? "FT set" : "FT clear")
          .setDeduplicationKey(DeduplicationKey::Block, B.getIndex());
  if (IsSet)
    Builder.setMessage(" has the flag FT, but ends in the jump ", Last);
  else
    Builder.setMessage(" lacks the flag FT, but does not end in a jump");
  if (Last.is(Op::EXIT) || R.getAnalysis<FallthroughWaivers>().IsSynthesized)
    Builder.setWaiverTag(WaiverTag::FtUnused);
  else if (endsInOpenMpJump(B))
    Builder.setWaiverTag(WaiverTag::FtAfterOpenMpJump);
}

} // namespace ili
