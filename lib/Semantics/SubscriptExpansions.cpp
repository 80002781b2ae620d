// Checks `ELEMENT rank, base, type, subscripts...`, whose address is
//
//   base + size * (bias + sum(subscript[i] * multiplier[i]))
#include "Semantics/ExpansionChecker.h"

namespace ili {

/// A node if Id is non-zero, and otherwise the integer Constant.
struct SymbolicInteger {
  int32_t Id = 0;
  uint64_t Constant = 0;

  bool isZero() const { return Id == 0 && Constant == 0; }
};

/// The parts of the formula above that all elements of an array share.
struct ElementCoefficients {
  SymbolicInteger Bias;
  SymbolicInteger Size;
  boost::container::small_vector<SymbolicInteger, 7> Multipliers;
  /// A hash of the array type, the rank and the cache epoch.
  uint64_t CacheKey = 0;
};

namespace {

// The operand numbers of an ELEMENT.
constexpr int RankOperand = 1;
constexpr int BaseOperand = 2;
constexpr int TypeOperand = 3;
constexpr int FirstSubscriptOperand = 4;

/// Builds wrapping 64-bit arithmetic, and folds constants. If Builder is null,
/// each node is replaced by its polynomial hash, so every result is a constant.
struct AddressArithmetic {
  const View &IR;
  PolynomialHashCache &Hashes;
  ExprBuilder *Builder;

  [[gnu::always_inline]] SymbolicInteger getValue(NodeId Id) const {
    return Builder == nullptr || Node(IR, Id).is(Op::KCON)
               ? SymbolicInteger{0, Hashes.getHash(IR, Id)}
               : SymbolicInteger{static_cast<int32_t>(Id)};
  }
  SymbolicInteger truncate(NodeId Id) const {
    if (Builder == nullptr)
      return {0, PolynomialHashCache::hashTruncation(Hashes.getHash(IR, Id))};
    return {Builder->add(Op::KIMV, {static_cast<int32_t>(Id)})};
  }
  [[gnu::always_inline]] SymbolicInteger add(SymbolicInteger Left,
                                             SymbolicInteger Right) const {
    return apply(Op::UKADD, Left, Right, Left.Constant + Right.Constant);
  }
  [[gnu::always_inline]] SymbolicInteger multiply(SymbolicInteger Left,
                                                  SymbolicInteger Right) const {
    return apply(Op::UKMUL, Left, Right, Left.Constant * Right.Constant);
  }

private:
  int32_t materialize(SymbolicInteger Operand) const {
    return Operand.Id != 0
               ? Operand.Id
               : Builder->addConstant(Op::KCON,
                                      static_cast<int64_t>(Operand.Constant));
  }
  [[gnu::always_inline]] SymbolicInteger apply(Op Opcode, SymbolicInteger Left,
                                               SymbolicInteger Right,
                                               uint64_t Folded) const {
    if (Builder == nullptr || (Left.Id == 0 && Right.Id == 0))
      return {0, Folded};
    return {Builder->add(Opcode, {materialize(Left), materialize(Right)})};
  }
};

NodeId getSubscript(const IlmView &Ilms, IlmId Element, int Dimension) {
  return Ilms.getResult(
      Ilms.getOperand(Element, FirstSubscriptOperand + Dimension));
}

/// Finds the coefficients of one ELEMENT. Each is a constant, a variable or an
/// element of the descriptor. The expander decides how to address the latter
/// two, so its own loads are looked up in the generated address. A function
/// returns nullopt if it cannot identify the load.
class CoefficientFinder {
public:
  CoefficientFinder(const IlmView &Ilms, IlmId Element,
                    const ArrayLayout &Layout,
                    const AddressArithmetic &Arithmetic)
      : Ilms(Ilms), Element(Element), Layout(Layout), Arithmetic(Arithmetic),
        SubscriptLoads(Ilms) {}

