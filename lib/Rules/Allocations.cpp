// Accesses to blocks that the runtime allocates with a constant size.
#include "Analysis/MemoryAnalysis.h"
#include "Rules/Checks.h"

namespace ili {

void checkAllocationBounds(const Routine &R, RuleContext &Context) {
  for (const auto &[Use, Path] : R.getAnalysis<MemoryAnalysis>().faults()) {
    if (Use.Fault != FaultKind::OutOfBounds)
      continue;
    const TraceStep &Allocation = Path.front();
    const Node Call = R.getNode(Allocation.Location.Node);
    const int64_t Size = Allocation.Number.value_or(0);
    Context
        .emitFinding(Use.Location, R.getNode(Use.Location.Node),
                     " accesses bytes [", Use.Offset, ", ",
                     addWrapping(Use.Offset, Use.Bytes), ") of a block that '",
                     std::string(getSymbolName(Call)), "' allocated with size ",
                     Size)
        .setExpected("an access within ", Size, " bytes")
        .setActual(Use.Bytes, " bytes at offset ", Use.Offset)
        .addNote(Allocation.Location, "the block is allocated here")
        .setDeduplicationKey(DeduplicationKey::Node, Call.getId());
  }
}

} // namespace ili
