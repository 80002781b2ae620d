// Rules on the ENTRY and EXIT statements, and on the blocks that contain them.
#include "Analysis/Offload.h"
#include "Rules/Checks.h"

namespace ili {

/// Appends \p Root, the first or last root of \p B, to the message and to the
/// actual value.
static void appendRoot(FindingBuilder &Builder, const Block &B,
                       const char *Verb, const Node &Root) {
  if (B.empty())
    Builder.setMessage("is empty").setActual("an empty block");
  else
    Builder.setMessage(Verb, Root).setActual(Root);
}

/// The bridge skips the first statement of an entry block, whatever its root.
void checkEntryShape(const Statement &Stmt, RuleContext &Context) {
  const Node &Entry = Stmt.root();
  if (!Entry.is(Op::ENTRY))
    return;
  const Block &B = Stmt.getBlock();
  const int32_t Symbol = Entry.getOperand(1);
  const bool IsEntryBlock = B.hasFlag(BlockFlag::Entry);
  if (!IsEntryBlock || Stmt.getIndex() != B.getStartIndex()) {
    Context
        .emitFinding(Stmt, Entry, " is in block ", B.getNumber(),
                     IsEntryBlock ? ", but is not its first statement"
                                  : ", which lacks the flag EN")
        .setExpected("the first statement of an EN block")
        .setActual(IsEntryBlock ? "a later statement" : "EN clear")
        .setDeduplicationKey(DeduplicationKey::Block, B.getIndex());
  } else if (Symbol != B.getLabel()) {
    FindingBuilder &Builder =
        Context
            .emitFinding({Stmt, 1}, Entry, " names symbol ", Symbol,
                         ", but the label of its block is symbol ",
                         B.getLabel())
            .setExpected("symbol ", B.getLabel())
            .setActual("symbol ", Symbol);
    if (Symbol > 0)
      Builder.setDeduplicationKey(DeduplicationKey::Exit);
    else
      Builder.setDeduplicationKey(DeduplicationKey::Node, Entry.getId());
  }
}

void checkEntryShape(const Block &B, RuleContext &Context) {
  if ((B.hasFlag(BlockFlag::Entry) || B.getIndex() == 0) &&
      !B.getFirstRoot().is(Op::ENTRY))
    appendRoot(Context
                   .emitFinding(B, "entry block ", B.getNumber(),
                                " must start with ENTRY, but ")
                   .setExpected("ENTRY")
                   .setDeduplicationKey(DeduplicationKey::Block, B.getIndex()),
               B, "starts with ", B.getFirstRoot());
}

void checkEntryLabel(const Routine &R, RuleContext &Context) {
  int64_t EntryCount = 0;
  int64_t LabelCount = 0;
  for (const Block &B : R.blocks()) {
    EntryCount += B.hasFlag(BlockFlag::Entry) ? 1 : 0;
    LabelCount += B.hasFlag(BlockFlag::EntryLabel) ? 1 : 0;
  }
  if (LabelCount == EntryCount)
    return;
  FindingBuilder &Builder =
      Context
          .emitFinding(R.getBlock(0), "the number of ENLAB blocks is ",
                       LabelCount, ", but the number of entry blocks is ",
                       EntryCount)
          .setExpected(EntryCount)
          .setActual(LabelCount);
  if (isSynthesised(R))
    Builder.setWaiverTag(WaiverTag::SynthesizedWithoutEnlab);
  // A wrong EN flag is the cause of both this finding and that of entry-shape.
  for (const Block &B : R.blocks())
    if (B.hasFlag(BlockFlag::Entry) != B.getFirstRoot().is(Op::ENTRY))
      Builder.setDeduplicationKey(DeduplicationKey::Block, B.getIndex());
}

/// The entry's prologue would read arguments that were not passed.
void checkEntryNoFallIn(const Block &Entry, RuleContext &Context) {
  if (!Entry.hasFlag(BlockFlag::Entry) || Entry.getIndex() == 0)
    return;
  const Block &B = Entry.getRoutine().getBlock(Entry.getIndex() - 1);
  if (isJump(B.getLastRoot()))
    return;
  const Block &Cause = Entry.getFirstRoot().is(Op::ENTRY) ? B : Entry;
  appendRoot(
      Context
          .emitFinding(B, "block ", B.getNumber(),
                       " falls through into entry block ", Entry.getNumber(),
                       ", because it ")
          .setExpected("a jump")
          .addNote(Entry, "the entry is here")
          .setDeduplicationKey(DeduplicationKey::Block, Cause.getIndex()),
      B, "ends in ", B.getLastRoot());
}

/// The bridge emits the return for the last block's EXIT, and drops any other.
void checkExitShape(const Statement &Stmt, RuleContext &Context) {
  const Node &Exit = Stmt.root();
  if (!Exit.is(Op::EXIT) ||
      (!Stmt.getBlock().isLast() && releasesIdleThreads(Stmt)))
    return;
  const Routine &R = Stmt.getRoutine();
  const Node Entry = R.getBlock(0).getFirstRoot();
  const int32_t Expected = R.hasFacts(Fact::WholeRoutine) && Entry.is(Op::ENTRY)
                               ? Entry.getOperand(1)
                               : 0;
  const int32_t Actual = Exit.getOperand(1);
  if (!Stmt.endsBlock() || !Stmt.getBlock().isLast()) {
    const char *Successor =
        Stmt.endsBlock() ? "another block" : "another statement";
    Context
        .emitFinding(Stmt, Exit, " must end the routine, but ", Successor,
                     " follows it")
        .setExpected("the end of the routine")
        .setActual(Successor)
        .setDeduplicationKey(DeduplicationKey::Exit);
  } else if (Expected > 0 && Actual != Expected) {
    FindingBuilder &Builder =
        Context
            .emitFinding({Stmt, 1}, Exit, " names ", describeSymbol(Actual),
                         ", but the first entry is ", describeSymbol(Expected))
            .setExpected(describeSymbol(Expected))
            .setActual(describeSymbol(Actual));
    if (Actual > 0)
      Builder.setDeduplicationKey(DeduplicationKey::Exit);
    else
      Builder.setDeduplicationKey(DeduplicationKey::Node, Exit.getId());
  }
}

void checkExitShape(const Block &B, RuleContext &Context) {
  const bool IsLast = B.isLast();
  if (IsLast && !B.getLastRoot().is(Op::EXIT))
    return appendRoot(
        Context
            .emitFinding(B, "block ", B.getNumber(),
                         " is the last and must end in EXIT, but ")
            .setExpected("EXIT")
            .setDeduplicationKey(DeduplicationKey::Exit),
        B, "ends in ", B.getLastRoot());
  const bool IsExitFlagWrong = B.hasFlag(BlockFlag::Exit) != IsLast;
  if ((!IsExitFlagWrong && B.hasFlag(BlockFlag::Last) == IsLast) ||
      (!IsLast && !B.empty() && releasesIdleThreads(B.statements().back())))
    return;
  const char *Flag = IsExitFlagWrong ? "XT" : "LAST";
  Context
      .emitFinding(B, "block ", B.getNumber(), IsLast ? " lacks" : " has",
                   " the flag ", Flag, IsLast ? ", but is" : ", but is not",
                   " the last block")
      .setExpected(Flag, IsLast ? " set" : " clear")
      .setActual(Flag, IsLast ? " clear" : " set")
      .setDeduplicationKey(DeduplicationKey::Exit);
}

} // namespace ili