  std::optional<ElementCoefficients> findCoefficients() {
    // A value that no address can match.
    constexpr SymbolicInteger Unavailable{0, 0xD6E8FEB86659FD93U};
    const auto Rank = static_cast<int>(Layout.Multipliers.size());
    for (int I = 0; I < Rank && Layout.Descriptor != 0; ++I)
      SubscriptLoads.addExpression(
          Node(Arithmetic.IR, getSubscript(Ilms, Element, I)));
    const std::optional<SymbolicInteger> Bias = findBias();
    const std::optional<SymbolicInteger> Size = findElementSize();
    if (!Bias || !Size)
      return std::nullopt;
    ElementCoefficients Result{*Bias, *Size, {}};
    for (int I = 0; I < Rank; ++I) {
      const std::optional<SymbolicInteger> Multiplier = findMultiplier(I);
      // The address need not load the multiplier of a zero subscript.
      if (!Multiplier &&
          !Arithmetic.getValue(getSubscript(Ilms, Element, I)).isZero())
        return std::nullopt;
      Result.Multipliers.push_back(Multiplier.value_or(Unavailable));
    }
    return Result;
  }

private:
  std::optional<SymbolicInteger> findMultiplier(int Dimension) {
    const LayoutParameter &Multiplier = Layout.Multipliers[Dimension];
    if (Layout.Descriptor == 0)
      return findSymbolValue(Multiplier.Symbol);
    const std::optional<NodeId> Load = findParameterLoad(Multiplier);
    // The first dimension of a contiguous array has the multiplier 1.
    if (Load == 0U && Dimension == 0)
      return SymbolicInteger{0, 1};
    return getLoadedValue(Load);
  }

  std::optional<SymbolicInteger> findBias() {
    constexpr SymbolicInteger MinusOne{0, ~uint64_t{0}};
    const std::optional<SymbolicInteger> Offset =
        Layout.Descriptor == 0
            ? findSymbolValue(Layout.BaseOffset.Symbol)
            : getLoadedValue(findParameterLoad(Layout.BaseOffset));
    if (!Offset)
      return std::nullopt;
    return Layout.Descriptor == 0 ? Arithmetic.multiply(*Offset, MinusOne)
                                  : Arithmetic.add(*Offset, MinusOne);
  }

  std::optional<SymbolicInteger> findElementSize() {
    const std::optional<NodeId> Load =
        Layout.Descriptor != 0 ? findParameterLoad({0, Layout.ElementSizeIndex})
                               : 0;
    if (!Load || (*Load == 0 && !Layout.ElementSize))
      return std::nullopt;
    if (*Load != 0)
      return Arithmetic.truncate(*Load);
    return SymbolicInteger{0, static_cast<uint64_t>(*Layout.ElementSize)};
  }

  const LoadSet &getAddressLoads() {
    if (!AddressLoads)
      AddressLoads.emplace(Ilms).addExpression(
          Node(Arithmetic.IR, Ilms.getResult(Element)));
    return *AddressLoads;
  }

  std::optional<SymbolicInteger>
  getLoadedValue(std::optional<NodeId> Load) const {
    return Load.value_or(0) != 0 ? std::optional(Arithmetic.getValue(*Load))
                                 : std::nullopt;
  }
  std::optional<SymbolicInteger> findSymbolValue(int32_t Symbol) {
    const ConstantBits Bits = Arithmetic.IR.Names->getConstantBits(Symbol);
    if (Bits.IsKnown)
      return SymbolicInteger{0, Bits.Words[0]};
    return getLoadedValue(getAddressLoads().findLoad({Symbol, std::nullopt}));
  }

  /// Returns 0 if the address loads \p Parameter from neither the descriptor
  /// nor its variable. A load of it in a subscript makes the result ambiguous.
  std::optional<NodeId> findParameterLoad(const LayoutParameter &Parameter) {
    const auto FindIn = [&](const LoadSet &Loads) {
      const std::optional<NodeId> Load =
          Loads.findLoad({Layout.Descriptor, Parameter.DescriptorIndex});
      return Load == 0U ? Loads.findLoad({Parameter.Symbol, std::nullopt})
                        : Load;
    };
    return FindIn(SubscriptLoads) == 0U ? FindIn(getAddressLoads())
                                        : std::nullopt;
  }

