#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a library call matches its signature", "[runtime-signature]") {
  CHECK(getOnlyMessage(getExample(Rule::RuntimeSignature)) ==
        "error: parameter 1 of '__fd_sin_1' is real(8), but ARGSP 4^ passes "
        "FCON 3^, whose kind is sp (32-bit real)");
  const std::string Valid = "3 DCON 11~< 0.5>\n"
                            "4 ARGDP 3^ 1^\n"
                            "5 JSR 12~<__fd_sin_1> 4^\n"
                            "> 6 DFRDP 5^ dp( 1)";
  CHECK(collectFindings(Valid) == Findings{});
  CHECK(collectFindings(getExample(Rule::RuntimeSignature)) ==
        Findings{"runtime-signature 5"});
  CHECK(collectFindings(replaceAll(Valid, "> 4^", "> 1^")) ==
        Findings{"runtime-signature 5"});
  CHECK(collectFindings(replaceAll(Valid, "DFRDP 5^ dp", "DFRSP 5^ sp")) ==
        Findings{"runtime-signature 6"});
  CHECK(collectFindings(getExample(Rule::RuntimeSignature, "__fd_sin_1",
                                   "mine")) == Findings{});
}

TEST_CASE("an address is passed with 64 bits", "[runtime-signature]") {
  const std::string Valid = "3 ACON 11~<location,0>\n"
                            "4 ARGAR 3^ 1^ 0\n"
                            "5 GARG 3^ 1^ 21 0~ <?>\n"
                            "6 GJSR 12~<__kmpc_flush> 5^ 0~\n"
                            "> 7 JSR 12~<__kmpc_flush> 4^ 6^-alt\n";
  const std::string Declared = "callee 12 returns void takes pointer8\n";
  CHECK(collectFindings(Declared + Valid) == Findings{});
  CHECK(collectFindings(replaceAll(Declared, "pointer8", "int4") + Valid) ==
        Findings{"runtime-signature 7"});
}

TEST_CASE("a complex argument has the width of its parameter",
          "[runtime-signature]") {
  const std::string Call = "3 SCMPLXCON 11~<1,2>\n"
                           "4 DACS 3^ cs( 0) 1^\n"
                           "5 JSR 12~<__pc_sin_1> 4^\n"
                           "> 6 DFRCS 5^ cs( 1)";
  CHECK(collectFindings(Call) == Findings{});
  CHECK(collectFindings(replaceAll(Call, "__pc_", "__pz_")) ==
        Findings{"runtime-signature 5", "runtime-signature 6"});
}

TEST_CASE("a user's procedure may have a runtime function's name",
          "[runtime-signature]") {
  const std::string Call = "> 3 JSR 12~<f90_len> 1^";
  CHECK(getOnlyMessage("callee 12\n" + Call) ==
        "error: 'f90_len' takes 1 argument, but JSR 3^ passes 0");
  CHECK(collectFindings("callee 12 user\n" + Call) == Findings{});
}

/// Returns a call to \p Function whose first argument is the 32-bit \p Value.
static std::string passNarrow(const std::string &Function,
                              const std::string &Value) {
  return "3 ACON 11~<n,0>\n"
         "4 " +
         Value +
         "\n"
         "5 ARGAR 3^ 1^ 0\n"
         "6 ARGIR 4^ 5^\n"
         "> 7 JSR 12~<" +
         Function + "> 6^";
}

TEST_CASE("only a size or a logical may be passed narrow",
          "[runtime-signature]") {
  const std::string Load = "LD 3^ 2~ <n> wd";
  CHECK(getOnlySeverity(passNarrow("f90_str_malloc_klen", Load)) ==
        Severity::Note);
  // A negative integer would be printed as 2^32 plus its value.
  CHECK(getOnlyMessage(passNarrow("f90io_sc_l_ldw", Load)) ==
        "error: parameter 1 of 'f90io_sc_l_ldw' is integer(8), but ARGIR 6^ "
        "passes 32 bits of LD 4^");
  CHECK(collectFindings(passNarrow("f90io_sc_l_ldw", "ICON 13~<7>")) ==
        Findings{});
  CHECK(getOnlySeverity(passNarrow("f90io_sc_l_ldw", "ICON 13~<-7>")) ==
        Severity::Error);
  CHECK(collectFindings(passNarrow("f90io_sc_l_ldw", "ACMPZ 3^ ne")) ==
        Findings{});
}

TEST_CASE("a waived argument does not hide the next one",
          "[runtime-signature]") {
  const std::string Call = passNarrow("f90_str_malloc_klen", "LD 3^ 2~ <n> wd");
  CHECK(collectFindings(replaceAll(Call, "ARGAR 3^ 1^ 0", "ARGIR 4^ 1^")) ==
        Findings{"runtime-signature 7", "runtime-signature 7"});
}

/// Returns a call to \p Function, which is declared to return \p Declared. Node
/// 13 reads its result as 64 bits.
static std::string readWide(const std::string &Function,
                            const std::string &Declared) {
  std::string Call =
      "callee 12 returns " + Declared + "\n3 ACON 11~<0,0>\n4 ARGAR 3^ 1^ 0\n";
  for (int Id = 5; Id < 12; ++Id)
    Call +=
        std::to_string(Id) + " ARGAR 3^ " + std::to_string(Id - 1) + "^ 0\n";
  return Call + "12 JSR 12~<" + Function +
         "> 11^\n13 DFRKR 12^ kr( 1)\n> 14 FREEKR 13^";
}

TEST_CASE("only a length may be read wide without a finding",
          "[runtime-signature]") {
  CHECK(collectFindings(readWide("f90_lena", "int8")) == Findings{});
  const std::string Bound = readWide("f90_ub4_i8", "int8");
  CHECK(getOnlySeverity(Bound) == Severity::Warning);
  CHECK(collectFindings(replaceAll(Bound, "> 14 FREEKR 13^",
                                   "14 KIMV 13^\n> 15 FREEIR 14^")) ==
        Findings{});
  // The bridge sign-extends the result of a callee that is declared correctly.
  CHECK(collectFindings(readWide("f90_ub4_i8", "int4")) == Findings{});
  CHECK(getOnlyMessage(readWide("f90_imodulo", "int8")) ==
        "error: 'f90_imodulo' returns integer(4), but DFRKR 13^ reads its "
        "result as integer(8), the type that the compiler declares");
}

TEST_CASE("only a position may be read narrow", "[runtime-signature]") {
  CHECK(getOnlySeverity(readWide("ftn_str_kindex_klen", "int4")) ==
        Severity::Note);
  CHECK(getOnlySeverity(readWide("ftn_i_kidim", "int4")) == Severity::Error);
}

} // namespace ili::test
