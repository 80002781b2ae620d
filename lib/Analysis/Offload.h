// Recognises the routines that only OpenMP offloading generates.
#ifndef ILI_LIB_ANALYSIS_OFFLOAD_H
#define ILI_LIB_ANALYSIS_OFFLOAD_H

#include "Target/NamePatterns.h"
#include "ili/Analysis/Routine.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {

/// Returns true if \p R was built without the expander, as the helpers of a
/// device reduction are, and so has no ENLAB block.
inline bool isSynthesised(const Routine &R) {
  return hasHostTrait(R.getView(), HostTrait::Offload) &&
         R.hasFacts(Fact::RoutineScope) &&
         llvm::none_of(R.blocks(), [](const Block &B) {
           return B.hasFlag(BlockFlag::EntryLabel);
         });
}

/// Returns true if \p Exit is the early return that a device kernel takes in
/// the threads for which the runtime has no work.
inline bool releasesIdleThreads(const Statement &Exit) {
  if (!hasHostTrait(Exit.root().getView(), HostTrait::Offload) ||
      !Exit.root().is(Op::EXIT) || !Exit.endsBlock() || Exit.getIndex() == 0)
    return false;
  const Node Branch =
      Exit.getRoutine().getStatement(Exit.getIndex() - 1).root();
  return Branch.is(Op::ICJMP) && callsOpenMp(Branch.getLink(1));
}

} // namespace ili

#endif
