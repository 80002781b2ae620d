#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a root is a terminal or a call", "[root-opcode]") {
  CHECK(getOnlyMessage(getExample(Rule::RootOpcode)) ==
        "error: the root of statement 2 is ICON 3^, which is an operand of "
        "kind ir (32-bit integer) and not a statement");
  CHECK(collectFindings(getExample(Rule::RootOpcode)) ==
        Findings{"root-opcode 3"});
  CHECK(collectFindings(getExample(Rule::RootOpcode, "> 3 ICON 11~<1>",
                                   "3 ICON 11~<1>\n> 4 FREEIR 3^")) ==
        Findings{});
  CHECK(collectFindings("> 3 GJSR 11~<solve> 1^ 0~ | EX") ==
        Findings{"root-opcode 3"});
}

TEST_CASE("BR marks exactly the branches", "[flag-branch]") {
  CHECK(getOnlyMessage(getExample(Rule::FlagBranch)) ==
        "error: statement 2 lacks the flag BR, but its root ICJMPZ 4^ is a "
        "branch");
  CHECK(collectFindings(getExample(Rule::FlagBranch)) ==
        Findings{"flag-branch 4"});
  CHECK(collectFindings(getExample(Rule::FlagBranch, " |", " | BR")) ==
        Findings{});
  CHECK(collectFindings("> 3 NOP | BR") == Findings{"flag-branch 3"});
}

TEST_CASE("ST marks exactly the stores", "[flag-store]") {
  CHECK(getOnlyMessage(getExample(Rule::FlagStore)) ==
        "error: statement 2 lacks the flag ST, but its root ST 5^ is a store");
  CHECK(collectFindings(getExample(Rule::FlagStore)) ==
        Findings{"flag-store 5"});
  CHECK(collectFindings(getExample(Rule::FlagStore, " |", " | EX ST")) ==
        Findings{});
  CHECK(collectFindings("> 3 NOP | ST") == Findings{"flag-store 3"});
}

TEST_CASE("a call statement has EX", "[flag-call]") {
  CHECK(getOnlyMessage(getExample(Rule::FlagCall)) ==
        "error: statement 2 lacks the flag EX, but its root JSR 3^ is a call");
  CHECK(collectFindings(getExample(Rule::FlagCall)) == Findings{"flag-call 3"});
  CHECK(collectFindings(getExample(Rule::FlagCall, " |", " | EX")) ==
        Findings{});
  CHECK(collectFindings("3 JSR 11~<next> 1^\n> 4 DFRIR 3^ ir( 1) |") ==
        Findings{"flag-call 4"});
}

TEST_CASE("a block with a math call has QJSR", "[flag-qjsr]") {
  CHECK(getOnlyMessage(getExample(Rule::FlagQjsr)) ==
        "note: block 2 evaluates QJSR 3^, but lacks the flag QJSR");
  CHECK(collectFindings(getExample(Rule::FlagQjsr)) == Findings{"flag-qjsr 3"});
  CHECK(collectFindings("Block 3, flags: FT QJSR\n" +
                        getExample(Rule::FlagQjsr)) == Findings{});
  // A QJSR in an alternate needs no flag.
  CHECK(collectFindings("3 FCON 11~<1.0>\n"
                        "4 QJSR 12~<sin> 1^\n"
                        "5 DFRSP 4^ sp( 1)\n"
                        "6 FSINH 3^ 5^-alt\n"
                        "> 7 FREESP 6^") == Findings{});
}

} // namespace ili::test
