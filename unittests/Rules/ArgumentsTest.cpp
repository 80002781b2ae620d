#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a chain holds only argument nodes of its own form", "[arg-chain]") {
  CHECK(getOnlyMessage(getExample(Rule::ArgChain)) ==
        "error: the argument chain continues from JSR 4^ to ICON 3^, expected "
        "ARG*, DA* or NULL");
  CHECK(collectFindings(getExample(Rule::ArgChain)) ==
        Findings{"arg-chain 4:2"});
  CHECK(collectFindings("3 ICON 11~<0>\n"
                        "4 DAIR 3^ ir( 1) 1^\n"
                        "5 ARGIR 3^ 4^\n"
                        "> 6 JSR 12~<solve> 5^") == Findings{});
  CHECK(collectFindings("3 ICON 11~<0>\n"
                        "4 GARG 3^ 1^ 6 0~ <?>\n"
                        "5 ARGIR 3^ 4^\n"
                        "> 6 JSR 12~<solve> 5^") == Findings{"arg-chain 5:2"});
  const std::string HiddenResult = "3 ACON 11~<r,0>\n"
                                   "4 GARGRET 3^ 1^ 69 0~ <?>\n"
                                   "5 GARG 3^ 4^ 21 0~ <?>\n"
                                   "> 6 JSR 12~<make> 1^ 7^-alt\n"
                                   "7 GJSR 12~<make> 4^ 0~";
  CHECK(collectFindings(HiddenResult) == Findings{});
  CHECK(collectFindings(replaceAll(HiddenResult, "4^ 0~", "5^ 0~")) ==
        Findings{"arg-chain 5:2"});
}

TEST_CASE("a generic argument is a value", "[arg-value]") {
  CHECK(getOnlyMessage(getExample(Rule::ArgValue)) ==
        "error: GARG 4^ passes NULL 1^, which is not a value");
  CHECK(collectFindings(getExample(Rule::ArgValue)) ==
        Findings{"arg-value 4:1"});
  const std::string HiddenResult = "3 ACON 11~<r,0>\n"
                                   "4 GARGRET 3^ 1^ 69 0~ <?>\n"
                                   "> 5 JSR 12~<make> 1^ 6^-alt\n"
                                   "6 GJSR 12~<make> 4^ 0~";
  CHECK(collectFindings(HiddenResult) == Findings{});
  CHECK(collectFindings(
            replaceAll(HiddenResult, "ACON 11~<r,0>", "ICON 11~<1>")) ==
        Findings{"arg-value 4:1"});
}

TEST_CASE("a value has the class of its dtype", "[arg-dtype-class]") {
  CHECK(getOnlyMessage(getExample(Rule::ArgDtypeClass)) ==
        "warning: GARG 5^ declares its argument as real(4) but passes ICON 3^, "
        "whose kind is ir (32-bit integer)");
  CHECK(collectFindings(getExample(Rule::ArgDtypeClass)) ==
        Findings{"arg-dtype-class 5:1"});
  CHECK(collectFindings(getExample(Rule::ArgDtypeClass, "1^ 9", "1^ 6")) ==
        Findings{});
  // Only the class counts, not the width.
  CHECK(collectFindings(getExample(Rule::ArgDtypeClass, "1^ 9", "1^ 7")) ==
        Findings{});
}

TEST_CASE("a register carries one argument", "[arg-register-unique]") {
  CHECK(getOnlyMessage(getExample(Rule::ArgRegisterUnique)) ==
        "warning: DAIR 5^ and DAIR 4^ pass two arguments of one call in "
        "register 5");
  CHECK(collectFindings(getExample(Rule::ArgRegisterUnique)) ==
        Findings{"arg-register-unique 5:2"});
  CHECK(collectFindings(getExample(Rule::ArgRegisterUnique, "ir( 5) 4^",
                                   "ir( 4) 4^")) == Findings{});
}

TEST_CASE("a call and its alternate pass the same values", "[alt-arguments]") {
  CHECK(getOnlyMessage(getExample(Rule::AltArguments)) ==
        "warning: argument 1 of the call to 'solve' is ICON 3^ in ARGIR 4^, "
        "but its alternate does not pass it");
  CHECK(collectFindings(getExample(Rule::AltArguments)) ==
        Findings{"alt-arguments 5"});
  const std::string Matching = "3 KCON 11~<1>\n"
                               "4 KAMV 3^\n"
                               "5 ARGAR 4^ 1^ 0\n"
                               "6 GARG 4^ 1^ 21 0~ <?>\n"
                               "> 7 JSR 12~<solve> 5^ 8^-alt\n"
                               "8 GJSR 12~<solve> 6^ 0~\n"
                               "9 ACON 13~<x,0>";
  CHECK(collectFindings(Matching) == Findings{});
  CHECK(collectFindings(replaceAll(Matching, "GARG 4^", "GARG 3^")) ==
        Findings{});
  CHECK(collectFindings(replaceAll(Matching, "GARG 4^", "GARG 9^")) ==
        Findings{"alt-arguments 7"});
  // Either may have one more address at the end.
  CHECK(collectFindings(replaceAll(Matching, "<solve> 5^", "<solve> 1^")) ==
        Findings{});
  CHECK(collectFindings(replaceAll(Matching, "<solve> 6^", "<solve> 1^")) ==
        Findings{});
  // A complex VALUE argument is passed whole in the alternate only.
  CHECK(collectFindings(replaceAll(Matching, "GARG 4^ 1^ 21 0~",
                                   "GARG 9^ 1^ 14 1~")) == Findings{});
  // A fault in a chain is reported once.
  CHECK(collectFindings(replaceAll(Matching, "GARG 4^", "GARG 0^")) ==
        Findings{"link-range 6:1"});
}

TEST_CASE("only an internal procedure takes a static link",
          "[static-link-leak]") {
  CHECK(getOnlyMessage(getExample(Rule::StaticLinkLeak)) ==
        "warning: GARG 4^ passes a static link to 'f90io_ldw_end', which is "
        "not an internal procedure");
  CHECK(collectFindings(getExample(Rule::StaticLinkLeak)) ==
        Findings{"static-link-leak 5"});
  CHECK(collectFindings(getExample(Rule::StaticLinkLeak, "f90io_ldw_end",
                                   "f90_asn_closure_i8"),
                        makePolicyWithoutSignatures()) == Findings{});
  // Only a snapshot says whether a user's procedure is internal.
  const std::string UserCall =
      getExample(Rule::StaticLinkLeak, "f90io_ldw_end", "inner");
  CHECK(collectFindings(UserCall) == Findings{});
  CHECK(collectFindings("callee 12 internal\n" + UserCall) == Findings{});
  CHECK(collectFindings("callee 12 user\n" + UserCall) ==
        Findings{"static-link-leak 5"});
}

TEST_CASE("a VALUE argument is not loaded from a constant address",
          "[arg-by-value]") {
  CHECK(getOnlyMessage(getExample(Rule::ArgByValue)) ==
        "error: the integer(4) VALUE argument in GARG 5^ is loaded from the "
        "constant address 0");
  CHECK(collectFindings(getExample(Rule::ArgByValue)) ==
        Findings{"arg-by-value 5:1"});
  CHECK(collectFindings(getExample(Rule::ArgByValue, "<0,0>", "<n,0>")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::ArgByValue, "6 1~ <?vol>",
                                   "6 0~ <?>")) == Findings{});
}

} // namespace ili::test
