// Tests checkRefinement() on text and on nodes.
#include "ili/Semantics/Refinement.h"

#include "Support/Builders.h"
#include "Support/Findings.h"

namespace ili::test {
namespace {

void checkAll(RefinementResult::StatusKind Expected,
              std::initializer_list<std::string_view> Rewrites) {
  for (const std::string_view Rewrite : Rewrites) {
    const std::optional<RefinementResult> Result = checkRefinement(Rewrite);
    CAPTURE(Rewrite);
    REQUIRE(Result);
    INFO((Result->Mismatch ? formatCounterexample(*Result->Mismatch).Inputs
                           : ""));
    CHECK(Result->Status == Expected);
  }
}

CounterexampleText formatMismatch(const RefinementResult &Result) {
  REQUIRE(Result.Mismatch != nullptr);
  return formatCounterexample(*Result.Mismatch);
}

class ExpressionBuilder : public RoutineBuilder {
public:
  NodeId addVariable(std::string_view Name, Op Load = Op::LD) {
    return addNode(Load, {addNode(Op::ACON, {addAddress(Name)}), addName(Name),
                          SignedWord});
  }
  NodeId addConstant(std::string_view Digits, Op Opcode = Op::ICON) {
    return addNode(Opcode, {addSymbol(Digits)});
  }
  NodeId addMathCall(std::string_view Callee, NodeId Argument) {
    const NodeId Chain = addNode(Op::DASP, {Argument, 1, 1});
    return addNode(Op::DFRSP,
                   {addNode(Op::QJSR, {addSymbol(Callee), Chain}), 1});
  }
  RefinementResult::StatusKind getStatus(NodeId Original,
                                         NodeId Replacement) const {
    return checkRefinement(view(), Original, Replacement).Status;
  }
};

std::string makeDivisionByThree(const std::string &Multiplier) {
  return "IDIV(x:ir, ICON(3)) => ISUB(KIMV(KURSHIFT(KMUL(KCON(" + Multiplier +
         "), IKMV(x:ir)), ICON(32))), ARSHIFT(x:ir, ICON(31)))";
}

} // namespace

TEST_CASE("valid integer identities refine", "[rewrite-value]") {
  checkAll(
      RefinementResult::Refines,
      {"INEG(ISUB(a:ir, b:ir)) => ISUB(b:ir, a:ir)",
       "IABS(x:ir) => UISUB(XOR(x:ir, $1=ARSHIFT(x:ir, ICON(31))), $1)",
       "KISHFT(x:kr, KCON(64)) => KCON(0)",
       "UIDIV(x:ir, ICON(8)) => URSHIFT(x:ir, ICON(3))",
       "ICMP(x:ir, ICON(1), ge) => ICMPZ(x:ir, gt)",
       "ASUB(ACON(a, 16), ACON(8)) => ACON(a, 8)",
       "ILEADZI(x:ir, 1) => __mth_i_ileadzi(x:ir, ICON(2))",
       "KCJMP(KCON(1), KCON(2), gt, .L1) => nothing",
       "LCJMPZ(KCMP(a:kr, b:kr, lt), eq, .L1) => KCJMP(a:kr, b:kr, ge, .L1)",
       "true=1 ICMP(x:ir, x:ir, eq) => ICON(1)",
       makeDivisionByThree("1431655766")});
}

TEST_CASE("a difference at one boundary is found", "[rewrite-value]") {
  checkAll(
      RefinementResult::Differs,
      {"ICMP(x:ir, ICON(12345), ge) => ICMP(x:ir, ICON(12345), gt)",
       "KCJMP(a:kr, b:kr, le, .L1) => KCJMP(a:kr, b:kr, lt, .L1)",
       "ICJMPZ(x:ir, eq, .L1) => ICJMPZ(x:ir, eq, .L2)",
       "IDIV(x:ir, ICON(8)) => ARSHIFT(x:ir, ICON(3))",
       "IKMV(x:ir) => UIKMV(x:ir)", "IKMV(KIMV(x:kr)) => x:kr",
       "KADD(IKMV(a:ir), IKMV(b:ir)) => IKMV(IADD(a:ir, b:ir))",
       "UICMP(a:ir, b:ir, lt) => ICMP(a:ir, b:ir, lt)",
       "JISHFT(x:ir, n:ir) => ULSHIFT(x:ir, n:ir)",
       "ICMP(x:ir, x:ir, eq) => ICON(1)", "LD(p:ar, sb) => LD(p:ar, bt)",
       "ACON(a, 8) => ACON(b, 8)", "INEG(x:ir) => nothing",
       // The multiplier is too large by 1, which shows only near INT32_MAX.
       makeDivisionByThree("1431655767")});
}

TEST_CASE("a replacement may remove undefined behaviour but not add it",
          "[rewrite-value]") {
  checkAll(RefinementResult::Refines,
           {"IKMV(IADD(x:ir, ICON(1))) => KADD(IKMV(x:ir), KCON(1))",
            "IDIV(x:ir, x:ir) => ICON(1)", "LSHIFT(x:ir, ICON(32)) => x:ir",
            "FIX(FCON(1e20)) => ICON(7)",
            "IADD(IADD(a:ir, b:ir), c:ir) => IADD(a:ir, IADD(b:ir, c:ir))",
            "narrowing-fits IKMV(KIMV(x:kr)) => x:kr"});
  checkAll(RefinementResult::Differs,
           {"IKMV(UIADD(x:ir, ICON(1))) => KADD(IKMV(x:ir), KCON(1))",
            "ISUB(x:ir, x:ir) => MOD(x:ir, x:ir)",
            "AND(x:ir, ICON(0)) => LSHIFT(x:ir, ICON(32))"});
}

TEST_CASE("fast-math identities differ only in IEEE mode", "[rewrite-value]") {
  for (const std::string Rewrite :
       {"FADD(x:sp, FCON(0)) => x:sp", "DMUL(x:dp, DCON(0)) => DCON(0)",
        "DDIV(x:dp, DCON(3)) => DMUL(x:dp, DCON(0.3333333333333333))",
        "FPOWI(x:sp, ICON(3)) => FMUL(FMUL(x:sp, x:sp), x:sp)",
        "FSUB(FADD(a:sp, b:sp), b:sp) => a:sp",
        "DCMP(x:dp, x:dp, eq) => ICON(-1)",
        "DCJMP(a:dp, b:dp, notlt, .L1) => DCJMP(a:dp, b:dp, ge, .L1)"}) {
    checkAll(RefinementResult::Refines, {Rewrite});
    checkAll(RefinementResult::Differs, {"ieee " + Rewrite});
  }
  checkAll(RefinementResult::Refines,
           {"ieee FMUL(x:sp, FCON(2)) => FADD(x:sp, x:sp)",
            "ieee DPOWI(x:dp, ICON(2)) => DMUL(x:dp, x:dp)",
            "ieee FSIN(x:sp) => __ps_sin_1(x:sp)",
            // Each of the four products is rounded to a single.
            "ieee SCMPLX2REAL(SCMPLXMUL(z:cs, z:cs)) => "
            "FSUB(FMUL($1=SCMPLX2REAL(z:cs), $1), "
            "FMUL($2=SCMPLX2IMAG(z:cs), $2))"});
  checkAll(RefinementResult::Differs,
           {"DDIV(x:dp, DCON(3)) => DMUL(x:dp, DCON(0.33333333))",
            "FSIN(x:sp) => __fs_cos_1(x:sp)", "FSIN(x:sp) => __fd_sin_1(x:sp)",
            "DCMPLXCONJG(z:cd) => DCMPLXNEG(z:cd)"});
}

TEST_CASE("complex negation flips the sign of a zero", "[rewrite-value]") {
  checkAll(RefinementResult::Refines,
           {"ieee SCMPLXCONJG(SCMPLXCON(1, 0)) => SCMPLXCON(1, -0)",
            "ieee DCMPLXNEG(DCMPLXCON(0, 0)) => DCMPLXCON(-0, -0)"});
  checkAll(RefinementResult::Differs,
           {"ieee SCMPLXCONJG(SCMPLXCON(1, 0)) => SCMPLXCON(1, 0)"});
}

TEST_CASE("an overflow that the replacement introduces is poison in nsw mode",
          "[rewrite-value]") {
  for (const std::string Rewrite :
       {"IADD(IADD(IADD(i:ir, ICON(1)), j:ir), ICON(100)) => IADD(IADD(i:ir, "
        "ICON(101)), j:ir)",
        "KMUL(KSUB(k:kr, KCON(1)), KCON(8)) => KSUB(KMUL(k:kr, KCON(8)), "
        "KCON(8))",
        "IADD(IADD(j:ir, IADD(i:ir, ICON(1))), ICON(100)) => IADD(j:ir, "
        "IADD(i:ir, ICON(101)))",
        "KSUB(KSUB(j:kr, KADD(i:kr, KCON(5))), KCON(7)) => KSUB(j:kr, "
        "KADD(i:kr, KCON(12)))",
        "IADD(IADD(IADD(a:ir, b:ir), IADD(i:ir, ICON(1))), ICON(1)) => "
        "IADD(IADD(a:ir, b:ir), IADD(i:ir, ICON(2)))",
        "JISHFT(x:ir, ICON(1)) => ULSHIFT(x:ir, ICON(1))",
        "NOT(x:ir) => UISUB(UINEG(x:ir), ICON(1))"}) {
    checkAll(RefinementResult::Refines, {Rewrite});
    checkAll(RefinementResult::Differs, {"nsw " + Rewrite});
  }
  checkAll(RefinementResult::Refines,
           {"nsw IADD(IADD(i:ir, ICON(1)), ICON(100)) => IADD(i:ir, ICON(101))",
            "nsw IMUL(x:ir, ICON(4)) => LSHIFT(x:ir, ICON(2))",
            "nsw ULSHIFT(x:ir, n:ir) => LSHIFT(x:ir, n:ir)",
            "nsw AADD(AADD(p:ar, a:ar), b:ar) => AADD(p:ar, AADD(a:ar, b:ar))",
            "nsw x:ir => ISELECT(ICON(0), x:ir, IADD(x:ir, ICON(1)))"});
  checkAll(
      RefinementResult::Differs,
      {"nsw original-wraps LSHIFT(ICON(1), n:ir) => LSHIFT(ICON(1), n:ir)"});
}

TEST_CASE("a counterexample has the inputs and both values") {
  const CounterexampleText Result = formatMismatch(
      checkRefinement("ICMP(x:ir, ICON(7), le) => ICMP(x:ir, ICON(7), lt)")
          .value());
  CHECK(Result.Inputs == "x = 7");
  CHECK(Result.OriginalValue == "-1");
  CHECK(Result.ReplacementValue == "0");
}

TEST_CASE("printing a parsed rewrite reproduces its text") {
  const std::string Rewrite =
      GENERATE("ieee true=1 IMUL($1=IADD(x:ir, ICON(-3)), $1) => $1",
               "then(ICJMPZ(x:ir, notle, .L1), JMP(.L2)) => nothing",
               "ieee DCMPLXCON(-0, inf) => LDDCMPLX(ACON(a, -8), 23)",
               "__fs_atan2_1(FCON(0.1), y:sp) => QCON(~0.1)");
  CHECK(formatMismatch(checkRefinement(Rewrite).value()).Rewrite == Rewrite);
}

TEST_CASE("a malformed rewrite is rejected") {
  for (const std::string_view Rewrite :
       {"", "x:ir", "x:ir =>", "x => x", "x:ir => x:ir x:ir",
        "IADD(x:ir) => x:ir", "INEG(x:ir, x:ir) => x:ir", "FROB(x:ir) => x:ir",
        "$1=INEG($1) => $1", "ICON(4294967296) => x:ir",
        "ICMPZ(x:ir, often) => x:ir", "INEG(INEG("}) {
    CAPTURE(Rewrite);
    CHECK_FALSE(checkRefinement(Rewrite));
  }
}

TEST_CASE("loads are free variables, and constants have their values") {
  ExpressionBuilder IR;
  const NodeId X = IR.addVariable("x");
  const NodeId Twice = IR.addNode(Op::IMUL, {X, IR.addConstant("2")});
  CHECK(IR.getStatus(Twice, IR.addNode(Op::IADD, {X, X})) ==
        RefinementResult::Refines);
  const RefinementResult Wrong = checkRefinement(IR.view(), Twice, X);
  CHECK(Wrong.Status == RefinementResult::Differs);
  CHECK(formatMismatch(Wrong).Rewrite == "IMUL(x:ir, ICON(2)) => x:ir");
  CHECK(IR.getStatus(X, IR.addVariable("y")) == RefinementResult::Differs);

  const NodeId Half = IR.addConstant(" 5.0000000000E-01", Op::FCON);
  CHECK(IR.getStatus(IR.addNode(Op::FADD, {Half, Half}),
                     IR.addConstant(" 1.0000000000E+00", Op::FCON)) ==
        RefinementResult::Refines);
}

TEST_CASE("the range of a shared operand is respected") {
  ExpressionBuilder IR;
  const NodeId Low =
      IR.addNode(Op::AND, {IR.addVariable("x"), IR.addConstant("255")});
  CHECK(IR.getStatus(IR.addNode(Op::IABS, {Low}), Low) ==
        RefinementResult::Refines);
  CHECK(IR.getStatus(IR.addNode(Op::INEG, {Low}), Low) ==
        RefinementResult::Differs);
}

TEST_CASE("a result that depends on unknown semantics is Unknown") {
  ExpressionBuilder IR;
  const NodeId X = IR.addVariable("x", Op::LDSP);
  const NodeId Sine = IR.addNode(Op::FSIN, {X});
  CHECK(IR.getStatus(Sine, IR.addMathCall("__mth_i_sin", X)) ==
        RefinementResult::Refines);
  CHECK(IR.getStatus(Sine, IR.addMathCall("__mth_i_cos", X)) ==
        RefinementResult::Differs);
  CHECK(IR.getStatus(Sine, IR.addMathCall("vendor_sin", X)) ==
        RefinementResult::Unknown);

  const NodeId Opaque = IR.addNode(Op::RCPSS, {X});
  CHECK(IR.getStatus(Opaque, X) == RefinementResult::Unknown);
  CHECK(IR.getStatus(IR.addNode(Op::FNEG, {Opaque}), X) ==
        RefinementResult::Unknown);
  CHECK(IR.getStatus(IR.addNode(Op::FNEG, {Opaque}), Opaque) ==
        RefinementResult::Differs);
  CHECK(IR.getStatus(9999, X) == RefinementResult::Unknown);
}

TEST_CASE("deep and cyclic expressions are Unknown") {
  ExpressionBuilder IR;
  const NodeId Lowest = IR.addDiamondChain(50000);
  const NodeId One = IR.addConstant("1");
  CHECK(IR.getStatus(Lowest + 49999, One) == RefinementResult::Unknown);
  IR.Nodes[Lowest].Operands[0] = static_cast<int32_t>(Lowest);
  CHECK(IR.getStatus(Lowest, One) == RefinementResult::Unknown);
}

} // namespace ili::test
