#include "Semantics/TermSyntax.h"

#include "IR/OpcodeRow.h"
#include "Semantics/Evaluator.h"
#include "Support/StringUtils.h"
#include "ili/IR/Codes.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

namespace ili {
namespace {

constexpr std::array<std::pair<std::string_view, bool EvaluationMode::*>, 5>
    ModeKeywords = {{{"ieee", &EvaluationMode::IsIeee},
                     {"true=1", &EvaluationMode::TrueIsOne},
                     {"narrowing-fits", &EvaluationMode::NarrowingFits},
                     {"nsw", &EvaluationMode::NswIsPoison},
                     {"original-wraps", &EvaluationMode::OriginalWraps}}};
constexpr std::string_view NothingKeyword = "nothing";
constexpr std::string_view Arrow = "=>";
/// Marks a quad constant that is not exactly representable as a double.
constexpr char InexactPrefix = '~';
constexpr std::string_view Separators = "(), ";

bool hasCode(const OpSemantics &Semantics) {
  return Semantics.CodeOperand != 0 || Semantics.is(Operation::Load);
}

/// Returns the empty string if \p Code has no name.
std::string_view getCodeName(const OpSemantics &Semantics, int32_t Code) {
  if (Semantics.is(Operation::Load))
    return getSizeName(Code);
  return Semantics.isBitCount() ? "" : getConditionName(Code);
}

std::string formatReal(Kind ValueKind, double Number) {
  std::array<char, 32> Digits{};
  char *const First = Digits.data();
  char *const Last = First + Digits.size();
  return {First,
          isSingle(ValueKind)
              ? std::to_chars(First, Last, static_cast<float>(Number)).ptr
              : std::to_chars(First, Last, Number).ptr};
}

std::string formatComponents(Kind ValueKind, const Value &V) {
  if (!isFloatingPoint(ValueKind))
    return std::to_string(V.Integer);
  return formatReal(ValueKind, V.Float.real()) +
         (isComplex(ValueKind) ? ", " + formatReal(ValueKind, V.Float.imag())
                               : "");
}

class TermPrinter {
public:
  explicit TermPrinter(const NamedTermPair &Pair)
      : Pair(Pair), UseCounts(Pair.Terms.size()), Labels(Pair.Terms.size()) {
    ++UseCounts[Pair.Original];
    ++UseCounts[Pair.Replacement];
    for (const Term &T : Pair.Terms)
      for (unsigned Index = 0; Index < T.Semantics.OperandCount; ++Index)
        ++UseCounts[T.Operands[Index]];
  }

  std::string print(TermId Root) {
    Out.clear();
    beginTerm(Root);
    while (!Stack.empty()) {
      const Term &User = Pair.Terms[Stack.back().first];
      const unsigned Index = Stack.back().second++;
      if (Index == User.Semantics.OperandCount) {
        endTerm(User);
        continue;
      }
      printSeparator();
      beginTerm(User.Operands[Index]);
    }
    return Out;
  }
  /// Returns the opcodes in the top two levels of the terms printed so far.
  const std::string &getRootOpcodes() const { return RootOpcodes; }

private:
  const std::string &getName(const Term &T) const {
    return Pair.Names[T.NameId - 1];
  }
  void printSeparator() { Out += Out.back() != '(' ? ", " : ""; }

  void beginTerm(TermId Id) {
    const Term &T = Pair.Terms[Id];
    if (T.is(Operation::NoStatement)) {
      Out += NothingKeyword;
    } else if (T.is(Operation::FreeVariable)) {
      (Out += getName(T) + ':') += getSpelling(T.Semantics.ResultKind);
    } else if (Labels[Id] != 0) {
      Out += '$' + std::to_string(Labels[Id]);
    } else {
      if (UseCounts[Id] > 1) {
        Labels[Id] = ++LastLabel;
        Out += '$' + std::to_string(LastLabel) + '=';
      }
      const std::string_view Head = T.Opcode != Op::Invalid
                                        ? opinfo::getOpcodeName(T.Opcode)
                                        : std::string_view(getName(T));
      if (Stack.size() < 2)
        RootOpcodes.append(RootOpcodes.empty() ? "" : ",").append(Head);
      (Out += Head) += '(';
      Stack.emplace_back(Id, 0);
    }
  }

