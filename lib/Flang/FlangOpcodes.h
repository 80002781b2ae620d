// The host's opcode table and profile, computed at compile time from the files
// that its build generates. Like FlangHeaders.h, include this file last.
#ifndef ILI_LIB_FLANG_FLANGOPCODES_H
#define ILI_LIB_FLANG_FLANGOPCODES_H

#include "IR/OpcodeRow.h"
#include "Target/HostProfile.h"

#include "Flang/FlangHeaders.h"

namespace ili::flang {

// Defines a second `ilis`, which is only used in constant expressions and so
// is not emitted.
namespace generated {
constexpr
#include "ilinfodf.h"
} // namespace generated

/// Flang's name for each kind as a result, and as a link and a register.
struct KindNames {
  Kind ValueKind;
  int Result;
  int Link;
  int Register;
};
constexpr int None = -1;
#ifndef ILIO_QP
#define ILIO_QP None
#endif
constexpr std::array<KindNames, FlangKindCount> Kinds = {{
    {Kind::Terminal, ILIA_TRM, None, None},
    {Kind::Structural, ILIA_LNK, ILIO_LNK, None},
    {Kind::IR, ILIA_IR, ILIO_IRLNK, ILIO_IR},
    {Kind::HP, ILIA_HP, ILIO_HPLNK, ILIO_HP},
    {Kind::SP, ILIA_SP, ILIO_SPLNK, ILIO_SP},
    {Kind::DP, ILIA_DP, ILIO_DPLNK, ILIO_DP},
    {Kind::AR, ILIA_AR, ILIO_ARLNK, ILIO_AR},
    {Kind::KR, ILIA_KR, ILIO_KRLNK, ILIO_KR},
    {Kind::CC, ILIA_CC, None, None},
    {Kind::FCC, ILIA_FCC, None, None},
    {Kind::QP, ILIA_QP, ILIO_QPLNK, ILIO_QP},
    {Kind::CS, ILIA_CS, ILIO_CSLNK, ILIO_CS},
    {Kind::CD, ILIA_CD, ILIO_CDLNK, ILIO_CD},
    {Kind::CQ, ILIA_CQ, ILIO_CQLNK, None},
    {Kind::V128, ILIA_128, ILIO_128LNK, ILIO_XMM},
    {Kind::V256, ILIA_256, ILIO_256LNK, None},
    {Kind::V512, ILIA_512, ILIO_512LNK, None},
    {Kind::X87, ILIA_X87, ILIO_X87LNK, ILIO_X87},
    {Kind::DD, ILIA_DOUBLEDOUBLE, ILIO_DOUBLEDOUBLELNK, ILIO_DOUBLEDOUBLE},
    {Kind::F128, ILIA_FLOAT128, ILIO_FLOAT128LNK, ILIO_FLOAT128},
}};

/// A kind that only a fork has is treated as a plain `lnk`.
constexpr OperandType convertOperandType(int Flag) {
  if (Flag == ILIO_SYM || Flag == ILIO_OFF)
    return {OperandClass::Symbol};
  if (Flag == ILIO_NME)
    return {OperandClass::Name};
  for (const KindNames &Names : Kinds) {
    if (Flag == Names.Link)
      return {OperandClass::Link, Names.ValueKind};
    if (Flag == Names.Register)
      return {OperandClass::Register, Names.ValueKind};
  }
  return Flag >= ILIO_LNK ? OperandType{OperandClass::Link, Kind::Structural}
                          : OperandType{OperandClass::Scalar};
}

constexpr Kind convertResultKind(int Result) {
  for (const KindNames &Names : Kinds)
    if (Result == Names.Result)
      return Names.ValueKind;
  return Kind::Structural;
}

static_assert(static_cast<int>(OpClass::Arithmetic) == ILTY_ARTH &&
                  static_cast<int>(OpClass::Call) == ILTY_PROC &&
                  static_cast<int>(OpClass::PackedStore) == ILTY_PSTORE,
              "OpClass is numbered as ILTY_KIND is");
static_assert(MAX_OPNDS == MaxOperands, "a node has five operands");
static_assert(GARB_COLLECTED == DeletedOpcode);

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the file determines the length.
constexpr std::string_view BridgedNames[] = {
    "",
#include "ili-bridged.def"
};

constexpr bool HasUnknownBridge = std::size(BridgedNames) == 1;

/// Indexed by Op. All opcodes that only a fork has share the row Op::Foreign.
constexpr auto IsBridged = [] {
  std::array<bool, opinfo::KnownOpcodeCount + 1> Result{};
  for (const std::string_view Name : BridgedNames)
    Result[static_cast<unsigned>(opinfo::findOpcode(Name))] = true;
  return Result;
}();

constexpr OpcodeInfo makeOpcodeInfo(size_t Opcode) {
  // Flang's macros now read the constant table.
  using generated::ilis;
  Signature Declared;
  Declared.Class = IL_TYPE(Opcode) <= ILTY_PSTORE
                       ? static_cast<OpClass>(IL_TYPE(Opcode))
                       : OpClass::Other;
  Declared.Result = convertResultKind(IL_RES(Opcode));
  if (IL_IS_CMPXCHG(Opcode))
    Declared.Atomic = Atomicity::CompareExchange;
  else if (IL_IS_ATOMICRMW(Opcode))
    Declared.Atomic = Atomicity::Update;
  else if (IL_HAS_FENCE(Opcode))
    Declared.Atomic = Atomicity::Fence;
  for (int Slot = 0; Slot < IL_OPRS(Opcode); ++Slot)
    Declared.Operands[Slot] = convertOperandType(ilis[Opcode].oprflag[Slot]);
  const Op BuiltinOpcode = opinfo::findOpcode(IL_NAME(Opcode));
  Declared.Bridge = IsBridged[static_cast<unsigned>(BuiltinOpcode)]
                        ? BridgeSupport::Bridged
                        : BridgeSupport::Unbridged;
  return describeOpcode(BuiltinOpcode, IL_NAME(Opcode), Declared);
}

constexpr auto Rows = [] {
  std::array<OpcodeInfo, std::size(generated::ilis)> Result{};
  for (size_t Opcode = 1; Opcode < Result.size(); ++Opcode)
    Result[Opcode] = makeOpcodeInfo(Opcode);
  return Result;
}();

constexpr uint32_t HostTraits =
#ifdef OMP_OFFLOAD_LLVM
    HostTrait::Offload |
#endif
#include "ili-host-traits.def"
    ;

} // namespace ili::flang

#endif
