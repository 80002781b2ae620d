#include "Semantics/PolynomialHashCache.h"

#include "Semantics/Evaluator.h"

#include <utility>

namespace ili {
namespace {

enum class VariableKind : uint8_t { Node = 1, VirtualNode, Symbol, Truncation };

/// Returns the fixed pseudo-random value of a variable of the polynomials.
uint64_t hashVariable(VariableKind Category, uint64_t Id) {
  return hashCombine(
      hashCombine(hashCombine(0, static_cast<uint64_t>(Category)), Id), 0);
}

/// Returns true if hashOperation() applies. It does not for 32-bit arithmetic,
/// which wraps, or for an IKMV that implicitly truncates a 64-bit operand.
bool isHashedFromOperands(const OpSemantics &Semantics, Kind FirstOperandKind) {
  return PolynomialHashCache::isPolynomial(Semantics) ||
         (Semantics.is(Operation::Copy) && isInteger(Semantics.ResultKind) &&
          (Semantics.OperandKinds[0] != Kind::IR ||
           FirstOperandKind == Kind::IR));
}

uint64_t hashOperation(const OpSemantics &Semantics, uint64_t Left,
                       uint64_t Right) {
  return Semantics.ResultKind == Kind::IR &&
                 Semantics.OperandKinds[0] != Kind::IR
             ? PolynomialHashCache::hashTruncation(Left)
             : PolynomialHashCache::applyOperation(Semantics.Operation, Left,
                                                   Right);
}

uint64_t hashLeaf(Node Leaf, const OpSemantics &Semantics) {
  const Symbols &Names = *Leaf.getView().Names;
  if (Semantics.is(Operation::Address)) {
    const AddressConstant Address =
        Names.getAddressConstant(Leaf.getOperand(1));
    if (Address.Base != 0)
      return hashVariable(VariableKind::Symbol, Address.Base) + Address.Offset;
    if (Address.Kind == AddressConstant::Absolute)
      return Address.Offset;
  } else if (Semantics.is(Operation::Constant) &&
             isInteger(Semantics.ResultKind)) {
    if (const ConstantBits Bits = Names.getConstantBits(Leaf.getOperand(1));
        Bits.IsKnown)
      return truncateToKind(Semantics.ResultKind,
                            static_cast<int64_t>(Bits.Words[0]));
  }
  return hashVariable(VariableKind::Node, Leaf.getId());
}

} // namespace

uint64_t PolynomialHashCache::hashTruncation(uint64_t Operand) {
  return hashVariable(VariableKind::Truncation, Operand);
}

uint64_t PolynomialHashCache::computeHash(const View &IR, NodeId Root) {
  if (!IR.Nodes.contains(Root))
    return hashVariable(VariableKind::Node, Root);
  if (Size < IR.Nodes.Count) {
    // Enough for most routines, so that the vector is rarely reallocated.
    Hashes.reserve(size_t{1} << 15);
    Hashes.resize(Size = IR.Nodes.Count + 128);
  }
  for (NodeId Id = Root;;) {
    const Node N(IR, Id);
    const OpSemantics &Semantics = getSemantics(N.getInfo());
    const NodeId Left = N.getLinkId(1);
    const NodeId Right = Semantics.OperandCount > 1 ? N.getLinkId(2) : Left;
    uint64_t Hash = 0;
    // Follow only links to lower ids, which cannot form a cycle.
    if (Semantics.Operation < Operation::Copy || Left - 1 >= Id - 1 ||
        Right - 1 >= Id - 1 ||
        !isHashedFromOperands(Semantics, N.getLink(1).getKind())) {
      Hash = hashLeaf(N, Semantics);
    } else if (Hashes[Left] != 0 && Hashes[Right] != 0) {
      Hash = hashOperation(Semantics, (*this)[Left], (*this)[Right]);
    } else {
      Stack.push_back(std::exchange(Id, Hashes[Left] == 0 ? Left : Right));
      continue;
    }
    // A hash equal to EmptyKeyMask would read as "not cached", so hash this
    // node as a variable.
    Hashes[Id] =
        (Hash != EmptyKeyMask ? Hash : hashVariable(VariableKind::Node, Id)) ^
        EmptyKeyMask;
    if (Stack.empty())
      return (*this)[Id];
    Id = Stack.back();
    Stack.pop_back();
  }
}

bool PolynomialHashCache::haveEqualHashes(const View &IR,
                                          const ExprBuilder &Builder,
                                          NodeId Left, NodeId Right) {
  VirtualHashes.clear();
  const auto GetHash = [&](NodeId Id) {
    return Id - ExprBuilder::FirstId < VirtualHashes.size()
               ? VirtualHashes[Id - ExprBuilder::FirstId]
               : getHash(IR, Id);
  };
  NodeId Id = ExprBuilder::FirstId;
  for (const VirtualNode *N; (N = Builder.find(Id)) != nullptr; ++Id) {
    const OpSemantics &Semantics = getSemantics(N->Opcode);
    const OperandList &Operands = N->Operands;
    if (Semantics.is(Operation::Constant, Operation::Address))
      VirtualHashes.push_back(N->getConstant());
    else if (isHashedFromOperands(Semantics, Node(IR, Operands[0]).getKind()))
      VirtualHashes.push_back(
          hashOperation(Semantics, GetHash(Operands[0]),
                        Semantics.OperandCount > 1 ? GetHash(Operands[1]) : 0));
    else
      VirtualHashes.push_back(hashVariable(VariableKind::VirtualNode, Id));
  }
  return GetHash(Left) == GetHash(Right);
}

} // namespace ili
