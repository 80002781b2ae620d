#include "Interpreter.h"

#include "Semantics/Evaluator.h"

namespace ili {
namespace {

std::string_view getVariableName(Node Access) {
  return str(Access.getView().Names->getNameText(Access.getName()));
}

/// Returns the value that a later load reads. Flang sign-extends small
/// integers.
Value getStoredValue(Node Store, Value V) {
  if (!isInteger(Store.getAccessKind()))
    return V;
  const unsigned UnusedBits = 64 - 8 * Store.getAccessBytes();
  V.Integer =
      static_cast<int64_t>(static_cast<uint64_t>(V.Integer) << UnusedBits) >>
      UnusedBits;
  return V;
}

} // namespace

Interpreter::RunStatus Interpreter::evaluateNode(Node Expression,
                                                 const Memory &Variables,
                                                 Value &Out) {
  const View &IR = R.getView();
  const ExprBuilder NoVirtualNodes;
  const TermPair &Pair =
      Builder.build({IR, NoVirtualNodes, Expression.getId(), 0, Mode},
                    TermBuilder::LeavesOnly);
  bool IsKnown = true;
  const auto GetInput = [&](const Term &Free, uint64_t) {
    const Node Leaf(IR, Builder.getEntities()[Free.NameId - 1].Id);
    const auto It = Leaf.role() == Role::Load
                        ? Variables.find(getVariableName(Leaf))
                        : Variables.end();
    IsKnown &= It != Variables.end();
    return IsKnown ? It->second : Value();
  };
  evaluateTerms(Pair, Mode, GetInput, Values);
  for (const Term &T : Pair.Terms) {
    EvaluatedOpcodes[static_cast<size_t>(T.Opcode)] = true;
    IsExact &= !isLibraryOperation(T.Semantics);
  }
  Out = Values[Pair.Original];
  for (const TermId Id : Pair.Order) {
    if (const double Size = std::abs(Values[Id].Float); std::isfinite(Size))
      Scale = std::max(Scale, Size);
    // A division traps even if a select discards its result.
    const OpSemantics &Semantics = Pair.Terms[Id].Semantics;
    if (Semantics.Operation == Operation::Divide ||
        Semantics.Operation == Operation::Remainder)
      Out.IsUndefined |= Values[Id].IsUndefined;
  }
  if (!IsKnown)
    return Unsupported;
  return Out.IsUndefined ? Undefined : Returned;
}

Interpreter::RunStatus Interpreter::run(Memory &Variables) {
  Scale = 0;
  for (ListIndex Index = 0; Index < R.statements().size();) {
    const Node Root = R.getStatement(Index++).root();
    if (Root.is(Op::ENTRY, Op::EXIT, Op::LABEL))
      continue;
    const bool IsStore = Root.role() == Role::Store;
    Value Result;
    if (const RunStatus Status =
            evaluateNode(IsStore ? Root.getLink(1) : Root, Variables, Result);
        Status != Returned)
      return Status;
    if (IsStore) {
      Variables[std::string(getVariableName(Root))] =
          getStoredValue(Root, Result);
    } else if (Result.Integer != 0) {
      const Block *Target =
          R.findBlockByLabel(Root.getOperand(Root.getInfo().OperandCount));
      if (Target == nullptr || Target->getStartIndex() < Index)
        return Unsupported;
      Index = Target->getStartIndex();
    }
  }
  return Returned;
}

} // namespace ili
