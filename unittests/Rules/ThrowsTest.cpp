#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a throw label is 0, -1 or a label", "[throw-label]") {
  CHECK(getOnlyMessage(getExample(Rule::ThrowLabel)) ==
        "error: the throw label of GJSR 4^ is 20, which is not 0, -1 or the "
        "label of a block");
  CHECK(collectFindings(getExample(Rule::ThrowLabel)) ==
        Findings{"throw-label 4:3"});
  CHECK(collectFindings(getExample(Rule::ThrowLabel) +
                        "\nBlock 3, label: 20, flags: FT") == Findings{});
  CHECK(collectFindings(getExample(Rule::ThrowLabel, "20~<.L1>",
                                   "4294967295~")) == Findings{});
  CHECK(collectFindings(
            getExample(Rule::ThrowLabel, "20~<.L1>", "4294967294~")) ==
        Findings{"throw-label 4:3"});
}

TEST_CASE("CAN_THROW agrees with the throw label", "[throw-flag]") {
  CHECK(getOnlyMessage(getExample(Rule::ThrowFlag)) ==
        "error: statement 2 has the flag CAN_THROW, but its root JSR 3^ cannot "
        "throw");
  CHECK(collectFindings(getExample(Rule::ThrowFlag)) ==
        Findings{"throw-flag 3"});
  CHECK(collectFindings(getExample(Rule::ThrowFlag, " CAN_THROW", "")) ==
        Findings{});
  CHECK(collectFindings("> 3 JSR 11~<solve> 1^ 4^-alt\n"
                        "4 GJSR 11~<solve> 1^ 4294967295~") ==
        Findings{"throw-flag 3"});
  CHECK(collectFindings("3 ACON 11~<f,0>\n"
                        "> 4 JSRA 3^ 1^ 0 0 5^-alt | EX CAN_THROW\n"
                        "5 GJSRA 3^ 1^ 0 0 4294967295~") == Findings{});
  CHECK(collectFindings("3 ICON 11~<1>\n"
                        "4 ACON 12~<x,0>\n"
                        "> 5 ST 3^ 4^ 2~ <x> wd | ST CAN_THROW") ==
        Findings{"throw-flag 5"});
  CHECK(collectFindings("> 3 NOP | CAN_THROW") == Findings{"throw-flag 3"});
}

TEST_CASE("the last store of a result can throw", "[throw-pair]") {
  CHECK(getOnlyMessage(getExample(Rule::ThrowPair)) ==
        "error: statement 2 lacks the flag CAN_THROW, but is the last store of "
        "the result of JSR 3^, which can throw");
  CHECK(collectFindings(getExample(Rule::ThrowPair)) ==
        Findings{"throw-pair 7"});
  CHECK(collectFindings(getExample(Rule::ThrowPair, " wd",
                                   " wd | ST CAN_THROW")) == Findings{});
  CHECK(collectFindings(getExample(Rule::ThrowPair, "4294967295~", "0~")) ==
        Findings{});
  const std::string Pair = getExample(Rule::ThrowPair, " wd",
                                      " wd | ST FIRST\n"
                                      "> 8 ST 5^ 6^ 2~ <x> wd | ST SECOND");
  const auto CheckWithFlags = [&](const char *First, const char *Second) {
    return collectFindings(
        replaceAll(replaceAll(Pair, "FIRST", First), "SECOND", Second));
  };
  CHECK(CheckWithFlags("", "CAN_THROW") == Findings{});
  CHECK(CheckWithFlags("CAN_THROW", "CAN_THROW") == Findings{"throw-pair 7"});
  CHECK(CheckWithFlags("", "") == Findings{"throw-pair 8"});
}

TEST_CASE("at -O2, a statement that can throw ends its block",
          "[throw-ends-block]") {
  CHECK(getOnlyMessage(getExample(Rule::ThrowEndsBlock)) ==
        "error: JSR 3^ can throw, so it must end its block at -O2");
  CHECK(collectFindings(getExample(Rule::ThrowEndsBlock)) ==
        Findings{"throw-ends-block 3"});
  CHECK(collectFindings(getExample(Rule::ThrowEndsBlock, "level 2",
                                   "level 1")) == Findings{});
  CHECK(collectFindings(getExample(Rule::ThrowEndsBlock, "> 5 NOP",
                                   "Block 3, flags: FT\n> 5 NOP")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::ThrowEndsBlock, "level 2",
                                   "phase expand")) == Findings{});
}

} // namespace ili::test
