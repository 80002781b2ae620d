#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("an access matches its declaration", "[declared-type]") {
  CHECK(collectFindings(getExample(Rule::DeclaredType)) ==
        Findings{"declared-type 4"});
  CHECK(collectFindings(getExample(Rule::DeclaredType, "int1", "int4")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::DeclaredType, "int1", "real4")) ==
        Findings{"declared-type 4"});
  CHECK(collectFindings(getExample(Rule::DeclaredType, "int1", "aggregate")) ==
        Findings{});
  // An internal procedure loads a host variable's address under its name.
  CHECK(collectFindings("name 2 int4\n"
                        "3 ACON 11~<.c0331,0>\n"
                        "4 LDA 3^ 3~ <.c0331>\n"
                        "5 LDA 4^ 2~ <x>\n"
                        "> 6 FREEAR 5^") == Findings{});
}

TEST_CASE("a temporary has one shape", "[temp-width]") {
  CHECK(collectFindings(getExample(Rule::TempWidth)) ==
        Findings{"temp-width 5"});
  CHECK(collectFindings(
            getExample(Rule::TempWidth, "LDKR 4^ 2~ <.g0000> i8\n> 7 FREEKR",
                       "LD 4^ 2~ <.g0000> wd\n> 7 FREEIR")) == Findings{});
  CHECK(collectFindings(getExample(Rule::TempWidth, ".g0000", ".a0000")) ==
        Findings{});
}

TEST_CASE("a variable is read as it was written", "[variable-width]") {
  CHECK(collectFindings(getExample(Rule::VariableWidth)) ==
        Findings{"variable-width 5"});
  CHECK(collectFindings(
            getExample(Rule::VariableWidth, "LDKR 4^ 2~ <flag> i8\n> 7 FREEKR",
                       "LD 4^ 2~ <flag> wd\n> 7 FREEIR")) == Findings{});
  CHECK(getOnlySeverity(getExample(Rule::VariableWidth)) == Severity::Warning);
  // The chunks of a derived type.
  CHECK(collectFindings(getExample(Rule::VariableWidth) +
                        "\n"
                        "8 ACON 13~<flag,4>\n"
                        "> 9 ST 3^ 8^ 2~ <flag> wd") == Findings{});
  // A Cray pointer.
  CHECK(collectFindings("3 ACON 11~<p,0>\n"
                        "> 4 STA 3^ 3^ 2~ <p>\n"
                        "5 LDKR 3^ 2~ <p> i8\n"
                        "> 6 FREEKR 5^") == Findings{});
}

TEST_CASE("a variable has one address", "[variable-address]") {
  // The pointer to a hidden result has the result's name.
  CHECK(collectFindings(getExample(Rule::VariableAddress, "ST 3^ 4^ 2~ <x> wd",
                                   "STA 4^ 4^ 2~ <x>")) == Findings{});
  CHECK(collectFindings(getExample(Rule::VariableAddress)) ==
        Findings{"variable-address 8:1"});
  CHECK(collectFindings(getExample(Rule::VariableAddress, "7^ 2~ <x>",
                                   "7^ 4~ <y>")) == Findings{});
}

TEST_CASE("a descriptor of 4-byte integers holds pointers", "[declared-type]") {
  const std::string Load = "name 2 int4\npath 2 descriptor\n"
                           "3 ACON 11~<y$sd,40>\n"
                           "4 LDKR 3^ 2~ <y$sd[11]> i8\n"
                           "> 5 FREEKR 4^";
  CHECK(collectFindings(Load) == Findings{});
  // An older snapshot has only the name.
  CHECK(collectFindings(replaceAll(Load, "path 2 descriptor\n", "")) ==
        Findings{});
  CHECK(collectFindings(replaceAll(Load, " descriptor", " root 20")) ==
        Findings{"declared-type 4"});
  CHECK(collectFindings(replaceAll(Load, "int4", "real4")) ==
        Findings{"declared-type 4"});
}

TEST_CASE("an invalid size is reported even without memory-size",
          "[declared-type]") {
  Policy Rules;
  Rules.disable(Rule::MemorySize);
  CHECK(collectFindings(getExample(Rule::DeclaredType, "> wd", "> i8"),
                        Rules) == Findings{"declared-type 4"});
}

TEST_CASE("only an offload compiler has reduction buffers", "[declared-type]") {
  const std::string Load = "name 2 real8\n3 ACON 11~<.rhs,0>\n4 LD 3^ 2~ "
                           "<.rhs[0]> wd\n> 5 FREEIR 4^";
  CHECK(getOnlySeverity(Load) == Severity::Error);
  CHECK(getOnlySeverity("host offload\n" + Load) == Severity::Warning);
}

TEST_CASE("the messages of the rules on widths", "[messages]") {
  CHECK(getOnlyMessage(getExample(Rule::DeclaredType)) ==
        "error: LD 4^ reads 4 bytes of ir (32-bit integer), but 'flag' is "
        "declared as integer(1)");
  CHECK(getOnlyMessage(getExample(Rule::TempWidth)) ==
        "warning: ST 5^ accesses '.g0000' as 4 bytes of ir (32-bit integer), "
        "but LDKR 6^ accesses it as 8 bytes of kr (64-bit integer)");
  CHECK(getOnlyMessage(getExample(Rule::VariableWidth)) ==
        "warning: ST 5^ accesses 'flag' as 4 bytes of ir (32-bit integer), but "
        "LDKR 6^ accesses it as 8 bytes of kr (64-bit integer)");
  CHECK(getOnlyMessage(getExample(Rule::VariableAddress)) ==
        "error: LD 8^ accesses 'x' through the pointer to a dummy argument, "
        "but ST 5^ accesses it directly");
}

} // namespace ili::test
