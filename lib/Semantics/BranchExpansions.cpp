// Checks the ILMs that branch. A sequence of branches evaluates to the label
// that it jumps to, or to 0 if it falls through.
#include "Semantics/ExpansionChecker.h"

namespace ili {

/// Returns the sequence \p Preceding, which may be 0, followed by \p Branch.
int32_t ExpansionChecker::appendBranch(int32_t Preceding, int32_t Branch) {
  return Preceding == 0
             ? Branch
             : Builder.addCall(ThenFunction.data(), {Preceding, Branch});
}

/// Checks the emitted branches against \p Expected. With \p ForwardsStore, they
/// may load their operand from a temporary that an emitted statement stores.
void ExpansionChecker::checkBranches(int32_t Expected, bool ForwardsStore) {
  int32_t Actual = 0;
  NodeId LastBranch = 0;
  NodeId LastStore = 0;
  for (const NodeId Root : Statements) {
    const Node Emitted = getNode(Root);
    if (Emitted.getOpClass() == OpClass::Branch) {
      // Control flow within an expansion, to a label of its own, is not
      // modelled.
      if (const OpSemantics &Jump = getSemantics(Emitted.getOpcode());
          Jump.isJump() &&
          Emitted.getOperand(Jump.CodeOperand + 1) >= Ilms.FirstNewSymbol)
        return;
      Actual = appendBranch(Actual, static_cast<int32_t>(Root));
      LastBranch = Root;
    } else if (ForwardsStore && Emitted.role() == Role::Store) {
      LastStore = Root;
    }
  }
  if (const VirtualNode &Single = *Builder.find(Expected);
      Single.Callee == nullptr && static_cast<NodeId>(Actual) == LastBranch)
    return Rewrites.checkNode(Single.Opcode, packOperands(Single.Operands),
                              LastBranch, Site, IlmProperty::BranchTarget);
  RefinementQuery Query = makeQuery(Expected, Actual);
  Query.ForwardedStore = LastStore;
  // Fortran does not specify where an arithmetic IF jumps on a NaN.
  Query.Mode.IsIeee &= !ForwardsStore;
  verify(Query, LastBranch, IlmProperty::BranchTarget);
}

void ExpansionChecker::checkLogicalJump() {
  const int32_t Logical = getOperandNode(1);
  Op Opcode = Op::LCJMPZ;
  if (Rewrites.Host.getMode().TrueIsOne)
    Opcode = getNode(Logical).getKind() == Kind::KR ? Op::KCJMPZ : Op::ICJMPZ;
  checkBranches(Builder.add(Opcode, {Logical, Semantics->Code, getOperand(2)}),
                false);
}

void ExpansionChecker::checkArithmeticIf() {
  const auto AddJump = [&](int32_t Predicate, int LabelOperand) {
    return Builder.add(Semantics->Opcode, {getOperandNode(1), Predicate,
                                           getOperand(LabelOperand)});
  };
  int32_t Expected = AddJump(Less, 2);
  Expected = appendBranch(Expected, AddJump(Equal, 3));
  checkBranches(appendBranch(Expected, Builder.add(Op::JMP, {getOperand(4)})),
                true);
}

void ExpansionChecker::checkComputedJump() {
  // For more cases, the expander emits a jump table or a binary search.
  constexpr size_t MaxLinearCases = 4;
  const SwitchTable Table = Ilms.getSwitchTable(getOperand(2));
  const int32_t Selector = getOperandNode(1);
  if (Table.Cases.size() > MaxLinearCases && !getNode(Selector).is(Op::ICON))
    return;
  int32_t Expected = 0;
  for (const SwitchTable::Case &Case : Table.Cases) {
    const int32_t Key = Builder.addConstant(Op::ICON, Case.Key);
    Expected = appendBranch(
        Expected, Builder.add(Op::ICJMP, {Selector, Key, Equal, Case.Label}));
  }
  checkBranches(
      appendBranch(Expected, Builder.add(Op::JMP, {Table.DefaultLabel})), true);
}

/// Checks `DOBEG count, exit label, counter` and `DOEND head label, counter`.
/// The counter is a variable that holds the number of remaining iterations.
void ExpansionChecker::checkLoop() {
  const bool IsStart = Semantics->Form == IlmSemantics::LoopStart;
  const int32_t Counter = getOperand(IsStart ? 3 : 2);
  LoadSet Loads(Ilms);
  for (const NodeId Root : Statements)
    Loads.addExpression(getNode(Root));
  const std::optional<NodeId> Load = Loads.findLoad({Counter, std::nullopt});
  if (!Load || (IsStart ? Ilms.HasOneTripLoops : *Load == 0))
    return;
  const bool IsWide = Ilms.isInteger8(Counter);
  const Op Jump = IsWide ? Op::KCJMPZ : Op::ICJMPZ;
  const int32_t Remaining =
      *Load != 0 ? static_cast<int32_t>(*Load) : getOperandNode(1);
  if (IsStart)
    return checkBranches(
        Builder.add(Jump, {Remaining, LessOrEqual, getOperand(2)}), false);

  checkStore(
      IsWide ? Op::LDKR : Op::LD, IsWide ? Integer8 : SignedWord,
      getNode(Remaining).getOperand(1),
      Builder.add(IsWide ? Op::KSUB : Op::ISUB, {Remaining, addInteger(1)}));
  checkBranches(Builder.add(Jump, {Remaining, Greater, getOperand(1)}), false);
}

} // namespace ili
