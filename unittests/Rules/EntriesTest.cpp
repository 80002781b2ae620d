#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("ENTRY starts each entry block", "[entry-shape]") {
  CHECK(getOnlyMessage(getExample(Rule::EntryShape)) ==
        "error: ENTRY 3^ is in block 2, which lacks the flag EN");
  CHECK(collectFindings(getExample(Rule::EntryShape)) ==
        Findings{"entry-shape 3"});
  CHECK(collectFindings("Block 1, label: 10, flags: FT EN\n"
                        "> 2^\n"
                        "> 3 NOP") == Findings{});
  CHECK(collectFindings("Block 1, label: 10, flags: FT EN\n"
                        "> 3 NOP\n"
                        "> 2^") == Findings{"entry-shape 2"});
  CHECK(collectFindings("Block 1, label: 10, flags: FT\n> 2^") ==
        Findings{"entry-shape 2"});
  CHECK(collectFindings("Block 1, label: 11, flags: FT EN\n> 2^") ==
        Findings{"entry-shape 2:1"});
  CHECK(collectFindings("Block 1, label: 10, flags: FT EN") ==
        Findings{"entry-shape b1"});
}

TEST_CASE("each entry has an ENLAB block", "[entry-label]") {
  CHECK(getOnlyMessage(getExample(Rule::EntryLabel)) ==
        "warning: the number of ENLAB blocks is 0, but the number of entry "
        "blocks is 1");
  CHECK(collectFindings(getExample(Rule::EntryLabel)) ==
        Findings{"entry-label b1"});
  CHECK(collectFindings(getExample(Rule::EntryLabel, "FT", "FT ENLAB")) ==
        Findings{});
  CHECK(collectFindings("Block 3, flags: FT ENLAB") ==
        Findings{"entry-label b1"});
}

TEST_CASE("no block falls through into an entry", "[entry-no-fall-in]") {
  CHECK(getOnlyMessage(getExample(Rule::EntryNoFallIn)) ==
        "error: block 2 falls through into entry block 3, because it is empty");
  CHECK(collectFindings(getExample(Rule::EntryNoFallIn)) ==
        Findings{"entry-no-fall-in b2"});
  CHECK(collectFindings("Block 2, flags: ENLAB\n"
                        "> 3 JMP 20~<.L1>\n"
                        "Block 3, label: 11, flags: FT EN\n"
                        "> 4 ENTRY 11~<side>\n"
                        "Block 4, label: 20, flags: FT ENLAB") == Findings{});
}

TEST_CASE("one EXIT ends the routine", "[exit-shape]") {
  CHECK(getOnlyMessage(getExample(Rule::ExitShape)) ==
        "error: block 3 is the last and must end in EXIT, but ends in NOP 3^");
  CHECK(collectFindings(getExample(Rule::ExitShape)) ==
        Findings{"exit-shape b3"});
  CHECK(collectFindings(getExample(Rule::ExitShape, "NOP",
                                   "EXIT 10~<example>")) == Findings{});
  CHECK(
      collectFindings(getExample(Rule::ExitShape, "NOP", "EXIT 11~<other>")) ==
      Findings{"exit-shape 3:1"});
  CHECK(collectFindings("> 3 EXIT 10~<example>") == Findings{"exit-shape 3"});
  CHECK(collectFindings("Block 3, flags: FT XT") == Findings{"exit-shape b3"});
  CHECK(collectFindings("Block 3, flags: FT LAST\n"
                        "> 3 EXIT 10~<example>") == Findings{"exit-shape b3"});
}

TEST_CASE("a wrong EN flag is reported without entry-shape",
          "[entry-label][entry-no-fall-in]") {
  const std::string IR = "Block 3, flags: FT EN";
  Policy Rules;
  CHECK(collectFindings(IR, Rules) == Findings{"entry-shape b3"});
  Rules.disable(Rule::EntryShape);
  CHECK(collectFindings(IR, Rules) == Findings{"entry-no-fall-in b2"});
  Rules.disable(Rule::EntryNoFallIn);
  CHECK(collectFindings(IR, Rules) == Findings{"entry-label b1"});
}

TEST_CASE("a missing entry symbol is reported without symbol-present",
          "[entry-shape][exit-shape]") {
  Policy Rules;
  Rules.disable(Rule::SymbolPresent);
  CHECK(collectFindings("Block 1, label: 10, flags: FT EN\n> 3 ENTRY 0~",
                        Rules) == Findings{"entry-shape 3:1"});
  CHECK(collectFindings(getExample(Rule::ExitShape, "NOP", "EXIT 0~"), Rules) ==
        Findings{"exit-shape 3:1"});
}

} // namespace ili::test
