// Compares two runs of the compiler on one source, routine by routine.
#ifndef ILI_COMPARE_COMPILECOMPARATOR_H
#define ILI_COMPARE_COMPILECOMPARATOR_H

#include "ili/Compare/BuildComparison.h"
#include "ili/Dump/CompileRecord.h"
#include "ili/Dump/Reader.h"

namespace ili {

/// A routine is held only until the other side supplies its partner. Reuse one
/// comparator for many compiles: it caches the evaluator's verdicts.
class CompileComparator {
public:
  CompileComparator();
  CompileComparator(const CompileComparator &) = delete;
  CompileComparator &operator=(const CompileComparator &) = delete;
  ~CompileComparator();

  void begin(ComparedItem Compile);
  /// Ignores the snapshots that a record holds only for their findings.
  void addRoutine(ComparisonSide, const DumpRoutine &);
  /// Only the Routine of \p Finding's Item need be set.
  void addFinding(ComparisonSide, ComparedFinding Finding);
  /// Returns the side that has supplied fewer routines. Reading that side next
  /// keeps few routines in memory.
  ComparisonSide getLaggingSide() const;
  /// Each of \p Records is null unless that side's input is a record. If
  /// \p IsDamaged, what one side lacks is not reported as a difference.
  BuildComparison finish(std::array<const CompileRecord *, 2> Records,
                         bool IsDamaged = false);

private:
  class Implementation;
  std::unique_ptr<Implementation> Impl;
};

/// Whether \p Record says why its compile ended. If not, the record is
/// truncated, or the compile was killed or is still running.
bool hasKnownOutcome(const CompileRecord &Record);

} // namespace ili

#endif
