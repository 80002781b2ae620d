#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("every opcode is known", "[opcode-valid]") {
  CHECK(getOnlyMessage(getExample(Rule::OpcodeValid)) ==
        "error: FROBNICATE 3^ has an opcode that is not in the opcode table");
  CHECK(collectFindings(getExample(Rule::OpcodeValid)) ==
        Findings{"opcode-valid 3"});
  CHECK(collectFindings(getExample(Rule::OpcodeValid, "FROBNICATE 1^",
                                   "NOP")) == Findings{});
  CHECK(collectFindings(getExample(Rule::OpcodeValid, "FROBNICATE 1^", "#0")) ==
        Findings{"opcode-valid 3"});
  // Its users are not reported.
  CHECK(collectFindings("3 #5000\n4 IKMV 3^\n> 5 FREEKR 4^") ==
        Findings{"opcode-valid 3"});
  CHECK(collectFindings("3 **DELETED**") == Findings{});
  CHECK(collectFindings("3 **DELETED**\n> 4 FREEIR 3^") ==
        Findings{"opcode-valid 3"});
}

TEST_CASE("links, alternates and roots name a node", "[link-range]") {
  CHECK(getOnlyMessage(getExample(Rule::LinkRange)) ==
        "error: operand 1 of IKMV 3^ is a null link");
  CHECK(collectFindings(getExample(Rule::LinkRange)) ==
        Findings{"link-range 3:1"});
  CHECK(collectFindings("3 ICON 11~<1>\n4 IKMV 3^") == Findings{});
  // Node 4 is the EXIT, and the last.
  CHECK(collectFindings(getExample(Rule::LinkRange, "0^", "5^")) ==
        Findings{"link-range 3:1"});
  CHECK(collectFindings(getExample(Rule::LinkRange, "0^", "4294967295^")) ==
        Findings{"link-range 3:1"});
  CHECK(collectFindings("> 3 JSR 11~<solve> 1^ 90^-alt") ==
        Findings{"link-range 3:alt"});
  CHECK(collectFindings("> 3 JSR 11~<solve> 90^") ==
        Findings{"link-range 3:2"});
  CHECK(collectFindings("> 0^") == Findings{"link-range s2"});
  CHECK(collectFindings("> 90^") == Findings{"link-range s2"});
}

TEST_CASE("links form no cycle", "[link-acyclic]") {
  CHECK(getOnlyMessage(getExample(Rule::LinkAcyclic)) ==
        "error: operand 1 of INEG 3^ is IABS 4^, which closes a cycle");
  CHECK(collectFindings(getExample(Rule::LinkAcyclic)) ==
        Findings{"link-acyclic 3:1"});
  CHECK(collectFindings(getExample(Rule::LinkAcyclic, "3 INEG 4^",
                                   "3 ICON 11~<1>")) == Findings{});
  CHECK(collectFindings("3 INEG 3^") == Findings{"link-acyclic 3:1"});
  // A link may point forward.
  CHECK(collectFindings("3 INEG 4^\n4 ICON 11~<1>\n> 5 FREEIR 3^") ==
        Findings{});
  // The link that points forward is reported, once, wherever the walk starts.
  CHECK(collectFindings("3 INEG 5^\n"
                        "4 IABS 3^\n"
                        "5 IADD 3^ 4^\n"
                        "> 6 FREEIR 3^") == Findings{"link-acyclic 3:1"});
  CHECK(collectFindings("3 ICON 11~<1>\n4 INEG 3^ 5^-alt\n5 IABS 4^") ==
        Findings{"link-acyclic 5:1"});
}

TEST_CASE("a typed link requires a result of its kind", "[link-kind]") {
  CHECK(getOnlyMessage(getExample(Rule::LinkKind)) ==
        "error: operand 1 of IKMV 4^ must have kind ir (32-bit integer), but "
        "FCON 3^ has kind sp (32-bit real)");
  CHECK(collectFindings(getExample(Rule::LinkKind)) ==
        Findings{"link-kind 4:1"});
  CHECK(collectFindings(getExample(Rule::LinkKind, "FCON 11~< 1.0>",
                                   "ICON 11~<1>")) == Findings{});
  // Checking continues after an error.
  CHECK(collectFindings("3 FCON 11~<1.0>\n"
                        "4 IADD 3^ 3^\n"
                        "> 5 FREESP 4^") ==
        Findings{"link-kind 4:1", "link-kind 4:2", "link-kind 5:1"});
}

TEST_CASE("an untyped link requires a result", "[link-not-terminal]") {
  CHECK(getOnlyMessage(getExample(Rule::LinkNotTerminal)) ==
        "error: operand 1 of GARG 3^ is ENTRY 2^, which has no result");
  CHECK(collectFindings(getExample(Rule::LinkNotTerminal)) ==
        Findings{"link-not-terminal 3:1"});
  CHECK(collectFindings(getExample(Rule::LinkNotTerminal, "2^ 1^", "1^ 1^")) ==
        Findings{});
  CHECK(collectFindings("> 3 JSR 11~<solve> 2^") ==
        Findings{"link-not-terminal 3:2"});
}

TEST_CASE("an alternate has the same kind and no alternate", "[alt-result]") {
  CHECK(getOnlyMessage(getExample(Rule::AltResult)) ==
        "error: INEG 5^ has kind ir (32-bit integer), but its alternate KCON "
        "3^ has kind kr (64-bit integer)");
  CHECK(collectFindings(getExample(Rule::AltResult)) ==
        Findings{"alt-result 5:alt"});
  CHECK(collectFindings(getExample(Rule::AltResult, "3 KCON", "3 ICON")) ==
        Findings{});
  CHECK(collectFindings("3 ICON 11~<1>\n"
                        "4 IABS 3^ 3^-alt\n"
                        "5 INEG 3^ 4^-alt\n"
                        "> 6 FREEIR 5^") == Findings{"alt-result 5:alt"});
}

TEST_CASE("only an offloading host may use an OpenMP call as a value",
          "[link-kind]") {
  const std::string IR = "3 JSR 11~<__kmpc_kernel_init> 1^\n> 4 FREEIR 3^";
  const Policy Rules = makePolicyWithoutSignatures();
  CHECK(getOnlySeverity(IR, Rules) == Severity::Error);
  CHECK(getOnlySeverity("host offload\n" + IR, Rules) == Severity::Warning);
}

TEST_CASE("a 64-bit shift of an ICON is only a warning", "[link-kind]") {
  const std::string Shift = "3 ICON 11~<1>\n4 KLSHIFT 3^ 3^\n";
  CHECK(getOnlySeverity(Shift + "> 5 FREEKR 4^") == Severity::Warning);
  CHECK(getOnlySeverity("3 ICON 11~<1>\n4 KCON 12~<1>\n5 KLSHIFT 4^ 3^\n6 AND "
                        "5^ 3^\n> 7 FREEIR 6^") == Severity::Error);
  withRoutine(expandShorthand(Shift + "5 AND 4^ 3^\n> 6 FREEIR 5^"),
              [](const DumpRoutine &Dump) {
                const Result Outcome = Verifier().verifyRoutine(Dump.IR.view());
                CHECK(Outcome.Findings.size() == 2);
                CHECK_FALSE(Outcome.hasErrors());
              });
}

} // namespace ili::test
