#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a symbol operand is positive", "[symbol-present]") {
  CHECK(collectFindings(getExample(Rule::SymbolPresent)) ==
        Findings{"symbol-present 3:1"});
  CHECK(collectFindings(getExample(Rule::SymbolPresent, "0~", "11~<1>")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::SymbolPresent, "0~", "4294967295~")) ==
        Findings{"symbol-present 3:1"});
  // Unused nodes are subject only to the link rules.
  CHECK(collectFindings("3 ICON 0~") == Findings{});
  CHECK(collectFindings("Block 2, flags: ENLAB\n> 3 JMP 0~") ==
        Findings{"symbol-present 3:1"});
}

TEST_CASE("a symbol has one role", "[symbol-role]") {
  CHECK(collectFindings(getExample(Rule::SymbolRole)) ==
        Findings{"symbol-role 3:1"});
  CHECK(collectFindings(getExample(Rule::SymbolRole, "ICON 20", "ICON 21")) ==
        Findings{});
  CHECK(collectFindings("3 ICON 11~<1>\n"
                        "> 4 FREEIR 3^\n"
                        "> 5 JSR 11~<solve> 1^") ==
        Findings{"symbol-role 3:1"});
  CHECK(collectFindings("> 3 JSR 20~<solve> 1^\n"
                        "Block 3, label: 20, flags: FT") ==
        Findings{"symbol-role 3:1"});
  // A routine may call itself.
  CHECK(collectFindings("> 3 JSR 10~<example> 1^") == Findings{});
}

TEST_CASE("a symbol is of the kind that its opcode takes", "[symbol-sort]") {
  CHECK(collectFindings(getExample(Rule::SymbolSort)) ==
        Findings{"symbol-sort 3:1"});
  CHECK(collectFindings(getExample(Rule::SymbolSort, "variable",
                                   "constant int4")) == Findings{});
  CHECK(collectFindings(
            getExample(Rule::SymbolSort, "variable", "constant complex8")) ==
        Findings{"symbol-sort 3:1"});
  CHECK(collectFindings(getExample(Rule::SymbolSort, "symbol 11 variable",
                                   "limits 11 9 9")) ==
        Findings{"symbol-sort 3:1"});
  CHECK(collectFindings(getExample(Rule::SymbolSort, "symbol 11 variable",
                                   "limits 12 9 9")) == Findings{});
  CHECK(collectFindings("symbol 11 constant real4\n"
                        "3 DCON 11~<1.0>\n"
                        "> 4 FREEDP 3^") == Findings{"symbol-sort 3:1"});
  CHECK(collectFindings("symbol 11 label\n> 3 JSR 11~<solve> 1^") ==
        Findings{"symbol-sort 3:1"});
}

TEST_CASE("an nme is in the table", "[name-range]") {
  CHECK(collectFindings(getExample(Rule::NameRange)) ==
        Findings{"name-range 4:2"});
  CHECK(collectFindings(getExample(Rule::NameRange, "50~", "9~")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::NameRange, "50~", "10~")) ==
        Findings{"name-range 4:2"});
}

TEST_CASE("a dtype is in the table", "[dtype-range]") {
  CHECK(collectFindings(getExample(Rule::DtypeRange)) ==
        Findings{"dtype-range 5:3"});
  CHECK(collectFindings(getExample(Rule::DtypeRange, "1^ 0 1~", "1^ 6 1~")) ==
        Findings{});
  CHECK(collectFindings(replaceAll(
            getExample(Rule::DtypeRange, "1^ 0 1~", "1^ 60 1~"), "phase expand",
            "limits 99 9 60")) == Findings{"dtype-range 5:3"});
}

TEST_CASE("the messages of the rules on symbols", "[messages]") {
  CHECK(getOnlyMessage(getExample(Rule::SymbolPresent)) ==
        "error: operand 1 of ICON 3^ is 0, which is not a symbol");
  CHECK(getOnlyMessage(getExample(Rule::SymbolRole)) ==
        "error: ICON 3^ uses symbol 20 as a constant, but it is also the label "
        "of block 3");
  CHECK(getOnlyMessage(getExample(Rule::SymbolSort)) ==
        "error: ICON 3^ takes a constant, but 'x' is a variable");
  CHECK(
      getOnlyMessage(getExample(Rule::NameRange)) ==
      "error: operand 2 of LD 4^ is nme 50, but the nme table has 10 entries");
  CHECK(getOnlyMessage(getExample(Rule::DtypeRange)) ==
        "error: the dtype of GARG 5^ is 0, which is not in the dtype table");
}

} // namespace ili::test
