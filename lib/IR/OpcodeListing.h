// Opcodes.def as a constexpr array.
#ifndef ILI_LIB_IR_OPCODELISTING_H
#define ILI_LIB_IR_OPCODELISTING_H

#include "ili/IR/OpcodeTable.h"

namespace ili::listing {

struct Listed {
  Op Opcode;
  uint32_t Targets;
  Signature Declared;
};

// The identifiers that Opcodes.def uses.
constexpr uint32_t X86 = makeMask(Target::X86_64);
constexpr uint32_t Arm = makeMask(Target::AArch64);
constexpr uint32_t Power = makeMask(Target::PPC64LE);
constexpr uint32_t RiscV = makeMask(Target::RISCV64);
constexpr uint32_t All = X86 | Arm | Power | RiscV;
constexpr OperandType NoOperands{};
constexpr OperandType Sym{OperandClass::Symbol};
constexpr OperandType Stc{OperandClass::Scalar};
constexpr OperandType Nme{OperandClass::Name};
constexpr OperandType Lnk{OperandClass::Link, Kind::Structural};
constexpr OperandType Xmm{OperandClass::Register, Kind::V128};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the initializer gives the length.
inline constexpr Listed Entries[] = {
#define link(ValueKind)                                                        \
  OperandType { OperandClass::Link, Kind::ValueKind }
#define reg(ValueKind)                                                         \
  OperandType { OperandClass::Register, Kind::ValueKind }
#define ILI_OPCODE(Name, Targets, Class, Result, Atomic, ...)                  \
  {Op::Name,                                                                   \
   Targets,                                                                    \
   {OpClass::Class, Kind::Result, Atomicity::Atomic, {{__VA_ARGS__}}}},
#define ILI_VARIANT ILI_OPCODE
#include "ili/IR/Opcodes.def"
#undef link
#undef reg
};

} // namespace ili::listing

#endif
