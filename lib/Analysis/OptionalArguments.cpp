#include "Analysis/OptionalArguments.h"

#include "Analysis/PointerChain.h"
#include "Analysis/Walk.h"
#include "Target/NamePatterns.h"
#include "Target/RuntimeFunctions.h"
#include "ili/Analysis/ControlFlow.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace ili {

/// Returns the OPTIONAL dummy argument whose storage, pointer or descriptor
/// \p Address points into, or 0.
static int32_t findOptionalDummy(const Symbols &Names,
                                 const PointerChain &Address) {
  if (Address.LoadCount != 0 ||
      Names.getVariable(Address.Symbol).Storage != StorageClass::Dummy)
    return 0;
  const int32_t Owner = Names.getOwner(Address.Symbol);
  const int32_t Dummy = Owner != 0 ? Owner : Address.Symbol;
  return Names.getAttributes(Dummy).hasAny(Attribute::Optional) ? Dummy : 0;
}

/// Returns the position of the first statement after the prologue.
static ListIndex getBodyStart(const Routine &R) {
  const auto It = llvm::find_if(R.blocks(), [](const Block &B) {
    return B.hasFlag(BlockFlag::EntryLabel);
  });
  return It != R.blocks().end() ? It->getStartIndex() : 0;
}

/// Returns the first statement from \p Start on that tests the presence of each
/// OPTIONAL dummy argument.
static std::map<int32_t, ListIndex> findPresenceTests(const Routine &R,
                                                      ListIndex Start) {
  std::map<int32_t, ListIndex> Tests;
  const auto Add = [&](const Node &Test, const Node &Address) {
    const ListIndex At = R.getWalk().getFirstStatement(Test);
    if (At < Start)
      return;
    if (const int32_t Dummy =
            findOptionalDummy(Test.getSymbols(), getPointerChain(Address))) {
      ListIndex &First = Tests.try_emplace(Dummy, At).first->second;
      First = std::min(First, At);
    }
  };
  for (const Role TestRole : {Role::Compare, Role::Branch})
    for (const Node &Test : R.nodes(TestRole))
      for (const unsigned Operand : OperandRange(Test.getInfo().LinkMask))
        Add(Test, Test.getLink(Operand));
  for (const Node &Call : R.nodes(Role::Call))
    if (getRuntimeRole(Call) == RuntimeRole::Present)
      Add(Call, getArgument(Call, 0));
  return Tests;
}

/// Returns, by position, whether a statement is on every path through the
/// routine on which each counted loop has an iteration.
static std::vector<bool> findUnconditionalStatements(const Routine &R) {
  std::vector<ListIndex> Targets(R.statements().size());
  for (const ControlFlow::Branch &Edge :
       R.getAnalysis<ControlFlow>().branches()) {
    const Node Tested = Edge.From.root().getLink(1);
    const bool SkipsLoop =
        Edge.From.root().is(Op::ICJMPZ, Op::KCJMPZ) &&
        Tested.role() == Role::Load &&
        matchesNameClass<NameClass::TripCount>(getVariableName(Tested));
    ListIndex &Target = Targets[Edge.From.getIndex()];
    if (!SkipsLoop)
      Target = std::max(Target, Edge.Target.getStartIndex());
  }
  std::vector<bool> IsUnconditional(Targets.size());
  // Some branch skips the statements before this position.
  ListIndex Join = 0;
  for (ListIndex At = 0; At < Targets.size(); ++At) {
    IsUnconditional[At] = At >= Join;
    Join = std::max(Join, Targets[At]);
  }
  return IsUnconditional;
}

void UnguardedAccesses::compute() {
  Accesses.clear();
  const Symbols &Names = *R.getView().Names;
  if ((Names.getRoutineScope().UsedAttributes & Attribute::Optional) == 0 ||
      !R.hasFacts(Fact::ControlFlow))
    return;
  for (const Access &A : R.getAnalysis<AccessFinder>().accesses()) {
    if (!A.Address.Root.is(Op::LDA))
      continue;
    // The caller passes a readable placeholder for an absent descriptor.
    const PointerChain Address = getPointerChain(A.Address);
    if (const int32_t Dummy = findOptionalDummy(Names, Address);
        Dummy != 0 && Names.getAttributes(Dummy).Descriptor != Address.Symbol)
      Accesses.emplace_back(R.getWalk().getFirstStatement(A.Accessor), Dummy,
                            &A);
  }
  if (Accesses.empty())
    return;
  const std::vector<bool> IsUnconditional = findUnconditionalStatements(R);
  const std::map<int32_t, ListIndex> Tests =
      findPresenceTests(R, getBodyStart(R));
  llvm::erase_if(Accesses, [&](const auto &Candidate) {
    const ListIndex At = std::get<0>(Candidate);
    const auto Test = Tests.find(std::get<1>(Candidate));
    return At >= IsUnconditional.size() || !IsUnconditional[At] ||
           (Test != Tests.end() && Test->second <= At);
  });
  llvm::sort(Accesses);
}

} // namespace ili
