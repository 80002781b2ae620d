#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("*NSIN and *NCOS take a *SINCOS", "[sincos-pair]") {
  CHECK(getOnlyMessage(getExample(Rule::SincosPair)) ==
        "error: operand 1 of FNSIN 4^ is FCON 3^, expected FSINCOS");
  CHECK(collectFindings(getExample(Rule::SincosPair)) ==
        Findings{"sincos-pair 4:1"});
  CHECK(collectFindings("3 FCON 11~<1.0>\n"
                        "4 FSINCOS 3^\n"
                        "5 FNSIN 4^\n"
                        "> 6 FREESP 5^") == Findings{});
  CHECK(collectFindings("3 DCON 11~<1.0>\n"
                        "4 DSINCOS 3^\n"
                        "> 5 FREEDP 4^") == Findings{"sincos-pair 5:1"});
}

TEST_CASE("a CSE follows an evaluation", "[cse-evaluated]") {
  CHECK(getOnlyMessage(getExample(Rule::CseEvaluated)) ==
        "error: CSEIR 5^ reuses LD 4^, which no earlier statement of the block "
        "evaluates");
  CHECK(collectFindings(getExample(Rule::CseEvaluated)) ==
        Findings{"cse-evaluated 5"});
  const std::string Before = "3 ACON 11~<x,0>\n"
                             "4 LD 3^ 2~ <x> wd\n"
                             "> 5 FREEIR 4^\n";
  const std::string Reuse = "6 CSEIR 4^\n> 7 FREEIR 6^";
  CHECK(collectFindings(Before + Reuse) == Findings{});
  // A waived link does not hide the error.
  CHECK(collectFindings("3 ACON 11~<x,0>\n4 LDKR 3^ 2~ <x> i8\n"
                        "5 CSEIR 4^\n> 6 FREEIR 5^") ==
        Findings{"cse-evaluated 5", "link-kind 5:1"});
  CHECK(collectFindings(Before + "Block 3, flags: FT\n" + Reuse) ==
        Findings{"cse-evaluated 6"});
  CHECK(collectFindings(Before + "Block 3, flags: FT\n> 5^\n" + Reuse) ==
        Findings{});
}

TEST_CASE("a call belongs to one block", "[call-one-block]") {
  CHECK(getOnlyMessage(getExample(Rule::CallOneBlock)) ==
        "warning: JSR 3^ is used in blocks 2 and 3, so the call may be "
        "executed twice");
  CHECK(collectFindings(getExample(Rule::CallOneBlock)) ==
        Findings{"call-one-block 3"});
  CHECK(collectFindings(getExample(Rule::CallOneBlock,
                                   "Block 3, label: 20, flags: FT\n", "")) ==
        Findings{});
}

TEST_CASE("a side effect runs once", "[side-effect-once]") {
  CHECK(
      getOnlyMessage(getExample(Rule::SideEffectOnce)) ==
      "error: JSR 3^ has side effects, but statements 2 and 3 both execute it");
  CHECK(collectFindings(getExample(Rule::SideEffectOnce)) ==
        Findings{"side-effect-once 3"});
  CHECK(collectFindings(getExample(Rule::SideEffectOnce,
                                   "> 3 JSR 11~<next> 1^\n4",
                                   "3 JSR 11~<next> 1^\n> 4")) == Findings{});
  CHECK(collectFindings("> 3 JSR 11~<solve> 1^\n> 3^") ==
        Findings{"side-effect-once 3"});
  const std::string Update = "3 ICON 11~<0>\n"
                             "4 ACON 12~<x,0>\n"
                             "5 ATOMICRMWI 3^ 4^ 2~ <x>{wd openmp} 3^\n"
                             "> 6 FREEIR 5^\n";
  CHECK(collectFindings(Update + "7 INEG 5^\n> 8 FREEIR 7^") ==
        Findings{"side-effect-once 5"});
  CHECK(collectFindings(Update + "7 CSEIR 5^\n> 8 FREEIR 7^") == Findings{});
}

TEST_CASE("only EXIT follows an MV*", "[result-then-exit]") {
  CHECK(getOnlyMessage(getExample(Rule::ResultThenExit)) ==
        "error: the routine returns at MVIR 4^, so JSR 5^ after it is never "
        "executed");
  CHECK(collectFindings(getExample(Rule::ResultThenExit)) ==
        Findings{"result-then-exit 4"});
  CHECK(collectFindings(
            getExample(Rule::ResultThenExit, "> 5 JSR 12~<solve> 1^",
                       "Block 3, flags:\n"
                       "> 5 JMP 20~<.L1>\n"
                       "Block 4, flags: FT\n"
                       "> 6 NOP\n"
                       "Block 5, label: 20, flags: FT")) == Findings{});
  // An infinite loop of jumps.
  CHECK(collectFindings(
            getExample(Rule::ResultThenExit, "> 5 JSR 12~<solve> 1^",
                       "Block 3, label: 20, flags:\n"
                       "> 5 JMP 20~<.L1>")) == Findings{"result-then-exit 4"});
}

} // namespace ili::test
