// Tests the checks of ILM expansions, on ILMs and nodes that are built here.
#include "Semantics/ExpansionChecker.h"
#include "MockCompiler.h"

#include <map>

namespace ili::test {
namespace {

class MockExpander : public MockCompiler, public IlmView {
public:
  explicit MockExpander(bool ChecksEveryIlm = true,
                        bool SearchesForPoison = false)
      : MockCompiler(SearchesForPoison),
        Expansions(Checker, *this, MaxOpcodes, ChecksEveryIlm) {}

  /// Adds an ILM whose expansion is \p Result.
  IlmId addIlm(const char *Name, std::initializer_list<int32_t> Operands,
               int32_t Result = 0, int32_t Length = 0) {
    const auto Id = static_cast<IlmId>(WordStorage.size());
    const auto Count = static_cast<uint8_t>(Operands.size());
    WordStorage.push_back(static_cast<int32_t>(OpcodeInfos.size()));
    OpcodeInfos.push_back(
        {Name, Count, static_cast<uint8_t>((1 << std::min<int>(Count, 3)) - 1),
         true});
    WordStorage.insert(WordStorage.end(), Operands);
    ResultStorage.resize(WordStorage.size());
    ResultStorage[Id] = Result;
    Lengths[Id] = Length;
    return Id;
  }
  /// Adds an ILM that has already been expanded to \p Result.
  IlmId addOperand(int32_t Result) { return addIlm("BASE", {}, Result); }
  IlmId addString(int32_t Address, int64_t Length) {
    return addIlm("BASE", {}, Address, makeConstant(Length));
  }
  IlmId addLiteral(std::string_view Characters) {
    const int32_t Address = makeAddress('"' + std::string(Characters) + '"');
    Literals[Nodes[Address].Operands[0]] = Characters;
    return addString(Address, static_cast<int64_t>(Characters.size()));
  }
  int32_t makeNamedLoad(Op Load, const NamedLocation &Location) {
    const int32_t Id =
        makeVariable("n" + std::to_string(Locations.size()), Load);
    Locations[Nodes[Id].Operands[1]] = Location;
    return Id;
  }
  int32_t makeOffset(int32_t Address, int64_t Offset) {
    return makeNode(Op::AADD,
                    {Address, makeNode(Op::KAMV, {makeConstant(Offset)}), 0});
  }
  int32_t makeCall(const char *Callee, const std::vector<int32_t> &Arguments) {
    int32_t Chain = 1;
    for (const int32_t Argument : llvm::reverse(Arguments))
      Chain = makeNode(Op::ARGAR, {Argument, Chain, 0});
    return makeNode(Op::JSR, {addSymbol(Callee), Chain});
  }

  /// Checks \p Id as if its expansion had emitted \p Roots. Returns the
  /// property that is wrong, if there is one.
  std::optional<IlmProperty> check(IlmId Id,
                                   const std::vector<int32_t> &Roots = {}) {
    Words = WordStorage.data();
    Results = ResultStorage.data();
    Rewrites.clear();
    if (!Expansions.beginIlm(Words[Id], "exp_test", 0))
      return std::nullopt;
    for (const int32_t Root : Roots)
      Expansions.addStatement(Root);
    Expansions.endIlm(Id);
    REQUIRE(Rewrites.size() <= 1);
    // A snapshot of the finding must reproduce it.
    for (const WrongRewrite &Rewrite : Rewrites) {
      const std::string Terms = formatCounterexample(*Rewrite.Mismatch).Rewrite;
      CAPTURE(Terms);
      CHECK(checkRefinement(Terms).value_or(RefinementResult()).Status ==
            RefinementResult::Differs);
    }
    return Rewrites.empty() ? std::nullopt
                            : std::optional(Rewrites[0].Property);
  }

