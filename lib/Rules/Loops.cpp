// Counted DO loops, whose first block has the flag HEAD.
#include "Rules/Checks.h"

#include <utility>

namespace ili {

void checkLoopHead(const Block &Head, RuleContext &Context) {
  if (Head.hasFlag(BlockFlag::Head) && Head.getLabel() == 0)
    Context
        .emitFinding(Head, "block ", Head.getNumber(),
                     " has the flag HEAD but no label for a back edge")
        .setExpected("a label")
        .setActual("none");
}

/// Latches are blocks, so two back edges from one block count as one.
void checkLoopHead(const Routine &R, RuleContext &Context) {
  const ControlFlow &Flow = R.getAnalysis<ControlFlow>();
  std::vector<const Block *> Latches(R.blocks().size());
  for (const ControlFlow::Branch &Edge : Flow.branches()) {
    const Block &Head = Edge.Target;
    if (!Head.hasFlag(BlockFlag::Head) || !Edge.isBackEdge() ||
        !Flow.isReachable(Edge.From))
      continue;
    const Block &Latch = Edge.From.getBlock();
    const Block *Other = std::exchange(Latches[Head.getIndex()], &Latch);
    if (Other != nullptr && Other != &Latch)
      Context
          .emitFinding(Edge.From, "the DO loop at block ", Head.getNumber(),
                       " has two latches, blocks ", Other->getNumber(), " and ",
                       Latch.getNumber())
          .setExpected("one latch for the loop at block ", Head.getNumber())
          .setActual("blocks ", Other->getNumber(), " and ", Latch.getNumber())
          .addNote(Head, "the loop starts here")
          .addNote(*Other, "the other latch is here")
          .setDeduplicationKey(DeduplicationKey::Block, Head.getIndex());
  }
}

/// A loop that is entered from the side runs with an uninitialised trip count.
void checkLoopEntry(const Routine &R, RuleContext &Context) {
  const ControlFlow &Flow = R.getAnalysis<ControlFlow>();
  for (const ControlFlow::Branch &Edge : Flow.branches()) {
    if (!Flow.isLoopSideEntry(Edge))
      continue;
    const Block &Head = Edge.Target;
    const char *Path = Edge.isBackEdge()
                           ? "a path to its latch that bypasses its header"
                           : "a branch that bypasses its preheader";
    Context
        .emitFinding(Edge.From, "the DO loop at block ", Head.getNumber(),
                     " is entered by ", Path)
        .setExpected("every path into the loop at block ", Head.getNumber(),
                     " to pass its preheader and its header")
        .setActual(Path)
        .addNote(Head, "the loop starts here")
        .setDeduplicationKey(DeduplicationKey::Block, Head.getIndex());
  }
}

static bool testsTripCount(const Node &Branch) {
  if (!Branch.is(Op::ICJMPZ, Op::KCJMPZ, Op::ICJMP, Op::KCJMP))
    return false;
  const Node Count = Branch.getLink(1);
  return Count.role() == Role::Load && Branch.getCode() == Greater &&
         matchesNameClass<NameClass::TripCount>(getVariableName(Count));
}

/// The bridge attaches loop metadata only to a branch to a HEAD block.
void checkLoopCounted(const Routine &R, RuleContext &Context) {
  // A HEAD block contradicts the trait, which old snapshots have by default.
  const bool IsWaived = hasHostTrait(R.getView(), HostTrait::NoLoopHeadFlag) &&
                        llvm::none_of(R.blocks(), [](const Block &B) {
                          return B.hasFlag(BlockFlag::Head);
                        });
  const ControlFlow &Flow = R.getAnalysis<ControlFlow>();
  for (const ControlFlow::Branch &Edge : Flow.branches()) {
    const Block &Head = Edge.Target;
    if (!Edge.isBackEdge() || Head.hasFlag(BlockFlag::Head) ||
        !testsTripCount(Edge.From.root()))
      continue;
    // A zero-trip test may also branch to an earlier block.
    if (Flow.isReachable(Edge.From) &&
        !Flow.getDominators().dominates(Flow.getStartVertex(Head),
                                        Flow.getVertex(Edge.From)))
      continue;
    FindingBuilder &Builder =
        Context
            .emitFinding(Edge.From, Edge.From.root(),
                         " closes a DO loop, but its target, block ",
                         Head.getNumber(), ", lacks the flag HEAD")
            .setExpected("the flag HEAD on block ", Head.getNumber())
            .setActual("no such flag")
            .addNote(Head, "the loop starts here");
    if (IsWaived) {
      // One finding stands for all the loops of the routine.
      Builder.setWaiverTag(WaiverTag::HeadNeverSet);
      return;
    }
  }
}

} // namespace ili
