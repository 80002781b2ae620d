#include "Compare/EffectAlignment.h"

#include <algorithm>
#include <unordered_map>

namespace ili::compare {
namespace {

/// What two effects must share to be paired, from the strictest key on.
enum class AlignmentKey {
  ShapeAndLine,
  OperatorAndLine,
  KindAndLine,
  Shape,
  Kind
};

uint64_t computeKey(const RoutineModel &Model, uint32_t Index,
                    AlignmentKey Key) {
  const Effect &E = Model.Effects[Index];
  const Expr &Root = Model.Exprs[E.Root];
  uint64_t Hash = combineHashes(0, static_cast<uint64_t>(E.Kind));
  if (Key == AlignmentKey::ShapeAndLine || Key == AlignmentKey::Shape)
    Hash = combineHashes(Hash, Root.ShapeHash);
  // The operator of a store has its nme, and a call starts with its callee.
  if (Key == AlignmentKey::OperatorAndLine)
    Hash = combineHashes(Hash, E.Kind == EffectKind::Call
                                   ? Model.Exprs[Root.Operands[0]].ShapeHash
                                   : Model.getOperator(E.Root).Hash);
  return Key < AlignmentKey::Shape ? combineHashes(Hash, E.Line) : Hash;
}

/// Half-open ranges of effects, by side.
struct RangePair {
  IndexPair Begin;
  IndexPair End;

