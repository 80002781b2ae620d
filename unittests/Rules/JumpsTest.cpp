#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a condition code is valid for the operands' kind",
          "[condition-code]") {
  CHECK(getOnlyMessage(getExample(Rule::ConditionCode)) ==
        "error: the condition code of ICMPZ 4^ is 9, expected 1 to 6");
  CHECK(collectFindings(getExample(Rule::ConditionCode)) ==
        Findings{"condition-code 4:2"});
  CHECK(collectFindings(getExample(Rule::ConditionCode, "notlt", "gt")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::ConditionCode, "notlt", "0")) ==
        Findings{"condition-code 4:2"});
  const std::string Real = "3 FCON 11~<1.0>\n"
                           "> 4 FCJMP 3^ 3^ notgt 20~<.L1>\n"
                           "Block 3, label: 20, flags: FT";
  CHECK(collectFindings(Real) == Findings{});
  CHECK(collectFindings(replaceAll(Real, "notgt", "(null)")) ==
        Findings{"condition-code 4:3"});
  CHECK(collectFindings(replaceAll(Real, "notgt", "13")) ==
        Findings{"condition-code 4:3"});
}

TEST_CASE("nothing follows a jump", "[jump-ends-block]") {
  CHECK(getOnlyMessage(getExample(Rule::JumpEndsBlock)) ==
        "error: JMP 3^ does not end its block, so the statements after it are "
        "unreachable");
  CHECK(collectFindings(getExample(Rule::JumpEndsBlock)) ==
        Findings{"jump-ends-block 3"});
  CHECK(collectFindings("Block 2, flags: ENLAB\n"
                        "> 3 NOP\n"
                        "> 4 JMP 20~<.L1>\n"
                        "Block 3, label: 20, flags: FT") == Findings{});
  // The finding on the FT flag is deduplicated.
  CHECK(collectFindings("Block 2, flags: ENLAB\n" +
                        getExample(Rule::JumpEndsBlock)) ==
        Findings{"jump-ends-block 3"});
}

TEST_CASE("only -O1 has extended blocks", "[branch-ends-block]") {
  CHECK(getOnlyMessage(getExample(Rule::BranchEndsBlock)) ==
        "error: ICJMPZ 4^ is a branch, so it must end its block at -O2");
  CHECK(collectFindings(getExample(Rule::BranchEndsBlock)) ==
        Findings{"branch-ends-block 4"});
  CHECK(collectFindings(getExample(Rule::BranchEndsBlock, "level 2",
                                   "level 1")) == Findings{});
  CHECK(collectFindings(
            getExample(Rule::BranchEndsBlock, "level 2", "level 0")) ==
        Findings{"branch-ends-block 4"});
  CHECK(collectFindings(getExample(Rule::BranchEndsBlock, "level 2\n", "")) ==
        Findings{});
}

TEST_CASE("a branch targets a block of its routine", "[branch-target]") {
  CHECK(getOnlyMessage(getExample(Rule::BranchTarget)) ==
        "error: ICJMPZ 4^ branches to '.L1', which labels no block of the "
        "routine");
  CHECK(collectFindings(getExample(Rule::BranchTarget)) ==
        Findings{"branch-target 4:3"});
  CHECK(collectFindings(getExample(Rule::BranchTarget) +
                        "\nBlock 3, label: 20, flags: FT") == Findings{});
  CHECK(collectFindings(
            getExample(Rule::BranchTarget, "20~<.L1>", "10~<example>")) ==
        Findings{"branch-target 4:3"});
  CHECK(collectFindings("lacks blocks\n" + getExample(Rule::BranchTarget)) ==
        Findings{});
}

TEST_CASE("a switch has a size and a table", "[switch-shape]") {
  CHECK(
      getOnlyMessage(getExample(Rule::SwitchShape)) ==
      "error: operand 3 of JMPM 4^ is the label '.L1', expected a jump table");
  CHECK(collectFindings(getExample(Rule::SwitchShape)) ==
        Findings{"switch-shape 4:3"});
  CHECK(collectFindings(getExample(Rule::SwitchShape, "3^ 20~<.L1>",
                                   "3^ 12~<.J0000>")) == Findings{});
  CHECK(collectFindings(getExample(Rule::SwitchShape, "> 4 JMPM 3^ 3^ 20~<.L1>",
                                   "4 INEG 3^\n> 5 JMPM 3^ 4^ 12~<.J0000>")) ==
        Findings{"switch-shape 5:2"});
}

TEST_CASE("every case targets a block", "[switch-table]") {
  CHECK(getOnlyMessage(getExample(Rule::SwitchTable)) ==
        "error: JMPM 4^ branches to symbol 21, which labels no block of the "
        "routine");
  CHECK(collectFindings(getExample(Rule::SwitchTable)) ==
        Findings{"switch-table 4:3"});
  CHECK(collectFindings(getExample(Rule::SwitchTable, " 21", " 20")) ==
        Findings{});
}

TEST_CASE("FT agrees with the last statement", "[flag-fallthrough]") {
  CHECK(getOnlyMessage(getExample(Rule::FlagFallthrough)) ==
        "error: block 3 lacks the flag FT, but does not end in a jump");
  CHECK(collectFindings("> 3 JSR 11~<__kmpc_omp_task_complete_if0> 1^\n"
                        "> 4 JMP 20~<%L99988>\n"
                        "Block 3, label: 20, flags: FT",
                        makePolicyWithoutSignatures()) == Findings{});
  CHECK(collectFindings(getExample(Rule::FlagFallthrough)) ==
        Findings{"flag-fallthrough b3"});
  CHECK(collectFindings(getExample(Rule::FlagFallthrough,
                                   "flags:", "flags: FT")) == Findings{});
  CHECK(collectFindings("> 3 JMP 20~<.L1>\n"
                        "Block 3, label: 20, flags: FT") ==
        Findings{"flag-fallthrough b2"});
  CHECK(collectFindings("Block 2, flags: ENLAB\n"
                        "3 ICON 11~<1>\n"
                        "> 4 ICJMPZ 3^ eq 20~<.L1>\n"
                        "Block 3, label: 20, flags: FT") ==
        Findings{"flag-fallthrough b2"});
}

TEST_CASE("a stale FT is waived only in a routine that uses OpenMP",
          "[flag-fallthrough]") {
  // flang2 names every label that it generates like this one.
  const std::string Jump = "> 3 JMP 20~<.B0001>\n"
                           "Block 3, label: 20, flags: FT";
  const std::string WithOpenMp = Jump + "\n> 4 JSR 11~<__kmpc_barrier> 1^";
  Policy Rules = makePolicyWithoutSignatures();
  CHECK(collectFindings(Jump, Rules) == Findings{"flag-fallthrough b2"});
  CHECK(collectFindings(WithOpenMp, Rules) == Findings{});
  Rules.Strict = true;
  CHECK(collectFindings(WithOpenMp, Rules) == Findings{"flag-fallthrough b2"});
}

TEST_CASE("a missing label is reported without symbol-present",
          "[branch-target]") {
  const std::string IR = getExample(Rule::BranchTarget, "20~<.L1>", "0~");
  CHECK(collectFindings(IR) == Findings{"symbol-present 4:3"});
  Policy Rules;
  Rules.disable(Rule::SymbolPresent);
  CHECK(collectFindings(IR, Rules) == Findings{"branch-target 4:3"});
}

} // namespace ili::test
