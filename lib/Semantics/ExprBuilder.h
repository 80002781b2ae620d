// Builds the expression that the compiler was asked for, without adding nodes
// to the routine.
#ifndef ILI_LIB_SEMANTICS_EXPRBUILDER_H
#define ILI_LIB_SEMANTICS_EXPRBUILDER_H

#include "ili/IR/Node.h"
#include "ili/Semantics/Refinement.h"

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace ili {

using OperandList = std::array<int32_t, MaxOperands>;

/// An opcode and its operands, held outside the routine's node array.
struct VirtualNode {
  Op Opcode;
  /// A constant holds the low and high halves of its value, not a symbol.
  OperandList Operands;
  /// If non-null, the node is a call of this function and has no opcode.
  const char *Callee = nullptr;

  static VirtualNode copyFrom(Node N) {
    return {N.getOpcode(),
            {N.getOperand(1), N.getOperand(2), N.getOperand(3), N.getOperand(4),
             N.getOperand(5)}};
  }
  int64_t getConstant() const {
    return int64_t{Operands[1]} * (int64_t{1} << 32) +
           static_cast<uint32_t>(Operands[0]);
  }
};

/// Owns virtual nodes, which may link to each other and to a routine's nodes.
class ExprBuilder {
public:
  /// The id of the first virtual node. It exceeds every real node id.
  static constexpr NodeId FirstId = 0x70000000;

  void clear() { Nodes.clear(); }
  int32_t add(Op Opcode, const OperandList &Operands) {
    Nodes.push_back({Opcode, Operands});
    return static_cast<int32_t>(FirstId + Nodes.size() - 1);
  }
  /// \p Callee must outlive the builder's nodes.
  int32_t addCall(const char *Callee, const OperandList &Arguments) {
    const int32_t Id = add(Op::Invalid, Arguments);
    Nodes.back().Callee = Callee;
    return Id;
  }
  /// Adds an ICON, a KCON, or an ACON of an absolute address.
  int32_t addConstant(Op Opcode, int64_t Number) {
    return add(Opcode, {static_cast<int32_t>(Number),
                        static_cast<int32_t>(Number >> 32)});
  }

  /// Returns null if \p Id is not a virtual node.
  const VirtualNode *find(NodeId Id) const {
    return Id - FirstId < Nodes.size() ? &Nodes[Id - FirstId] : nullptr;
  }

private:
  std::vector<VirtualNode> Nodes;
};

/// A temporary that a phase created to hold a copy of a memory location.
struct MemoryCopy {
  NodeId TemporaryAddress;
  NodeId SourceAddress;
  /// The MemorySize of the source. An integer is sign-extended.
  int32_t Size;
};

/// Asks whether Replacement refines Original. Either may be a virtual node.
struct RefinementQuery {
  const View &IR;
  const ExprBuilder &Builder;
  NodeId Original;
  NodeId Replacement;
  EvaluationMode Mode;
  /// Identifies loads by their address and size, instead of by node id.
  bool ModelsMemory = false;
  llvm::ArrayRef<MemoryCopy> Copies{};
  /// A preceding store, whose value is forwarded to loads of its address.
  NodeId ForwardedStore = 0;
};

} // namespace ili

#endif
