// Dispatches on the form of an ILM, and checks the arithmetic, load and store
// forms.
#include "Semantics/ExpansionChecker.h"

namespace ili {

ExpansionChecker::ExpansionChecker(RewriteChecker &Rewrites,
                                   const IlmView &Ilms, uint32_t OpcodeCount,
                                   bool ChecksEveryIlm)
    : Rewrites(Rewrites), Ilms(Ilms), ChecksEveryIlm(ChecksEveryIlm),
      Opcodes(OpcodeCount) {}

const ExpansionChecker::OpcodeEntry &
ExpansionChecker::createOpcodeEntry(int32_t Opcode) {
  const IlmOpcodeInfo Info = Ilms.getOpcodeInfo(Opcode);
  IlmSemantics Ilm = getIlmSemantics(Info.Name, Rewrites.Host.getMode());
  const bool IsTemplate =
      Ilm.Form == IlmSemantics::SingleOpcode && Info.HasTemplate;
  const bool IsFrequent = IsTemplate || Ilm.Form == IlmSemantics::Load ||
                          Ilm.Form == IlmSemantics::Store;
  const bool IsChecked =
      Ilm.Form > IlmSemantics::Comparison &&
      (!IsFrequent || ChecksEveryIlm ||
       (Rewrites.SearchesForPoison && hasNswFlag(getSemantics(Ilm.Opcode))));
  Opcodes[Opcode] = std::make_unique<OpcodeEntry>(
      OpcodeEntry{std::move(Ilm), Info, IsChecked});
  return *Opcodes[Opcode];
}

bool ExpansionChecker::beginIlm(int32_t Opcode, const char *Function,
                                NodeId NodeCount) {
  Semantics = &getOpcodeEntry(Opcode);
  if (!Semantics->IsChecked)
    return false;
  Site = {Rewrites.saveState(NodeCount), Op::Invalid, Function,
          Semantics->Info.Name};
  Statements.clear();
  Rewrites.IsInArithmeticIlm = Semantics->Form <= IlmSemantics::Relation;
  return true;
}

void ExpansionChecker::endIlm(IlmId Id) {
  Rewrites.IsInArithmeticIlm = false;
  if (Rewrites.hasMismatchSince(Site.Before, MismatchKind::Value))
    return;
  Current = Id;
  IR = &Rewrites.Host.getNodes();
  Builder.clear();
  checkCurrentIlm();
}

void ExpansionChecker::checkCurrentIlm() {
  const Op Opcode = Semantics->Opcode;
  switch (Semantics->Form) {
  case IlmSemantics::SingleOpcode:
    if (Semantics->Info.OperandCount != getSemantics(Opcode).OperandCount)
      return;
    checkSingleOpcode(Opcode, getOperandNodes());
    // The other opcodes overflow only if the ILM does.
    if (Rewrites.SearchesForPoison &&
        getSemantics(Opcode).is(Operation::ShiftLeft))
      verifyNoPoison(Builder.add(Opcode, getOperandNodes()));
    return;
  case IlmSemantics::Formula:
    return checkFormula();
  case IlmSemantics::Relation:
    return checkRelation();
  case IlmSemantics::Load:
    // A load of an optional argument that is known to be absent folds to zero.
    if (const Node Load = getNode(getResult()); Load.role() == Role::Load)
      checkAccess(Opcode, Semantics->Code, getOperandNode(1), Load);
    return;
  case IlmSemantics::Store:
    return checkStore(Opcode, Semantics->Code, getOperandNode(1),
                      getOperandNode(2));
  case IlmSemantics::Element:
    return checkElement();
  case IlmSemantics::Member:
    if (const auto Offset = Ilms.getMemberOffset(getOperand(2));
        Offset && getOperandNode(1) != 0)
      verify(Builder.add(Op::AADD, {getOperandNode(1),
                                    Builder.addConstant(Op::ACON, *Offset)}),
             getResult(), IlmProperty::Address);
    return;
  case IlmSemantics::Jump:
    return checkBranches(Builder.add(Op::JMP, {getOperand(1)}), false);
  case IlmSemantics::LogicalJump:
    return checkLogicalJump();
  case IlmSemantics::ArithmeticIf:
    return checkArithmeticIf();
  case IlmSemantics::ComputedJump:
    return checkComputedJump();
  case IlmSemantics::LoopStart:
  case IlmSemantics::LoopEnd:
    return checkLoop();
  default:
    return checkStringIlm();
  }
}

bool ExpansionChecker::verify(const RefinementQuery &Query, NodeId Location,
                              IlmProperty Property) {
  if (Rewrites.Hashes.haveEqualHashes(*IR, Builder, Query.Original,
                                      Query.Replacement))
    return true;
  CounterexamplePtr Mismatch = Rewrites.Refinement.findCounterexample(Query);
  if (Mismatch == nullptr)
    return true;
  Rewrites.report(std::move(Mismatch), Location, Site, Property);
  return false;
}

/// Checks that the result is not poison where Fortran defines \p Expected.
void ExpansionChecker::verifyNoPoison(NodeId Expected) {
  RefinementQuery Query = makeQuery(Expected, getResult());
  Query.Mode.NswIsPoison = Query.Mode.OriginalWraps = true;
  Rewrites.report(Rewrites.Refinement.findCounterexample(Query), getResult(),
                  Site);
}

OperandList ExpansionChecker::getOperandNodes() const {
  OperandList Nodes{};
  for (const unsigned Number : OperandRange(Semantics->Info.LinkMask))
    Nodes[Number - 1] = getOperandNode(static_cast<int>(Number));
  return Nodes;
}

/// The expander almost always passes this very node to addili, so the result is
/// usually identical or cached.
void ExpansionChecker::checkSingleOpcode(Op Opcode,
                                         const OperandList &Operands) {
  const OpSemantics &Expected = getSemantics(Opcode);
  if (PolynomialHashCache::isPolynomial(Expected)) {
    PolynomialHashCache &Hashes = Rewrites.Hashes;
    if (PolynomialHashCache::applyOperation(
            Expected.Operation, Hashes.getHash(*IR, Operands[0]),
            Hashes.getHash(*IR, Operands[Expected.OperandCount - 1])) ==
        Hashes.getHash(*IR, getResult()))
      return;
  } else if (const Node Actual = getNode(getResult());
             Actual.is(Opcode) &&
             VirtualNode::copyFrom(Actual).Operands == Operands) {
    return;
  }
  Rewrites.checkNode(Opcode, packOperands(Operands), getResult(), Site,
                     IlmProperty::Value);
}

void ExpansionChecker::checkFormula() {
  CounterexamplePtr FirstMismatch;
  for (const NamedTermPair &Formula : Semantics->Formulas) {
    const NodeId Expected =
        instantiateFormula(Formula, getOperandNodes(), Builder);
    CounterexamplePtr Mismatch = Rewrites.Refinement.findCounterexample(
        makeQuery(Expected, getResult()));
    if (Mismatch == nullptr)
      return Rewrites.SearchesForPoison ? verifyNoPoison(Expected) : void();
    if (FirstMismatch == nullptr)
      FirstMismatch = std::move(Mismatch);
  }
  Rewrites.report(std::move(FirstMismatch), getResult(), Site);
}

void ExpansionChecker::checkRelation() {
  const IlmId ComparisonId = getOperand(1);
  const IlmSemantics &Comparison = getOpcodeEntry(Ilms.getOpcode(ComparisonId));
  if (Comparison.Form == IlmSemantics::StringComparison)
    return checkStringRelation(ComparisonId);
  if (Comparison.Form != IlmSemantics::Comparison)
    return;
  const int32_t Left = Ilms.getResult(Ilms.getOperand(ComparisonId, 1));
  const int32_t Right = Ilms.getResult(Ilms.getOperand(ComparisonId, 2));
  const int32_t Predicate = Semantics->Code;
  const Op Extension = Semantics->Opcode;
  const bool IsComplex = Comparison.Code != 0;
  if (!IsComplex && Extension == Op::Invalid)
    return checkSingleOpcode(Comparison.Opcode, {Left, Right, Predicate});

  const auto CompareParts = [&](Op SinglePart, Op DoublePart) {
    const Op Part = Comparison.Opcode == Op::FCMP ? SinglePart : DoublePart;
    return Builder.add(
        Comparison.Opcode,
        {Builder.add(Part, {Left}), Builder.add(Part, {Right}), Predicate});
  };
  const int32_t Expected =
      IsComplex ? Builder.add(Predicate == Equal ? Op::AND : Op::OR,
                              {CompareParts(Op::SCMPLX2REAL, Op::DCMPLX2REAL),
                               CompareParts(Op::SCMPLX2IMAG, Op::DCMPLX2IMAG)})
                : Builder.add(Comparison.Opcode, {Left, Right, Predicate});
  verify(Extension != Op::Invalid ? Builder.add(Extension, {Expected})
                                  : Expected,
         getResult());
}

/// Checks that \p Access reads or writes \p Size at \p Address. Both sides are
/// compared as loads with the opcode \p Load.
bool ExpansionChecker::checkAccess(Op Load, int32_t Size, int32_t Address,
                                   Node Access) {
  const int32_t ActualAddress = Access.getOperand(Access.getAddressOperand());
  const int32_t ActualSize =
      Access.getAccessKind() == Kind::AR ? Integer8 : Access.getCode();
  if (ActualAddress == Address && ActualSize == Size)
    return true;
  const NodeId Expected = Builder.add(Load, {Address, 0, Size});
  RefinementQuery Query =
      makeQuery(Expected, Builder.add(Load, {ActualAddress, 0, ActualSize}));
  Query.ModelsMemory = true;
  return verify(Query, Access.getId(), IlmProperty::MemoryAccess);
}

/// Checks the last store that was emitted for the current ILM.
void ExpansionChecker::checkStore(Op Load, int32_t Size, int32_t Address,
                                  int32_t Stored) {
  const auto Root =
      std::find_if(Statements.rbegin(), Statements.rend(), [&](NodeId Id) {
        return getNode(Id).role() == Role::Store;
      });
  if (Root == Statements.rend())
    return;
  const Node Store = getNode(*Root);
  if (!checkAccess(Load, Size, Address, Store) || Store.getOperand(1) == Stored)
    return;
  // ST truncates a 64-bit operand.
  const NodeId Expected =
      Load == Op::LD ? Builder.add(Op::KIMV, {Stored}) : Stored;
  verify(makeQuery(Expected, Store.getLinkId(1)), Store.getId(),
         IlmProperty::StoredValue);
}

void LoadSet::addExpression(Node Root) {
  constexpr unsigned MaxVisits = 256;
  boost::container::small_vector<Node, 8> Worklist{Root};
  for (unsigned Visits = 0; !Worklist.empty() && Visits < MaxVisits; ++Visits) {
    const Node N = Worklist.back();
    Worklist.pop_back();
    if (N.role() == Role::Load)
      Loads.emplace_back(N.getId(), Ilms.getNamedLocation(N.getName()));
    else if (N.role() != Role::Result)
      for (const unsigned Operand : OperandRange(N.getInfo().LinkMask))
        Worklist.push_back(N.getLink(Operand));
  }
  IsComplete &= Worklist.empty();
}

std::optional<NodeId> LoadSet::findLoad(const NamedLocation &Location) const {
  NodeId Match = 0;
  for (const auto &[Id, Loaded] : Loads) {
    if (Loaded.Symbol != Location.Symbol || Loaded.Symbol == 0 ||
        Loaded.Subscript != Location.Subscript)
      continue;
    if (Match != 0 && Match != Id)
      return std::nullopt;
    Match = Id;
  }
  return IsComplete ? std::optional(Match) : std::nullopt;
}

} // namespace ili