  void endTerm(const Term &T) {
    const OpSemantics &Semantics = T.Semantics;
    if (hasCode(Semantics)) {
      printSeparator();
      const std::string_view Word = getCodeName(Semantics, T.Code);
      Out += Word.empty() ? std::to_string(T.Code) : std::string(Word);
    }
    if (Semantics.isJump() ||
        (Semantics.is(Operation::Address) && T.NameId != 0)) {
      printSeparator();
      Out += getName(T);
    }
    if (Semantics.is(Operation::Constant, Operation::Address)) {
      printSeparator();
      if (T.Constant.IsUndefined)
        Out += InexactPrefix;
      Out += formatComponents(Semantics.ResultKind, T.Constant);
    }
    Out += ')';
    Stack.pop_back();
  }

  const NamedTermPair &Pair;
  std::vector<unsigned> UseCounts;
  std::vector<unsigned> Labels;
  unsigned LastLabel = 0;
  /// Each entry is a term and the number of its operands that were printed.
  std::vector<std::pair<TermId, unsigned>> Stack;
  std::string Out;
  std::string RootOpcodes;
};

std::string formatRootValue(const Counterexample &Example, TermId Root) {
  const Term &T = Example.Terms[Root];
  const Value &V = Example.Values[Root];
  const Kind ValueKind = T.Semantics.ResultKind;
  if (!isCompatibleKind(ValueKind,
                        Example.Terms[Example.Original].Semantics.ResultKind))
    return "a value of kind " + std::string(getSpelling(ValueKind));
  if (V.IsUndefined && !T.is(Operation::Constant) &&
      !isFloatingPoint(ValueKind))
    return "an undefined value";
  if (ValueKind != Kind::Terminal)
    return formatValue(ValueKind, V);
  const auto Label = static_cast<size_t>(V.Integer);
  return Label - 1 < Example.Names.size()
             ? "a jump to " + Example.Names[Label - 1]
             : "no jump";
}

std::string formatInputs(const Counterexample &Example) {
  std::string Out;
  std::set<std::string> Printed;
  for (TermId Id = 0; Id < Example.Terms.size(); ++Id) {
    const Term &T = Example.Terms[Id];
    std::string Input;
    if (T.is(Operation::Load))
      Input = "memory at " +
              std::to_string(Example.Values[T.Operands[0]].Integer) + " = ";
    else if (T.is(Operation::FreeVariable, Operation::Address) && T.NameId != 0)
      Input = Example.Names[T.NameId - 1] +
              (T.is(Operation::FreeVariable) ? " = " : " is at ");
    else
      continue;
    Value V = Example.Values[Id];
    // Print the address of the symbol, without the offset.
    V.Integer = static_cast<int64_t>(static_cast<uint64_t>(V.Integer) -
                                     T.Constant.Integer);
    Input += formatValue(T.Semantics.ResultKind, V);
    if (Printed.insert(Input).second)
      (Out += Out.empty() ? "" : ", ") += Input;
  }
  return Out;
}

class TermParser {
public:
  explicit TermParser(std::string_view Rewrite) : Rest(Rewrite) {}

  std::optional<NamedTermPair> parse() {
    for (const auto &[Word, Flag] : ModeKeywords)
      Pair.Mode.*Flag = consumeIf(Word);
    if (!parseExpression(Pair.Original) || !consumeIf(Arrow) ||
        !parseExpression(Pair.Replacement) || !consumeIf("") || !Rest.empty())
      return std::nullopt;
    std::reverse(Pair.Order.begin(), Pair.Order.end());
    return std::move(Pair);
  }

private:
  /// Exceeds the limit of TermBuilder, and bounds the time of a search.
  static constexpr size_t MaxTerms = 16384;

