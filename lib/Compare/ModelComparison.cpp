// Compares the models of two versions of a routine.
#include "Compare/EffectAlignment.h"
#include "Compare/ValueComparator.h"
#include "Support/Formatting.h"

namespace ili {
namespace compare {
namespace {

/// A node is shared by all its users, so it has its first user's creation site.
/// A leaf is assumed to be created for a user at most this many ids later.
constexpr NodeId MaxCreationDistance = 6;
/// Each step of the search for a divergence queries the evaluator.
constexpr size_t MaxPathLength = 512;

/// Verifies one pairing of the effects, and describes each mismatch.
class PairingVerifier {
public:
  PairingVerifier(const ModelPair &Models, const IndexPairing &Effects,
                  CounterexampleSearch &Search)
      : Models(Models), Effects(Effects), Symbols(pairSymbols(Models, Effects)),
        Values(Models, Symbols, Search) {}

  RoutineComparison run();

private:
  const Effect &getEffect(ComparisonSide Side, uint32_t Index) const {
    return Models[Side]->Effects[Index];
  }
  const Expr &getExpr(ComparisonSide Side, IndexPair Pair) const {
    return Models[Side]->Exprs[Pair[Side]];
  }
  const Operator &getOperator(ComparisonSide Side, IndexPair Pair) const {
    return Models[Side]->getOperator(Pair[Side]);
  }
  std::string formatPlainEffect(ComparisonSide Side, uint32_t Index) const;

  RoutineDifference &addDifference(DifferenceKind, std::string Message,
                                   ComparisonSide, uint32_t EffectIndex);
  /// Adds a difference whose statements are the effects \p Pair, as plain text.
  RoutineDifference &addPairDifference(DifferenceKind Kind, std::string Message,
                                       IndexPair Pair) {
    RoutineDifference &Diff =
        addDifference(Kind, std::move(Message), AfterSide, Pair[AfterSide]);
    for (const ComparisonSide Side : ComparisonSides)
      Diff.Statements[Side] = formatPlainEffect(Side, Pair[Side]);
    return Diff;
  }
  void addOrigin(RoutineDifference &, ComparisonSide, IRUnit) const;
  void addNodeOrigin(RoutineDifference &Diff, ComparisonSide Side,
                     uint32_t ExprIndex) const {
    addOrigin(Diff, Side,
              {IRUnit::Node, Models[Side]->Exprs[ExprIndex].SourceNode});
  }
  void addStatementOrigin(RoutineDifference &Diff, ComparisonSide Side,
                          uint32_t Index) const {
    addOrigin(Diff, Side,
              {IRUnit::Statement, getEffect(Side, Index).StatementNumber});
  }
  size_t addPathOrigin(RoutineDifference &, ComparisonSide,
                       const std::vector<IndexPair> &Path) const;
  std::vector<IndexPair> findDivergencePath(IndexPair Roots);
  std::pair<DifferenceKind, std::string>
  describePath(const std::vector<IndexPair> &Path) const;

  void reportUnpairedEffect(ComparisonSide, uint32_t Index);
  void reportChangedEffect(IndexPair Pair, ValueNumber AfterRoot);
  bool areEdgesPaired(Edge Before, Edge After) const;
  void checkEdges(IndexPair Pair, bool IsInverted);
  void checkEffectPair(IndexPair Pair);
  void checkSymbols();

