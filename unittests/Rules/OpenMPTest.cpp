#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a region is ended on every path", "[omp-pairs]") {
  CHECK(getOnlyMessage(getExample(Rule::OmpPairs)) ==
        "warning: a path from the call to '_mp_bcs_nest' reaches the exit "
        "without calling '_mp_ecs_nest'");
  CHECK(collectFindings(getExample(Rule::OmpPairs)) == Findings{"omp-pairs 3"});
  const auto Collect = [](const std::string &Shorthand) {
    return collectFindings(Shorthand, makePolicyWithoutSignatures());
  };
  const std::string Branch = "4 ICON 12~<1>\n"
                             "> 5 ICJMPZ 4^ eq 20~<.L1>\n"
                             "Block 3, flags: FT\n"
                             "Block 4, label: 20, flags: FT\n";
  const std::string Begin = "> 3 JSR 11~<__kmpc_critical> 1^\n";
  const std::string End = "> 6 JSR 13~<__kmpc_end_critical> 1^\n";
  CHECK(Collect(Begin + Branch + End) == Findings{});
  // The end of a later region does not end an earlier one.
  CHECK(Collect(Begin + Branch + "> 6 JSR 11~<__kmpc_critical> 1^\n" +
                replaceAll(End, "6", "7")) == Findings{"omp-pairs 3"});

  // Each path may end it with a different call.
  CHECK(Collect(Begin +
                "4 ICON 12~<1>\n"
                "> 5 ICJMPZ 4^ eq 20~<.L1>\n"
                "Block 3, flags:\n" +
                End +
                "> 7 JMP 21~<.L2>\n"
                "Block 4, label: 20, flags: FT\n" +
                replaceAll(End, "6", "8") + "Block 5, label: 21, flags: FT") ==
        Findings{});

  // Only the thread that enters a SINGLE leaves it.
  const std::string Single = "3 JSR 11~<__kmpc_single> 1^\n"
                             "4 DFRIR 3^ ir( 1)\n"
                             "> 5 ICJMPZ 4^ eq 20~<.L1>\n"
                             "Block 3, flags: FT\n"
                             "> 6 JSR 12~<__kmpc_end_single> 1^\n"
                             "Block 4, label: 20, flags: FT";
  CHECK(Collect(Single) == Findings{});
  CHECK(Collect(replaceAll(Single, "end_single", "barrier")) ==
        Findings{"omp-pairs 3"});

  const std::string Static = "> 3 JSR 11~<__kmpc_for_static_init_4> 1^";
  CHECK(Collect(Static) == Findings{"omp-pairs 3"});
  CHECK(getOnlySeverity(Static, makePolicyWithoutSignatures()) ==
        Severity::Warning);
  // A device runtime's loops have no end.
  CHECK(Collect(replaceAll(Static, "_4>", "_4_simple_spmd>")) == Findings{});
  // A built-in waiver lowers it for SECTIONS.
  CHECK(getOnlySeverity("Block 3, flags: FT PARSECT\n" + Static,
                        makePolicyWithoutSignatures()) == Severity::Note);
}

} // namespace ili::test