  struct PartialTerm {
    Term Result;
    std::string_view Label;
    unsigned ArgumentCount;
  };

  /// Consumes a word or one separator. Returns the empty string at the end.
  std::string_view consumeToken() {
    Rest.remove_prefix(std::min(Rest.find_first_not_of(' '), Rest.size()));
    const std::string_view Word =
        Rest.substr(0, std::max<size_t>(Rest.find_first_of(Separators), 1));
    Rest.remove_prefix(Word.size());
    return Word;
  }
  bool consumeIf(std::string_view Expected) {
    const std::string_view Before = Rest;
    const bool Matches = consumeToken() == Expected;
    Rest = Matches ? Rest : Before;
    return Matches;
  }
  /// Returns the empty string if the preceding comma is missing.
  std::string_view consumeArgument(PartialTerm &User) {
    return User.ArgumentCount++ == 0 || consumeIf(",") ? consumeToken() : "";
  }

  uint32_t internName(std::string_view Word) {
    const auto [Entry, IsNew] = Names.emplace(Word, Names.size() + 1);
    if (IsNew)
      Pair.Names.emplace_back(Word);
    return Entry->second;
  }
  TermId addTerm(const Term &T) {
    Pair.Order.push_back(static_cast<TermId>(Pair.Terms.size()));
    Pair.Terms.push_back(T);
    return Pair.Order.back();
  }

  bool parseExpression(TermId &Root) {
    std::vector<PartialTerm> Stack;
    while (true) {
      std::optional<TermId> Completed;
      if (!Stack.empty() && Stack.back().ArgumentCount ==
                                Stack.back().Result.Semantics.OperandCount) {
        if (!parseTail(Stack.back()))
          return false;
        Completed = addTerm(Stack.back().Result);
        if (!Stack.back().Label.empty())
          LabelledTerms[Stack.back().Label] = *Completed;
        Stack.pop_back();
      } else {
        const std::string_view Word =
            Stack.empty() ? consumeToken() : consumeArgument(Stack.back());
        if (consumeIf("(")) {
          if (!parseHead(Word, Stack.emplace_back()))
            return false;
          continue;
        }
        Completed = parseLeaf(Word);
      }
      if (!Completed || Pair.Terms.size() > MaxTerms)
        return false;
      Root = *Completed;
      if (Stack.empty())
        return true;
      Stack.back().Result.Operands[Stack.back().ArgumentCount - 1] = Root;
    }
  }

  std::optional<TermId> parseLeaf(std::string_view Word) {
    if (const auto Shared = LabelledTerms.find(Word);
        Shared != LabelledTerms.end())
      return Shared->second;
    Term Leaf;
    Leaf.Semantics.Operation = Operation::NoStatement;
    if (Word == NothingKeyword)
      return addTerm(Leaf);
    const size_t Colon = Word.find(':');
    const auto ValueKind =
        parseSpelling<Kind>(Word.substr(Colon + 1), FlangKindCount);
    if (Colon == std::string_view::npos || !ValueKind)
      return std::nullopt;
    Leaf.Semantics = {Operation::FreeVariable, false, *ValueKind};
    Leaf.NameId = internName(Word.substr(0, Colon));
    return addTerm(Leaf);
  }

  bool parseHead(std::string_view Word, PartialTerm &Partial) {
    if (const size_t Equals = Word.find('='); Equals < Word.size()) {
      Partial.Label = Word.substr(0, Equals);
      Word.remove_prefix(Equals + 1);
    }
    const Op Opcode = opinfo::findOpcode(Word);
    Partial.Result.Semantics = getSemantics(Opcode);
    if (Partial.Result.Semantics.isKnown()) {
      Partial.Result.Opcode = Opcode;
      return true;
    }
    // addUniqueName() adds a suffix if a variable has the name of the function.
    Partial.Result.Semantics =
        getFunctionSemantics(Word.substr(0, Word.find('#')));
    Partial.Result.NameId = internName(Word);
    return Partial.Result.Semantics.isKnown();
  }