  bool isEitherEmpty() const {
    return Begin[0] == End[0] || Begin[1] == End[1];
  }
};

/// Returns a longest subsequence of \p Pairs whose second indices ascend.
std::vector<IndexPair> findAscendingPairs(const std::vector<IndexPair> &Pairs) {
  std::vector<uint32_t> Tails;
  std::vector<uint32_t> Predecessors;
  for (uint32_t Index = 0; Index < Pairs.size(); ++Index) {
    const auto It =
        std::partition_point(Tails.begin(), Tails.end(), [&](uint32_t Tail) {
          return Pairs[Tail][1] < Pairs[Index][1];
        });
    Predecessors.push_back(It == Tails.begin() ? NoIndex : It[-1]);
    if (It == Tails.end())
      Tails.push_back(Index);
    else
      *It = Index;
  }
  std::vector<IndexPair> Result(Tails.size());
  uint32_t Index = Tails.empty() ? NoIndex : Tails.back();
  for (size_t Position = Result.size(); Position-- != 0;
       Index = Predecessors[Index])
    Result[Position] = Pairs[Index];
  return Result;
}

/// Pairs effects of \p Range that have equal keys, and appends the ranges
/// between those to \p Gaps.
void alignRange(const ModelPair &Models, RangePair Range, AlignmentKey Key,
                IndexPairing &Pairing, std::vector<RangePair> &Gaps) {
  const auto GetKey = [&](ComparisonSide Side, uint32_t Index) {
    return computeKey(*Models[Side], Index, Key);
  };
  auto &[Begin, End] = Range;
  while (!Range.isEitherEmpty() &&
         GetKey(BeforeSide, Begin[0]) == GetKey(AfterSide, Begin[1]))
    Pairing.tryPair(Begin[0]++, Begin[1]++);
  while (!Range.isEitherEmpty() &&
         GetKey(BeforeSide, End[0] - 1) == GetKey(AfterSide, End[1] - 1))
    Pairing.tryPair(--End[0], --End[1]);

  // The Nth occurrence of a key is a candidate for the other side's Nth.
  std::unordered_map<uint64_t, std::vector<uint32_t>> Occurrences;
  for (uint32_t Index = End[1]; Index-- != Begin[1];)
    Occurrences[GetKey(AfterSide, Index)].push_back(Index);
  std::vector<IndexPair> Candidates;
  for (uint32_t Index = Begin[0]; Index != End[0]; ++Index) {
    const auto It = Occurrences.find(GetKey(BeforeSide, Index));
    if (It == Occurrences.end() || It->second.empty())
      continue;
    Candidates.push_back({Index, It->second.back()});
    It->second.pop_back();
  }
  for (const IndexPair &Anchor : findAscendingPairs(Candidates)) {
    Pairing.tryPair(Anchor[0], Anchor[1]);
    if (const RangePair Gap{Begin, Anchor}; !Gap.isEitherEmpty())
      Gaps.push_back(Gap);
    Begin = {Anchor[0] + 1, Anchor[1] + 1};
  }
  if (!Range.isEitherEmpty())
    Gaps.push_back(Range);
}

/// Returns how many keys the targets of two edges share.
unsigned computeSimilarity(const ModelPair &Models, Edge Before, Edge After) {
  if (Before.Target == NoIndex || After.Target == NoIndex)
    return 0;
  unsigned Score = 0;
  for (const AlignmentKey Key :
       {AlignmentKey::KindAndLine, AlignmentKey::Shape, AlignmentKey::Kind})
    if (computeKey(*Models[BeforeSide], Before.Target, Key) ==
        computeKey(*Models[AfterSide], After.Target, Key))
      ++Score;
  return Score;
}

/// Whether the target of \p Before resembles the fall-through of \p After.
bool isLikelyInvertedBranch(const ModelPair &Models, const Effect &Before,
                            const Effect &After) {
  if (Before.Kind != EffectKind::Branch || Before.Successors.size() != 2)
    return false;
  const auto Score = [&](size_t First, size_t Second) {
    return computeSimilarity(Models, Before.Successors[0],
                             After.Successors[First]) +
           computeSimilarity(Models, Before.Successors[1],
                             After.Successors[Second]);
  };
  if (Score(1, 0) != Score(0, 1))
    return Score(1, 0) > Score(0, 1);
  const std::optional<Operator> Negated =
      negateCondition(Models[AfterSide]->getOperator(After.Root));
  return Negated &&
         Negated->Hash == Models[BeforeSide]->getOperator(Before.Root).Hash;
}

/// Pairs the symbols at equal positions in the expressions \p Roots.
/// \p IsVisited marks the expressions of \p After that were traversed.
void pairByUse(const RoutineModel &Before, const RoutineModel &After,
               IndexPair Roots, std::vector<bool> &IsVisited,
               IndexPairing &Pairing) {
  std::vector<IndexPair> Stack = {Roots};
  while (!Stack.empty()) {
    const auto [OldIndex, NewIndex] = Stack.back();
    Stack.pop_back();
    const Expr &Old = Before.Exprs[OldIndex];
    const Expr &New = After.Exprs[NewIndex];
    if (Old.SymbolIndex != NoIndex && New.SymbolIndex != NoIndex &&
        Old.ShapeHash == New.ShapeHash)
      Pairing.tryPair(Old.SymbolIndex, New.SymbolIndex);
    if (Old.Operands.size() != New.Operands.size() || IsVisited[NewIndex])
      continue;
    IsVisited[NewIndex] = true;
    const Operator &Oper = After.getOperator(NewIndex);
    const auto HaveEqualShapes = [&](size_t OldOperand, size_t NewOperand) {
      return Before.Exprs[Old.Operands[OldOperand]].ShapeHash ==
             After.Exprs[New.Operands[NewOperand]].ShapeHash;
    };
    const bool IsSwapped = Oper.isCommutative() &&
                           (HaveEqualShapes(0, 1) || HaveEqualShapes(1, 0));
    // If the shapes match in both operand orders, the pairing is ambiguous.
    if (IsSwapped && (HaveEqualShapes(0, 0) || HaveEqualShapes(1, 1)))
      continue;
    // Arithmetic may be reassociated, so only operands with equal ShapeHash are
    // paired.
    const bool IsArithmetic = Oper.Semantics.Operation > Operation::Load;
    for (size_t Operand = Old.Operands.size(); Operand-- != 0;) {
      const size_t Other = IsSwapped && Operand < 2 ? 1 - Operand : Operand;
      if (!IsArithmetic || HaveEqualShapes(Operand, Other))
        Stack.push_back({Old.Operands[Operand], New.Operands[Other]});
    }
  }
}

/// Pairs the remaining symbols whose identities and \p Field are equal.
void pairByField(const RoutineModel &Before, const RoutineModel &After,
                 std::string ModelSymbol::*Field, IndexPairing &Pairing) {
  const auto GetKey = [&](const ModelSymbol &Symbol) {
    return Symbol.Identity + '\n' + Symbol.*Field;
  };
  std::unordered_map<std::string, std::vector<uint32_t>> Unpaired;
  for (auto Index = static_cast<uint32_t>(After.Symbols.size()); Index-- != 0;)
    if (Pairing.PairedIndices[AfterSide][Index] == NoIndex)
      Unpaired[GetKey(After.Symbols[Index])].push_back(Index);
  for (uint32_t Index = 0; Index < Before.Symbols.size(); ++Index) {
    if (Pairing.PairedIndices[BeforeSide][Index] != NoIndex)
      continue;
    std::vector<uint32_t> &Candidates = Unpaired[GetKey(Before.Symbols[Index])];
    if (!Candidates.empty()) {
      Pairing.tryPair(Index, Candidates.back());
      Candidates.pop_back();
    }
  }
}

} // namespace

std::optional<IndexPairing> alignByControlFlow(const ModelPair &Models) {
  const std::vector<Effect> &Before = Models[BeforeSide]->Effects;
  const std::vector<Effect> &After = Models[AfterSide]->Effects;
  const std::vector<uint32_t> &OldEntries = Models[BeforeSide]->Entries;
  const std::vector<uint32_t> &NewEntries = Models[AfterSide]->Entries;
  if (OldEntries.size() != NewEntries.size())
    return std::nullopt;
  std::vector<IndexPair> Worklist;
  for (size_t Index = 0; Index < OldEntries.size(); ++Index)
    Worklist.push_back({OldEntries[Index], NewEntries[Index]});

  IndexPairing Pairing(Before.size(), After.size());
  while (!Worklist.empty()) {
    const auto [OldIndex, NewIndex] = Worklist.back();
    Worklist.pop_back();
    if (OldIndex == NoIndex || NewIndex == NoIndex) {
      if (OldIndex != NewIndex)
        return std::nullopt;
      continue;
    }
    if (Pairing.PairedIndices[BeforeSide][OldIndex] == NewIndex)
      continue;
    const Effect &Old = Before[OldIndex];
    const Effect &New = After[NewIndex];
    if (Old.Kind != New.Kind ||
        Old.Successors.size() != New.Successors.size() ||
        !Pairing.tryPair(OldIndex, NewIndex))
      return std::nullopt;
    const bool IsInverted = isLikelyInvertedBranch(Models, Old, New);
    for (size_t Index = 0; Index < Old.Successors.size(); ++Index)
      Worklist.push_back(
          {Old.Successors[Index].Target,
           New.Successors[IsInverted ? 1 - Index : Index].Target});
  }
  return Pairing;
}

IndexPairing alignByLayout(const ModelPair &Models) {
  const IndexPair Counts = {
      static_cast<uint32_t>(Models[BeforeSide]->Effects.size()),
      static_cast<uint32_t>(Models[AfterSide]->Effects.size())};
  IndexPairing Pairing(Counts[0], Counts[1]);
  Pairing.tryPair(0, 0);
  std::vector<RangePair> Gaps = {{{1, 1}, Counts}};
  for (const AlignmentKey Key :
       {AlignmentKey::ShapeAndLine, AlignmentKey::ShapeAndLine,
        AlignmentKey::OperatorAndLine, AlignmentKey::KindAndLine,
        AlignmentKey::Shape, AlignmentKey::Kind})
    for (const RangePair &Range : std::exchange(Gaps, {}))
      alignRange(Models, Range, Key, Pairing, Gaps);
  return Pairing;
}

IndexPairing pairSymbols(const ModelPair &Models, const IndexPairing &Effects) {
  const RoutineModel &Before = *Models[BeforeSide];
  const RoutineModel &After = *Models[AfterSide];
  IndexPairing Pairing(Before.Symbols.size(), After.Symbols.size());
  std::vector<bool> IsVisited(After.Exprs.size());
  // Match effects with equal ShapeHash first, since their pairing is more
  // reliable.
  for (const bool NeedsEqualShapes : {true, false})
    for (uint32_t Index = 0; Index < Before.Effects.size(); ++Index) {
      const uint32_t AfterIndex = Effects.PairedIndices[BeforeSide][Index];
      if (AfterIndex == NoIndex)
        continue;
      const uint32_t OldRoot = Before.Effects[Index].Root;
      const uint32_t NewRoot = After.Effects[AfterIndex].Root;
      if ((Before.Exprs[OldRoot].ShapeHash == After.Exprs[NewRoot].ShapeHash) ==
          NeedsEqualShapes)
        pairByUse(Before, After, {OldRoot, NewRoot}, IsVisited, Pairing);
    }
  pairByField(Before, After, &ModelSymbol::Name, Pairing);
  pairByField(Before, After, &ModelSymbol::Properties, Pairing);
  return Pairing;
}

} // namespace ili::compare
