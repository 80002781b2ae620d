// libomp's protocol for worksharing loops.
#include "Rules/Checks.h"
#include "Target/OpenMpSchedules.h"
#include "Target/RuntimeFunctions.h"

namespace ili {
namespace {

struct DispatchedLoop {
  const Use *Init;
  /// The suffix for the type of the loop variable: `4`, `4u`, `8` or `8u`.
  std::string_view TypeSuffix;
  bool IsOrdered;
  bool CallsNext = false;
  bool CallsFini = false;
};

} // namespace

static std::string_view getTypeSuffix(const RuntimeFunction &Function) {
  const std::string_view Name = Function.Name;
  return Name.substr(Name.rfind('_') + 1);
}

/// Checks the schedule that \p Init passes to \p Function, if it is a constant.
/// Returns true if it is ordered.
static bool checkScheduleArgument(const Use &Init,
                                  const RuntimeFunction &Function,
                                  RuleContext &Context) {
  const auto Number = getConstantValue(getArgument(Init.Value, 2));
  if (!Number)
    return false;
  const OpenMpSchedule Schedule(*Number);
  const bool IsDispatched = Function.Role == RuntimeRole::DispatchInit;
  const bool IsValid = IsDispatched ? Schedule.isValidForDispatchInit()
                       : Function.Role == RuntimeRole::DistributeInit
                           ? Schedule.isValidForDistributeInit()
                           : Schedule.isValidForStaticInit();
  if (!IsValid && !(Schedule.isDeviceDistribute() &&
                    hasHostTrait(Init.Value.getView(), HostTrait::Offload))) {
    const char *Expected = IsDispatched
                               ? "a schedule from 33 to 47 or from 65 to 71"
                               : "a static schedule, such as 33 or 34";
    Context
        .emitFinding(Init, "libomp aborts on schedule ", *Number, " in '",
                     Function.Name, "', which takes ", Expected)
        .setExpected(Expected)
        .setActual("schedule ", *Number)
        .setDeduplicationKey(DeduplicationKey::Node, Init.Value.getId());
  }
  return Schedule.isOrdered();
}

static void checkDispatchedLoop(const DispatchedLoop &Loop,
                                RuleContext &Context) {
  if (Loop.CallsNext && (Loop.CallsFini || !Loop.IsOrdered))
    return;
  const Node &Call = Loop.Init->Value;
  const char *Missing =
      Loop.CallsNext ? "__kmpc_dispatch_fini_" : "__kmpc_dispatch_next_";
  Context
      .emitFinding(*Loop.Init, Loop.CallsNext ? "the ordered" : "the",
                   " loop that ", describeSymbol(Call.getOperand(1)),
                   " starts never calls '", Missing, Loop.TypeSuffix, "' to ",
                   Loop.CallsNext ? "end an iteration" : "fetch a chunk")
      .setExpected("a later call of ", Missing, Loop.TypeSuffix)
      .setActual("none")
      .setDeduplicationKey(DeduplicationKey::Node, Call.getId());
}

/// Worksharing loops do not nest within a routine, so each call belongs to the
/// loop that was started last.
void checkOmpSchedule(const Routine &R, RuleContext &Context) {
  std::vector<DispatchedLoop> Loops;
  for (const Use &Call : R.getAnalysis<OpenMpCalls>().Calls) {
    const RuntimeFunction *Function = findRuntimeCallee(Call.Value);
    if (Function == nullptr)
      continue;
    const RuntimeRole FunctionRole = Function->Role;
    if (FunctionRole == RuntimeRole::StaticInit ||
        FunctionRole == RuntimeRole::DistributeInit) {
      checkScheduleArgument(Call, *Function, Context);
    } else if (FunctionRole == RuntimeRole::DispatchInit) {
      Loops.push_back({&Call, getTypeSuffix(*Function),
                       checkScheduleArgument(Call, *Function, Context)});
    } else if (!Loops.empty() &&
               getTypeSuffix(*Function) == Loops.back().TypeSuffix) {
      Loops.back().CallsNext |= FunctionRole == RuntimeRole::DispatchNext;
      Loops.back().CallsFini |= FunctionRole == RuntimeRole::DispatchFini;
    }
  }
  for (const DispatchedLoop &Loop : Loops)
    checkDispatchedLoop(Loop, Context);
}

} // namespace ili
