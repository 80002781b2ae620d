#include "Compare/RoutineModel.h"

#include "Compare/SymbolIdentity.h"
#include "Semantics/TermBuilder.h"
#include "ili/Analysis/ControlFlow.h"
#include "ili/Dump/Writer.h"
#include "ili/IR/Store.h"

#include <map>
#include <unordered_map>

namespace ili::compare {
namespace {

/// Each block converts its nodes anew, so the work is capped at this multiple
/// of the routine's size.
constexpr size_t MaxExprsPerNode = 64;

bool isDataTypeOperand(Node Source, unsigned Operand) {
  return (Operand == 3 && Source.is(Op::GARG, Op::GARGRET, Op::ARGAR)) ||
         (Operand == 5 && Source.is(Op::GSMOVE));
}

/// The interface of an indirect call is declared as a scalar.
bool isSymbolOperand(Node Source, unsigned Operand) {
  return Source.getInfo().getOperand(Operand).Class == OperandClass::Symbol ||
         (Operand == 4 && Source.is(Op::JSRA, Op::GJSRA));
}

/// Whether evaluating \p Source is an effect. A QJSR calls a pure function.
bool hasSideEffect(Node Source) {
  if (Source.getOpClass() == OpClass::Call)
    return !Source.is(Op::QJSR);
  return Source.isAtomic() && Source.getKind() != Kind::Terminal;
}

/// Returns the alternate of \p Source if the bridge translates only that. For
/// the other opcodes, both forms are compared.
Node getTranslatedNode(Node Source) {
  const OpSemantics &Semantics = getSemantics(Source.getInfo());
  const bool UsesAlternate =
      Source.getOpClass() == OpClass::Call ||
      (Source.getOpClass() == OpClass::Arithmetic && Semantics.isKnown() &&
       !Semantics.is(Operation::Floor, Operation::Ceiling,
                     Operation::Truncate)) ||
      Source.getInfo().NeedsAlternate;
  return Source.isValid() && UsesAlternate && Source.hasAlternate()
             ? Source.getAlternate()
             : Source;
}

std::string formatCode(const Operator &Oper) {
  const std::string_view Name =
      Oper.NodeRole == Role::Compare || Oper.NodeRole == Role::Branch
          ? getConditionName(Oper.Code)
          : getSizeName(Oper.Code);
  return Name.empty() ? std::to_string(Oper.Code) : std::string(Name);
}

void describeConstant(Node Source, Operator &Result) {
  const Symbols &Names = Source.getSymbols();
  const int32_t Symbol = Source.getOperand(1);
  if (Source.is(Op::ACON)) {
    Result.Constant.Integer = Names.getAddressConstant(Symbol).Offset;
    Result.Immediate = std::to_string(Result.Constant.Integer);
    return;
  }
  const std::string_view Digits = str(Names.getSymbolText(Symbol));
  Result.Immediate =
      Digits.substr(std::min(Digits.find_first_not_of(' '), Digits.size()));
  if (isComplex(Source.getKind()))
    Result.Immediate = "(" + Result.Immediate + ")";
  // flang2 prints garbage for a quad, so only its bits identify it.
  if (const ConstantBits Bits = Names.getConstantBits(Symbol);
      isQuad(Source.getKind()) && Bits.IsKnown) {
    Result.Immediate = "bits";
    for (const uint64_t Word : Bits.Words)
      Result.Immediate += " " + std::to_string(Word);
  }
  if (const std::optional<Value> Constant = evaluateConstant(Source))
    Result.Constant = *Constant;
  else
    Result.Semantics = {};
}

Operator describeOperator(Node Source) {
  const View &IR = Source.getView();
  const OpcodeInfo &Info = Source.getInfo();
  Operator Result;
  Result.Name = Info.getName();
  Result.Opcode = Source.getOpcode();
  Result.NodeRole = Source.role();
  Result.ResultKind = Source.getKind();
  if (Source.role() != Role::CSE && !Source.hasAlternate())
    Result.Semantics = getSemantics(Info);
  if (Source.getOpClass() == OpClass::Constant)
    describeConstant(Source, Result);
  for (unsigned Operand = 1; Operand <= Info.OperandCount; ++Operand) {
    const int32_t Number = Source.getOperand(Operand);
    const OperandClass Class = Info.getOperand(Operand).Class;
    if (Class == OperandClass::Link || isSymbolOperand(Source, Operand))
      continue;
    if (Class == OperandClass::Name) {
      Result.DisplayName = str(IR.Names->getNameText(Number));
      const std::string Alias = describeAliasName(IR, Number);
      Result.IsVolatile |= Alias.find("?vol") != std::string::npos;
      appendAttribute(Result.Attributes, Alias);
    } else if (Operand == Info.CodeOperand && !Source.isAtomic()) {
      Result.Code = Number;
      Result.Immediate = formatCode(Result);
    } else if (isDataTypeOperand(Source, Operand)) {
      appendAttribute(Result.Attributes, describeDataType(IR, Number));
    } else if (Number != 0 && !Source.is(Op::AADD, Op::ASUB)) {
      // The bridge ignores the scale of AADD and ASUB.
      appendAttribute(Result.Attributes, std::to_string(Number));
    }
  }
  if (Result.Semantics.CodeOperand != 0)
    Result.Code = Source.getOperand(Result.Semantics.CodeOperand);
  return Result;
}

/// Returns the flags of \p Stmt that make the bridge treat it unusually.
std::string describeUnusualFlags(const Statement &Stmt) {
  std::string Flags;
  const auto CheckFlag = [&](StatementFlag Flag, const char *Name,
                             bool IsExpected) {
    if (Stmt.hasFlag(Flag) != IsExpected)
      appendAttribute(Flags, std::string(IsExpected ? "no " : "") + Name);
  };
  const OpClass Class = Stmt.root().getOpClass();
  CheckFlag(StatementFlag::Stores, "ST", Class == OpClass::Store);
  CheckFlag(StatementFlag::Branches, "BR", Class == OpClass::Branch);
  if (Class != OpClass::Store && Class != OpClass::Branch)
    CheckFlag(StatementFlag::Calls, "EX",
              Class == OpClass::Call || Stmt.root().role() == Role::Result);
  CheckFlag(StatementFlag::Deletable, "DELETE", false);
  return Flags;
}

class ModelBuilder {
public:
  ModelBuilder(const View &IR, std::string_view SourcePath, RoutineModel &Model)
      : IR(IR), SourcePath(SourcePath), R(IR), Model(Model),
        States(IR.Nodes.Count) {}

