// Finds uses of uninitialised values, and accesses through pointers that are
// null, freed or out of bounds, by abstract interpretation of one routine.
#ifndef ILI_LIB_ANALYSIS_MEMORYANALYSIS_H
#define ILI_LIB_ANALYSIS_MEMORYANALYSIS_H

#include "Analysis/MemoryInterpreter.h"

namespace ili {

struct MemoryFault {
  /// What is wrong, and where the value is used.
  MemoryUse Use;
  /// How the value got there. The first step is the read of uninitialised
  /// memory, the store of null, or the allocation.
  std::vector<TraceStep> Path;
};

class MemoryAnalysis {
public:
  explicit MemoryAnalysis(const Routine &R)
      : R(R), Memory(R), Interpreter(R, Memory) {}

  void compute();
  /// The faults with a critical use come first, each group in statement order.
  /// Without Fact::DataFlow, paths across a label are not followed.
  const std::vector<MemoryFault> &faults() const { return Faults; }

  /// Returns a measure of the time and memory that the last run took.
  size_t getWorkCount() const { return Interpreter.getWorkCount(); }

private:
  void interpretToFixedPoint();
  void interpretWithoutControlFlow();
  void collectFaults();

  const Routine &R;
  TrackedMemory Memory;
  MemoryInterpreter Interpreter;
  std::vector<MemoryFault> Faults;
};

} // namespace ili

#endif