  const ModelPair &Models;
  const IndexPairing &Effects;
  const IndexPairing Symbols;
  ValueComparator Values;
  RoutineComparison Result;
  /// The first pair whose statements contain different numbers of calls.
  std::optional<IndexPair> RegroupedPair;
};

std::string PairingVerifier::formatPlainEffect(ComparisonSide Side,
                                               uint32_t Index) const {
  if (Index == NoIndex)
    return "the end of the routine";
  return formatEffect(*Models[Side], getEffect(Side, Index).Root,
                      [](uint32_t) { return true; });
}

RoutineDifference &PairingVerifier::addDifference(DifferenceKind Kind,
                                                  std::string Message,
                                                  ComparisonSide Side,
                                                  uint32_t EffectIndex) {
  RoutineDifference &Diff = Result.Differences.emplace_back();
  Diff.Kind = Kind;
  Diff.Message = std::move(Message);
  const Effect &E = getEffect(Side, EffectIndex);
  Diff.SourceLine = E.Line;
  if (const auto It = Models[Side]->FilePaths.find(E.File);
      It != Models[Side]->FilePaths.end())
    Diff.SourceFile = It->second;
  return Diff;
}

void PairingVerifier::addOrigin(RoutineDifference &Diff, ComparisonSide Side,
                                IRUnit Unit) const {
  std::string Key = getCreationKey(Unit);
  if (CreationSite Site = Models[Side]->CreationSites.find(Key);
      !Site.Frames.empty())
    Diff.Origins.push_back({Side, std::move(Key), std::move(Site)});
}

/// Adds the deepest node of \p Path whose creation site is likely its own.
/// Returns its depth.
size_t
PairingVerifier::addPathOrigin(RoutineDifference &Diff, ComparisonSide Side,
                               const std::vector<IndexPair> &Path) const {
  size_t Depth = Path.size() - 1;
  for (; Depth != 0; --Depth) {
    const NodeId Id = getExpr(Side, Path[Depth]).SourceNode;
    const NodeId UserId = getExpr(Side, Path[Depth - 1]).SourceNode;
    const Operator &Oper = getOperator(Side, Path[Depth]);
    const bool IsLeaf =
        Oper.NodeRole == Role::Address ||
        getExpr(Side, Path[Depth]).Operands.empty() ||
        Values.isCommon(Values.getNumber(Side, Path[Depth][Side]));
    // The builder of an argument list is not the code that chose the arguments.
    if (Id != 0 && Oper.ResultKind != Kind::Structural &&
        (!IsLeaf || UserId - Id <= MaxCreationDistance))
      break;
  }
  addNodeOrigin(Diff, Side, Path[Depth][Side]);
  return Depth;
}

/// Descends from \p Roots while the operators agree and one operand differs.
std::vector<IndexPair> PairingVerifier::findDivergencePath(IndexPair Roots) {
  std::vector<IndexPair> Path = {Roots};
  while (!Values.isOverBudget() && Path.size() < MaxPathLength) {
    const IndexPair Pair = Path.back();
    const OperandList &Old = getExpr(BeforeSide, Pair).Operands;
    const OperandList &New = getExpr(AfterSide, Pair).Operands;
    const Operator &OldOperator = getOperator(BeforeSide, Pair);
    const Operator &NewOperator = getOperator(AfterSide, Pair);
    if (!OldOperator.hasSameOpcode(NewOperator) || Old.size() != New.size())
      break;
    const auto Agrees = [&](size_t OldIndex, size_t NewIndex) {
      return Values.areEquivalent(Values.getNumber(BeforeSide, Old[OldIndex]),
                                  Values.getNumber(AfterSide, New[NewIndex]));
    };
    const bool IsSwapped = Old.size() >= 2 && !Agrees(0, 0) && !Agrees(1, 1) &&
                           (Agrees(0, 1) || Agrees(1, 0));
    if (IsSwapped && !OldOperator.isCommutative())
      break;
    // If an argument's attributes differ, ignore the arguments after it.
    const size_t Count = OldOperator.Hash != NewOperator.Hash &&
                                 OldOperator.ResultKind == Kind::Structural
                             ? std::min<size_t>(Old.size(), 1)
                             : Old.size();
    size_t Index = 0;
    const auto GetOther = [&] {
      return IsSwapped && Index < 2 ? 1 - Index : Index;
    };
    while (Index < Count && Agrees(Index, GetOther()))
      ++Index;
    // If the nme of a load differs, report the variable instead of its address.
    if (Index == Count || (OldOperator.NodeRole == Role::Load &&
                           OldOperator.Hash != NewOperator.Hash))
      break;
    Path.push_back({Old[Index], New[GetOther()]});
  }
  return Path;
}

std::pair<DifferenceKind, std::string>
PairingVerifier::describePath(const std::vector<IndexPair> &Path) const {
  DifferenceKind Kind = DifferenceKind::Value;
  std::string Subject = "the value";
  unsigned ArgumentNumber = 0;
  for (size_t Depth = 0; Depth < Path.size(); ++Depth) {
    const Operator &Old = getOperator(BeforeSide, Path[Depth]);
    const Operator &New = getOperator(AfterSide, Path[Depth]);
    const OperandList &Operands = getExpr(BeforeSide, Path[Depth]).Operands;
    const auto DescendsInto = [&](size_t Operand) {
      return Depth + 1 < Path.size() && Operand < Operands.size() &&
             Path[Depth + 1][BeforeSide] == Operands[Operand];
    };
    const bool IsLast = Depth + 1 == Path.size();
    const bool IsAccess =
        Old.NodeRole == Role::Load || Old.NodeRole == Role::Store;
    const char *Access = Old.NodeRole == Role::Load ? "a load" : "the store";
    if (Old.NodeRole == Role::Branch) {
      Kind = DifferenceKind::Condition;
      Subject = "the branch condition";
    } else if (Old.isCall()) {
      Kind =
          DescendsInto(1) ? DifferenceKind::Argument : DifferenceKind::Callee;
      Subject = DescendsInto(0) ? "the callee" : "the call";
      ArgumentNumber = 0;
    } else if (Old.Opcode == Op::Null || New.Opcode == Op::Null) {
      Subject = "the number of arguments";
    } else if (Old.ResultKind == ili::Kind::Structural &&
               Kind == DifferenceKind::Argument) {
      Subject = "argument " + std::to_string(++ArgumentNumber);
    } else if (IsAccess && DescendsInto(Old.NodeRole == Role::Load ? 0 : 1)) {
      Kind = DifferenceKind::Address;
      Subject = std::string("the address of ") + Access;
    } else if (IsAccess && IsLast && Old.NodeRole == New.NodeRole &&
               !Old.hasSameOpcode(New)) {
      Kind = DifferenceKind::Size;
      Subject = std::string("the size or type of ") + Access;
    } else if (Old.NodeRole == Role::Store) {
      Subject = "the stored value";
    }
  }
  return {Kind, Subject};
}

void PairingVerifier::reportUnpairedEffect(ComparisonSide Side,
                                           uint32_t Index) {
  constexpr std::array<const char *, 7> Nouns = {
      "",         "an entry", "a store",    "a call",
      "a branch", "a switch", "a statement"};
  const Effect &Unpaired = getEffect(Side, Index);
  if (!Unpaired.IsReachable)
    return;
  RoutineDifference &Diff = addDifference(
      Side == AfterSide ? DifferenceKind::AddedEffect
                        : DifferenceKind::LostEffect,
      Nouns[static_cast<size_t>(Unpaired.Kind)] +
          std::string(Side == AfterSide ? " was added" : " was lost"),
      Side, Index);
  Diff.Statements[Side] = formatPlainEffect(Side, Index);
  // An equal statement may have created the root, but a call is never shared.
  if (Unpaired.Kind != EffectKind::Call)
    addStatementOrigin(Diff, Side, Index);
  addNodeOrigin(Diff, Side, Unpaired.Root);
  if (Unpaired.Kind == EffectKind::Call)
    addStatementOrigin(Diff, Side, Index);
}

/// \p AfterRoot is the after side's root, negated if the branch is inverted.
void PairingVerifier::reportChangedEffect(IndexPair Pair,
                                          ValueNumber AfterRoot) {
  const IndexPair Roots = {getEffect(BeforeSide, Pair[BeforeSide]).Root,
                           getEffect(AfterSide, Pair[AfterSide]).Root};
  const std::vector<IndexPair> Path = findDivergencePath(Roots);
  const auto [Kind, Subject] = describePath(Path);
  RoutineDifference &Diff =
      addDifference(Kind, Subject + " differs", AfterSide, Pair[AfterSide]);

  const Operator &Old = getOperator(BeforeSide, Path.back());
  const Operator &New = getOperator(AfterSide, Path.back());
  const bool HasOtherAttributes =
      Old.hasSameOpcode(New) && Old.Attributes != New.Attributes;
  // The evaluator sees the largest arithmetic expression around the divergence.
  size_t Top = Path.size() - 1;
  const auto IsArithmetic = [&](size_t Depth) {
    const Operator &Oper = getOperator(BeforeSide, Path[Depth]);
    return Oper.Semantics.Operation > Operation::Load ||
           Oper.Opcode == Op::ACON;
  };
  while (Top != 0 && IsArithmetic(Top - 1))
    --Top;
  if (HasOtherAttributes &&
      (Old.NodeRole != Role::Load || Old.DisplayName == New.DisplayName)) {
    Diff.Kind = DifferenceKind::Attribute;
    Diff.Message = "the type or alias information of " +
                   (Kind == DifferenceKind::Argument ? Subject : Old.Name) +
                   " differs";
  } else if (Kind != DifferenceKind::Callee) {
    ValueMismatch Mismatch = Values.explainMismatch(
        Values.getNumber(BeforeSide, Path[Top][BeforeSide]),
        Top == 0 ? AfterRoot
                 : Values.getNumber(AfterSide, Path[Top][AfterSide]));
    Diff.Counterexample = std::move(Mismatch.Counterexample);
    if (!Mismatch.UndecidedReason.empty()) {
      Diff.Verdict = ComparisonVerdict::Undecided;
      Diff.Message = Subject + " has another form: " + Mismatch.UndecidedReason;
    }
  }

  std::array<size_t, 2> Depths{};
  for (const ComparisonSide Side : {AfterSide, BeforeSide}) {
    // Show the opcode only where the plain text would not differ.
    const bool NeedsFocus =
        HasOtherAttributes || Kind == DifferenceKind::Size ||
        (Old.Name != New.Name && Old.Immediate == New.Immediate &&
         Old.NodeRole == New.NodeRole && Old.NodeRole != Role::Plain);
    Diff.Statements[Side] = formatEffect(
        *Models[Side], Roots[Side],
        [&](uint32_t Index) {
          return Values.isCommon(Values.getNumber(Side, Index));
        },
        NeedsFocus ? Path.back()[Side] : NoIndex);
    Depths[Side] = addPathOrigin(Diff, Side, Path);
  }
  // If the value is now folded away, only the before side created a node.
  if (Depths[BeforeSide] > Depths[AfterSide] && Diff.Origins.size() == 2)
    std::swap(Diff.Origins[0], Diff.Origins[1]);
  addNodeOrigin(Diff, AfterSide, Roots[AfterSide]);
  addStatementOrigin(Diff, AfterSide, Pair[AfterSide]);
}

/// An edge to an unpaired effect counts as paired: that effect is reported.
bool PairingVerifier::areEdgesPaired(Edge Before, Edge After) const {
  const auto IsUnpaired = [&](ComparisonSide Side, Edge E) {
    return E.Target != NoIndex &&
           Effects.PairedIndices[Side][E.Target] == NoIndex;
  };
  return IsUnpaired(BeforeSide, Before) || IsUnpaired(AfterSide, After) ||
         After.Target ==
             (Before.Target == NoIndex
                  ? NoIndex
                  : Effects.PairedIndices[BeforeSide][Before.Target]);
}

void PairingVerifier::checkEdges(IndexPair Pair, bool IsInverted) {
  const auto &Old = getEffect(BeforeSide, Pair[BeforeSide]).Successors;
  const auto &New = getEffect(AfterSide, Pair[AfterSide]).Successors;
  for (size_t Index = 0; Index < std::max(Old.size(), New.size()); ++Index) {
    const size_t Other = IsInverted ? 1 - Index : Index;
    const bool HasBoth = Index < Old.size() && Other < New.size();
    const std::array<Edge, 2> Edges = {Index < Old.size() ? Old[Index] : Edge(),
                                       Other < New.size() ? New[Other]
                                                          : Edge()};
    if (HasBoth && areEdgesPaired(Edges[BeforeSide], Edges[AfterSide]))
      continue;
    RoutineDifference &Diff =
        addPairDifference(DifferenceKind::ControlFlow,
                          "control continues at another statement", Pair);
    for (const ComparisonSide Side : {AfterSide, BeforeSide}) {
      const uint32_t Target = Edges[Side].Target;
      Diff.Statements[Side] +=
          (Index == 0 ? "; then " : "; goto ") +
          (Target == 0 ? "an endless loop" : formatPlainEffect(Side, Target));
      if (Target != 0 && Target != NoIndex)
        Diff.Statements[Side] +=
            " (line " + std::to_string(getEffect(Side, Target).Line) + ")";
      addOrigin(Diff, Side, {IRUnit::Statement, Edges[Side].JumpStatement});
    }
    return addStatementOrigin(Diff, AfterSide, Pair[AfterSide]);
  }
}

void PairingVerifier::checkEffectPair(IndexPair Pair) {
  const Effect &Old = getEffect(BeforeSide, Pair[BeforeSide]);
  const Effect &New = getEffect(AfterSide, Pair[AfterSide]);
  if (!Old.IsReachable && !New.IsReachable)
    return;
  const ValueNumber OldRoot = Values.getNumber(BeforeSide, Old.Root);
  ValueNumber NewRoot = Values.getNumber(AfterSide, New.Root);
  const auto AreEdgesPaired = [&](size_t First, size_t Second) {
    return areEdgesPaired(Old.Successors[0], New.Successors[First]) &&
           areEdgesPaired(Old.Successors[1], New.Successors[Second]);
  };
  bool IsInverted = false;
  if (Old.Kind == EffectKind::Branch && Old.Successors.size() == 2 &&
      New.Successors.size() == 2 && !AreEdgesPaired(0, 1) &&
      AreEdgesPaired(1, 0))
    if (const std::optional<ValueNumber> Negated =
            Values.negateBranch(NewRoot)) {
      IsInverted = true;
      NewRoot = *Negated;
    }
  if (!Values.compareRoots(OldRoot, NewRoot)) {
    reportChangedEffect(Pair, NewRoot);
    if (IsInverted)
      Result.Differences.back().Statements[AfterSide] +=
          "; its successors are exchanged";
  } else if (Old.Flags != New.Flags) {
    RoutineDifference &Diff = addPairDifference(
        DifferenceKind::Attribute, "the statement's flags differ", Pair);
    Diff.Statements[BeforeSide] += " [" + Old.Flags + "]";
    Diff.Statements[AfterSide] += " [" + New.Flags + "]";
    addStatementOrigin(Diff, AfterSide, Pair[AfterSide]);
  }
  if (Old.NestedCallCount != New.NestedCallCount && !RegroupedPair)
    RegroupedPair = Pair;
  checkEdges(Pair, IsInverted);
}

void PairingVerifier::checkSymbols() {
  for (uint32_t Index = 0; Index < Models[BeforeSide]->Symbols.size();
       ++Index) {
    const uint32_t Partner = Symbols.PairedIndices[BeforeSide][Index];
    if (Partner == NoIndex)
      continue;
    const ModelSymbol &Old = Models[BeforeSide]->Symbols[Index];
    const ModelSymbol &New = Models[AfterSide]->Symbols[Partner];
    if (Old.IsOutlinedRoutine)
      Result.OutlinedPairs.push_back({Old.Name, New.Name});
    if (Old.Properties == New.Properties)
      continue;
    RoutineDifference &Diff = addDifference(
        DifferenceKind::Symbol,
        "the declaration of '" + truncateText(New.Name) + "' differs",
        AfterSide, New.FirstEffect);
    Diff.Statements = {truncateText(Old.Name + ": " + Old.Properties),
                       truncateText(New.Name + ": " + New.Properties)};
    if (New.FirstUser != NoIndex)
      addNodeOrigin(Diff, AfterSide, New.FirstUser);
    addStatementOrigin(Diff, AfterSide, New.FirstEffect);
  }
}

RoutineComparison PairingVerifier::run() {
  const std::vector<uint32_t> &NewPartners = Effects.PairedIndices[AfterSide];
  uint32_t NewIndex = 0;
  const auto ReportAddedEffects = [&](size_t End) {
    for (; NewIndex < End; ++NewIndex)
      if (NewPartners[NewIndex] == NoIndex)
        reportUnpairedEffect(AfterSide, NewIndex);
  };
  for (uint32_t Index = 0; Index < Models[BeforeSide]->Effects.size();
       ++Index) {
    const uint32_t Partner = Effects.PairedIndices[BeforeSide][Index];
    if (Partner == NoIndex) {
      reportUnpairedEffect(BeforeSide, Index);
      continue;
    }
    ReportAddedEffects(Partner);
    checkEffectPair({Index, Partner});
  }
  ReportAddedEffects(NewPartners.size());
  checkSymbols();
  if (RegroupedPair && Result.Differences.empty()) {
    RoutineDifference &Diff =
        addPairDifference(DifferenceKind::Value,
                          "a call moved into or out of a statement, so loads "
                          "may see other memory",
                          *RegroupedPair);
    Diff.Verdict = ComparisonVerdict::Undecided;
    addStatementOrigin(Diff, AfterSide, (*RegroupedPair)[AfterSide]);
  }
  Result.Verdict = ComparisonVerdict::Equivalent;
  for (const RoutineDifference &Difference : Result.Differences)
    Result.Verdict = std::max(Result.Verdict, Difference.Verdict);
  return std::move(Result);
}

RoutineComparison makeUndecided(std::string Reason) {
  RoutineComparison Result;
  RoutineDifference &Diff = Result.Differences.emplace_back();
  Result.Verdict = Diff.Verdict = ComparisonVerdict::Undecided;
  Diff.Kind = DifferenceKind::NotCompared;
  Diff.Message = std::move(Reason);
  return Result;
}

} // namespace

RoutineComparison compareModels(const ModelPair &Models,
                                CounterexampleSearch &Search) {
  const RoutineModel &Before = *Models[BeforeSide];
  const RoutineModel &After = *Models[AfterSide];
  if (!Before.Error.empty())
    return makeUndecided("in the routine before, " + Before.Error);
  if (!After.Error.empty())
    return makeUndecided("in the routine after, " + After.Error);
  if (Before.SymbolFacts != After.SymbolFacts)
    return makeUndecided("the two inputs have different facts about symbols; "
                         "make both with one release of the plugin");
  if (Before.Hash == After.Hash) {
    RoutineComparison Result;
    for (size_t Index = 0; Index < Before.Symbols.size(); ++Index)
      if (Before.Symbols[Index].IsOutlinedRoutine &&
          Index < After.Symbols.size())
        Result.OutlinedPairs.push_back(
            {Before.Symbols[Index].Name, After.Symbols[Index].Name});
    return Result;
  }

  const std::optional<IndexPairing> ByFlow = alignByControlFlow(Models);
  if (!ByFlow)
    return PairingVerifier(Models, alignByLayout(Models), Search).run();
  RoutineComparison Best = PairingVerifier(Models, *ByFlow, Search).run();
  if (Best.Differences.empty())
    return Best;
  // Report the pairing that explains the change in fewer differences.
  const IndexPairing ByLayout = alignByLayout(Models);
  if (ByFlow->PairedIndices != ByLayout.PairedIndices)
    if (RoutineComparison Other =
            PairingVerifier(Models, ByLayout, Search).run();
        Other.Differences.size() <= Best.Differences.size())
      return Other;
  return Best;
}

} // namespace compare

RoutineComparison compareRoutines(const View &Before, const View &After) {
  const compare::RoutineModel Old = compare::buildRoutineModel(Before);
  const compare::RoutineModel New = compare::buildRoutineModel(After);
  CounterexampleSearch Search;
  return compare::compareModels({&Old, &New}, Search);
}

std::string_view getSpelling(ComparisonVerdict Verdict) {
  constexpr std::array<std::string_view, 4> Spellings = {
      "same", "equivalent", "undecided", "different"};
  return Spellings[static_cast<size_t>(Verdict)];
}

std::string_view getSpelling(DifferenceKind Kind) {
  constexpr std::array<std::string_view, 12> Spellings = {
      "added",        "lost",      "callee",    "argument",
      "address",      "size",      "condition", "value",
      "control-flow", "attribute", "symbol",    "not-compared"};
  return Spellings[static_cast<size_t>(Kind)];
}

} // namespace ili
