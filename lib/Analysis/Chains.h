// Compares the argument chain of a call with that of its generic alternate.
#ifndef ILI_LIB_ANALYSIS_CHAINS_H
#define ILI_LIB_ANALYSIS_CHAINS_H

#include "ili/Analysis/Routine.h"

namespace ili {

/// Returns the form of \p Call that the bridge translates: its generic
/// alternate if it has one.
inline Node getTranslatedCall(const Node &Call) {
  return Call.getAlternate().role() == Role::GenericCall ? Call.getAlternate()
                                                         : Call;
}

/// Returns the value of argument \p Index, counted from 0, or an invalid Node.
inline Node getArgument(const Node &Call, unsigned Index) {
  Node Argument = getTranslatedCall(Call).getLink(2);
  for (; Index != 0 && Argument.isArgument(); --Index)
    Argument = Argument.getNextArgument();
  return Argument.isArgument() ? Argument.getLink(1) : Node(Call.getView(), 0);
}

/// Calls \p Visit with each argument node of \p Call that corresponds to a
/// parameter, and its index. Stops when \p Visit returns false.
template <class Visitor>
void forEachPassedArgument(const Node &Call, const Callee &Interface,
                           Budget &Steps, Visitor Visit) {
  Node Argument = getTranslatedCall(Call).getLink(2);
  if (Argument.is(Op::GARGRET) ||
      (Interface.HasHiddenResult && Argument.isArgument()))
    Argument = Argument.getNextArgument();
  for (uint32_t Index = 0;
       Argument.isArgument() && Steps.consume() && Visit(Argument, Index);
       ++Index)
    Argument = Argument.getNextArgument();
}

/// Returns true if \p Argument passes an address and ends its chain.
inline bool isLastAddress(const Node &Argument) {
  return Argument.isArgument() && Argument.getLink(1).getKind() == Kind::AR &&
         Argument.getNextArgument().is(Op::Null);
}

/// Returns true if \p Argument has the form in which flang2 appends a static
/// link to a generic chain.
inline bool isStaticLink(const Node &Argument) {
  return Argument.is(Op::GARG) && isLastAddress(Argument) &&
         Argument.getOperand(3) == AddressType && Argument.getOperand(4) == 0;
}

/// The first position at which the two chains of a call pass different values.
struct ArgumentMismatch {
  Node Call;
  /// The argument in the call's own chain, or its terminating NULL.
  Node Plain;
  /// The argument in the alternate's chain, or its terminating NULL.
  Node Generic;
  /// The number of arguments before Plain.
  unsigned Index;

  bool isAtEndOfBoth() const {
    return Plain.is(Op::Null) && Generic.is(Op::Null);
  }
  /// Returns true if the alternate passes the address of a complex or
  /// derived-type VALUE argument. The call passes its parts, in an order that
  /// depends on the target.
  bool isAggregateByValue() const {
    const int32_t Type = Generic.getOperand(3);
    return Generic.is(Op::GARG) && Generic.getLink(1).getKind() == Kind::AR &&
           Generic.getOperand(4) != 0 &&
           ((Type >= Complex4Type && Type <= Complex16Type) ||
            Type > AddressType);
  }
  bool isAllowed() const {
    return isAtEndOfBoth() || isAggregateByValue() ||
           (Plain.is(Op::Null) && isLastAddress(Generic)) ||
           (Generic.is(Op::Null) && isLastAddress(Plain));
  }
};

/// Returns true if the arguments of \p Call reach NULL through valid links.
bool hasIntactChain(const Routine &R, const Node &Call);

/// One mismatch for each call whose two chains are intact and differ.
struct ArgumentMismatches {
  explicit ArgumentMismatches(const Routine &R) : R(R) {}
  void compute();

  const Routine &R;
  std::vector<ArgumentMismatch> Mismatches;
};

} // namespace ili

#endif
