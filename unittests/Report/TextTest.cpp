#include "Report/MessageText.h"
#include "Support/Findings.h"
#include "ili/Report/Report.h"
#include "ili/Rules/RuleContext.h"

namespace ili::test {

TEST_CASE("a diagnostic has a location, a context line and an excerpt") {
  const std::string Dump = expandShorthand("Block 3, line: 7, flags: FT\n"
                                           "3 ACON 11~<x,0>\n"
                                           "4 LDDP 3^ 2~ <x> 11\n"
                                           "> 5 STSP 4^ 3^ 3~ <y> 10");
  withRoutine(Dump, [](const DumpRoutine &Parsed) {
    Diagnostic D = describe(
        Parsed, Verifier().verifyRoutine(Parsed.IR.view()).Findings.at(0));
    D.File = "a.ili";
    D.Message = "MESSAGE";
    D.Notes.at(0).Message = "NOTE";
    CHECK(formatDiagnostic(D) ==
          "a.ili:14: error: MESSAGE [link-kind]\n"
          "  in routine 'example', block 3, statement 2, near line 7\n"
          "    5    STSP          4^     3^     3~ <y>    10\n"
          "                       ^~\n"
          "      4    LDDP          3^     2~ <x>    11\n"
          "        3    ACON         11~<x,0>\n"
          "a.ili:13: note: NOTE\n"
          "    4    LDDP          3^     2~ <x>    11\n");
  });
}

TEST_CASE("only safe characters reach a terminal") {
  CHECK(escapeText("caf\xC3\xA9 \xF0\x9F\x99\x82") ==
        "caf\xC3\xA9 \xF0\x9F\x99\x82");
  CHECK(escapeText("\x1B[2J\r\n\x7F") == R"(\x1B[2J\x0D\x0A\x7F)");
  // A C1 control, a right-to-left override, an overlong form, a truncated
  // sequence.
  CHECK(escapeText("\xC2\x9B") == R"(\xC2\x9B)");
  CHECK(escapeText(std::string("\xE2\x80") + "\xAE") == R"(\xE2\x80\xAE)");
  CHECK(escapeText("\xC0\x80\xFF") == R"(\xC0\x80\xFF)");
  CHECK(escapeText("\xE2\x82") == R"(\xE2\x82)");
}

TEST_CASE("types are spelled as in Fortran, and kinds are explained") {
  const auto Format = [](const auto &Part) {
    const Store IR;
    return formatMessage(IR.view(),
                         FindingBuilder().setMessage(Part).Result.Message);
  };
  CHECK(Format(DataType{TypeClass::Integer, 4}) == "integer(4)");
  CHECK(Format(DataType{TypeClass::Real, 8}) == "real(8)");
  CHECK(Format(DataType{TypeClass::Complex, 16}) == "complex(8)");
  CHECK(Format(describeKinds(makeMask(Kind::IR, Kind::AR))) ==
        "ir (32-bit integer) or ar (address)");
}

} // namespace ili::test