  /// Parses the code, label or constant that follows the operands.
  bool parseTail(PartialTerm &Partial) {
    Term &T = Partial.Result;
    if (hasCode(T.Semantics) && !parseCode(consumeArgument(Partial), T))
      return false;
    if (T.Semantics.isJump())
      T.NameId = internName(consumeArgument(Partial));
    const bool IsConstant = T.is(Operation::Constant, Operation::Address);
    return (!IsConstant || parseConstant(Partial)) && consumeIf(")");
  }

  static bool parseCode(std::string_view Word, Term &T) {
    for (T.Code = 0; T.Code <= DoubleDouble; ++T.Code)
      if (!Word.empty() && getCodeName(T.Semantics, T.Code) == Word)
        return true;
    const std::optional<int32_t> Code = parseNumber<int32_t>(Word);
    T.Code = Code.value_or(0);
    return Code.has_value();
  }

  bool parseConstant(PartialTerm &Partial) {
    const Kind ValueKind = Partial.Result.Semantics.ResultKind;
    Value &V = Partial.Result.Constant;
    std::string_view Word = consumeArgument(Partial);
    if (Partial.Result.is(Operation::Address) && consumeIf(",")) {
      Partial.Result.NameId = internName(Word);
      Word = consumeToken();
    }
    if (isInteger(ValueKind)) {
      const std::optional<int64_t> Number = parseNumber<int64_t>(Word);
      V.Integer = truncateToKind(ValueKind, Number.value_or(0));
      return Number == V.Integer;
    }

    V.IsUndefined = !Word.empty() && Word[0] == InexactPrefix;
    Word.remove_prefix(V.IsUndefined ? 1 : 0);
    const std::optional<double> Real = parseNumber<double>(Word);
    const std::optional<double> Imaginary =
        isComplex(ValueKind) ? parseNumber<double>(consumeArgument(Partial))
                             : 0.0;
    if (!Real || !Imaginary)
      return false;
    V.Float = roundToKind(ValueKind, {*Real, *Imaginary});
    return true;
  }

  std::string_view Rest;
  NamedTermPair Pair;
  std::map<std::string_view, uint32_t> Names;
  std::map<std::string_view, TermId> LabelledTerms;
};

} // namespace

void addUniqueName(std::vector<std::string> &Names, std::string_view Name) {
  constexpr size_t MaxLength = 64;
  std::string Stem;
  for (const char C : Name.substr(0, MaxLength))
    if (C > ' ' && C <= '~' && C != ':' && C != '=' &&
        Separators.find(C) == std::string_view::npos)
      Stem += C;
  if (Stem.empty())
    Stem = "t";
  if (std::find(Names.begin(), Names.end(), Stem) != Names.end())
    Stem += '#' + std::to_string(Names.size() + 1);
  Names.push_back(std::move(Stem));
}

CounterexampleText formatCounterexample(const Counterexample &Example) {
  CounterexampleText Result;
  TermPrinter Printer(Example);
  Result.Original = Printer.print(Example.Original);
  Result.RootOpcodes = Printer.getRootOpcodes();
  Result.Replacement = Printer.print(Example.Replacement);
  for (const auto &[Keyword, Flag] : ModeKeywords)
    if (Example.Mode.*Flag)
      (Result.Rewrite += Keyword) += ' ';
  (Result.Rewrite += Result.Original + ' ') += Arrow;
  Result.Rewrite += ' ' + Result.Replacement;
  Result.OriginalValue = formatRootValue(Example, Example.Original);
  Result.ReplacementValue = Example.Mismatch == MismatchKind::Poison
                                ? "poison"
                                : formatRootValue(Example, Example.Replacement);
  Result.Inputs = formatInputs(Example);
  return Result;
}

std::string formatValue(Kind ValueKind, const Value &V) {
  const std::string Parts = formatComponents(ValueKind, V);
  return isComplex(ValueKind) ? '(' + Parts + ')' : Parts;
}

std::optional<NamedTermPair> parseTerms(std::string_view Rewrite) {
  return TermParser(Rewrite).parse();
}

} // namespace ili
