// Checks the node that addili returns against the node that it was asked for.
#ifndef ILI_LIB_SEMANTICS_REWRITECHECKER_H
#define ILI_LIB_SEMANTICS_REWRITECHECKER_H

#include "Semantics/PolynomialHashCache.h"
#include "Semantics/RefinementChecker.h"
#include "ili/IR/WrongRewrite.h"

#include <cstdlib>

namespace ili {

/// The first four operands of a node, with 0 for those that its opcode lacks.
using PackedOperands = std::array<uint64_t, 2>;
inline PackedOperands packOperands(const OperandList &Operands) {
  return bitCast<PackedOperands>(std::array<int32_t, 4>{
      Operands[0], Operands[1], Operands[2], Operands[3]});
}

/// The state that a hook saves before it calls the compiler's function.
struct PreCallState {
  uint32_t MismatchCount;
  /// Nodes with this id or a higher one were created during the call.
  NodeId FirstNewNode;
};

/// A call into the compiler whose result is checked.
struct HookCallSite {
  PreCallState Before;
  /// The opcode that addili was asked for, or Invalid for another function.
  Op Requested = Op::Invalid;
  /// The name of that other function.
  const char *Function = nullptr;
  /// The opcode of the ILM that it expands, or the empty string.
  const char *Ilm = "";
};

/// The compiler whose rewrites are checked.
class RewriteHost {
public:
  /// Returns the current routine. Only its nodes and symbols must be valid.
  virtual const View &getNodes() = 0;
  virtual EvaluationMode getMode() = 0;
  /// The host fills in WrongRewrite::Line.
  virtual void reportWrongRewrite(WrongRewrite, const HookCallSite &) = 0;

protected:
  ~RewriteHost() = default;
};

/// Hooked calls nest, and an outer call inherits the mismatch of an inner one.
/// It is therefore reported only if its own mismatch is more severe.
class RewriteChecker {
public:
  /// With \p SearchesForPoison, also reports a correct value that the bridge
  /// turns into poison. That search is much slower than the default checks.
  RewriteChecker(RewriteHost &Host, bool SearchesForPoison);

  /// Must be called after nodes are edited or renumbered, between hooked calls.
  void invalidateCaches();
  PreCallState saveState(NodeId NodeCount) const {
    return {MismatchCount, NodeCount};
  }

  /// Checks the \p Result of addili, and its alternate if the result has the
  /// \p Requested opcode.
  void checkAddili(Op Requested, PackedOperands, NodeId Result, PreCallState);
  /// The inlined fast path for a 64-bit polynomial opcode. If it returns false,
  /// or if the checker searches for poison, call checkPolynomial().
  template <Operation Opcode>
  bool matchesCachedHashes(NodeId Left, NodeId Right, NodeId Result) const {
    return Hashes.contains(Result) && Hashes.contains(Left) &&
           Hashes.contains(Right) &&
           PolynomialHashCache::applyOperation(Opcode, Hashes[Left],
                                               Hashes[Right]) == Hashes[Result];
  }
  /// A faster checkAddili() for such an opcode. If it is unary, \p Right must
  /// equal \p Left.
  void checkPolynomial(Op Requested, NodeId Left, NodeId Right, NodeId Result,
                       PreCallState);
  /// Checks that \p Result refines the node that \p Requested and \p Operands
  /// describe.
  void checkNode(Op Requested, PackedOperands Operands, NodeId Result,
                 const HookCallSite &Site, IlmProperty Property) {
    const uint64_t ResultAndOpcode =
        uint64_t{Result} << 16 | static_cast<unsigned>(Requested);
    const uint64_t Key = hashCombine(
        hashCombine(hashCombine(Epoch, ResultAndOpcode), Operands[0]),
        Operands[1]);
    if (!isVerified(Key))
      checkUncachedNode(Key, Requested, Operands, Result, Site, Property);
  }

  /// Reports \p Mismatch at the node \p Location, unless it is null or a nested
  /// call explains it.
  void report(CounterexamplePtr Mismatch, NodeId Location, const HookCallSite &,
              IlmProperty = IlmProperty::Value);
  /// Returns true if a mismatch at least as severe as \p Severity was found
  /// since \p Before.
  bool hasMismatchSince(PreCallState Before, MismatchKind Severity) const {
    return LatestMismatch[static_cast<size_t>(Severity)] > Before.MismatchCount;
  }

  // A direct-mapped set of the requests that passed; most recur many times.
  // Each key must be derived from getEpoch().
  uint64_t getEpoch() const { return Epoch; }
  bool isVerified(uint64_t Key) const { return Verified[getSlot(Key)] == Key; }
  void markVerified(uint64_t Key) { Verified[getSlot(Key)] = Key; }

  RewriteHost &Host;
  const bool SearchesForPoison;
  /// The expander is translating a Fortran arithmetic operation. Elsewhere,
  /// 64-bit arithmetic computes offsets within an object, which cannot
  /// overflow.
  bool IsInArithmeticIlm = false;
  RefinementChecker Refinement;
  PolynomialHashCache Hashes;

private:
  static constexpr unsigned SlotBits = 14;
  static size_t getSlot(uint64_t Key) { return Key >> (64 - SlotBits); }
  void recordMismatch(MismatchKind);
  void checkUncachedNode(uint64_t Key, Op, PackedOperands, NodeId Result,
                         const HookCallSite &, IlmProperty);
  CounterexamplePtr findCounterexample(Op, const OperandList &, Node Result,
                                       EvaluationMode);

  uint64_t Epoch = 1;
  /// From calloc, so that a small compile does not touch its 128 KiB.
  // NOLINTNEXTLINE(modernize-avoid-c-arrays)
  std::unique_ptr<uint64_t[], void (*)(void *)> Verified;
  std::unordered_map<uint64_t, MismatchKind> Failed;
  uint32_t MismatchCount = 0;
  /// For each MismatchKind, MismatchCount after the latest mismatch that was at
  /// least that severe.
  std::array<uint32_t, static_cast<size_t>(MismatchKind::Value) + 1>
      LatestMismatch{};
  ExprBuilder Builder;
};

} // namespace ili

#endif
