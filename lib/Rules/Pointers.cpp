// Uses of pointers that are null or dangling on every path.
#include "Rules/MemoryNotes.h"

namespace ili {

/// Emits a finding whose message starts with the node or function that uses the
/// pointer.
static FindingBuilder &emitAtUse(const MemoryUse &Use, RuleContext &Context) {
  const Node User = Context.getRoutine().getNode(Use.Location.Node);
  if (User.is(Op::JSR))
    return Context.emitFinding(Use.Location, "'",
                               std::string(getSymbolName(User)), "'");
  return Context.emitFinding(Use.Location, User);
}

void checkNullAccess(const Routine &R, RuleContext &Context) {
  for (const MemoryFault &Fault : R.getAnalysis<MemoryAnalysis>().faults()) {
    if (Fault.Use.Fault != FaultKind::Null)
      continue;
    const TraceStep &Store = Fault.Path.front();
    const std::string Name = getTrackedName(Store);
    FindingBuilder &Builder =
        emitAtUse(Fault.Use, Context)
            .setMessage(" dereferences '", Name,
                        "', which is null on every path")
            .setExpected("an allocated or associated pointer")
            .setActual("null")
            .addNote(Store.Location, "'", Name, "' is set to null here");
    addCopyNotes(Builder, Fault);
    addOriginNote(Builder, *Store.Variable, R);
    if (isCompilerTemporary(*Store.Variable))
      Builder.setSeverity(Severity::Error);
  }
}

static void reportDangling(FaultKind Kind, const char *Verb, const Routine &R,
                           RuleContext &Context) {
  for (const MemoryFault &Fault : R.getAnalysis<MemoryAnalysis>().faults()) {
    if (Fault.Use.Fault != Kind)
      continue;
    const TraceStep &Free = Fault.Path.front();
    FindingBuilder &Builder =
        emitAtUse(Fault.Use, Context)
            .setMessage(Verb, " a block that is already freed on every path")
            .setExpected("an allocated block")
            .setActual("a block that ", R.getNode(Free.Location.Node), " freed")
            .addNote(Free.Allocation, "the block is allocated here")
            .addNote(Free.Location, "the block is freed here");
    // The program cannot name a block that was allocated for a temporary.
    if (Free.Variable != nullptr && isCompilerTemporary(*Free.Variable)) {
      Builder.setSeverity(Severity::Error);
      addOriginNote(Builder, *Free.Variable, R);
    }
  }
}

void checkUseAfterFree(const Routine &R, RuleContext &Context) {
  reportDangling(FaultKind::UseAfterFree, " accesses", R, Context);
}

void checkDoubleFree(const Routine &R, RuleContext &Context) {
  reportDangling(FaultKind::DoubleFree, " frees", R, Context);
}

} // namespace ili
