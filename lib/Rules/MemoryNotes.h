// The notes that show the path of a fault from the memory analysis.
#ifndef ILI_LIB_RULES_MEMORYNOTES_H
#define ILI_LIB_RULES_MEMORYNOTES_H

#include "Analysis/MemoryAnalysis.h"
#include "Rules/Checks.h"

namespace ili {

inline std::string getTrackedName(const TraceStep &Step) {
  return std::string(getBaseName(Step.Variable->Address));
}

/// Returns whether \p Variable is a temporary, as opposed to one of the
/// program's variables or its bound, length, pointer or descriptor.
inline bool isCompilerTemporary(const TrackedVariable &Variable) {
  const std::string_view Name = getBaseName(Variable.Address);
  return (matchesNameClass<NameClass::CompilerName>(Name) ||
          matchesNameClass<NameClass::FrontEndTemporary>(Name)) &&
         !matchesNameClass<NameClass::ObjectBound>(Name) &&
         Variable.IsCompilerGenerated;
}

inline void addCopyNotes(FindingBuilder &Builder, const MemoryFault &Fault) {
  for (const TraceStep &Step : Fault.Path)
    if (Step.Kind == TraceStep::Copy)
      Builder.addNote(Step.Location, "the value flows into '",
                      getTrackedName(Step), "' here");
}

/// Says which program created \p Variable, if that is known.
inline void addOriginNote(FindingBuilder &Builder,
                          const TrackedVariable &Variable, const Routine &R) {
  if (!R.hasFacts(Fact::Attributes))
    return;
  const std::string Name(getBaseName(Variable.Address));
  const IRLocation Location = Builder.Result.Location;
  if (!R.getView()
           .Names->getAttributes(Variable.Symbol)
           .hasAny(Attribute::FromIlm))
    Builder.addNote(Location, "flang2 created '", Name, "'");
  else if (Variable.IsCompilerGenerated)
    Builder.addNote(Location, "flang1 created '", Name,
                    "': unless statement-lost reports a store, the fault is "
                    "already in the ILM");
  else
    Builder.addNote(Location, "'", Name,
                    "' is the program's variable: if the source is correct, "
                    "the fault is already in flang1's ILM");
}

} // namespace ili

#endif
