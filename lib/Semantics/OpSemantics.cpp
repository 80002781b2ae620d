#include "Semantics/OpSemantics.h"

#include "IR/OpcodeListing.h"

namespace ili {
namespace {

using SemanticsTable =
    std::array<OpSemantics, static_cast<size_t>(Op::Foreign) + 1>;

constexpr void copyOperandKinds(OpSemantics &Semantics,
                                const Signature &Declared) {
  Semantics.ResultKind = Declared.Result;
  Semantics.OperandCount = 0;
  for (uint8_t Slot = 0; Slot < MaxOperands; ++Slot) {
    const OperandType Operand = Declared.Operands[Slot];
    if (Operand.Class == OperandClass::Link)
      Semantics.OperandKinds[Semantics.OperandCount++] = Operand.ValueKind;
    else if (Operand.Class == OperandClass::Scalar &&
             Semantics.ResultKind != Kind::AR)
      Semantics.CodeOperand = Slot + 1;
  }
}

constexpr SemanticsTable OpcodeSemantics = [] {
  SemanticsTable Table{};
  const auto Define = [&](Operation Name, bool IsUnsigned,
                          std::initializer_list<Op> Opcodes) {
    for (const Op Opcode : Opcodes)
      Table[static_cast<size_t>(Opcode)] = {Name, IsUnsigned};
  };
#define ILI_SIGNED(Name, ...) Define(Operation::Name, false, {__VA_ARGS__});
#define ILI_UNSIGNED(Name, ...) Define(Operation::Name, true, {__VA_ARGS__});
#include "Semantics/OpSemantics.def"
  for (const listing::Listed &Entry : listing::Entries)
    if (OpSemantics &Semantics = Table[static_cast<size_t>(Entry.Opcode)];
        Semantics.isKnown())
      copyOperandKinds(Semantics, Entry.Declared);
  return Table;
}();

} // namespace

const OpSemantics &getSemantics(Op Opcode) {
  return OpcodeSemantics[static_cast<size_t>(Opcode)];
}

const OpSemantics &getSemantics(const OpcodeInfo &Info) {
  const OpSemantics &Semantics = getSemantics(Info.Opcode);
  return Info.LinkMask == (1U << Semantics.OperandCount) - 1
             ? Semantics
             : getSemantics(Op::Invalid);
}

} // namespace ili
