// Prints an effect on one line.
#include "Compare/RoutineModel.h"

#include <utility>

namespace ili::compare {
namespace {

constexpr size_t PreferredWidth = 100;
constexpr size_t MaxWidth = 200;

class EffectPrinter {
public:
  EffectPrinter(const RoutineModel &Model,
                llvm::function_ref<bool(uint32_t)> IsUnchanged, uint32_t Focus,
                bool ElidesUnchanged)
      : Model(Model), IsUnchanged(IsUnchanged), Focus(Focus),
        ElidesUnchanged(ElidesUnchanged) {}

  std::string print(uint32_t Root);

private:
  /// An expression, or text if ExprIndex is NoIndex.
  struct Item {
    uint32_t ExprIndex;
    std::string Text;
  };

  void addText(std::string Text) {
    Items.push_back({NoIndex, std::move(Text)});
  }
  void addExpr(uint32_t Index) { Items.push_back({Index, {}}); }
  void addOperator(uint32_t Index);
  void addArguments(uint32_t Chain);
  void expand(uint32_t Index, bool IsRoot);

  const RoutineModel &Model;
  llvm::function_ref<bool(uint32_t)> IsUnchanged;
  uint32_t Focus;
  bool ElidesUnchanged;
  /// The expansion of one expression, from left to right.
  std::vector<Item> Items;
};

void EffectPrinter::addOperator(uint32_t Index) {
  const Operator &Oper = Model.getOperator(Index);
  const bool ShowsImmediate =
      !Oper.Immediate.empty() &&
      (Index == Focus || Oper.Semantics.CodeOperand != 0 ||
       Oper.NodeRole == Role::Store);
  addText(Oper.Name + (ShowsImmediate ? "." + Oper.Immediate : "") +
          (Index == Focus && !Oper.Attributes.empty()
               ? "<" + Oper.Attributes + ">"
               : ""));
}

void EffectPrinter::addArguments(uint32_t Chain) {
  bool FollowsEllipsis = false;
  for (size_t Count = 0;
       Model.Exprs[Chain].Operands.size() == 2 &&
       Model.getOperator(Chain).ResultKind == Kind::Structural &&
       Count < MaxWidth * 8;
       Chain = Model.Exprs[Chain].Operands[1], ++Count) {
    const uint32_t Argument = Model.Exprs[Chain].Operands[0];
    const bool IsElided =
        ElidesUnchanged && Chain != Focus && IsUnchanged(Argument);
    if (std::exchange(FollowsEllipsis, IsElided) && IsElided)
      continue;
    addText(Count == 0 ? "" : ", ");
    if (IsElided) {
      addText("...");
      continue;
    }
    if (Chain == Focus) {
      addOperator(Chain);
      addText(" ");
    }
    addExpr(Argument);
  }
}

void EffectPrinter::expand(uint32_t Index, bool IsRoot) {
  const Expr &Current = Model.Exprs[Index];
  const Operator &Oper = Model.getOperator(Index);
  const size_t Count = Current.Operands.size();
  const bool HasName = !Oper.DisplayName.empty() && Oper.DisplayName[0] != '?';
  if (Current.SymbolIndex != NoIndex)
    return addText(Model.Symbols[Current.SymbolIndex].Name);
  if (Oper.Opcode == Op::ACON && Count == 1) {
    addText("&");
    addExpr(Current.Operands[0]);
    if (const int64_t Offset = Oper.Constant.Integer; Offset != 0)
      addText((Offset > 0 ? "+" : "") + Oper.Immediate);
    return;
  }
  if (Count == 0 && !Oper.Immediate.empty())
    return addText(Index == Focus ? Oper.Name + " " + Oper.Immediate
                                  : Oper.Immediate);
  if (Oper.NodeRole == Role::Load && HasName && Index != Focus &&
      IsUnchanged(Index))
    return addText(Oper.DisplayName);
  if (Oper.NodeRole == Role::Result && Count == 1 && Index != Focus)
    return addExpr(Current.Operands[0]);
  if (ElidesUnchanged && !IsRoot && Count != 0 && IsUnchanged(Index))
    return addText("...");
  if (Oper.NodeRole == Role::Store && Count == 2 && HasName && Index != Focus &&
      IsUnchanged(Current.Operands[1])) {
    addText(Oper.DisplayName + " = ");
    return addExpr(Current.Operands[0]);
  }
  const bool IsCall = Count >= 2 && Oper.isCall();
  if (!IsCall || Index == Focus)
    addOperator(Index);
  if (IsCall) {
    addText(Index == Focus ? " " : IsRoot ? "call " : "");
    addExpr(Current.Operands[0]);
    addText("(");
    addArguments(Current.Operands[1]);
    addText(")");
  } else if (Count != 0) {
    for (size_t I = 0; I < Count; ++I) {
      addText(I == 0 ? "(" : ", ");
      addExpr(Current.Operands[I]);
    }
    addText(")");
  }
}

std::string EffectPrinter::print(uint32_t Root) {
  std::string Line;
  std::vector<Item> Stack = {{Root, {}}};
  // The step limit ends a long chain of expressions that print nothing.
  for (size_t Step = 0;
       !Stack.empty() && Line.size() <= MaxWidth && Step < MaxWidth * 16;
       ++Step) {
    const Item Top = std::move(Stack.back());
    Stack.pop_back();
    Line += Top.Text;
    if (Top.ExprIndex == NoIndex)
      continue;
    Items.clear();
    expand(Top.ExprIndex, Step == 0);
    std::move(Items.rbegin(), Items.rend(), std::back_inserter(Stack));
  }
  return Stack.empty() && Line.size() <= MaxWidth
             ? Line
             : Line.substr(0, MaxWidth) + "...";
}

} // namespace

std::string formatEffect(const RoutineModel &Model, uint32_t Root,
                         llvm::function_ref<bool(uint32_t)> IsUnchanged,
                         uint32_t Focus) {
  std::string Line =
      EffectPrinter(Model, IsUnchanged, Focus, false).print(Root);
  if (Line.size() > PreferredWidth && !IsUnchanged(Root))
    return EffectPrinter(Model, IsUnchanged, Focus, true).print(Root);
  return Line;
}

} // namespace ili::compare
