// Carries facts from each routine of a compile to the checks of later ones:
// what it stores for its internal procedures and outlined regions, and the
// OPTIONAL arguments that it omits or accesses.
#ifndef ILI_ANALYSIS_ROUTINESUMMARIES_H
#define ILI_ANALYSIS_ROUTINESUMMARIES_H

#include "ili/Analysis/Routine.h"
#include "ili/IR/CrossRoutineFacts.h"

namespace ili {

class RoutineSummaries {
public:
  /// Sets IR.CrossRoutine, which is valid until the next call. Also sets
  /// Fact::Summaries, unless a table that the routine receives is unknown.
  void attach(View &IR);
  /// Records the facts of a deep check of \p R. Call it once for each routine,
  /// after attach() and before its block copies are lowered.
  void record(const Routine &R);

private:
  using TableMap = std::map<std::string, CaptureTable, std::less<>>;

  /// By link name, and then by the index of a parameter.
  using ParameterMap =
      std::map<std::string, std::map<uint32_t, std::string>, std::less<>>;

  void attachOptionalArguments(const View &IR);
  void recordOptionalArguments(const Routine &R);

  ParameterMap OmittedArguments;
  ParameterMap AccessedArguments;
  /// Keyed by the name of the host.
  TableMap StaticLinks;
  /// Keyed by the name of the outlined routine.
  TableMap SharedBlocks;
  CrossRoutineFacts Current;
};

} // namespace ili

#endif
