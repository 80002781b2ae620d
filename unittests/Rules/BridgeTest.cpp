#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("the bridge has a case or an alternate", "[bridge-opcode]") {
  CHECK(getOnlyMessage(getExample(Rule::BridgeOpcode)) ==
        "error: the LLVM bridge cannot translate KR2SP 4^, which has no "
        "alternate");
  CHECK(collectFindings(getExample(Rule::BridgeOpcode)) ==
        Findings{"bridge-opcode 4"});
  CHECK(collectFindings(getExample(Rule::BridgeOpcode, "KR2SP", "FLOATK")) ==
        Findings{});
  CHECK(collectFindings("3 KCON 11~<1>\n"
                        "4 FLOATK 3^\n"
                        "5 KR2SP 3^ 4^-alt\n"
                        "> 6 FREESP 5^") == Findings{});
  CHECK(collectFindings(getExample(Rule::BridgeOpcode, "> 5 FREESP 4^", "")) ==
        Findings{});
  CHECK(collectFindings("3 ICON 11~<1>\n"
                        "> 4 LCJMPZ 3^ eq 20~<.L1>\n"
                        "Block 3, label: 20, flags: FT") ==
        Findings{"bridge-opcode 4"});
}

TEST_CASE("the bridge drops no statement", "[bridge-statement]") {
  CHECK(getOnlyMessage(getExample(Rule::BridgeStatement)) ==
        "error: the LLVM bridge has no case for the statement SFENCE 3^ and "
        "emits no code for it");
  CHECK(collectFindings(getExample(Rule::BridgeStatement)) ==
        Findings{"bridge-statement 3"});
  CHECK(collectFindings(getExample(Rule::BridgeStatement, "SFENCE", "NOP")) ==
        Findings{});
}

TEST_CASE("every block copy is lowered", "[copy-before-entry]") {
  CHECK(getOnlyMessage(getExample(Rule::CopyBeforeEntry)) ==
        "error: the LLVM bridge drops the block copy SMOVEJ 5^, because "
        "rm_smove lowers only the copies after the last ENTRY");
  CHECK(collectFindings(getExample(Rule::CopyBeforeEntry)) ==
        Findings{"copy-before-entry 5"});
  const std::string Copy = "3 ACON 11~<a,0>\n"
                           "> 4 SMOVEJ 3^ 3^ 2~ <a> 2~ <a> 160";
  CHECK(collectFindings(Copy) == Findings{});
  CHECK(collectFindings("copies-lowered\n" + Copy) ==
        Findings{"copy-before-entry 4"});
  Policy WithoutCopyRule;
  WithoutCopyRule.disable(Rule::CopyBeforeEntry);
  CHECK(collectFindings("copies-lowered\n" + Copy, WithoutCopyRule) ==
        Findings{"bridge-statement 4"});
}

TEST_CASE("an ICMPZ of an FCMP negates it", "[bridge-condition]") {
  CHECK(getOnlyMessage(getExample(Rule::BridgeCondition)) ==
        "error: the LLVM bridge translates ICMPZ 5^ as the negation of FCMP "
        "4^, but its condition is 'ne', not 'eq'");
  const std::string Example = getExample(Rule::BridgeCondition);
  for (const char *Condition : {"ne", "lt", "le", "gt"})
    CHECK(collectFindings(
              replaceAll(Example, "4^ ne", std::string("4^ ") + Condition)) ==
          Findings{"bridge-condition 5:2"});
  CHECK(collectFindings(replaceAll(Example, "4^ ne", "4^ eq")) == Findings{});
  CHECK(collectFindings(replaceAll(Example, "4^ ne", "4^ ge")) == Findings{});
  const std::string TrueIsOne = "host true-is-one\n" + Example;
  CHECK(collectFindings(replaceAll(TrueIsOne, "4^ ne", "4^ le")) == Findings{});
  CHECK(collectFindings(replaceAll(TrueIsOne, "4^ ne", "4^ ge")) ==
        Findings{"bridge-condition 5:2"});
  // The bridge has no such special case for a DCMP.
  CHECK(collectFindings(replaceAll(replaceAll(Example, "FCON", "DCON"), "FCMP",
                                   "DCMP")) == Findings{});
  CHECK(collectFindings("host reads-icmpz-condition\n" + Example) ==
        Findings{});
}

TEST_CASE("a negated FCMP has no comparison in its operands",
          "[bridge-condition]") {
  const std::string Nested = "3 FCON 11~< 0.5>\n"
                             "4 ICON 12~<1>\n"
                             "5 ICMP 4^ 4^ lt\n"
                             "6 FSELECT 5^ 3^ 3^\n"
                             "7 FCMP 3^ 6^ lt\n"
                             "8 ICMPZ 7^ eq\n"
                             "> 9 FREEIR 8^";
  CHECK(getOnlyMessage(Nested) ==
        "error: the LLVM bridge negates FCMP 7^ for ICMPZ 8^, and so changes "
        "the condition of ICMP 5^ in its operands");
  CHECK(collectFindings(replaceAll(Nested, "FREEIR 8^", "FREEIR 7^")) ==
        Findings{});
  CHECK(collectFindings(replaceAll(Nested, "FSELECT 5^", "FSELECT 4^")) ==
        Findings{});
}

} // namespace ili::test
