#include "Semantics/TermBuilder.h"

#include "Semantics/Evaluator.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ili {
namespace {

/// Indexed by Abstraction. The limits bound the time of a query, even on cyclic
/// IR.
constexpr std::array<size_t, 3> MaxTerms = {64, 64, 2048};

/// Truncates a quad to a double, and sets \p IsInexact if that loses bits. The
/// caller marks an inexact constant as undefined, so that it can be compared as
/// a result but is never used as an operand.
double convertQuadToDouble(uint64_t Low, uint64_t High, bool &IsInexact) {
  const int Exponent = static_cast<int>(High >> 48 & 0x7FFF);
  const uint64_t Fraction = (High << 16 | Low >> 48) >> 12;
  const double Sign = High >> 63 != 0 ? -1 : 1;
  if (Exponent == 0 && High << 1 == 0 && Low == 0)
    return Sign * 0;
  IsInexact |= Low << 4 != 0 || std::abs(Exponent - 16383) > 1022;
  return Sign * std::ldexp(static_cast<double>(Fraction | uint64_t{1} << 52),
                           Exponent - 16383 - 52);
}

Value decodeConstant(Kind ValueKind, const ConstantBits &Bits) {
  if (isInteger(ValueKind))
    return {truncateToKind(ValueKind, static_cast<int64_t>(Bits.Words[0])), {}};
  Value Result;
  const auto GetPart = [&](size_t Index) -> double {
    if (isSingle(ValueKind))
      return bitCast<float>(static_cast<uint32_t>(Bits.Words[0] >> 32 * Index));
    if (isQuad(ValueKind))
      return convertQuadToDouble(Bits.Words[2 * Index],
                                 Bits.Words[2 * Index + 1], Result.IsUndefined);
    return bitCast<double>(Bits.Words[Index]);
  };
  Result.Float = {GetPart(0), isComplex(ValueKind) ? GetPart(1) : 0};
  return Result;
}

/// Parses the text of a real or complex constant. A dump lacks the bits, but
/// prints enough digits for a single or a double.
std::optional<Value> parseFloatConstant(Kind ValueKind,
                                        std::string_view Digits) {
  std::array<double, 2> Parts{};
  for (unsigned Index = 0; Index < (isComplex(ValueKind) ? 2U : 1U); ++Index) {
    Digits.remove_prefix(
        std::min(Digits.find_first_not_of(", "), Digits.size()));
    const auto [Stop, Error] = std::from_chars(
        Digits.data(), Digits.data() + Digits.size(), Parts[Index]);
    if (Error != std::errc())
      return std::nullopt;
    Digits.remove_prefix(Stop - Digits.data());
  }
  if (!Digits.empty() || isInteger(ValueKind) || isQuad(ValueKind))
    return std::nullopt;
  return Value{0, roundToKind(ValueKind, {Parts[0], Parts[1]})};
}

/// Maps the memory sizes that read the same bits to one code.
int32_t getCanonicalSize(int32_t Size) {
  switch (getSizeInBytes(Size)) {
  case 4:
    return SignedWord;
  case 8:
    return Integer8;
  default:
    return Size;
  }
}

Term::OriginKind getOrigin(Node Opaque) {
  if (Opaque.role() == Role::Load)
    return Term::Variable;
  const bool IsComparison =
      Opaque.getInfo().getName().find("CMP") != std::string_view::npos;
  return IsComparison ? Term::Constrained : Term::UnknownOpcode;
}

} // namespace

std::optional<Value> evaluateConstant(Node Constant) {
  const Symbols &Names = Constant.getSymbols();
  const int32_t Symbol = Constant.getOperand(1);
  const ConstantBits Bits = Names.getConstantBits(Symbol);
  if (Bits.IsKnown)
    return decodeConstant(Constant.getKind(), Bits);
  return parseFloatConstant(Constant.getKind(),
                            str(Names.getSymbolText(Symbol)));
}