  void build();

private:
  /// An effect or a JMP, before the edges are resolved.
  struct Step {
    /// NoIndex for a JMP.
    uint32_t EffectIndex = NoIndex;
    uint32_t StatementNumber = 0;
    bool FallsThrough = true;
    std::vector<int32_t> TargetLabels;
  };
  /// Valid while BlockEpoch is the current one.
  struct NodeState {
    uint32_t BlockEpoch = 0;
    /// NoIndex while the node's operands are being converted.
    uint32_t ExprIndex = NoIndex;
    /// The count of effects when the block first evaluated the node.
    uint32_t EffectCount = 0;
  };

  void setError(const std::string &Reason) {
    if (Model.Error.empty())
      Model.Error = Reason;
  }
  uint32_t addOperator(Operator);
  uint32_t addPlainOperator(std::string_view Name, Kind);
  uint32_t getOperatorIndex(Node);
  uint32_t addExpr(Expr);
  uint32_t addSymbol(ModelSymbol);
  uint32_t addLeaf(std::string_view Name, uint32_t SymbolIndex,
                   Kind Result = Kind::Terminal) {
    return addExpr({addPlainOperator(Name, Result), SymbolIndex, {}, 0, 0});
  }
  uint32_t getSymbolIndex(Node, unsigned Operand);
  uint32_t maskSourceLength(uint32_t Arguments);
  uint32_t convertNode(Node);
  uint32_t convertTree(Node Root);
  Effect &addEffect(EffectKind, uint32_t Root);
  void addTargets(Node Branch, Step &);
  void addStatement(const Statement &);
  void addBlock(const Block &);
  void resolveEdges();
  void markReachableEffects();
  void computeHash();

