#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a loop has a label and one latch", "[loop-head]") {
  CHECK(getOnlyMessage(getExample(Rule::LoopHead)) ==
        "warning: the DO loop at block 3 has two latches, blocks 3 and 4");
  CHECK(collectFindings(getExample(Rule::LoopHead)) == Findings{"loop-head 5"});
  // Two branches from one latch are one back edge.
  CHECK(collectFindings(getExample(Rule::LoopHead, "Block 4, flags: FT\n",
                                   "")) == Findings{});
  // An unreachable latch does not count.
  CHECK(collectFindings(getExample(Rule::LoopHead,
                                   "Block 4, flags: FT\n"
                                   "> 5 ICJMPZ 3^ lt 20~<.L1>",
                                   "Block 4, flags:\n"
                                   "> 5 JMP 21~<.L2>\n"
                                   "Block 5, flags: FT\n"
                                   "> 6 ICJMPZ 3^ lt 20~<.L1>\n"
                                   "Block 6, label: 21, flags: FT")) ==
        Findings{});
  CHECK(collectFindings("Block 3, flags: FT HEAD") == Findings{"loop-head b3"});
  CHECK(collectFindings("Block 3, label: 20, flags: FT HEAD") == Findings{});
}

TEST_CASE("a loop is entered at its head", "[loop-entry]") {
  CHECK(getOnlyMessage(getExample(Rule::LoopEntry)) ==
        "warning: the DO loop at block 3 is entered by a path to its latch "
        "that bypasses its header");
  CHECK(collectFindings(getExample(Rule::LoopEntry)) ==
        Findings{"loop-entry 5"});
  CHECK(collectFindings(getExample(Rule::LoopEntry, "eq 21~<.L2>",
                                   "eq 20~<.L1>")) == Findings{});
  // Only DO loops have to be reducible.
  CHECK(collectFindings(getExample(Rule::LoopEntry, " HEAD", "")) ==
        Findings{});
  CHECK(collectFindings("3 ICON 11~<1>\n"
                        "> 4 ICJMPZ 3^ eq 20~<.L1>\n"
                        "Block 3, flags: FT\n"
                        "Block 4, label: 20, flags: FT HEAD") ==
        Findings{"loop-entry 4"});
}

TEST_CASE("a counted loop starts with a HEAD block", "[loop-counted]") {
  CHECK(getOnlyMessage(getExample(Rule::LoopCounted)) ==
        "error: ICJMPZ 7^ closes a DO loop, but its target, block 3, lacks the "
        "flag HEAD");
  CHECK(collectFindings(getExample(Rule::LoopCounted)) ==
        Findings{"loop-counted 7"});
  CHECK(collectFindings(getExample(Rule::LoopCounted, "20, flags: FT",
                                   "20, flags: FT HEAD")) == Findings{});
  CHECK(collectFindings(getExample(Rule::LoopCounted, ".dY0001", "left")) ==
        Findings{});
}

TEST_CASE("a zero-trip test may branch to an earlier block", "[loop-counted]") {
  CHECK(collectFindings(R"(3 ICON 11~<9>
      4 ACON 12~<.dY0001,0>
      > 5 ST 3^ 4^ 2~ <.dY0001> wd
      Block 6, label: 0, flags:
      > 6 JMP 21~<.L2>
      Block 3, label: 20, flags:
      > 7 JMP 22~<.L3>
      Block 4, label: 21, flags: FT
      8 LD 4^ 2~ <.dY0001> wd
      > 9 ICJMPZ 8^ gt 20~<.L1>
      Block 5, label: 22, flags: FT)") == Findings{});
}

TEST_CASE("only the profile waives a missing HEAD flag", "[loop-counted]") {
  const std::string Unmarked = getExample(Rule::LoopCounted, " HEAD", "");
  CHECK(collectFindings(Unmarked) ==
        Findings{"loop-counted 7", "loop-counted 8"});
  const std::string OneLoop =
      replaceAll(Unmarked, "> 8 ICJMPZ 6^ gt 21~<.L2>", "");
  CHECK(getOnlySeverity(OneLoop) == Severity::Error);
  const std::string Profile = "host no-loop-head-flag\n";
  CHECK(getOnlySeverity(Profile + Unmarked) == Severity::Warning);
  // A HEAD block shows that the compiler does set the flag.
  CHECK(getOnlySeverity(Profile + getExample(Rule::LoopCounted)) ==
        Severity::Error);
}

} // namespace ili::test
