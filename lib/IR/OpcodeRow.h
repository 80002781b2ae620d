// Derives an OpcodeInfo from the opcode's name and signature. The default table
// and the plugin's table are computed at compile time, to save start-up time.
#ifndef ILI_LIB_IR_OPCODEROW_H
#define ILI_LIB_IR_OPCODEROW_H

#include "IR/BridgeSupport.h"
#include "ili/IR/Codes.h"
#include "ili/IR/Opcode.h"

namespace ili {
namespace opinfo {

constexpr unsigned KnownOpcodeCount = static_cast<unsigned>(Op::Foreign);

template <class... Ts> constexpr bool isOneOf(Op Opcode, Ts... Candidates) {
  return ((Opcode == Candidates) || ...);
}

/// Names are character arrays because pointers would need relocating.
using NameArray =
    std::array<std::array<char, MaxOpcodeName + 1>, KnownOpcodeCount>;
inline constexpr NameArray Names = {{
    {""},
#define ILI_OPCODE(Name, ...) {#Name},
#include "ili/IR/Opcodes.def"
}};

constexpr std::string_view getOpcodeName(Op Opcode) {
  // The enumerator cannot be spelled NULL.
  return Opcode == Op::Null ? "NULL"
                            : Names[static_cast<unsigned>(Opcode)].data();
}

constexpr Op findOpcode(std::string_view Name) {
  unsigned Low = 1;
  unsigned High = KnownOpcodeCount;
  while (Low < High) {
    const unsigned Middle = (Low + High) / 2;
    const int Order = Name.compare(getOpcodeName(static_cast<Op>(Middle)));
    if (Order == 0)
      return static_cast<Op>(Middle);
    if (Order < 0)
      High = Middle;
    else
      Low = Middle + 1;
  }
  return Op::Foreign;
}

inline constexpr std::array<bool, KnownOpcodeCount + 1> IsTranslated = [] {
  std::array<bool, KnownOpcodeCount + 1> Result{};
  for (const Op Opcode : bridge::Values)
    Result[static_cast<unsigned>(Opcode)] = true;
  // A fork is assumed to translate its own opcodes.
  Result[KnownOpcodeCount] = true;
  return Result;
}();

constexpr bool isTranslated(const OpcodeInfo &Info) {
  for (const Op Opcode : bridge::StoredValues)
    if (Info.Opcode == Opcode)
      return true;
  return Info.Declared.Bridge == BridgeSupport::AsUpstream
             ? IsTranslated[static_cast<unsigned>(Info.Opcode)]
             : Info.Declared.Bridge == BridgeSupport::Bridged;
}

constexpr bool startsWith(const OpcodeInfo &Info, std::string_view Prefix) {
  return Info.getName().substr(0, Prefix.size()) == Prefix;
}

/// Returns the address operand of a load, store or atomic update, or 0. An nme
/// operand always follows it.
constexpr uint8_t findAddressOperand(const OpcodeInfo &Info) {
  const Signature &Declared = Info.Declared;
  const bool IsLoad = Declared.Class == OpClass::Load;
  if (!IsLoad && Declared.Class != OpClass::Store &&
      Declared.Atomic < Atomicity::Update && Info.Opcode != Op::STSPSP)
    return 0;
  const uint8_t Address = IsLoad ? 1 : 2;
  return Info.getOperand(Address).ValueKind == Kind::AR &&
                 Info.getOperand(Address + 1).Class == OperandClass::Name
             ? Address
             : 0;
}

constexpr bool isCompare(Op Opcode) {
  return isOneOf(Opcode, Op::ICMP, Op::UICMP, Op::KCMP, Op::UKCMP, Op::ACMP,
                 Op::HFCMP, Op::FCMP, Op::DCMP, Op::QCMP, Op::X87CMP,
                 Op::FLOAT128CMP, Op::DOUBLEDOUBLECMP, Op::ICMPZ, Op::UICMPZ,
                 Op::KCMPZ, Op::UKCMPZ, Op::ACMPZ, Op::HFCMPZ, Op::FCMPZ,
                 Op::DCMPZ, Op::QCMPZ, Op::SCMPLXCMP, Op::DCMPLXCMP);
}

constexpr Role classifyDefine(const OpcodeInfo &Info) {
  if (isOneOf(Info.Opcode, Op::GARG, Op::GARGRET))
    return Role::GenericArgument;
  if (Info.Declared.Result == Kind::Structural && Info.LinkMask != 0 &&
      !isOneOf(Info.Opcode, Op::GENARG, Op::GENARG2))
    return Role::Argument;
  if (startsWith(Info, "DFR") ||
      isOneOf(Info.Opcode, Op::X87RESULT, Op::FLOAT128RESULT,
              Op::DOUBLEDOUBLERESULT))
    return Role::Result;
  if (isOneOf(Info.Opcode, Op::X87RETURN, Op::FLOAT128RETURN,
              Op::DOUBLEDOUBLERETURN))
    return Role::ResultMove;
  return Role::Plain;
}

constexpr Role classifyOpcode(const OpcodeInfo &Info) {
  const Op Opcode = Info.Opcode;
  if (Info.AddressOperand == 1)
    return Role::Load;
  if (Info.AddressOperand == 2)
    return Info.Declared.Atomic >= Atomicity::Update ? Role::AtomicUpdate
                                                     : Role::Store;
  switch (Info.Declared.Class) {
  case OpClass::Branch:
    return Role::Branch;
  case OpClass::Define:
    return classifyDefine(Info);
  case OpClass::Constant:
    if (Opcode == Op::ACON)
      return Role::Address;
    return Info.Declared.Result != Kind::AR && Info.SymbolMask == 1
               ? Role::Constant
               : Role::Plain;
  case OpClass::Call:
    if (isOneOf(Opcode, Op::JSR, Op::JSRA, Op::QJSR))
      return Role::Call;
    return isOneOf(Opcode, Op::GJSR, Op::GJSRA) ? Role::GenericCall
                                                : Role::Plain;
  case OpClass::Move:
    return startsWith(Info, "MV") ? Role::ResultMove : Role::Plain;
  case OpClass::Arithmetic:
    if (startsWith(Info, "CSE") ||
        isOneOf(Opcode, Op::X87CSE, Op::FLOAT128CSE, Op::DOUBLEDOUBLECSE))
      return Role::CSE;
    return isCompare(Opcode) ? Role::Compare : Role::Plain;
  default:
    return startsWith(Info, "CMPXCHG_") ? Role::CmpxchgPart : Role::Plain;
  }
}

constexpr uint32_t getValidSizes(const OpcodeInfo &Info) {
  // These move a whole vector register, whatever their kind says.
  if (isOneOf(Info.Opcode, Op::LDQ, Op::LDQU, Op::STQ, Op::STQU))
    return makeMask(Float16);
  if (isOneOf(Info.Opcode, Op::LD256, Op::LD256A, Op::LD256U, Op::ST256,
              Op::ST256U))
    return makeMask(Float32);
  if (Info.Opcode == Op::Foreign)
    return 0;
  switch (Info.AddressOperand == 1 ? Info.Declared.Result
                                   : Info.getOperand(1).ValueKind) {
  case Kind::IR:
    return makeMask(SignedByte, SignedHalf, SignedWord, UnsignedByte,
                    UnsignedHalf, UnsignedWord);
  case Kind::KR:
    return makeMask(Integer8, SignedLong, UnsignedLong);
  case Kind::AR:
    return makeMask(Pointer8, Integer8, SignedLong, UnsignedLong);
  case Kind::HP:
    return makeMask(Float2);
  case Kind::SP:
    return makeMask(Float4);
  case Kind::DP:
  case Kind::CS:
    return makeMask(Float8);
  case Kind::QP:
  case Kind::CD:
  case Kind::F128:
    return makeMask(Float16);
  case Kind::CQ:
    // The size of one component is accepted, since the bridge only derives the
    // alignment from it.
    return makeMask(Float32, Float16);
  case Kind::X87:
    return makeMask(Float10);
  case Kind::DD:
    return makeMask(DoubleDouble);
  default:
    // A vector access has a dtype instead, and no size is defined for 512 bits.
    return 0;
  }
}

constexpr void computeValidCodes(OpcodeInfo &Info) {
  uint8_t Scalar = 1;
  while (Scalar <= Info.OperandCount &&
         Info.getOperand(Scalar).Class != OperandClass::Scalar)
    ++Scalar;
  if (Scalar > Info.OperandCount)
    return;
  if (Info.AddressOperand != 0) {
    Info.ValidCodes = getValidSizes(Info);
  } else if (Info.NodeRole == Role::Compare || Info.NodeRole == Role::Branch) {
    const bool IsInteger = (makeMask(Info.getOperand(1).ValueKind) &
                            makeMask(Kind::IR, Kind::KR, Kind::AR)) != 0;
    const unsigned MaxCode = Info.Opcode == Op::LCJMPZ ? NotEqual
                             : IsInteger               ? Greater
                                                       : LastRealCondition;
    Info.ValidCodes = (2U << MaxCode) - 2;
  }
  Info.CodeOperand = Info.ValidCodes != 0 ? Scalar : 0;
}

constexpr KindSet getResultKinds(const OpcodeInfo &Info) {
  switch (Info.Opcode) {
  case Op::ACCLDSYM:
    return EveryKind;
  case Op::Null:
    return makeMask(Kind::EndOfList);
  case Op::GARGRET:
    return makeMask(Kind::HiddenResult);
  case Op::FSINCOS:
    return makeMask(Kind::SingleSinCos);
  case Op::DSINCOS:
    return makeMask(Kind::DoubleSinCos);
  case Op::CMPXCHG_DST:
    return makeMask(Kind::CmpxchgDestination);
  case Op::KERNELNEST:
  case Op::KERNELBLOCK:
  case Op::KERNELGRID:
  case Op::KERNELSTREAM:
  case Op::KERNELDEVICE:
    // Flang declares these as terminals, but links them into a list.
    return makeMask(Kind::Terminal, Kind::Structural);
  default:
    break;
  }
  switch (Info.NodeRole) {
  case Role::Call:
    return makeMask(Kind::Call);
  case Role::GenericCall:
    return makeMask(Kind::GenericCall);
  case Role::Argument:
    return makeMask(Kind::Arguments);
  case Role::GenericArgument:
    return makeMask(Kind::GenericArguments);
  default:
    return makeMask(Info.Declared.Result);
  }
}

/// Includes Structural, which is the result kind of vector operations.
constexpr KindSet ValueKinds =
    (1U << FlangKindCount) - 1 - makeMask(Kind::Terminal);
constexpr KindSet ArgumentList = makeMask(Kind::Arguments, Kind::EndOfList);
constexpr KindSet GenericList =
    makeMask(Kind::GenericArguments, Kind::EndOfList);

constexpr KindSet getAcceptedKinds(const OpcodeInfo &Info, unsigned Operand) {
  if (Operand == Info.NextArgumentOperand)
    return Info.NodeRole == Role::Argument ? ArgumentList : GenericList;
  if (Operand == 2 && Info.NodeRole == Role::Call)
    return ArgumentList;
  if (Operand == 2 && Info.NodeRole == Role::GenericCall)
    return GenericList | makeMask(Kind::HiddenResult);
  if (Operand == 2 && Info.Declared.Atomic == Atomicity::CompareExchange)
    return makeMask(Kind::CmpxchgDestination);
  if (Info.NodeRole == Role::Result)
    return makeMask(Kind::Call);
  if (Info.NodeRole == Role::GenericArgument)
    return Info.Opcode == Op::GARGRET ? makeMask(Kind::AR) : ValueKinds;
  if (isOneOf(Info.Opcode, Op::FNSIN, Op::FNCOS))
    return makeMask(Kind::SingleSinCos);
  if (isOneOf(Info.Opcode, Op::DNSIN, Op::DNCOS))
    return makeMask(Kind::DoubleSinCos);
  const Kind DeclaredKind = Info.getOperand(Operand).ValueKind;
  return DeclaredKind == Kind::Structural
             ? ValueKinds | ArgumentList | GenericList | makeMask(Kind::Call)
             : makeMask(DeclaredKind);
}

constexpr void computeOperandMasks(OpcodeInfo &Info) {
  for (const OperandType Operand : Info.Declared.Operands) {
    if (Operand.Class == OperandClass::None)
      break;
    const auto Bit = static_cast<uint8_t>(1U << Info.OperandCount++);
    if (Operand.Class == OperandClass::Link)
      Info.LinkMask |= Bit;
    else if (Operand.Class == OperandClass::Symbol)
      Info.SymbolMask |= Bit;
    else if (Operand.Class == OperandClass::Name)
      Info.NameMask |= Bit;
  }
}

} // namespace opinfo

/// Returns a row with only a name and a signature, for which isValid() is
/// false.
constexpr OpcodeInfo makeInvalidOpcodeInfo(std::string_view Name,
                                           const Signature &Declared) {
  OpcodeInfo Info;
  for (const char Letter : Name.substr(0, MaxOpcodeName))
    Info.Name[Info.NameLength++] = Letter;
  Info.Declared = Declared;
  return Info;
}

constexpr OpcodeInfo describeOpcode(Op Opcode, std::string_view Name,
                                    const Signature &Declared) {
  OpcodeInfo Info = makeInvalidOpcodeInfo(Name, Declared);
  Info.Opcode = Opcode;
  opinfo::computeOperandMasks(Info);
  Info.AddressOperand = opinfo::findAddressOperand(Info);
  Info.NodeRole = opinfo::classifyOpcode(Info);
  if (Info.NodeRole == Role::Plain &&
      (Info.SymbolMask != 0 || Info.NameMask != 0 || Opcode == Op::FENCE))
    Info.NodeRole = Role::Other;
  if (Info.NodeRole == Role::Argument || Info.NodeRole == Role::GenericArgument)
    Info.NextArgumentOperand = (Info.LinkMask & 2) != 0 ? 2 : 3;
  opinfo::computeValidCodes(Info);

  Info.ResultKinds = opinfo::getResultKinds(Info);
  for (unsigned Operand = 1; Operand <= Info.OperandCount; ++Operand)
    if (Info.getOperand(Operand).Class == OperandClass::Link)
      Info.OperandKinds[Operand - 1] = opinfo::getAcceptedKinds(Info, Operand);
  Info.OperandKinds[AltOperand - 1] = EveryKind;

  Info.NeedsAlternate = (Info.ResultKinds & opinfo::ValueKinds) != 0 &&
                        Declared.Result != Kind::Terminal &&
                        !opinfo::isTranslated(Info);
  Info.IsJump =
      Info.NodeRole == Role::Branch &&
      opinfo::isOneOf(Opcode, Op::JMP, Op::JMPA, Op::JMPT, Op::JMPM, Op::JMPMK);
  return Info;
}

} // namespace ili

#endif
