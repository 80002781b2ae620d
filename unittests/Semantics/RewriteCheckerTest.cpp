// Tests the checks of addili and of the phases that edit nodes.
#include "MockCompiler.h"
#include "Semantics/PhaseEditChecker.h"

#include <random>

namespace ili::test {
namespace {

/// Checks one call of addili that has no nested calls.
RewriteTexts checkAddili(MockCompiler &IR, Op Requested,
                         const OperandList &Operands, NodeId Result) {
  if (PolynomialHashCache::isPolynomial(getSemantics(Requested)))
    IR.Checker.checkPolynomial(Requested, Operands[0], Operands[1], Result,
                               IR.Checker.saveState(0));
  else
    IR.Checker.checkAddili(Requested, packOperands(Operands), Result,
                           IR.Checker.saveState(0));
  return IR.takeReports();
}

} // namespace

TEST_CASE("the alternate of the requested node is checked", "[rewrite-value]") {
  MockCompiler IR;
  const int32_t X = IR.makeVariable("x");
  const int32_t Eight = IR.makeConstant(8, Op::ICON);
  const NodeId Shift =
      IR.addNode(Op::URSHIFT, {X, IR.makeConstant(3, Op::ICON)});
  const auto CheckDivision = [&](Op Division) {
    const NodeId Result = IR.addNode(Division, {X, Eight});
    IR.setAlternate(Result, Shift);
    return checkAddili(IR, Division, {X, Eight}, Result);
  };
  CHECK(CheckDivision(Op::UIDIV).empty());
  CHECK(CheckDivision(Op::IDIV) ==
        RewriteTexts{"IDIV(x:ir, ICON(8)) => URSHIFT(x:ir, ICON(3))"});
}

TEST_CASE("a wrong polynomial rewrite is reported once", "[rewrite-value]") {
  MockCompiler IR;
  const int32_t K = IR.makeVariable("k", Op::LDKR);
  const int32_t Two = IR.makeConstant(2);
  const NodeId Sum = IR.addNode(Op::KADD, {K, K});
  CHECK(checkAddili(IR, Op::KMUL, {K, Two}, Sum).empty());
  CHECK(IR.Checker.matchesCachedHashes<Operation::Multiply>(K, Two, Sum));
  CHECK_FALSE(IR.Checker.matchesCachedHashes<Operation::Add>(K, Two, Sum));
  CHECK(checkAddili(IR, Op::KADD, {K, Two}, Sum) ==
        RewriteTexts{"KADD(k:kr, KCON(2)) => KADD(k:kr, k:kr)"});
  CHECK(checkAddili(IR, Op::KADD, {K, Two}, Sum).empty());
}

TEST_CASE("an outer call is reported only if its mismatch is more severe",
          "[rewrite-value]") {
  MockCompiler IR;
  IR.Mode.IsIeee = true;
  const int32_t X = IR.makeVariable("x", Op::LDSP);
  const int32_t Zero = IR.makeNode(Op::FCON, {IR.addSymbol("0.0")});
  const NodeId Negated = IR.addNode(Op::FNEG, {X});
  const PreCallState Outer = IR.Checker.saveState(0);
  CHECK(checkAddili(IR, Op::FSUB, {Zero, X}, Negated).size() == 1);

  IR.Checker.checkAddili(Op::FADD, packOperands({Zero, X}), X, Outer);
  CHECK(IR.takeReports().empty());
  IR.Checker.checkAddili(Op::FADD, packOperands({X, X}), X, Outer);
  CHECK(IR.takeReports() == RewriteTexts{"ieee FADD(x:sp, x:sp) => x:sp"});
  IR.Checker.checkAddili(Op::FMUL, packOperands({X, X}), X, Outer);
  CHECK(IR.takeReports().empty());
}

TEST_CASE("poison is reported on request, except in address arithmetic",
          "[rewrite-value]") {
  const bool SearchesForPoison = GENERATE(false, true);
  MockCompiler IR(SearchesForPoison);
  const int32_t K = IR.makeVariable("k", Op::LDKR);
  const int32_t Eight = IR.makeConstant(8);
  const int32_t Index = IR.makeNode(Op::KSUB, {K, IR.makeConstant(1)});
  const NodeId Distributed =
      IR.addNode(Op::KSUB, {IR.makeNode(Op::KMUL, {K, Eight}), Eight});
  CHECK(checkAddili(IR, Op::KMUL, {Index, Eight}, Distributed).empty());
  IR.Checker.IsInArithmeticIlm = true;
  CHECK(checkAddili(IR, Op::KMUL, {Index, Eight}, Distributed).size() ==
        (SearchesForPoison ? 1 : 0));
}

TEST_CASE("a serialized counterexample has the same inputs when it is parsed") {
  MockCompiler IR;
  const int32_t A = IR.makeVariable("a");
  const int32_t B = IR.makeVariable("b");
  const int32_t C = IR.makeVariable("c");
  const NodeId Original =
      IR.addNode(Op::ISUB, {IR.makeNode(Op::IMAX, {A, C}), B});
  const RefinementResult Direct =
      checkRefinement(IR.view(), Original,
                      IR.addNode(Op::ISUB, {IR.makeNode(Op::IMIN, {C, A}), B}));
  REQUIRE(Direct.Mismatch != nullptr);
  const CounterexampleText Expected = formatCounterexample(*Direct.Mismatch);
  const RefinementResult Parsed = checkRefinement(Expected.Rewrite).value();
  REQUIRE(Parsed.Mismatch != nullptr);
  CHECK(formatCounterexample(*Parsed.Mismatch).Inputs == Expected.Inputs);
}

TEST_CASE("isCommutative agrees with the evaluator") {
  for (unsigned Number = 1; Number < static_cast<unsigned>(Op::Foreign);
       ++Number) {
    const OpSemantics &Semantics = getSemantics(static_cast<Op>(Number));
    if (Semantics.OperandCount != 2 || Semantics.CodeOperand != 0 ||
        Semantics.OperandKinds[0] != Semantics.OperandKinds[1])
      continue;
    const std::string Rewrite =
        replaceAll(replaceAll("ieee OP(a:KIND, b:KIND) => OP(b:KIND, a:KIND)",
                              "KIND", getSpelling(Semantics.OperandKinds[0])),
                   "OP", getBuiltinOpcodes().Rows[Number].getName());
    CAPTURE(Rewrite);
    CHECK((checkRefinement(Rewrite).value().Status ==
           RefinementResult::Refines) ==
          (Semantics.isCommutative() ||
           Semantics.is(Operation::Equivalence, Operation::MultiplyHigh)));
  }
}

TEST_CASE("nodes with equal polynomial hashes have equal values") {
  std::mt19937 Random(1);
  MockCompiler IR;
  const int32_t Narrow = IR.makeVariable("n");
  std::vector<int32_t> Nodes = {
      IR.makeVariable("k", Op::LDKR),
      IR.makeNode(Op::IKMV, {Narrow}),
      IR.makeNode(Op::IKMV, {IR.makeNode(Op::UIADD, {Narrow, Narrow})}),
      IR.makeConstant(0),
      IR.makeConstant(1),
      IR.makeConstant(2)};
  constexpr std::array Opcodes = {Op::UKADD, Op::UKSUB, Op::UKMUL,
                                  Op::UKNEG, Op::KIMV,  Op::IKMV};
  for (unsigned Count = 0; Count < 150; ++Count) {
    const auto ChooseOperand = [&] {
      return Nodes[Random() % std::min<size_t>(Nodes.size(), 12)];
    };
    const Op Opcode = Opcodes[Random() % Opcodes.size()];
    Nodes.push_back(IR.makeNode(Opcode, {ChooseOperand(), ChooseOperand()}));
  }

  const View &Routine = IR.getNodes();
  const ExprBuilder Empty;
  unsigned EqualPairCount = 0;
  for (const NodeId Left : Nodes)
    for (const NodeId Right : Nodes)
      if (Left < Right &&
          IR.Checker.Hashes.haveEqualHashes(Routine, Empty, Left, Right)) {
        ++EqualPairCount;
        CHECK(IR.Checker.Refinement.findCounterexample(
                  {Routine, Empty, Left, Right, {}}) == nullptr);
      }
  CHECK(EqualPairCount > 100);
}

TEST_CASE("the edits of a phase must preserve values", "[rewrite-value]") {
  constexpr int32_t SymbolCount = 1000;
  MockCompiler IR;
  IR.Header.SymbolCount = SymbolCount;
  const int32_t Variable = IR.makeAddress("i");
  const int32_t Index = IR.makeLoad(Variable);
  const int32_t Offset = IR.makeNode(
      Op::KMUL, {IR.makeNode(Op::IKMV, {Index}), IR.makeConstant(4)});
  const NodeId Store = IR.addNode(
      Op::ST, {IR.makeConstant(5, Op::ICON), Variable, 0, SignedWord});
  IR.addStatement(Store);
  const int32_t Label = IR.addSymbol(".L1");
  const StatementId Branch =
      IR.addStatement(IR.addNode(Op::ICJMPZ, {Index, Greater, Label}));
  IR.finish();
  const PhaseEditChecker Edits(IR.view());
  const auto CountWrongEdits = [&] {
    return Edits.findWrongEdits(IR.view(), IR.Checker.Refinement, {}).size();
  };
  CHECK(CountWrongEdits() == 0);

  SECTION("a widened branch") {
    const auto Widen = [&](Op Extension) {
      IR.Statements[Branch].Root = IR.addNode(
          Op::KCJMPZ, {IR.makeNode(Extension, {Index}), Greater, Label});
    };
    Widen(Op::IKMV);
    CHECK(CountWrongEdits() == 0);
    Widen(Op::UIKMV);
    CHECK(CountWrongEdits() == 1);
  }
  SECTION("a widened variable") {
    // A temporary that the phase created has a symbol beyond the saved count.
    const int32_t Symbol = IR.addAddress(".w0001");
    IR.Names.AddressBases[Symbol] = SymbolCount;
    const int32_t Temporary = IR.makeNode(Op::ACON, {Symbol});
    const int32_t WideLoad = IR.makeLoad(Temporary, Op::LDKR);
    IR.Nodes[Offset].Operands[0] = WideLoad;
    CHECK(CountWrongEdits() == 1);
    const int32_t Five = IR.makeConstant(5);
    IR.Nodes[Store].Operands = {Five, Temporary, 0, Integer8};
    CHECK(CountWrongEdits() == 0);
    const int32_t Six = IR.makeConstant(6);
    IR.Nodes[Store].Operands[0] = Six;
    CHECK(CountWrongEdits() == 1);
  }
}

} // namespace ili::test
