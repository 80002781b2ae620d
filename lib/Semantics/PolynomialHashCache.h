// Most rewrites are address computations, which are polynomial identities
// modulo 2^64. Evaluating each node once at a fixed pseudo-random point gives a
// hash that confirms such an identity with one comparison.
#ifndef ILI_LIB_SEMANTICS_POLYNOMIALHASHCACHE_H
#define ILI_LIB_SEMANTICS_POLYNOMIALHASHCACHE_H

#include "Semantics/ExprBuilder.h"
#include "Semantics/Terms.h"

namespace ili {

/// Integers with equal hashes are equal. Different hashes are inconclusive. The
/// hash of an integer constant is its value.
class PolynomialHashCache {
public:
  /// Returns true for a 64-bit copy, addition, subtraction, multiplication or
  /// negation, which applyOperation() can hash.
  static constexpr bool isPolynomial(const OpSemantics &Semantics) {
    constexpr KindSet Wide = makeMask(Kind::KR, Kind::AR);
    return Semantics.Operation >= Operation::Copy &&
           Semantics.Operation <= Operation::Negate &&
           (makeMask(Semantics.ResultKind, Semantics.OperandKinds[0]) &
            ~Wide) == 0;
  }
  static constexpr uint64_t applyOperation(Operation Opcode, uint64_t Left,
                                           uint64_t Right) {
    if (Opcode == Operation::Add)
      return Left + Right;
    if (Opcode == Operation::Subtract)
      return Left - Right;
    if (Opcode == Operation::Multiply)
      return Left * Right;
    return Opcode == Operation::Negate ? -Left : Left;
  }
  /// Returns the hash of a KIMV whose operand has the hash \p Operand.
  static uint64_t hashTruncation(uint64_t Operand);

  /// Must be called after nodes are edited or renumbered.
  void clear() {
    Hashes.clear();
    Size = 0;
  }
  bool contains(NodeId Id) const { return Id < Size && Hashes[Id] != 0; }
  /// Requires contains(\p Id).
  uint64_t operator[](NodeId Id) const { return Hashes[Id] ^ EmptyKeyMask; }
  /// Caches a hash that the caller computed from the operands of \p Id.
  void insert(NodeId Id, uint64_t Hash) {
    if (Id < Size)
      Hashes[Id] = Hash ^ EmptyKeyMask;
  }
  uint64_t getHash(const View &IR, NodeId Id) {
    return contains(Id) ? (*this)[Id] : computeHash(IR, Id);
  }
  /// \p Left and \p Right may be virtual nodes of \p Builder.
  bool haveEqualHashes(const View &, const ExprBuilder &Builder, NodeId Left,
                       NodeId Right);

private:
  /// Stored hashes are XORed with this, so that 0 can mean "not cached".
  static constexpr uint64_t EmptyKeyMask = 0x5C97CB31;

  uint64_t computeHash(const View &, NodeId);

  std::vector<uint64_t> Hashes;
  /// Hashes.size(), cached because every call of addili reads it.
  uint32_t Size = 0;
  std::vector<NodeId> Stack;
  std::vector<uint64_t> VirtualHashes;
};

} // namespace ili

#endif