  const IlmView &Ilms;
  IlmId Element;
  const ArrayLayout &Layout;
  const AddressArithmetic &Arithmetic;
  LoadSet SubscriptLoads;
  std::optional<LoadSet> AddressLoads;
};

/// Inlined so that the hash computation has no tests of Builder.
[[gnu::always_inline]] inline SymbolicInteger
computeAddress(const IlmView &Ilms, IlmId Element,
               const ElementCoefficients &Array, AddressArithmetic Arithmetic) {
  SymbolicInteger Index = Array.Bias;
  int Dimension = 0;
  for (const SymbolicInteger &Multiplier : Array.Multipliers)
    if (const SymbolicInteger Subscript =
            Arithmetic.getValue(getSubscript(Ilms, Element, Dimension++));
        !Subscript.isZero())
      Index = Arithmetic.add(Index, Arithmetic.multiply(Subscript, Multiplier));
  const NodeId Base = Ilms.getResult(Ilms.getOperand(Element, BaseOperand));
  return Arithmetic.add(Arithmetic.getValue(Base),
                        Arithmetic.multiply(Index, Array.Size));
}

} // namespace

void ExpansionChecker::checkElement() {
  if (!Ilms.HasStandardSubscripts)
    return;
  const int Rank = getOperand(RankOperand);
  const int32_t Type = getOperand(TypeOperand);
  const auto MatchesHash = [&](const ElementCoefficients &Array) {
    return computeAddress(Ilms, Current, Array, {*IR, Rewrites.Hashes, nullptr})
               .Constant == Rewrites.Hashes.getHash(*IR, getResult());
  };
  // Finding the coefficients takes far longer than using them.
  const uint64_t TypeKey =
      hashCombine(Rewrites.getEpoch(), static_cast<uint64_t>(Type) << 8 | Rank);
  auto &Cached = CoefficientCache[TypeKey % CoefficientCache.size()];
  if (Cached != nullptr && Cached->CacheKey == TypeKey && MatchesHash(*Cached))
    return;

  uint64_t Key = hashCombine(TypeKey, uint64_t{getResult()} << 32 |
                                          getOperandNode(BaseOperand));
  for (int Dimension = 0; Dimension < Rank; ++Dimension)
    Key = hashCombine(Key, getSubscript(Ilms, Current, Dimension));
  if (Rewrites.isVerified(Key))
    return;
  Rewrites.markVerified(Key);

  const std::optional<ArrayLayout> Layout = Ilms.getArrayLayout(Type, Rank);
  if (!Layout)
    return;
  const AddressArithmetic OnHashes{*IR, Rewrites.Hashes, nullptr};
  std::optional<ElementCoefficients> Array =
      CoefficientFinder(Ilms, Current, *Layout, OnHashes).findCoefficients();
  if (!Array)
    return;
  if (Cached == nullptr)
    Cached = std::make_shared<ElementCoefficients>();
  *Cached = std::move(*Array);
  Cached->CacheKey = TypeKey;
  if (MatchesHash(*Cached))
    return;

  const AddressArithmetic OnNodes{*IR, Rewrites.Hashes, &Builder};
  Array = CoefficientFinder(Ilms, Current, *Layout, OnNodes).findCoefficients();
  const int32_t Expected =
      Array ? computeAddress(Ilms, Current, *Array, OnNodes).Id : 0;
  RefinementQuery Query = makeQuery(Expected, getResult());
  // The expander truncates the element size that it loads from a descriptor.
  Query.Mode.NarrowingFits = true;
  if (Expected != 0)
    verify(Query, getResult(), IlmProperty::Address);
}

} // namespace ili
