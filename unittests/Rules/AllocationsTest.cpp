#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("an access lies within its allocation",
          "[allocation-bounds][memory]") {
  const std::string Overflow = getExample(Rule::AllocationBounds);
  CHECK(getOnlyMessage(Overflow) ==
        "error: SMOVEJ 11^ accesses bytes [0, 16) of a block that 'malloc' "
        "allocated with size 8");
  CHECK(collectFindings(replaceAll(Overflow, "<8>", "<16>")) == Findings{});
  // A stock dump does not list the targets of a JMPM.
  CHECK(collectFindings(Overflow + "\n12 ICON 15~<1>\n"
                                   "Block 3, flags:\n"
                                   "> 13 JMPM 12^ 12^ 16~<.J1> 20~<.L1>\n"
                                   "Block 4, label: 20, flags: FT") ==
        Findings{"allocation-bounds 11:2"});
}

TEST_CASE("a task's shared variables lie within their block",
          "[allocation-bounds][memory]") {
  const std::string Task = "3 KCON 11~<8>\n"
                           "4 KCON 12~<40>\n"
                           "5 ARGKR 3^ 1^\n"
                           "6 ARGKR 4^ 5^\n"
                           "7 ARGKR 3^ 6^\n"
                           "8 ARGKR 3^ 7^\n"
                           "9 ARGKR 3^ 8^\n"
                           "10 JSR 13~<__kmpc_omp_task_alloc> 9^\n"
                           "11 DFRAR 10^ ar( 1)\n"
                           "12 ACON 14~<.z0001,0>\n"
                           "> 13 STA 11^ 12^ 2~ <.z0001>\n"
                           "14 LDA 12^ 2~ <.z0001>\n"
                           "15 LDA 14^ 1~ <?vol>\n"
                           "16 ACON 15~<0,8>\n"
                           "17 AADD 15^ 16^ 0\n"
                           "> 18 STKR 3^ 17^ 1~ <?vol> i8";
  CHECK(collectFindings(Task, makePolicyWithoutSignatures()) ==
        Findings{"allocation-bounds 18:2"});
  CHECK(collectFindings(replaceAll(Task, "AADD 15^", "AADD 14^"),
                        makePolicyWithoutSignatures()) == Findings{});
}

} // namespace ili::test
