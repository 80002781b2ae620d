// Rules on the symbol, nme and dtype operands of a node.
#include "Rules/Checks.h"

#include <map>

namespace ili {

/// Returns the mask of the operands of \p N that must hold a symbol.
static unsigned getRequiredSymbolMask(const Node &N) {
  const OpcodeInfo &Info = N.getInfo();
  // The last operand of a generic call is its optional throw label.
  if (Info.NodeRole == Role::GenericCall)
    return Info.SymbolMask & 1U;
  if (Info.NodeRole == Role::Other &&
      (N.is(Op::Foreign) || matchesPattern(Info.getName(), "ACC*")))
    return 0;
  return Info.SymbolMask;
}

void checkSymbolPresent(const Node &N, RuleContext &Context) {
  for (const unsigned Operand : OperandRange(getRequiredSymbolMask(N)))
    if (const int32_t Symbol = N.getOperand(Operand); Symbol <= 0)
      Context
          .emitFinding({N, Operand}, formatOperand(Operand), N, " is ", Symbol,
                       ", which is not a symbol")
          .setExpected("a symbol")
          .setActual(Symbol)
          .setDeduplicationKey(DeduplicationKey::Node, N.getId());
}

static SymbolKind getExpectedSymbolKind(const Node &N, unsigned Operand) {
  switch (N.role()) {
  case Role::Constant:
  case Role::Address:
    return SymbolKind::Constant;
  case Role::Call:
  case Role::GenericCall:
    return SymbolKind::Procedure;
  case Role::Branch:
    return isSwitch(N) && Operand == 3 ? SymbolKind::JumpTable
                                       : SymbolKind::Label;
  default:
    if (N.is(Op::ENTRY, Op::EXIT))
      return SymbolKind::Procedure;
    return N.is(Op::LABEL) ? SymbolKind::Label : SymbolKind::Unknown;
  }
}

static const char *describeSymbolKind(SymbolKind Kind) {
  static constexpr std::array Descriptions = {
      "a symbol",
      "a label",
      "a constant",
      "a variable",
      "a procedure",
      "a jump table",
      "a symbol that no node may reference"};
  return Descriptions[static_cast<size_t>(Kind)];
}

/// Flang shares small integer constants between ICON, KCON and ACON, and stores
/// a BOZ literal as an integer, so only a real constant has a unique size.
static bool isValidConstantType(const Node &Constant, DataType Type) {
  if (Type.Class == TypeClass::Unknown)
    return true;
  switch (Constant.getKind()) {
  case Kind::IR:
  case Kind::KR:
    return Type.Class != TypeClass::Complex &&
           Type.Class != TypeClass::Aggregate;
  case Kind::SP:
    return Type.Bytes == 4;
  case Kind::DP:
  case Kind::CS:
    return Type.Bytes == 8;
  case Kind::QP:
  case Kind::CD:
    return Type.Bytes == 16;
  default:
    return true;
  }
}

void checkSymbolSort(const Node &N, RuleContext &Context) {
  // The call that has this alternate holds the same callee.
  if (N.role() == Role::GenericCall)
    return;
  const uint32_t SymbolCount = N.getView().SymbolCount;
  for (const unsigned Operand : OperandRange(N.getInfo().SymbolMask)) {
    const int32_t Symbol = N.getOperand(Operand);
    if (Symbol <= 0)
      continue;
    if (static_cast<uint32_t>(Symbol) >= SymbolCount) {
      Context
          .emitFinding({N, Operand}, formatOperand(Operand), N, " is symbol ",
                       Symbol, ", but the symbol table has ", SymbolCount,
                       " entries")
          .setExpected("a symbol below ", SymbolCount)
          .setActual(Symbol)
          .setDeduplicationKey(DeduplicationKey::Node, N.getId());
      continue;
    }
    const SymbolKind Expected = getExpectedSymbolKind(N, Operand);
    const Declaration Actual = N.getSymbols().getDeclaration(Symbol);
    if (Actual.Kind != Expected && Actual.Kind != SymbolKind::Unknown &&
        Expected != SymbolKind::Unknown)
      Context
          .emitFinding({N, Operand}, N, " takes ", describeSymbolKind(Expected),
                       ", but ", describeSymbol(Symbol), " is ",
                       describeSymbolKind(Actual.Kind))
          .setExpected(describeSymbolKind(Expected))
          .setActual(describeSymbol(Symbol), ", ",
                     describeSymbolKind(Actual.Kind))
          .setDeduplicationKey(DeduplicationKey::Node, N.getId());
    else if (N.role() == Role::Constant && !isValidConstantType(N, Actual.Type))
      Context
          .emitFinding({N, Operand}, N, " takes a constant of kind ",
                       describeKind(N), ", but ", describeSymbol(Symbol),
                       " has type ", Actual.Type)
          .setExpected("a constant of kind ", describeKind(N))
          .setActual(describeSymbol(Symbol), ", of type ", Actual.Type);
  }
}

/// Reports \p N and returns true if its first operand is the label of a block.
static bool reportLabelUse(const Routine &R, const Node &N,
                           RuleContext &Context) {
  const int32_t Symbol = N.getOperand(1);
  const Block *Labelled = R.findBlockByLabel(Symbol);
  // The label of an entry block is the procedure itself.
  if (Labelled == nullptr ||
      (N.role() == Role::Call && Labelled->hasFlag(BlockFlag::Entry)))
    return false;
  const char *Expected = describeSymbolKind(getExpectedSymbolKind(N, 1));
  Context
      .emitFinding({N, 1}, N, " uses symbol ", Symbol, " as ", Expected,
                   ", but it is also the label of block ",
                   Labelled->getNumber())
      .setExpected(Expected)
      .setActual("symbol ", Symbol, ", which labels a block")
      .addNote(*Labelled, "the block is here");
  return true;
}

/// Infers the kinds of symbols from their uses, where there is no symbol table.
void checkSymbolRole(const Routine &R, RuleContext &Context) {
  if (R.hasFacts(Fact::Declarations))
    return;
  // A filter over labels and callees, which spares most constants a lookup.
  EpochMap<uint32_t> &Filter = R.getScratchMap();
  const auto GetBucket = [&](int32_t Symbol) {
    return static_cast<uint32_t>(Symbol) % R.getView().Nodes.Count;
  };
  for (const Block &B : R.blocks())
    Filter.set(GetBucket(B.getLabel()), 1);
  std::map<int32_t, NodeId> CallsByCallee;
  for (const Node &Call : R.nodes(Role::Call))
    if (!Call.is(Op::JSRA) && Call.getOperand(1) > 0 &&
        !reportLabelUse(R, Call, Context)) {
      CallsByCallee[Call.getOperand(1)] = Call.getId();
      Filter.set(GetBucket(Call.getOperand(1)), 1);
    }
  for (const Role ConstantRole : {Role::Constant, Role::Address})
    for (const Node &Constant : R.nodes(ConstantRole)) {
      const int32_t Symbol = Constant.getOperand(1);
      if (!Filter.isSet(GetBucket(Symbol)) ||
          reportLabelUse(R, Constant, Context))
        continue;
      if (const auto It = CallsByCallee.find(Symbol); It != CallsByCallee.end())
        Context
            .emitFinding({Constant, 1}, Constant, " uses symbol ", Symbol,
                         " as a constant, but it is also a callee")
            .setExpected("a constant")
            .setActual("symbol ", Symbol, ", which is also called")
            .addNote(R.getNode(It->second), "the call is here");
    }
}

void checkNameRange(const Node &N, RuleContext &Context) {
  const uint32_t NameCount = N.getView().NameCount;
  for (const unsigned Operand : OperandRange(N.getInfo().NameMask))
    if (const int32_t Name = N.getOperand(Operand);
        static_cast<uint32_t>(Name) >= NameCount)
      Context
          .emitFinding({N, Operand}, formatOperand(Operand), N, " is nme ",
                       Name, ", but the nme table has ", NameCount, " entries")
          .setExpected("a name below ", NameCount)
          .setActual(Name);
}

void checkDtypeRange(const Node &Argument, RuleContext &Context) {
  const uint32_t TypeCount = Argument.getView().TypeCount;
  const int32_t Type = Argument.getOperand(3);
  if (Type <= 0 || static_cast<uint32_t>(Type) >= TypeCount)
    Context
        .emitFinding({Argument, 3}, "the dtype of ", Argument, " is ", Type,
                     ", which is not in the dtype table")
        .setExpected("a dtype from 1 to ", int64_t{TypeCount} - 1)
        .setActual(Type);
}

} // namespace ili
