#include "Dump/OpcodeInference.h"

#include "IR/OpcodeRow.h"
#include "ili/IR/Node.h"

namespace ili {
namespace {

/// Skips an operand and returns its class. NodeParser parses its value.
OperandClass takeOperand(Cursor &Line) {
  uint32_t Number = 0;
  Line.skipBlanks();
  if (Line.take('{')) {
    Line.skipToEither('}', '}');
    Line.take('}');
    return OperandClass::Scalar;
  }
  if (!Line.takeSigned(Number)) {
    const std::string_view Word = Line.takeWord();
    const bool IsRegister = contains(Word, "(");
    if (IsRegister && Word.back() != ')')
      Line.skipToEither(')', ')');
    Line.take(')');
    return IsRegister || startsWith(Word, "xmm") ? OperandClass::Register
                                                 : OperandClass::Scalar;
  }
  if (Line.take('^'))
    return Line.take("-alt") ? OperandClass::None : OperandClass::Link;
  if (!Line.take('~'))
    return OperandClass::Scalar;
  const bool IsName = Line.take(" <");
  if (std::string_view Contents; IsName || Line.take('<'))
    Line.takeBracketed(Contents);
  return IsName ? OperandClass::Name : OperandClass::Symbol;
}

std::optional<Signature> takeOperands(Cursor Line) {
  Signature Result;
  for (unsigned Slot = 0; !Line.takeEndOfLine(); ++Slot) {
    const OperandClass Class = takeOperand(Line);
    if (Class == OperandClass::None)
      break;
    if (Slot == MaxOperands)
      return std::nullopt;
    Result.Operands[Slot] = {
        Class, Class == OperandClass::Link ? Kind::Structural : Kind::IR};
    // A name follows its address.
    if (Class == OperandClass::Name && Slot != 0 &&
        Result.Operands[Slot - 1].Class == OperandClass::Link)
      Result.Operands[Slot - 1].ValueKind = Kind::AR;
  }
  return Result;
}

/// Infers the opcode class from the statement flags and Flang's opcode
/// prefixes.
void inferClass(Signature &Result, llvm::StringRef Name,
                std::optional<uint32_t> RootFlags) {
  const uint32_t Flags = RootFlags.value_or(0);
  const bool HasRegister = Result.Operands[1].Class == OperandClass::Register;
  // The result kind is not printed. makePermissiveInfo() overrides this
  // default.
  Result.Result = RootFlags ? Kind::Terminal : Kind::IR;
  Result.Class = OpClass::Arithmetic;
  if ((Flags & makeMask(StatementFlag::Branches)) != 0) {
    Result.Class = OpClass::Branch;
  } else if ((Flags & makeMask(StatementFlag::Stores)) != 0) {
    Result.Class = OpClass::Store;
  } else if (startsWith(Name, "DFR")) {
    Result.Class = OpClass::Define;
  } else if (startsWith(Name, "MV") && HasRegister) {
    Result.Class = OpClass::Move;
  } else if (const unsigned ChainSlot = HasRegister ? 2 : 1;
             startsWith(Name, HasRegister ? "DA" : "ARG") &&
             Result.Operands[ChainSlot].Class == OperandClass::Link) {
    Result.Class = OpClass::Define;
    Result.Result = Kind::Structural;
  } else if (startsWith(Name, "LD")) {
    Result.Class = OpClass::Load;
  }
}

OpcodeInfo makePermissiveInfo(std::string_view Name,
                              const Signature &Inferred) {
  OpcodeInfo Info = describeOpcode(Op::Foreign, Name, Inferred);
  Info.ResultKinds = EveryKind;
  // A scalar may be printed as a condition or a size.
  for (unsigned Operand = Info.OperandCount; Operand != 0; --Operand)
    if (Info.getOperand(Operand).Class == OperandClass::Scalar)
      Info.CodeOperand = static_cast<uint8_t>(Operand);
  Info.ValidCodes = Info.CodeOperand != 0 ? ~0U : 0;
  return Info;
}

} // namespace

void OpcodeInference::beginRoutine() {
  RootFlags.clear();
  // Each routine is read independently of those before it.
  RowBySignature.clear();
  Rows.resize(std::min<size_t>(Rows.size(), KnownOpcodes.Count));
}

std::optional<uint32_t> OpcodeInference::getRootFlags(const Store &IR,
                                                      NodeId Id) {
  if (RootFlags.empty())
    for (const StatementRecord &Stmt : IR.Statements)
      RootFlags.emplace(Stmt.Root, Stmt.Flags);
  const auto It = RootFlags.find(Id);
  return It != RootFlags.end() ? std::optional(It->second) : std::nullopt;
}

std::optional<uint16_t> OpcodeInference::inferOpcode(Store &IR,
                                                     std::string_view Name,
                                                     Cursor Operands) {
  std::optional<Signature> Inferred = takeOperands(Operands);
  if (!Inferred || Name.size() > MaxOpcodeName ||
      Rows.size() >= OpcodeTableBuilder::MaxRows)
    return std::nullopt;
  inferClass(*Inferred, Name,
             getRootFlags(IR, static_cast<NodeId>(IR.Nodes.size())));

  std::string Key(Name);
  Key.append(" ")
      .append(getSpelling(Inferred->Class))
      .append(getSpelling(Inferred->Result));
  for (const OperandType Operand : Inferred->Operands)
    Key += static_cast<char>(Operand.Class);
  if (Rows.empty())
    Rows.assign(KnownOpcodes.Rows, KnownOpcodes.Rows + KnownOpcodes.Count);
  const auto [Entry, IsNew] =
      RowBySignature.emplace(std::move(Key), Rows.size());
  if (IsNew)
    Rows.push_back(makePermissiveInfo(Name, *Inferred));
  IR.Header.Opcodes = {Rows.data(), static_cast<uint32_t>(Rows.size())};
  return Entry->second;
}

} // namespace ili