  IlmOpcodeInfo getOpcodeInfo(int32_t Opcode) const override {
    return OpcodeInfos.at(Opcode);
  }
  int32_t getLength(IlmId Id) const override { return Lengths.at(Id); }
  int32_t getMaxLength(IlmId) const override { return 0; }
  /// The symbol of a member is its offset.
  std::optional<int64_t> getMemberOffset(int32_t Symbol) const override {
    return Symbol;
  }
  std::optional<std::string_view>
  getStringLiteral(int32_t Symbol) const override {
    return Literals.at(Symbol);
  }
  bool isInteger8(int32_t) const override { return false; }
  std::optional<ArrayLayout> getArrayLayout(int32_t, int) const override {
    return Layout;
  }
  NamedLocation getNamedLocation(int32_t Name) const override {
    const auto Entry = Locations.find(Name);
    return Entry != Locations.end() ? Entry->second : NamedLocation{};
  }
  SwitchTable getSwitchTable(int32_t) const override { return Switch; }

  std::optional<ArrayLayout> Layout;
  SwitchTable Switch{};

private:
  /// Each ILM gets an opcode number of its own.
  static constexpr uint32_t MaxOpcodes = 256;

  std::vector<int32_t> WordStorage{0};
  std::vector<int32_t> ResultStorage;
  std::vector<IlmOpcodeInfo> OpcodeInfos;
  std::map<IlmId, int32_t> Lengths;
  std::map<int32_t, std::string_view> Literals;
  std::map<int32_t, NamedLocation> Locations;
  ExpansionChecker Expansions;
};

constexpr std::optional<IlmProperty> NoMismatch;

} // namespace

TEST_CASE("every ILM's opcode has semantics, and every formula parses") {
  const auto CheckFormula = [](std::string_view Name) {
    CAPTURE(Name);
    for (const bool TrueIsOne : {false, true})
      CHECK_FALSE(getIlmSemantics(Name, {false, TrueIsOne}).Formulas.empty());
  };
#define ILI_ILM(Name, Opcode) CHECK(getSemantics(Op::Opcode).isKnown());
#define ILI_FORMULA(Name, Text) CheckFormula(#Name);
#define ILI_SPECIAL(...)
#include "Semantics/IlmSemantics.def"
  CHECK(getIlmSemantics("FROB", {}).Form == IlmSemantics::Unknown);
}

TEST_CASE("an arithmetic ILM must have its value", "[ilm-value]") {
  const bool ChecksEveryIlm = GENERATE(false, true);
  MockExpander IR(ChecksEveryIlm);
  const int32_t A = IR.makeVariable("a");
  const int32_t B = IR.makeVariable("b");
  const auto Check = [&](const char *Name, int32_t Result) {
    return IR.check(
        IR.addIlm(Name, {IR.addOperand(A), IR.addOperand(B)}, Result));
  };
  CHECK(Check("ISUB", IR.makeNode(Op::ISUB, {A, B})) == NoMismatch);
  // A template is checked only on request.
  CHECK(Check("ISUB", IR.makeNode(Op::ISUB, {B, A})).has_value() ==
        ChecksEveryIlm);

  const int32_t Bit =
      IR.makeNode(Op::LSHIFT, {IR.makeConstant(1, Op::ICON), B});
  CHECK(Check("IBSET", IR.makeNode(Op::OR, {Bit, A})) == NoMismatch);
  CHECK(Check("IBSET", IR.makeNode(Op::XOR, {A, Bit})) == IlmProperty::Value);
  CHECK(IR.Rewrites.at(0).Ilm == "IBSET");
}

TEST_CASE("the formula of an ILM depends on the mode", "[ilm-value]") {
  MockExpander IR;
  const int32_t Mask = IR.makeVariable("m");
  const auto CheckNot = [&] {
    IR.check(
        IR.addIlm("LNOT", {IR.addOperand(Mask)}, IR.makeNode(Op::NOT, {Mask})));
    return IR.takeReports();
  };
  CHECK(CheckNot().empty());
  IR.Mode.TrueIsOne = true;
  CHECK(CheckNot() == RewriteTexts{"true=1 XOR(m:ir, ICON(1)) => NOT(m:ir)"});
}

TEST_CASE("a left shift is poison where Fortran defines it", "[ilm-value]") {
  const bool SearchesForPoison = GENERATE(false, true);
  MockExpander IR(false, SearchesForPoison);
  const int32_t A = IR.makeVariable("a");
  const int32_t B = IR.makeVariable("b");
  const auto IsReported = [&](const char *Name, int32_t Result) {
    return IR
        .check(IR.addIlm(Name, {IR.addOperand(A), IR.addOperand(B)}, Result))
        .has_value();
  };
  CHECK(IsReported("ULSHIFT", IR.makeNode(Op::ULSHIFT, {A, B})) ==
        SearchesForPoison);
  CHECK(IsReported(
            "IBSET",
            IR.makeNode(Op::OR, {A, IR.makeNode(Op::LSHIFT,
                                                {IR.makeConstant(1, Op::ICON),
                                                 B})})) == SearchesForPoison);
  CHECK_FALSE(IsReported("IADD", IR.makeNode(Op::IADD, {A, B})));
}

TEST_CASE("a relation must have its condition", "[ilm-value]") {
  MockExpander IR;
  const int32_t A = IR.makeVariable("a");
  const int32_t B = IR.makeVariable("b");
  const IlmId Comparison =
      IR.addIlm("ICMP", {IR.addOperand(A), IR.addOperand(B)});
  const int32_t Swapped = IR.makeNode(Op::ICMP, {B, A, Greater});
  CHECK(IR.check(IR.addIlm("LT", {Comparison}, Swapped)) == NoMismatch);
  CHECK(IR.check(IR.addIlm("LE", {Comparison}, Swapped)) == IlmProperty::Value);
  CHECK(IR.check(IR.addIlm("LT8", {Comparison},
                           IR.makeNode(Op::IKMV, {Swapped}))) == NoMismatch);
  CHECK(IR.check(IR.addIlm("LT8", {Comparison},
                           IR.makeNode(Op::UIKMV, {Swapped}))) ==
        IlmProperty::Value);

  const int32_t Z = IR.makeVariable("z", Op::LDSCMPLX);
  const int32_t W = IR.makeVariable("w", Op::LDSCMPLX);
  const auto CheckComplex = [&](Op Combine) {
    const auto Compare = [&](Op Part) {
      return IR.makeNode(
          Op::FCMP, {IR.makeNode(Part, {Z}), IR.makeNode(Part, {W}), Equal});
    };
    return IR.check(IR.addIlm(
        "EQ", {IR.addIlm("CCMP", {IR.addOperand(Z), IR.addOperand(W)})},
        IR.makeNode(Combine,
                    {Compare(Op::SCMPLX2REAL), Compare(Op::SCMPLX2IMAG)})));
  };
  CHECK(CheckComplex(Op::AND) == NoMismatch);
  CHECK(CheckComplex(Op::OR) == IlmProperty::Value);
}

TEST_CASE("loads, stores and members must have their address and size",
          "[ilm-value]") {
  MockExpander IR;
  const int32_t Address = IR.makeAddress("x");
  const IlmId Base = IR.addOperand(Address);
  CHECK(IR.check(IR.addIlm("ILD", {Base}, IR.makeLoad(Address))) == NoMismatch);
  CHECK(IR.check(IR.addIlm("SILD", {Base}, IR.makeLoad(Address))) ==
        IlmProperty::MemoryAccess);
  CHECK(IR.check(IR.addIlm("MEMBER", {Base, 8}, IR.makeOffset(Address, 8))) ==
        NoMismatch);
  CHECK(IR.check(IR.addIlm("MEMBER", {Base, 8}, IR.makeOffset(Address, 4))) ==
        IlmProperty::Address);

  const int32_t A = IR.makeVariable("a");
  const auto CheckStore = [&](int32_t Stored, int32_t Target) {
    return IR.check(IR.addIlm("IST", {Base, IR.addOperand(A)}),
                    {IR.makeNode(Op::ST, {Stored, Target, 0, SignedWord})});
  };
  CHECK(CheckStore(A, Address) == NoMismatch);
  CHECK(CheckStore(A, IR.makeOffset(Address, 4)) == IlmProperty::MemoryAccess);
  CHECK(CheckStore(IR.makeNode(Op::INEG, {A}), Address) ==
        IlmProperty::StoredValue);
}

TEST_CASE("a branch must reach its labels", "[ilm-value]") {
  MockExpander IR;
  // The name collides with a function of the term syntax.
  const int32_t A = IR.makeVariable("then");
  const IlmId Operand = IR.addOperand(A);
  const int32_t L1 = IR.addSymbol(".L1");
  const int32_t L2 = IR.addSymbol(".L2");
  const int32_t L3 = IR.addSymbol(".L3");
  const auto Jump = [&](int32_t Label) {
    return IR.makeNode(Op::JMP, {Label});
  };
  const auto JumpIf = [&](Condition Predicate, int32_t Label,
                          Op Opcode = Op::ICJMPZ) {
    return IR.makeNode(Opcode, {A, Predicate, Label});
  };
  constexpr IlmProperty WrongTarget = IlmProperty::BranchTarget;

  SECTION("unconditional and logical") {
    CHECK(IR.check(IR.addIlm("BR", {L1}), {Jump(L1)}) == NoMismatch);
    CHECK(IR.check(IR.addIlm("BR", {L1}), {Jump(L2)}) == WrongTarget);
    CHECK(IR.check(IR.addIlm("BR", {L1}), {}) == WrongTarget);
    CHECK(IR.check(IR.addIlm("BRF", {Operand, L1}),
                   {JumpIf(Equal, L1, Op::LCJMPZ)}) == NoMismatch);
    CHECK(IR.check(IR.addIlm("BRT", {Operand, L1}),
                   {JumpIf(Equal, L1, Op::LCJMPZ)}) == WrongTarget);
  }
  SECTION("arithmetic IF") {
    const IlmId If = IR.addIlm("IAIF", {Operand, L1, L2, L3});
    CHECK(IR.check(If, {JumpIf(Greater, L3), JumpIf(Less, L1), Jump(L2)}) ==
          NoMismatch);
    CHECK(IR.check(If, {JumpIf(Greater, L3), JumpIf(LessOrEqual, L1),
                        Jump(L2)}) == WrongTarget);
  }
  SECTION("computed GOTO") {
    IR.Switch = {{{1, L1}, {2, L2}}, L3};
    const auto Case = [&](int Key, int32_t Label) {
      return IR.makeNode(Op::ICJMP,
                         {A, IR.makeConstant(Key, Op::ICON), Equal, Label});
    };
    const IlmId Goto = IR.addIlm("CGOTO", {Operand, 0});
    CHECK(IR.check(Goto, {Case(2, L2), Case(1, L1), Jump(L3)}) == NoMismatch);
    CHECK(IR.check(Goto, {Case(1, L1), Jump(L3)}) == WrongTarget);
  }
  SECTION("DO loop") {
    const int32_t Counter = IR.addSymbol(".dY1");
    const IlmId Begin = IR.addIlm("DOBEG", {Operand, L1, Counter});
    CHECK(IR.check(Begin, {JumpIf(LessOrEqual, L1)}) == NoMismatch);
    CHECK(IR.check(Begin, {JumpIf(Less, L1)}) == WrongTarget);
    // The expansion may jump over its exit, to a label that it creates.
    CHECK(IR.check(Begin, {JumpIf(Greater, L3), Jump(L1)}) == WrongTarget);
    IR.FirstNewSymbol = IR.addSymbol(".B1");
    CHECK(IR.check(Begin, {JumpIf(Greater, IR.FirstNewSymbol), Jump(L1)}) ==
          NoMismatch);

    const int32_t Count = IR.makeNamedLoad(Op::LD, {Counter, std::nullopt});
    const auto CheckEnd = [&](int Step, Condition Predicate) {
      const int32_t Decremented =
          IR.makeNode(Op::ISUB, {Count, IR.makeConstant(Step, Op::ICON)});
      return IR.check(
          IR.addIlm("DOEND", {L2, Counter}),
          {IR.makeNode(Op::ST, {Decremented, IR.Nodes[Count].Operands[0], 0,
                                SignedWord}),
           IR.makeNode(Op::ICJMPZ, {Count, Predicate, L2})});
    };
    CHECK(CheckEnd(1, Greater) == NoMismatch);
    CHECK(CheckEnd(2, Greater) == IlmProperty::StoredValue);
    CHECK(CheckEnd(1, GreaterOrEqual) == WrongTarget);
  }
}

TEST_CASE("an element must have the address that its layout gives",
          "[ilm-value]") {
  MockExpander IR;
  const int32_t Base = IR.makeAddress("a");
  const int32_t I = IR.makeVariable("i", Op::LDKR);
  const int32_t J = IR.makeVariable("j", Op::LDKR);
  // Checks a(i, j) against a + (i + j * Multiplier + Bias) * Size.
  const auto Check = [&](int32_t Multiplier, int32_t Bias, int64_t Size) {
    const int32_t Index = IR.makeNode(
        Op::KADD,
        {IR.makeNode(Op::KADD, {I, IR.makeNode(Op::KMUL, {J, Multiplier})}),
         Bias});
    const int32_t Offset = IR.makeNode(
        Op::KAMV, {IR.makeNode(Op::KMUL, {Index, IR.makeConstant(Size)})});
    return IR.check(IR.addIlm(
        "ELEMENT",
        {2, IR.addOperand(Base), 58, IR.addOperand(I), IR.addOperand(J)},
        IR.makeNode(Op::AADD, {Base, Offset, 0})));
  };

  SECTION("real a(10, *)") {
    IR.Layout = {0,
                 {IR.addSymbol("11"), 0},
                 0,
                 4,
                 {{IR.addSymbol("1"), 0}, {IR.addSymbol("10"), 0}}};
    const int32_t Ten = IR.makeConstant(10);
    CHECK(Check(Ten, IR.makeConstant(-11), 4) == NoMismatch);
    CHECK(Check(Ten, IR.makeConstant(-10), 4) == IlmProperty::Address);
    CHECK(Check(Ten, IR.makeConstant(-11), 8) == IlmProperty::Address);
    IR.HasStandardSubscripts = false;
    CHECK(Check(Ten, IR.makeConstant(-11), 8) == NoMismatch);
  }
  SECTION("real, allocatable :: a(:, :)") {
    const int32_t Descriptor = IR.addSymbol("a$sd");
    IR.Layout = {Descriptor, {0, 8}, 4, 4, {{0, 15}, {0, 21}}};
    const int32_t Multiplier = IR.makeNamedLoad(Op::LDKR, {Descriptor, 21});
    const int32_t BaseOffset = IR.makeNamedLoad(Op::LDKR, {Descriptor, 8});
    CHECK(Check(Multiplier,
                IR.makeNode(Op::KSUB, {BaseOffset, IR.makeConstant(1)}),
                4) == NoMismatch);
    CHECK(Check(Multiplier, BaseOffset, 4) == IlmProperty::Address);
  }
}

TEST_CASE("string lengths and substrings must match their ILMs",
          "[ilm-value]") {
  MockExpander IR;
  const int32_t Address = IR.makeAddress("s");
  const IlmId String = IR.addString(Address, 10);
  const auto CheckSubstring = [&](int64_t Offset, int64_t Length) {
    return IR.check(IR.addIlm("SUBS",
                              {String, IR.addOperand(IR.makeConstant(3)),
                               IR.addOperand(IR.makeConstant(6))},
                              IR.makeOffset(Address, Offset),
                              IR.makeConstant(Length)));
  };
  CHECK(CheckSubstring(2, 4) == NoMismatch);
  CHECK(CheckSubstring(3, 4) == IlmProperty::Address);
  CHECK(CheckSubstring(2, 3) == IlmProperty::StringLength);
  for (const int Length : {20, 21})
    CHECK(IR.check(
                IR.addIlm("SCAT", {String, String}, 0, IR.makeConstant(Length)))
              .has_value() == (Length != 20));
  for (const int Length : {10, 9})
    CHECK(
        IR.check(IR.addIlm("LEN", {String}, IR.makeConstant(Length, Op::ICON)))
            .has_value() == (Length != 10));
}

TEST_CASE("a string assignment must store every character", "[ilm-value]") {
  MockExpander IR;
  const int32_t To = IR.makeAddress("s");
  const int32_t From = IR.makeAddress("t");
  const auto Store = [&](int32_t Stored, int64_t Offset, MemorySize Size) {
    return IR.makeNode(Op::ST, {Stored, IR.makeOffset(To, Offset), 0, Size});
  };

  SECTION("from a literal, padded with blanks") {
    const IlmId Assignment =
        IR.addIlm("SST", {IR.addString(To, 3), IR.addLiteral("ab")});
    const int32_t Characters =
        Store(IR.makeConstant('a' | 'b' << 8, Op::ICON), 0, SignedHalf);
    const int32_t Blank = IR.makeConstant(' ', Op::ICON);
    CHECK(IR.check(Assignment, {Characters, Store(Blank, 2, SignedByte)}) ==
          NoMismatch);
    CHECK(IR.check(Assignment, {Characters}) == IlmProperty::StoredLength);
    CHECK(IR.check(Assignment, {Characters, Store(Blank, 3, SignedByte)}) ==
          IlmProperty::Address);
    CHECK(IR.check(Assignment, {Characters, Store(IR.makeConstant(0, Op::ICON),
                                                  2, SignedByte)}) ==
          IlmProperty::StoredValue);
    CHECK(IR.check(IR.addIlm("SST", {IR.addString(To, 0), IR.addLiteral(" ")}),
                   {Store(Blank, 0, SignedByte)}) == IlmProperty::StoredLength);
  }
  SECTION("from a variable") {
    const auto Check = [&](int64_t SourceLength, int64_t Offset) {
      return IR.check(
          IR.addIlm("SST",
                    {IR.addString(To, 4), IR.addString(From, SourceLength)}),
          {Store(IR.makeLoad(IR.makeOffset(From, Offset)), 0, SignedWord)});
    };
    CHECK(Check(8, 0) == NoMismatch);
    CHECK(Check(8, 4) == IlmProperty::Address);
    CHECK(Check(3, 0) == IlmProperty::LoadedLength);
  }
  SECTION("by the runtime") {
    const IlmId Target = IR.addString(To, 40);
    const IlmId Source = IR.addString(From, 50);
    const int32_t ToLength = IR.getLength(Target);
    const int32_t FromLength = IR.getLength(Source);
    const IlmId Copy = IR.addIlm("SST", {Target, Source});
    CHECK(IR.check(Copy, {IR.makeCall("f90_str_cpy1_klen",
                                      {To, ToLength, From, FromLength})}) ==
          NoMismatch);
    CHECK(IR.check(Copy, {IR.makeCall("f90_str_cpy1_klen",
                                      {To, FromLength, From, ToLength})}) ==
          IlmProperty::Argument);

    const IlmId Concatenation =
        IR.addIlm("SST", {Target, IR.addIlm("SCAT", {Source, Target})});
    for (const int Count : {2, 1})
      CHECK(IR.check(Concatenation,
                     {IR.makeCall("f90_str_copy_klen",
                                  {IR.makeConstant(Count, Op::ICON), To,
                                   ToLength, From, FromLength, To, ToLength})})
                .has_value() == (Count != 2));
  }
}

TEST_CASE("string comparisons and ICHAR must match their ILMs", "[ilm-value]") {
  MockExpander IR;
  const int32_t True = IR.makeConstant(-1, Op::ICON);
  const IlmId Literals =
      IR.addIlm("SCMP", {IR.addLiteral("a"), IR.addLiteral("a ")});
  CHECK(IR.check(IR.addIlm("EQ", {Literals}, True)) == NoMismatch);
  CHECK(IR.check(IR.addIlm("LT", {Literals}, True)) == IlmProperty::Value);

  const int32_t Address = IR.makeAddress("c");
  const IlmId Character = IR.addString(Address, 1);
  const IlmId WithItself = IR.addIlm("SCMP", {Character, Character});
  CHECK(IR.check(IR.addIlm("EQ", {WithItself}, True)) == NoMismatch);
  CHECK(IR.check(IR.addIlm("NE", {WithItself}, True)) == IlmProperty::Value);
  for (const MemorySize Size : {UnsignedByte, SignedByte})
    CHECK(IR.check(IR.addIlm("ICHAR", {Character},
                             IR.makeNode(Op::LD, {Address, 0, Size})))
              .has_value() == (Size == SignedByte));

  const int32_t Other = IR.makeAddress("s");
  const IlmId String = IR.addString(Other, 9);
  const auto CheckIndex = [&](int32_t First, int32_t Second) {
    const int32_t Call =
        IR.makeCall("f90_str_index_klen", {First, Second, IR.getLength(String),
                                           IR.getLength(Character)});
    return IR.check(IR.addIlm("INDEX", {String, Character},
                              IR.makeNode(Op::DFRIR, {Call, 0})));
  };
  CHECK(CheckIndex(Other, Address) == NoMismatch);
  CHECK(CheckIndex(Address, Other) == IlmProperty::Argument);
}

} // namespace ili::test
