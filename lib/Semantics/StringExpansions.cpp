// Checks the ILMs on strings. A string has a node for its address and one for
// its length. A concatenation has only a length; its user reads its operands.
#include "Semantics/ExpansionChecker.h"
#include "Target/RuntimeFunctions.h"
#include "ili/Analysis/Accesses.h"

namespace ili {

struct StringOperand {
  /// 0 for a concatenation.
  int32_t Address;
  int32_t Length;
  std::optional<int64_t> ConstantLength;
  /// The characters of a literal, or of a constant substring of one.
  std::optional<std::string_view> Literal;
};

namespace {

/// Returns the suffix of the string literal that \p Address points into, or
/// nullopt.
std::optional<std::string_view> getLiteralSuffix(const IlmView &Ilms,
                                                 Node Address) {
  if (!Address.is(Op::ACON))
    return std::nullopt;
  const AddressConstant Constant =
      Address.getSymbols().getAddressConstant(Address.getOperand(1));
  if (Constant.Kind != AddressConstant::Literal)
    return std::nullopt;
  const auto Literal = Ilms.getStringLiteral(Constant.Base);
  const auto Offset = static_cast<size_t>(Constant.Offset);
  return Literal && Offset <= Literal->size()
             ? std::optional(Literal->substr(Offset))
             : std::nullopt;
}

/// Returns the first \p ByteCount bytes of \p Characters, padded with blanks,
/// as a little-endian integer.
int64_t packCharacters(std::string_view Characters, size_t ByteCount) {
  uint64_t Word = 0;
  for (size_t I = ByteCount; I-- != 0;)
    Word = Word << 8 |
           (I < Characters.size() ? static_cast<unsigned char>(Characters[I])
                                  : ' ');
  return static_cast<int64_t>(Word);
}

/// Compares like strcmp, after padding the shorter string with blanks.
int comparePadded(std::string_view Left, std::string_view Right) {
  const size_t Length = std::max(Left.size(), Right.size());
  return std::string(Left)
      .append(Length - Left.size(), ' ')
      .compare(std::string(Right).append(Length - Right.size(), ' '));
}

} // namespace

StringOperand ExpansionChecker::getString(IlmId Id) {
  const int32_t Address =
      getForm(Id) == IlmSemantics::Concatenation ? 0 : Ilms.getResult(Id);
  const int32_t Length = Ilms.getLength(Id);
  StringOperand String{Address, Length, getConstantValue(getNode(Length)), {}};
  const auto Suffix = getLiteralSuffix(Ilms, getNode(Address));
  if (const auto Count =
          static_cast<size_t>(String.ConstantLength.value_or(-1));
      Suffix && Count <= Suffix->size())
    String.Literal = Suffix->substr(0, Count);
  return String;
}

/// Appends the address and length of each operand of the concatenation \p Root,
/// from left to right. Any other string is its own only operand.
void ExpansionChecker::appendStringParts(IlmId Root,
                                         std::vector<int32_t> &Out) {
  for (std::vector<IlmId> Stack{Root}; !Stack.empty();) {
    const IlmId Id = Stack.back();
    Stack.pop_back();
    if (getForm(Id) == IlmSemantics::Concatenation)
      Stack.insert(Stack.end(),
                   {Ilms.getOperand(Id, 2), Ilms.getOperand(Id, 1)});
    else
      Out.insert(Out.end(), {Ilms.getResult(Id), Ilms.getLength(Id)});
  }
}

/// Checks that \p Actual equals \p Expected, then clears the builder so that an
/// N-byte string takes O(N) time.
bool ExpansionChecker::verifyAndClear(int32_t Expected, int32_t Actual,
                                      Node Location, IlmProperty Property) {
  const bool IsEqual = Expected == Actual || verify(makeQuery(Expected, Actual),
                                                    Location.getId(), Property);
  Builder.clear();
  return IsEqual;
}

void ExpansionChecker::checkStringIlm() {
  if (!Ilms.HasWideLengths)
    return;
  switch (Semantics->Form) {
  case IlmSemantics::Length:
    verify(Builder.add(Semantics->Opcode, {Ilms.getLength(getOperand(1))}),
           getResult(), IlmProperty::StringLength);
    return;
  case IlmSemantics::Concatenation:
    verify(Builder.add(Op::KADD, {Ilms.getLength(getOperand(1)),
                                  Ilms.getLength(getOperand(2))}),
           Ilms.getLength(Current), IlmProperty::StringLength);
    if (const int32_t MaxLength = Ilms.getMaxLength(Current); MaxLength != 0)
      verify(Builder.add(Op::KADD, {Ilms.getMaxLength(getOperand(1)),
                                    Ilms.getMaxLength(getOperand(2))}),
             MaxLength, IlmProperty::StringLength);
    return;
  case IlmSemantics::Substring:
    return checkSubstring();
  case IlmSemantics::StringStore:
    return checkStringStore();
  case IlmSemantics::CharacterCode:
    return checkCharacterCode();
  default:
    return checkStringSearch();
  }
}

/// Checks `SUBS string, first, last`.
void ExpansionChecker::checkSubstring() {
  const int32_t CharacterBytes = Semantics->Code;
  const int32_t Skipped =
      Builder.add(Op::KSUB, {getOperandNode(2), addInteger(1)});
  const int32_t Count = Builder.add(Op::KSUB, {getOperandNode(3), Skipped});
  const int32_t Offset =
      CharacterBytes == 1
          ? Skipped
          : Builder.add(Op::KMUL, {Skipped, addInteger(CharacterBytes)});
  if (verify(Builder.add(Op::AADD, {getOperandNode(1), Offset}), getResult(),
             IlmProperty::Address))
    verify(Builder.add(Op::KMAX, {Count, addInteger(0)}),
           Ilms.getLength(Current), IlmProperty::StringLength);
}

/// Compares the chain that starts at \p Argument with \p Expected, in which 0
/// matches any value. The number of arguments is not a property of the ILM.
void ExpansionChecker::checkArguments(Node Argument,
                                      llvm::ArrayRef<int32_t> Expected) {
  for (const int32_t Id : Expected) {
    if (!Argument.isArgument() ||
        (Id != 0 && !verifyAndClear(Id, Argument.getOperand(1), Argument,
                                    IlmProperty::Argument)))
      return;
    Argument = Argument.getNextArgument();
  }
}

/// Checks `SST destination, source`, which expands to stores or to a call.
void ExpansionChecker::checkStringStore() {
  const Node Last = getNode(Statements.empty() ? 0 : Statements.back());
  if (Last.role() == Role::Store)
    return checkInlineCopy(getString(getOperand(1)), getString(getOperand(2)));
  if (!Last.is(Op::JSR))
    return;
  std::vector<int32_t> Expected;
  appendStringParts(getOperand(1), Expected);
  appendStringParts(getOperand(2), Expected);
  const auto SourceCount = static_cast<int64_t>(Expected.size() / 2 - 1);
  const Node First = Last.getLink(2);
  const RuntimeRole Callee = getRuntimeRole(Last);
  if (Callee == RuntimeRole::StringCopy)
    checkArguments(First, Expected);
  else if (Callee == RuntimeRole::StringConcatenation &&
           verifyAndClear(addInteger(SourceCount), First.getOperand(1), Last,
                          IlmProperty::Argument))
    checkArguments(First.getNextArgument(), Expected);
}

/// Checks a copy that was expanded to integer stores. A later store may
/// overwrite an earlier one, so they are visited in reverse.
void ExpansionChecker::checkInlineCopy(const StringOperand &To,
                                       const StringOperand &From) {
  constexpr int64_t MaxInlineLength = 4096;
  const int64_t Length = To.ConstantLength.value_or(-1);
  if (Length < 0 || Length > MaxInlineLength)
    return;
  PolynomialHashCache &Hashes = Rewrites.Hashes;
  std::vector<bool> IsStored(Length);
  for (const NodeId Root : llvm::reverse(Statements)) {
    const Node Store = getNode(Root);
    const int64_t Bytes =
        Store.role() == Role::Store ? Store.getAccessBytes() : 0;
    // The effect of any other statement on the string is not modelled.
    if (Bytes < 1 || Bytes > 8)
      return;
    if (Bytes > Length) {
      verifyAndClear(addInteger(Length), addInteger(Bytes), Store,
                     IlmProperty::StoredLength);
      return;
    }
    // The hash is linear, so a constant offset is a difference of hashes.
    const auto Offset =
        static_cast<int64_t>(Hashes.getHash(*IR, Store.getLinkId(2)) -
                             Hashes.getHash(*IR, To.Address));
    if (const int64_t InBounds = std::clamp<int64_t>(Offset, 0, Length - Bytes);
        InBounds != Offset) {
      verifyAndClear(Builder.add(Op::AADD, {To.Address, addInteger(InBounds)}),
                     Store.getOperand(2), Store, IlmProperty::Address);
      return;
    }
    const auto First = IsStored.begin() + Offset;
    if (std::count(First, First + Bytes, false) != 0 &&
        !checkCopiedValue(From, Offset, Store))
      return;
    std::fill_n(First, Bytes, true);
  }
  verifyAndClear(addInteger(Length), addInteger(llvm::count(IsStored, true)),
                 getNode(Statements.back()), IlmProperty::StoredLength);
}

/// Checks that \p Store writes the characters at \p Offset in \p From, or
/// blanks beyond its end.
bool ExpansionChecker::checkCopiedValue(const StringOperand &From,
                                        int64_t Offset, Node Store) {
  if (!getNode(From.Address).exists() || !From.ConstantLength)
    return true;
  const int64_t Remaining = *From.ConstantLength - Offset;
  const unsigned Bytes = Store.getAccessBytes();
  const Node Stored = Store.getLink(1);
  const bool IsLoad = Stored.role() == Role::Load;
  const auto VerifyLoadSize = [&](int64_t Expected) {
    return verifyAndClear(addInteger(Expected),
                          addInteger(Stored.getAccessBytes()), Stored,
                          IlmProperty::LoadedLength);
  };
  if (IsLoad && !VerifyLoadSize(Bytes))
    return false;

  const std::optional<std::string_view> Literal =
      Remaining <= 0 ? "" : From.Literal;
  if (!Literal)
    return !IsLoad ||
           (verifyAndClear(
                Builder.add(Op::AADD, {From.Address, addInteger(Offset)}),
                Stored.getOperand(1), Stored, IlmProperty::Address) &&
            VerifyLoadSize(std::min<int64_t>(Bytes, Remaining)));
  const int32_t Expected = addInteger(packCharacters(
      Literal->substr(std::min<size_t>(Offset, Literal->size())), Bytes));
  if (!IsLoad)
    return verifyAndClear(Expected, Store.getOperand(1), Store,
                          IlmProperty::StoredValue);
  const auto Loaded = getLiteralSuffix(Ilms, Stored.getAddress());
  return !Loaded ||
         verifyAndClear(Expected, addInteger(packCharacters(*Loaded, Bytes)),
                        Stored, IlmProperty::StoredValue);
}

/// Checks the runtime call for INDEX or a comparison. A concatenation is passed
/// in a temporary, so its address is not checked.
void ExpansionChecker::checkStringSearch() {
  const Node Result = getNode(getResult());
  const Node Call = Result.getLink(1);
  if (Result.role() != Role::Result || !Call.is(Op::JSR) ||
      getRuntimeRole(Call) != RuntimeRole::StringSearch)
    return;
  const StringOperand Left = getString(getOperand(1));
  const StringOperand Right = getString(getOperand(2));
  checkArguments(Call.getLink(2),
                 {Left.Address, Right.Address, Left.Length, Right.Length});
}

/// The expander folds a comparison of literals, loads single characters, and
/// otherwise compares the result of the runtime call with 0.
void ExpansionChecker::checkStringRelation(IlmId Comparison) {
  const StringOperand Left = getString(Ilms.getOperand(Comparison, 1));
  const StringOperand Right = getString(Ilms.getOperand(Comparison, 2));
  OperandList Operands{getOperandNode(1), Builder.addConstant(Op::ICON, 0),
                       Semantics->Code};
  const bool AreCharacters = getNode(Operands[0]).role() != Role::Result &&
                             Left.ConstantLength == 1 &&
                             Right.ConstantLength == 1;
  if (Left.Literal && Right.Literal) {
    Operands[0] = Builder.addConstant(
        Op::ICON, comparePadded(*Left.Literal, *Right.Literal));
  } else if (AreCharacters) {
    if (Left.Address == 0 || Right.Address == 0)
      return;
    Operands[0] = Builder.add(Op::LD, {Left.Address, 0, UnsignedByte});
    Operands[1] = Builder.add(Op::LD, {Right.Address, 0, UnsignedByte});
  }
  RefinementQuery Query =
      makeQuery(Builder.add(Op::ICMP, Operands), getResult());
  Query.ModelsMemory = AreCharacters;
  verify(Query, getResult(), IlmProperty::Value);
}

/// Checks `ICHAR string`.
void ExpansionChecker::checkCharacterCode() {
  const StringOperand String = getString(getOperand(1));
  const Node Result = getNode(getResult());
  if (String.Literal && !String.Literal->empty() && Result.is(Op::ICON))
    verify(Builder.addConstant(Op::ICON, packCharacters(*String.Literal, 1)),
           getResult());
  else if (String.Address != 0 && Result.role() == Role::Load)
    checkAccess(Op::LD, UnsignedByte, String.Address, Result);
}

} // namespace ili
