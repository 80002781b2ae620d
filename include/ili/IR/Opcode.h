// Opcodes, their signatures, and the properties that are derived from those.
#ifndef ILI_IR_OPCODE_H
#define ILI_IR_OPCODE_H

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace ili {

/// A host-independent opcode. The number that a node stores is an index into
/// the host's OpcodeTable, and equals this value only in the built-in tables.
enum class Op : uint16_t {
  Invalid,
#define ILI_OPCODE(Name, ...) Name,
#include "ili/IR/Opcodes.def"
  /// An opcode of a vendor's fork. Only its signature is known.
  Foreign
};

/// Flang's ILTY_KIND.
enum class OpClass : uint8_t {
  None,
  Arithmetic,
  Branch,
  Constant,
  Define,
  Load,
  Move,
  Other,
  Call,
  Store,
  PackedLoad,
  PackedStore
};

enum class Atomicity : uint8_t { None, Fence, Update, CompareExchange };

/// The register class of a node's result, of a link or of a register operand
/// (Flang's ILIA_RESULT). IR and KR are 32-bit and 64-bit integers, AR is an
/// address, HP, SP, DP and QP are reals, and CS, CD and CQ are complex values.
enum class Kind : uint8_t {
  /// The node has no result.
  Terminal,
  /// An untyped link, such as an element of an argument list.
  Structural,
  IR,
  HP,
  SP,
  DP,
  AR,
  KR,
  CC,
  FCC,
  QP,
  CS,
  CD,
  CQ,
  V128,
  V256,
  V512,
  X87,
  DD,
  F128,
  // The remaining kinds subdivide Flang's, so that the test of a link's kind
  // also checks the structure of calls and of multi-node operations.
  Call,
  GenericCall,
  Arguments,
  GenericArguments,
  HiddenResult,
  EndOfList,
  SingleSinCos,
  DoubleSinCos,
  CmpxchgDestination
};
constexpr unsigned FlangKindCount = static_cast<unsigned>(Kind::F128) + 1;

using KindSet = uint32_t;
constexpr KindSet EveryKind = ~KindSet{0};

/// Returns a mask with the bit of each of \p Members set.
template <class... Ts> constexpr uint32_t makeMask(Ts... Members) {
  return (uint32_t{0} | ... | (uint32_t{1} << static_cast<unsigned>(Members)));
}

enum class OperandClass : uint8_t {
  None,
  Symbol,
  Scalar,
  Name,
  Register,
  Link
};

struct OperandType {
  OperandClass Class = OperandClass::None;
  /// For links and registers. A Structural link is Flang's plain `lnk`.
  Kind ValueKind = Kind::Terminal;
};

constexpr unsigned MaxOperands = 5;
/// Operands are numbered from 1, as in Flang. The alternate has this number.
constexpr unsigned AltOperand = MaxOperands + 1;
constexpr unsigned MaxOpcodeName = 31;

/// Whether the bridge (flang2's translation of ILI to LLVM IR) handles an
/// opcode. Only the plugin and its snapshots record this; for a plain dump,
/// upstream's bridge is assumed.
enum class BridgeSupport : uint8_t { AsUpstream, Bridged, Unbridged };

/// An opcode as the compiler's table declares it.
struct Signature {
  OpClass Class = OpClass::None;
  Kind Result = Kind::Terminal;
  Atomicity Atomic = Atomicity::None;
  std::array<OperandType, MaxOperands> Operands{};
  BridgeSupport Bridge = BridgeSupport::AsUpstream;
};

/// The category of an opcode, by which rules select the nodes to check.
enum class Role : uint8_t {
  /// Arithmetic, and any other opcode that only has links to check.
  Plain,
  Constant,
  /// ACON.
  Address,
  Load,
  Store,
  /// An atomic read-modify-write or compare-and-exchange.
  AtomicUpdate,
  Compare,
  Branch,
  Call,
  /// GJSR and GJSRA, the ABI-independent alternate of a call.
  GenericCall,
  Argument,
  GenericArgument,
  /// DFR*, which reads a call's result.
  Result,
  /// MV*, which sets the routine's result.
  ResultMove,
  /// CSE*, which reuses an earlier value.
  CSE,
  /// The CMPXCHG_* helpers.
  CmpxchgPart,
  /// Anything else with a symbol, a name or a memory order.
  Other
};
constexpr unsigned RoleCount = static_cast<unsigned>(Role::Other) + 1;

/// The properties of an opcode. An operand number is 0 if the opcode has no
/// such operand, and bit N - 1 of a mask represents operand N.
struct OpcodeInfo {
  /// The kinds that each link accepts. The last element is for the alternate.
  std::array<KindSet, AltOperand> OperandKinds{};
  /// The kinds that the result satisfies.
  KindSet ResultKinds = EveryKind;
  /// The memory sizes or condition codes that CodeOperand may hold.
  uint32_t ValidCodes = 0;
  Op Opcode = Op::Invalid;
  Role NodeRole = Role::Plain;
  uint8_t LinkMask = 0;
  uint8_t SymbolMask = 0;
  uint8_t NameMask = 0;
  uint8_t OperandCount = 0;
  uint8_t CodeOperand = 0;
  uint8_t AddressOperand = 0;
  uint8_t NextArgumentOperand = 0;
  /// An unconditional branch.
  bool IsJump = false;
  /// The bridge cannot translate the opcode itself.
  bool NeedsAlternate = false;
  /// In the table for Target::Any: some target lacks the last operand.
  bool IsLastOperandOptional = false;
  Signature Declared;
  uint8_t NameLength = 0;
  std::array<char, MaxOpcodeName + 1> Name{};

  constexpr bool isValid() const { return Opcode != Op::Invalid; }
  constexpr std::string_view getName() const {
    return {Name.data(), NameLength};
  }
  constexpr OperandType getOperand(unsigned Number) const {
    return Declared.Operands[Number - 1];
  }
};

/// These return Flang's spelling, such as `ir`, `arth` or `arlnk`.
std::string_view getSpelling(Kind);
std::string_view getSpelling(OpClass);
std::string_view getSpelling(Atomicity);
std::string_view getSpelling(OperandType);

} // namespace ili

#endif
