// Finds the calls that omit an OPTIONAL argument, and the accesses that require
// one to be present.
#ifndef ILI_ANALYSIS_OPTIONALARGUMENTS_H
#define ILI_ANALYSIS_OPTIONALARGUMENTS_H

#include "Analysis/Chains.h"
#include "ili/Analysis/Accesses.h"

#include <tuple>

namespace ili {

/// The accesses to an OPTIONAL dummy argument that are on every path through
/// the routine, and that no presence test precedes.
struct UnguardedAccesses {
  explicit UnguardedAccesses(const Routine &R) : R(R) {}
  void compute();

  const Routine &R;
  /// The position of the statement, the dummy argument, and the access; sorted.
  std::vector<std::tuple<ListIndex, int32_t, const Access *>> Accesses;
};

/// Calls \p Visit with each call that passes a null address to a procedure with
/// an explicit interface, and the index of that parameter.
template <class Visitor>
void forEachAbsentArgument(const Routine &R, Visitor Visit) {
  for (const Node &Call : R.nodes(Role::Call)) {
    const Callee Interface =
        Call.is(Op::JSR) ? Call.getSymbols().getCallee(Call.getOperand(1))
                         : Callee{};
    if (Interface.HasInterface)
      forEachPassedArgument(Call, Interface, R.getBudget(),
                            [&](const Node &Argument, uint32_t Index) {
                              if (const Node Value = Argument.getLink(1);
                                  Value.is(Op::ACON) &&
                                  getConstantValue(Value) == 0)
                                Visit(Call, Index);
                              return true;
                            });
  }
}

} // namespace ili

#endif