const TermPair &TermBuilder::build(const RefinementQuery &NewQuery,
                                   Abstraction NewLevel) {
  Query = &NewQuery;
  Level = NewLevel;
  Pair.Terms.clear();
  Pair.Order.clear();
  Pair.Mode = Query->Mode;
  Entities.clear();
  Pair.Original = enqueue(Query->Original, InOriginal);
  Pair.Replacement = enqueue(Query->Replacement, InReplacement);
  while (!Worklist.empty()) {
    const WorkItem Item = Worklist.back();
    Worklist.pop_back();
    Pair.Order.push_back(Item.Result);
    translateNode(Item);
  }
  return Pair;
}

/// Returns the term for node \p Id, which is translated later.
TermId TermBuilder::enqueue(NodeId Id, uint8_t Sides) {
  if (Query->ForwardedStore != 0) {
    const Node Store(Query->IR, Query->ForwardedStore);
    if (const Node Load(Query->IR, Id);
        Load.role() == Role::Load &&
        Load.getAddress().getId() == Store.getAddress().getId())
      Id = Store.getLinkId(1);
  }
  size_t Slot = Worklist.size();
  while (Slot != 0 && Worklist[Slot - 1].Source > Id)
    --Slot;
  if (Slot != 0 && Worklist[Slot - 1].Source == Id) {
    Worklist[Slot - 1].Sides |= Sides;
    return Worklist[Slot - 1].Result;
  }
  const WorkItem Item{Id, static_cast<TermId>(Pair.Terms.size()), Sides};
  Pair.Terms.emplace_back();
  Worklist.push_back(Item);
  for (size_t I = Worklist.size() - 1; I != Slot; --I)
    std::swap(Worklist[I], Worklist[I - 1]);
  return Item.Result;
}

void TermBuilder::translateVirtualNode(const WorkItem &Item,
                                       const VirtualNode &Source) {
  Term &T = Pair.Terms[Item.Result];
  if (Source.Callee != nullptr) {
    T.NameId = getNameId({false, 0, Source.Callee});
    return translateOperation(Item, Op::Invalid,
                              getFunctionSemantics(Source.Callee),
                              Source.Operands);
  }
  const OpSemantics &Semantics = getSemantics(Source.Opcode);
  if (Semantics.Operation > Operation::Address)
    return translateOperation(Item, Source.Opcode, Semantics, Source.Operands);
  T.Opcode = Source.Opcode;
  T.Semantics = Semantics;
  T.Constant.Integer = Source.getConstant();
}

void TermBuilder::translateNode(const WorkItem &Item) {
  if (const VirtualNode *Virtual = Query->Builder.find(Item.Source))
    return translateVirtualNode(Item, *Virtual);

  Node Source(Query->IR, Item.Source);
  if (!Source.isValid()) {
    Pair.Terms[Item.Result].Semantics.Operation = Operation::NoStatement;
    return;
  }
  // Flang overwrites the width operand of a bit count with a node id, so use
  // the alternate.
  if (getSemantics(Source.getInfo()).isBitCount() && Source.hasAlternate())
    Source = Source.getAlternate();
  const OpSemantics &Semantics = getSemantics(Source.getInfo());
  const auto MakeVariable = [&](Term::OriginKind Origin) {
    makeVariable(Pair.Terms[Item.Result], Node(Query->IR, Item.Source), Origin);
  };
  const bool IsConstant = Semantics.is(Operation::Constant, Operation::Address);
  if (IsConstant && (Item.Sides != InBoth || Level != SharedNodesAndConstants))
    return makeConstant(Pair.Terms[Item.Result], Source);
  // Never abstract a comparison: many rewrites rely on its two possible values.
  const bool IsAbstracted = Item.Sides == InBoth && Level != LeavesOnly &&
                            Semantics.Operation != Operation::Compare;
  if (IsAbstracted || (Semantics.is(Operation::Load) && !Query->ModelsMemory))
    return MakeVariable(Term::Variable);
  if (Pair.Terms.size() >= MaxTerms[Level])
    return MakeVariable(Term::Constrained);
  if (Source.role() == Role::Result)
    return translateCall(Item, Source) ? void()
                                       : MakeVariable(Term::CallResult);
  if (Semantics.Operation <= Operation::Address)
    return MakeVariable(getOrigin(Source));
  translateOperation(Item, Source.getOpcode(), Semantics,
                     VirtualNode::copyFrom(Source).Operands);
}