  const View &IR;
  std::string_view SourcePath;
  const Routine R;
  RoutineModel &Model;
  std::vector<NodeState> States;
  uint32_t BlockEpoch = 0;
  size_t Work = 0;
  /// The fields of the next effect that come from its statement and block.
  Effect Pending;
  std::vector<Step> Steps;
  std::unordered_map<int32_t, uint32_t> StepsByLabel;
  std::vector<int32_t> AddressTakenLabels;
  std::map<std::array<int32_t, AltOperand + 1>, uint32_t> OperatorsByOperands;
  std::map<std::pair<std::string, Kind>, uint32_t> PlainOperators;
  /// By symbol number, and by whether that is the base of an address.
  std::map<std::pair<int32_t, bool>, uint32_t> SymbolsByNumber;
  std::unordered_map<std::string, uint32_t> SymbolsByDescription;
  /// Hashes the jumps and block boundaries, which the effects do not show.
  uint64_t LayoutHash = 0;
};

uint32_t ModelBuilder::addOperator(Operator Oper) {
  Oper.computeHash();
  Model.Operators.push_back(std::move(Oper));
  return static_cast<uint32_t>(Model.Operators.size() - 1);
}

uint32_t ModelBuilder::addPlainOperator(std::string_view Name, Kind Result) {
  const auto [It, IsNew] =
      PlainOperators.try_emplace({std::string(Name), Result});
  if (IsNew) {
    Operator Plain;
    Plain.Name = Name;
    Plain.ResultKind = Result;
    Plain.Attributes = Result == Kind::Terminal ? "" : getSpelling(Result);
    It->second = addOperator(std::move(Plain));
  }
  return It->second;
}

uint32_t ModelBuilder::getOperatorIndex(Node Source) {
  if (Source.role() == Role::CSE) {
    // A CSE reuses an earlier evaluation, identified by its distance in
    // effects.
    Operator Reuse = describeOperator(Source);
    if (Source.getLink(1).exists())
      Reuse.Immediate = std::to_string(Model.Effects.size() -
                                       States[Source.getLinkId(1)].EffectCount);
    return addOperator(std::move(Reuse));
  }
  std::array<int32_t, AltOperand + 1> Key{Source.getRawOpcode()};
  Key[AltOperand] = Source.hasAlternate() ? 1 : 0;
  for (unsigned Operand = 1; Operand <= Source.getInfo().OperandCount;
       ++Operand)
    if (Source.getInfo().getOperand(Operand).Class != OperandClass::Link)
      Key[Operand] = Source.getOperand(Operand);
  const auto [It, IsNew] = OperatorsByOperands.try_emplace(Key);
  if (IsNew)
    It->second = addOperator(describeOperator(Source));
  return It->second;
}

uint32_t ModelBuilder::addExpr(Expr E) {
  const auto Index = static_cast<uint32_t>(Model.Exprs.size());
  const Operator &Oper = Model.Operators[E.OperatorIndex];
  boost::container::static_vector<uint64_t, AltOperand + 1> Shapes;
  for (const uint32_t Operand : E.Operands) {
    Shapes.push_back(Model.Exprs[Operand].ShapeHash);
    if (const uint32_t Symbol = Model.Exprs[Operand].SymbolIndex;
        Symbol != NoIndex && Model.Symbols[Symbol].FirstUser == NoIndex)
      Model.Symbols[Symbol].FirstUser = Index;
  }
  if (Oper.isCommutative() && Shapes[0] > Shapes[1])
    std::swap(Shapes[0], Shapes[1]);
  E.ShapeHash = E.SymbolIndex == NoIndex
                    ? Oper.Hash
                    : hashString(Model.Symbols[E.SymbolIndex].Identity);
  for (const uint64_t Shape : Shapes)
    E.ShapeHash = combineHashes(E.ShapeHash, Shape);
  Model.Exprs.push_back(std::move(E));
  ++Work;
  return Index;
}

uint32_t ModelBuilder::addSymbol(ModelSymbol Symbol) {
  Symbol.FirstEffect = static_cast<uint32_t>(Model.Effects.size());
  Model.Symbols.push_back(std::move(Symbol));
  return static_cast<uint32_t>(Model.Symbols.size() - 1);
}

/// Returns NoIndex for an ACON that is a plain number.
uint32_t ModelBuilder::getSymbolIndex(Node Source, unsigned Operand) {
  const int32_t Number = Source.getOperand(Operand);
  const bool IsAddress = Source.is(Op::ACON);
  AddressConstant Address{};
  if (IsAddress) {
    Address = IR.Names->getAddressConstant(Number);
    if (Address.Kind == AddressConstant::Unknown)
      setError("the address of ACON " + std::to_string(Source.getId()) +
               "^ is unknown");
    if (Address.Kind <= AddressConstant::Absolute)
      return NoIndex;
  }
  // A stock dump has no number for a base, so its name must identify it.
  const bool HasBaseNumber = Address.Base > 0;
  const auto [It, IsNew] = SymbolsByNumber.try_emplace(
      {HasBaseNumber ? Address.Base : Number, HasBaseNumber});
  if (!IsNew)
    return It->second;

  ModelSymbol Symbol =
      IsAddress ? describeAddressBase(
                      IR, Number, {SourcePath, Model.FilePaths[Pending.File]})
                : describeOperandSymbol(IR, Number);
  if (const int32_t Label = IsAddress ? Address.Base : Number;
      !Source.is(Op::ENTRY, Op::EXIT) && !isSwitch(Source) && Label > 0 &&
      !Symbol.IsOutlinedRoutine && Source.getOpClass() != OpClass::Call &&
      R.findBlockByLabel(Label) != nullptr)
    AddressTakenLabels.push_back(Label);
  if (IsAddress && HasBaseNumber && Address.Kind == AddressConstant::Symbol &&
      !Symbol.IsOutlinedRoutine)
    return It->second = addSymbol(std::move(Symbol));
  // flang2 may have several symbols for one literal or one procedure.
  const auto [Entry, IsDistinct] = SymbolsByDescription.try_emplace(
      Symbol.Name + '\n' + Symbol.Identity + '\n' + Symbol.Properties);
  if (IsDistinct)
    Entry->second = addSymbol(std::move(Symbol));
  return It->second = Entry->second;
}

/// Returns the chain \p Arguments without the length of a source path, which is
/// a later argument and is part of the path's type.
uint32_t ModelBuilder::maskSourceLength(uint32_t Arguments) {
  std::vector<Expr> Chain;
  size_t ChangedCount = 0;
  size_t Length = 0;
  for (uint32_t Index = Arguments; Model.Exprs[Index].Operands.size() == 2;
       Index = Chain.back().Operands[1], ++Work) {
    Expr &Link = Chain.emplace_back(Model.Exprs[Index]);
    const OperandList &Bases = Model.Exprs[Link.Operands[0]].Operands;
    const Operator &Oper = Model.getOperator(Link.Operands[0]);
    const size_t PathLength =
        Oper.Opcode == Op::ACON && !Bases.empty() &&
                Model.Exprs[Bases[0]].SymbolIndex != NoIndex
            ? Model.Symbols[Model.Exprs[Bases[0]].SymbolIndex].SourcePathLength
            : 0;
    // A path that the dump has truncated may end in a NUL.
    const uint64_t Excess =
        static_cast<uint64_t>(Oper.Constant.Integer) - Length;
    if (PathLength != 0) {
      Length = PathLength;
      Link.OperatorIndex = addPlainOperator("GARG", Kind::Structural);
      ChangedCount = Chain.size();
    } else if (Oper.Opcode == Op::KCON && Length != 0 &&
               (Excess == 0 || (Excess == 1 && Length >= MinTruncatedLength))) {
      Length = 0;
      Link.Operands[0] = addLeaf("path_length", NoIndex, Kind::KR);
      ChangedCount = Chain.size();
    }
  }
  for (size_t Position = ChangedCount; Position-- != 0;) {
    if (Position + 1 != ChangedCount)
      Chain[Position].Operands[1] = Arguments;
    Arguments = addExpr(Chain[Position]);
  }
  return Arguments;
}

/// The links of \p Source must have been converted.
uint32_t ModelBuilder::convertNode(Node Source) {
  Expr Converted{getOperatorIndex(Source), NoIndex, {}, Source.getId(), 0};
  const OpcodeInfo &Info = Source.getInfo();
  const bool IsLiteral =
      Source.getOpClass() == OpClass::Constant && !Source.is(Op::ACON);
  if (IsLiteral && isQuad(Source.getKind()) &&
      !IR.Names->getConstantBits(Source.getOperand(1)).IsKnown)
    setError("the input lacks the value of the quad constant " +
             std::to_string(Source.getId()) + "^");
  for (unsigned Operand = 1; Operand <= AltOperand; ++Operand) {
    if ((Source.getLinkMask() & makeMask(Operand - 1)) != 0) {
      Converted.Operands.push_back(States[Source.getLinkId(Operand)].ExprIndex);
      continue;
    }
    // The labels of a branch are its edges.
    if (Operand > Info.OperandCount || !isSymbolOperand(Source, Operand) ||
        IsLiteral ||
        (Source.getOpClass() == OpClass::Branch &&
         (isSwitch(Source) ? Operand == 4
                           : Operand == getLabelOperand(Source))) ||
        (Source.getOperand(Operand) == 0 && !Source.is(Op::ACON)))
      continue;
    if (const uint32_t Symbol = getSymbolIndex(Source, Operand);
        Symbol != NoIndex)
      Converted.Operands.push_back(addLeaf("symbol", Symbol));
  }
  if (!hasSideEffect(Source))
    return addExpr(std::move(Converted));

  ModelSymbol Result;
  Result.Identity = "result";
  Result.Name = Info.getName();
  if (Source.getOpClass() == OpClass::Call && Converted.Operands.size() >= 2) {
    Converted.Operands[1] = maskSourceLength(Converted.Operands[1]);
    if (const uint32_t Callee = Model.Exprs[Converted.Operands[0]].SymbolIndex;
        Callee != NoIndex)
      Result.Name = Model.Symbols[Callee].Name;
  }
  Result.Name += "(...)";
  const uint32_t ResultExpr =
      addLeaf("symbol", addSymbol(std::move(Result)), Source.getKind());
  Converted.Operands.push_back(ResultExpr);
  addEffect(EffectKind::Call, addExpr(std::move(Converted)));
  return ResultExpr;
}

/// Converts \p Root in post-order, and adds an effect for each call under it
/// that the block has not evaluated. Returns NoIndex after setError().
uint32_t ModelBuilder::convertTree(Node Root) {
  const size_t MaxWork =
      MaxExprsPerNode * (size_t{IR.Nodes.Count} + IR.Statements.Count + 1024);
  // The flag tells that the node's operands have been pushed.
  std::vector<std::pair<NodeId, bool>> Stack = {{Root.getId(), false}};
  while (!Stack.empty() && Model.Error.empty()) {
    const auto [Id, IsExpanded] = Stack.back();
    const Node Source = getTranslatedNode(Node(IR, Id));
    if (!Source.isValid()) {
      setError("node " + std::to_string(Source.getId()) +
               "^ does not exist or has an invalid opcode");
      break;
    }
    NodeState &State = States[Id];
    if (IsExpanded) {
      State.ExprIndex = convertNode(Source);
      State.EffectCount = static_cast<uint32_t>(Model.Effects.size());
      Stack.pop_back();
    } else if (State.BlockEpoch == BlockEpoch) {
      if (State.ExprIndex == NoIndex)
        setError("node " + std::to_string(Id) + "^ is part of a cycle");
      Stack.pop_back();
    } else {
      State = {BlockEpoch, NoIndex, 0};
      Stack.back().second = true;
      const size_t FirstOperand = Stack.size();
      for (const unsigned Operand : Source.linkOperands())
        Stack.emplace_back(Source.getLinkId(Operand), false);
      std::reverse(Stack.begin() + static_cast<ptrdiff_t>(FirstOperand),
                   Stack.end());
    }
    if (Work > MaxWork)
      setError("its blocks share so many nodes that the work limit is reached");
  }
  return Model.Error.empty() ? States[Root.getId()].ExprIndex : NoIndex;
}

Effect &ModelBuilder::addEffect(EffectKind Kind, uint32_t Root) {
  const auto Index = static_cast<uint32_t>(Model.Effects.size());
  Steps.push_back({Index, Pending.StatementNumber, true, {}});
  if (Kind <= EffectKind::Entry)
    Model.Entries.push_back(Index);
  Effect &E = Model.Effects.emplace_back(Pending);
  E.Kind = Kind;
  E.Root = Root;
  Pending.Flags.clear();
  ++Pending.NestedCallCount;
  return E;
}

void ModelBuilder::addTargets(Node Branch, Step &From) {
  From.FallsThrough = !Branch.getInfo().IsJump;
  if (isSwitch(Branch))
    IR.Names->getCaseLabels(Branch.getOperand(3), From.TargetLabels);
  else if (const unsigned Operand = getLabelOperand(Branch); Operand != 0)
    return From.TargetLabels.push_back(Branch.getOperand(Operand));
  // Without a table, any labelled block may be the target.
  if (From.TargetLabels.empty())
    for (const Block &Target : R.blocks())
      if (Target.getLabel() != 0)
        From.TargetLabels.push_back(Target.getLabel());
  Work += From.TargetLabels.size();
}

void ModelBuilder::addStatement(const Statement &Stmt) {
  const Node Root = Stmt.root();
  const StatementArray &Fields = IR.Statements;
  Pending.StatementNumber = Stmt.getNumber();
  Pending.NestedCallCount = 0;
  if (const uint32_t Line = Fields.getField(Stmt.getId(), Fields.Line)) {
    Pending.Line = static_cast<int32_t>(Line);
    Pending.File =
        static_cast<int32_t>(Fields.getField(Stmt.getId(), Fields.File));
  }
  if (Model.FilePaths.count(Pending.File) == 0)
    Model.FilePaths[Pending.File] = str(IR.Names->getFilePath(Pending.File));

  const std::string Flags = describeUnusualFlags(Stmt);
  if (Root.is(Op::JMP) && Flags.empty()) {
    Steps.push_back({NoIndex, Stmt.getNumber(), false, {Root.getOperand(1)}});
    return;
  }
  const size_t EffectCount = Model.Effects.size();
  const uint32_t Converted = convertTree(Root);
  if (Converted == NoIndex)
    return;
  if (!hasSideEffect(Root) || Model.Effects.size() == EffectCount) {
    const bool IsBranch = Root.getOpClass() == OpClass::Branch;
    addEffect(Root.is(Op::ENTRY)                    ? EffectKind::Entry
              : Root.getOpClass() == OpClass::Store ? EffectKind::Store
              : !IsBranch                           ? EffectKind::Other
              : Root.getInfo().IsJump               ? EffectKind::Switch
                                                    : EffectKind::Branch,
              Converted);
    if (IsBranch)
      addTargets(Root, Steps.back());
  }
  appendAttribute(Model.Effects.back().Flags, Flags);
}

void ModelBuilder::addBlock(const Block &Source) {
  ++BlockEpoch;
  const BlockArray &Fields = IR.Blocks;
  Pending.Line =
      static_cast<int32_t>(Fields.getField(Source.getId(), Fields.Line));
  Pending.File =
      static_cast<int32_t>(Fields.getField(Source.getId(), Fields.File));
  if (Source.getLabel() != 0)
    StepsByLabel.emplace(Source.getLabel(), Steps.size());
  if (Source.getLabel() != 0 || !Source.empty())
    LayoutHash =
        combineHashes(LayoutHash, Steps.size() * 2 + (Source.getLabel() != 0));
  for (const auto &[Hint, Word] : {std::pair{BlockFlag::Simd, "SIMD"},
                                   {BlockFlag::NoSimd, "NOSIMD"},
                                   {BlockFlag::Unroll, "UNROLL"},
                                   {BlockFlag::UnrollCount, "UNROLL_COUNT"},
                                   {BlockFlag::NoUnroll, "NOUNROLL"}})
    if (Source.hasFlag(Hint) && Pending.Flags.find(Word) == std::string::npos)
      appendAttribute(Pending.Flags, Word);
  for (const Statement &Stmt : Source.statements())
    if (Model.Error.empty())
      addStatement(Stmt);
}

void ModelBuilder::resolveEdges() {
  const auto FindStep = [&](int32_t Label) {
    const auto It = StepsByLabel.find(Label);
    if (It != StepsByLabel.end())
      return size_t{It->second};
    setError("no block has the label " + std::to_string(Label) +
             "~, which a branch names");
    return Steps.size();
  };
  // By step: the effect that control reaches first from there.
  std::vector<std::optional<uint32_t>> FinalTargets(Steps.size() + 1);
  FinalTargets.back() = NoIndex;
  for (size_t Index = 0; Index < Steps.size(); ++Index)
    if (Steps[Index].EffectIndex != NoIndex)
      FinalTargets[Index] = Steps[Index].EffectIndex;
  for (size_t First = 0; First < Steps.size(); ++First) {
    std::vector<size_t> Jumps;
    size_t Index = First;
    for (; !FinalTargets[Index];
         Index = FindStep(Steps[Index].TargetLabels[0])) {
      // A cycle of jumps never ends. No other edge leads to the Start effect.
      FinalTargets[Index] = 0;
      Jumps.push_back(Index);
    }
    for (const size_t Jump : Jumps)
      FinalTargets[Jump] = FinalTargets[Index];
  }

  for (size_t Index = 0; Index < Steps.size(); ++Index) {
    const auto AddEdge = [&](size_t Target) {
      LayoutHash = combineHashes(LayoutHash, Target);
      const bool IsJump =
          Target < Steps.size() && Steps[Target].EffectIndex == NoIndex;
      if (Steps[Index].EffectIndex != NoIndex)
        Model.Effects[Steps[Index].EffectIndex].Successors.push_back(
            {FinalTargets[Target].value_or(NoIndex),
             IsJump ? Steps[Target].StatementNumber : 0});
    };
    if (Steps[Index].FallsThrough)
      AddEdge(Index + 1);
    for (const int32_t Label : Steps[Index].TargetLabels)
      AddEdge(FindStep(Label));
  }
}

void ModelBuilder::markReachableEffects() {
  std::vector<uint32_t> Worklist = Model.Entries;
  while (!Worklist.empty()) {
    const uint32_t Index = Worklist.back();
    Worklist.pop_back();
    if (Index != NoIndex &&
        !std::exchange(Model.Effects[Index].IsReachable, true))
      for (const Edge &Successor : Model.Effects[Index].Successors)
        Worklist.push_back(Successor.Target);
  }
}

/// Symbols are numbered in the order of their first use, and edges by position.
void ModelBuilder::computeHash() {
  std::vector<uint64_t> ExprHashes;
  ExprHashes.reserve(Model.Exprs.size());
  for (const Expr &E : Model.Exprs) {
    uint64_t Hash =
        combineHashes(Model.Operators[E.OperatorIndex].Hash, E.SymbolIndex);
    for (const uint32_t Operand : E.Operands)
      Hash = combineHashes(Hash, ExprHashes[Operand]);
    ExprHashes.push_back(Hash);
  }
  Model.Hash = LayoutHash;
  const auto Add = [&](uint64_t First, uint64_t Second) {
    Model.Hash = combineHashes(combineHashes(Model.Hash, First), Second);
  };
  for (const ModelSymbol &Symbol : Model.Symbols)
    Add(hashString(Symbol.Identity), hashString(Symbol.Properties));
  for (const Effect &E : Model.Effects) {
    Add(ExprHashes[E.Root], hashString(E.Flags));
    Add(E.NestedCallCount, E.Successors.size());
    for (const Edge &Successor : E.Successors)
      Add(Successor.Target, 0);
  }
}

void ModelBuilder::build() {
  if (!R.hasFacts(Fact::WholeRoutine))
    return setError("the dump lacks the blocks before the last ENTRY; dump "
                    "with -q 10 2");
  if (!R.hasFacts(Fact::ValidLists))
    return setError("its statement or block lists are broken");
  if (R.hasRepeatedLabel())
    return setError("two of its blocks have the same label");
  addEffect(EffectKind::Start, addLeaf("start", NoIndex));
  for (const Block &Source : R.blocks())
    addBlock(Source);
  // Control never falls off the last block into the entries below.
  Steps.back().FallsThrough &= AddressTakenLabels.empty();
  for (const int32_t Label : AddressTakenLabels) {
    const auto It = SymbolsByNumber.lower_bound({Label, false});
    addEffect(EffectKind::Entry, addLeaf("symbol", It->second));
    Steps.back().FallsThrough = false;
    Steps.back().TargetLabels = {Label};
  }
  if (!Model.Error.empty())
    return;
  resolveEdges();
  markReachableEffects();
  computeHash();
}

} // namespace

std::optional<Operator> negateCondition(const Operator &Branch) {
  if (!Branch.Semantics.isJump() || Branch.Semantics.CodeOperand == 0 ||
      Branch.Code < Equal || Branch.Code > LastRealCondition)
    return std::nullopt;
  Operator Negated = Branch;
  if (isInteger(Branch.Semantics.OperandKinds[0]) || Branch.Code <= NotEqual)
    Negated.Code += Branch.Code % 2 == 1 ? 1 : -1;
  else
    Negated.Code += Branch.Code <= Greater ? Greater : -Greater;
  Negated.Immediate = formatCode(Negated);
  Negated.computeHash();
  return Negated;
}

RoutineModel buildRoutineModel(const View &IR, std::string_view SourcePath) {
  RoutineModel Model;
  Model.Name = str(IR.RoutineName);
  Model.NodeCount = IR.Nodes.Count - 1;
  Model.SymbolFacts =
      IR.Facts & (Fact::Declarations | Fact::Storage | Fact::Attributes);
  const std::string Path(SourcePath.empty() ? str(IR.Names->getFilePath(1))
                                            : SourcePath);
  ModelBuilder(IR, Path, Model).build();
  return Model;
}

} // namespace ili::compare
