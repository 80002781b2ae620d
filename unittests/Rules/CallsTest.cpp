#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a call's alternate is its generic form", "[alt-call]") {
  CHECK(getOnlyMessage(getExample(Rule::AltCall)) ==
        "error: the alternate of JSR 4^ is ICON 3^, expected GJSR");
  CHECK(collectFindings(getExample(Rule::AltCall)) ==
        Findings{"alt-call 4:alt"});
  CHECK(collectFindings(getExample(Rule::AltCall, "ICON 11~<0>",
                                   "GJSR 12~<solve> 1^ 0~")) == Findings{});
  CHECK(collectFindings(getExample(Rule::AltCall, " 3^-alt", "")) ==
        Findings{});
  CHECK(collectFindings("3 GJSR 12~<sin> 1^ 0~\n"
                        "Block 3, flags: FT QJSR\n"
                        "> 4 QJSR 12~<sin> 1^ 3^-alt") ==
        Findings{"alt-call 4:alt"});
  CHECK(collectFindings("3 ACON 11~<f,0>\n"
                        "4 GJSRA 3^ 1^ 0 0 0~\n"
                        "> 5 JSR 12~<solve> 1^ 4^-alt") ==
        Findings{"alt-call 5:alt"});
  CHECK(collectFindings("3 GJSR 12~<solve> 1^ 0~\n> 4 FREE 3^ 6") ==
        Findings{"alt-call 4:1"});
}

TEST_CASE("a call and its alternate have the same callee", "[alt-callee]") {
  CHECK(getOnlyMessage(getExample(Rule::AltCallee)) ==
        "error: JSR 3^ calls 'solve', but its alternate GJSR 4^ calls 'other'");
  CHECK(collectFindings(getExample(Rule::AltCallee)) ==
        Findings{"alt-callee 4:1"});
  CHECK(collectFindings(getExample(Rule::AltCallee, "12~<other>",
                                   "11~<solve>")) == Findings{});
  // A missing symbol is one fault, which either rule reports.
  const std::string Missing = getExample(Rule::AltCallee, "12~<other>", "0~");
  CHECK(collectFindings(Missing) == Findings{"symbol-present 4:1"});
  Policy WithoutSymbols;
  WithoutSymbols.disable(Rule::SymbolPresent);
  CHECK(collectFindings(Missing, WithoutSymbols) == Findings{"alt-callee 4:1"});
  const std::string Indirect = "3 ACON 11~<f,0>\n"
                               "> 4 JSRA 3^ 1^ 0 33 5^-alt\n"
                               "5 GJSRA 3^ 1^ 0 33 0~";
  CHECK(collectFindings(Indirect) == Findings{});
  CHECK(collectFindings(replaceAll(Indirect, "33 0~", "34 0~")) ==
        Findings{"alt-callee 5:4"});
}

TEST_CASE("a DFR* reads a call, with one opcode for each call",
          "[result-of-call]") {
  CHECK(getOnlyMessage(getExample(Rule::ResultOfCall)) ==
        "error: DFRIR 4^ reads the result of ICON 3^, which is not a JSR, JSRA "
        "or QJSR");
  CHECK(collectFindings(getExample(Rule::ResultOfCall)) ==
        Findings{"result-of-call 4:1"});
  CHECK(collectFindings(getExample(Rule::ResultOfCall, "ICON 11~<0>",
                                   "JSR 11~<next> 1^")) == Findings{});
  CHECK(collectFindings("3 JSR 11~<next> 1^\n"
                        "> 4 DFRIR 3^ ir( 1)\n"
                        "5 DFRKR 3^ kr( 1)\n"
                        "> 6 FREEKR 5^") == Findings{"result-of-call 5"});
}

TEST_CASE("a result is in register 1", "[result-register]") {
  CHECK(getOnlyMessage(getExample(Rule::ResultRegister)) ==
        "warning: DFRIR 4^ names register 2, but a result is in register 1");
  CHECK(collectFindings(getExample(Rule::ResultRegister)) ==
        Findings{"result-register 4:2"});
  CHECK(collectFindings(getExample(Rule::ResultRegister, "( 2)", "( 1)")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::ResultRegister, "DFRIR 3^ ir( 2)",
                                   "DFRKR 3^ kr(3,1)")) == Findings{});
  CHECK(collectFindings("3 ICON 11~<1>\n> 4 MVIR 3^ ir( 3)") ==
        Findings{"result-register 4:2"});
}

} // namespace ili::test