void TermBuilder::translateOperation(const WorkItem &Item, Op Opcode,
                                     const OpSemantics &Semantics,
                                     const OperandList &Links) {
  int32_t Code =
      Semantics.CodeOperand != 0 ? Links[Semantics.CodeOperand - 1] : 0;
  auto First = static_cast<NodeId>(Links[0]);
  if (Semantics.is(Operation::Load)) {
    Code = Semantics.CodeOperand != 0 ? getCanonicalSize(Code) : Integer8;
    for (const MemoryCopy &Copy : Query->Copies) {
      if (Copy.TemporaryAddress != First || getSizeInBytes(Code) > 8)
        continue;
      First = Copy.SourceAddress;
      if (getSizeInBytes(Copy.Size) < getSizeInBytes(Code))
        Code = getCanonicalSize(Copy.Size);
      break;
    }
  }

  std::array<TermId, MaxTermOperands> Operands{};
  for (unsigned Index = 0; Index < Semantics.OperandCount; ++Index)
    Operands[Index] = enqueue(Index == 0 ? First : Links[Index], Item.Sides);
  Term &T = Pair.Terms[Item.Result];
  T.Semantics = Semantics;
  T.Opcode = Opcode;
  T.Code = Code;
  T.Operands = Operands;
  if (Semantics.isJump())
    T.NameId = getNameId({false, Links[Semantics.CodeOperand]});
}

bool TermBuilder::translateCall(const WorkItem &Item, Node CallResult) {
  const Node Call = CallResult.getLink(1);
  if (!Call.is(Op::QJSR, Op::JSR))
    return false;
  const OpSemantics Semantics = getFunctionSemantics(
      str(Query->IR.Names->getSymbolText(Call.getOperand(1))));
  if (!Semantics.isKnown())
    return false;

  OperandList Arguments{};
  Node Argument = Call.getLink(2);
  for (unsigned Index = 0; Index < Semantics.OperandCount; ++Index) {
    if (Argument.role() != Role::Argument)
      return false;
    Arguments[Index] = Argument.getOperand(1);
    Argument = Argument.getNextArgument();
  }
  if (!Argument.is(Op::Null))
    return false;

  Pair.Terms[Item.Result].NameId = getNameId({false, Call.getOperand(1)});
  translateOperation(Item, Op::Invalid, Semantics, Arguments);
  return true;
}

void TermBuilder::makeConstant(Term &T, Node Source) {
  T.Opcode = Source.getOpcode();
  T.Semantics = getSemantics(T.Opcode);
  if (T.is(Operation::Address)) {
    const AddressConstant Address =
        Source.getSymbols().getAddressConstant(Source.getOperand(1));
    T.Constant.Integer = Address.Offset;
    if (Address.Base != 0)
      T.NameId = getNameId({false, Address.Base});
    else if (Address.Kind != AddressConstant::Absolute)
      makeVariable(T, Source, Term::Constrained);
    return;
  }
  if (const std::optional<Value> Constant = evaluateConstant(Source))
    T.Constant = *Constant;
  else
    makeVariable(T, Source, Term::Constrained);
}

void TermBuilder::makeVariable(Term &T, Node Source, Term::OriginKind Origin) {
  T.Semantics = {Operation::FreeVariable, false, Source.getKind()};
  T.Opcode = Op::Invalid;
  T.Origin = Origin;
  T.NameId = getNameId({true, static_cast<int32_t>(Source.getId())});
}

uint32_t TermBuilder::getNameId(NamedEntity Key) {
  uint32_t NameId = 1;
  for (const NamedEntity &Entity : Entities) {
    if (Entity.Id == Key.Id && Entity.IsNode == Key.IsNode &&
        Entity.Callee == Key.Callee)
      return NameId;
    ++NameId;
  }
  Entities.push_back(Key);
  return NameId;
}

} // namespace ili
