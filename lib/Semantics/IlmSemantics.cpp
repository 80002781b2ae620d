#include "Semantics/IlmSemantics.h"

#include "Semantics/TermSyntax.h"
#include "ili/IR/Codes.h"

#include <algorithm>

namespace ili {
namespace {

/// Holds arrays instead of pointers, which would need relocations at every
/// start of flang2.
struct IlmTableEntry {
  std::array<char, 12> Name;
  IlmSemantics::FormKind Form;
  Op Opcode;
  uint8_t Code;
  std::array<char, 64> Formula;

  constexpr std::string_view getName() const { return Name.data(); }
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the file decides the length.
constexpr IlmTableEntry IlmTable[] = {
#define ILI_ILM(Name, Opcode)                                                  \
  {{#Name}, IlmSemantics::SingleOpcode, Op::Opcode, 0, {}},
#define ILI_FORMULA(Name, Text)                                                \
  {{#Name}, IlmSemantics::Formula, Op::Invalid, 0, {Text}},
#define ILI_SPECIAL(Name, Form, Opcode, Code)                                  \
  {{#Name}, IlmSemantics::Form, Op::Opcode, Code, {}},
#include "Semantics/IlmSemantics.def"
};

/// The indices of IlmTable, stably sorted by name. std::stable_sort is not
/// constexpr.
constexpr auto SortedIlms = [] {
  std::array<uint16_t, std::size(IlmTable)> Sorted{};
  for (size_t I = 0; I < Sorted.size(); ++I) {
    size_t Slot = I;
    for (; Slot != 0 &&
           IlmTable[Sorted[Slot - 1]].getName() > IlmTable[I].getName();
         --Slot)
      Sorted[Slot] = Sorted[Slot - 1];
    Sorted[Slot] = static_cast<uint16_t>(I);
  }
  return Sorted;
}();

} // namespace

IlmSemantics getIlmSemantics(std::string_view Name, EvaluationMode Mode) {
  IlmSemantics Semantics;
  const auto *Index = std::partition_point(
      SortedIlms.begin(), SortedIlms.end(),
      [&](uint16_t Candidate) { return IlmTable[Candidate].getName() < Name; });
  for (; Index != SortedIlms.end() && IlmTable[*Index].getName() == Name;
       ++Index) {
    const IlmTableEntry &Entry = IlmTable[*Index];
    Semantics.Form = Entry.Form;
    Semantics.Opcode = Entry.Opcode;
    Semantics.Code = Entry.Code;
    if (Entry.Form != IlmSemantics::Formula)
      break;
    std::optional<NamedTermPair> Formula =
        parseTerms(std::string(Entry.Formula.data()) + " => nothing");
    if (!Formula || (Formula->Mode.TrueIsOne && !Mode.TrueIsOne))
      continue;
    Semantics.Formulas.push_back(std::move(*Formula));
    if (Semantics.Formulas.back().Mode.TrueIsOne)
      break;
  }
  return Semantics;
}

int32_t instantiateFormula(const NamedTermPair &Formula,
                           const OperandList &Operands, ExprBuilder &Builder) {
  // The parser numbers each term after its operands.
  std::vector<int32_t> NodeIds;
  for (TermId Id = 0; Id <= Formula.Original; ++Id) {
    const Term &T = Formula.Terms[Id];
    OperandList Links{};
    for (unsigned Index = 0; Index < T.Semantics.OperandCount; ++Index)
      Links[Index] = NodeIds[T.Operands[Index]];
    if (T.Semantics.CodeOperand != 0)
      Links[T.Semantics.CodeOperand - 1] = T.Code;

    if (T.is(Operation::FreeVariable))
      NodeIds.push_back(Operands[Formula.Names[T.NameId - 1][0] - 'a']);
    else if (T.is(Operation::Constant))
      NodeIds.push_back(Builder.addConstant(T.Opcode, T.Constant.Integer));
    else if (T.Opcode == Op::Invalid)
      NodeIds.push_back(
          Builder.addCall(Formula.Names[T.NameId - 1].c_str(), Links));
    else
      NodeIds.push_back(Builder.add(T.Opcode, Links));
  }
  return NodeIds.back();
}

} // namespace ili
