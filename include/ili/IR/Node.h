// A bounds-checked handle to an ILI node.
#ifndef ILI_IR_NODE_H
#define ILI_IR_NODE_H

#include "ili/IR/Codes.h"
#include "ili/IR/OpcodeTable.h"
#include "ili/IR/View.h"

namespace ili {

inline std::string_view str(Text String) { return {String.Data, String.Size}; }
inline Text toText(std::string_view String) {
  return {String.data(), String.size()};
}

/// Iterates over the operand numbers in a mask, in ascending order. Bit N - 1
/// represents operand N.
class OperandRange {
public:
  OperandRange() = default;
  explicit OperandRange(unsigned Mask) : Mask(Mask) {}
  OperandRange begin() const { return *this; }
  static OperandRange end() { return OperandRange(0); }
  bool empty() const { return Mask == 0; }
  bool operator!=(OperandRange RHS) const { return Mask != RHS.Mask; }
  unsigned operator*() const { return static_cast<unsigned>(getIndex()) + 1; }
  /// Returns the operand number minus 1.
  size_t getIndex() const { return static_cast<size_t>(__builtin_ctzll(Mask)); }
  void operator++() { Mask &= Mask - 1; }

private:
  unsigned Mask;
};

/// Every accessor is safe on malformed IR. A null or out-of-range id gives a
/// handle for which isValid() is false, with Role::Plain and no links.
class Node {
public:
  Node(const View &IR, NodeId Id)
      : IR(&IR), Operands(IR.Nodes.Base + IR.Nodes.Operands[0]),
        Info(IR.Opcodes.Rows), Id(Id) {
    if (!exists())
      return;
    const char *Record = IR.Nodes.getRecord(Id);
    Operands = Record + IR.Nodes.Operands[0];
    Info = &getOpcodeInfo(IR.Opcodes,
                          readField<uint16_t>(Record, IR.Nodes.Opcode));
  }
  /// Leaves the handle uninitialized.
  Node() = default;

  NodeId getId() const { return Id; }
  const View &getView() const { return *IR; }
  const Symbols &getSymbols() const { return *IR->Names; }
  const OpcodeInfo &getInfo() const { return *Info; }
  /// Returns true if the id is in range, whatever the opcode.
  bool exists() const { return IR->Nodes.contains(Id); }
  /// Returns true if the node exists and its opcode is in the table.
  bool isValid() const { return Info->isValid(); }

  /// Returns the host's number for the opcode.
  uint16_t getRawOpcode() const {
    return readField<uint16_t>(getRecord(), IR->Nodes.Opcode);
  }
  Op getOpcode() const { return Info->Opcode; }
  Role role() const { return Info->NodeRole; }
  OpClass getOpClass() const { return Info->Declared.Class; }
  Kind getKind() const { return Info->Declared.Result; }
  /// Returns true if the opcode is one of \p Opcodes.
  template <class... Ops> bool is(Ops... Opcodes) const {
    return ((getOpcode() == Opcodes) || ...);
  }
  bool isAtomic() const { return Info->Declared.Atomic != Atomicity::None; }

  /// \p Number is from 1 to AltOperand.
  int32_t getOperand(unsigned Number) const {
    return Number == AltOperand
               ? readField<int32_t>(getRecord(),
                                    IR->Nodes.Operands[AltOperand - 1])
               : getDeclaredOperand(Number);
  }
  /// \p Number is from 1 to MaxOperands.
  int32_t getDeclaredOperand(size_t Number) const {
    return readField<int32_t>(Operands + (Number - 1) * sizeof(int32_t), 0);
  }
  NodeId getLinkId(unsigned Number) const {
    return static_cast<NodeId>(getOperand(Number));
  }
  Node getLink(unsigned Number) const { return {*IR, getLinkId(Number)}; }
  /// The alternate is a lowered form that the bridge translates instead.
  bool hasAlternate() const { return getOperand(AltOperand) != 0; }
  Node getAlternate() const { return getLink(AltOperand); }
  /// Returns the operands that are links, including the alternate if present.
  unsigned getLinkMask() const {
    return Info->LinkMask |
           (isValid() && hasAlternate() ? 1U << (AltOperand - 1) : 0);
  }
  OperandRange linkOperands() const { return OperandRange(getLinkMask()); }

  // The following apply to loads, stores and atomic updates.

  unsigned getAddressOperand() const { return role() == Role::Load ? 1 : 2; }
  Node getAddress() const { return getLink(getAddressOperand()); }
  /// Returns the index of the nme, which describes the accessed object.
  int32_t getName() const { return getOperand(getAddressOperand() + 1); }
  /// Returns the kind of the value that is read or written.
  Kind getAccessKind() const {
    return role() == Role::Load ? getKind() : Info->getOperand(1).ValueKind;
  }
  /// Returns 0 if the size is unknown.
  unsigned getAccessBytes() const {
    if (getAccessKind() == Kind::AR)
      return 8;
    if (getAccessKind() == Kind::CQ)
      return 32;
    return Info->CodeOperand != 0 ? getSizeInBytes(getCode()) : 0;
  }

  /// Returns the MemorySize or Condition in OpcodeInfo::CodeOperand, which must
  /// not be 0. An atomic operation keeps other fields in the upper bytes.
  int32_t getCode() const {
    const int32_t Value = getDeclaredOperand(Info->CodeOperand);
    return isAtomic() ? Value & 0xFF : Value;
  }
  /// Returns true if the opcode does not allow the value of getCode().
  bool hasInvalidCode() const {
    if (Info->CodeOperand == 0)
      return false;
    const auto Code = static_cast<uint32_t>(getCode());
    return Code >= 32 || (Info->ValidCodes >> Code & 1) == 0;
  }

  /// Returns true for an element of a call's linked list of arguments.
  bool isArgument() const { return Info->NextArgumentOperand != 0; }
  Node getNextArgument() const {
    return getLink(Info->NextArgumentOperand == 2 ? 2 : 3);
  }

private:
  friend class Walk;

  /// For a node that the caller has already decoded.
  Node(const View &IR, NodeId Id, const char *Operands, const OpcodeInfo &Info)
      : IR(&IR), Operands(Operands), Info(&Info), Id(Id) {}
  const char *getRecord() const { return Operands - IR->Nodes.Operands[0]; }

  const View *IR;
  /// The address of operand 1. The five operands are contiguous.
  const char *Operands;
  const OpcodeInfo *Info;
  NodeId Id;
};

} // namespace ili

#endif
