#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a dispatched loop follows libomp's protocol", "[omp-schedule]") {
  CHECK(getOnlyMessage(getExample(Rule::OmpSchedule)) ==
        "error: the loop that '__kmpc_dispatch_init_4' starts never calls "
        "'__kmpc_dispatch_next_4' to fetch a chunk");
  const std::string Init = getExample(Rule::OmpSchedule);
  const std::string Loop = Init + "\n13 ARGAR 3^ 1^ 0\n"
                                  "14 ARGAR 3^ 13^ 0\n"
                                  "15 ARGAR 3^ 14^ 0\n"
                                  "16 ARGAR 3^ 15^ 0\n"
                                  "17 ARGIR 4^ 16^\n"
                                  "18 ARGAR 3^ 17^ 0\n"
                                  "> 19 JSR 14~<__kmpc_dispatch_next_4> 18^";
  const Findings AtInit{"omp-schedule 12"};
  CHECK(collectFindings(Init) == AtInit);
  CHECK(collectFindings(Loop) == Findings{});
  CHECK(collectFindings(replaceAll(Loop, "next_4", "next_8")) == AtInit);
  const std::string Ordered = replaceAll(Loop, "<35>", "<67>");
  CHECK(collectFindings(Ordered) == AtInit);
  CHECK(collectFindings(Ordered + "\n20 ARGAR 3^ 5^ 0\n"
                                  "> 21 JSR 15~<__kmpc_dispatch_fini_4> 20^") ==
        Findings{});
}

/// Returns whether omp-schedule accepts \p Schedule in a call to \p Function.
static bool acceptsSchedule(const std::string &Function, int64_t Schedule,
                            const std::string &Profile = "") {
  Policy OnlySchedules = makePolicyWithoutSignatures();
  OnlySchedules.disable(Rule::OmpPairs);
  return collectFindings(Profile + "3 ICON 11~<" + std::to_string(Schedule) +
                             ">\n"
                             "4 ARGIR 3^ 1^\n"
                             "5 ARGIR 3^ 4^\n"
                             "6 ARGIR 3^ 5^\n"
                             "> 7 JSR 12~<" +
                             Function +
                             "> 6^\n"
                             "> 8 JSR 13~<__kmpc_dispatch_next_4> 1^\n"
                             "> 9 JSR 14~<__kmpc_dispatch_fini_4> 1^",
                         OnlySchedules)
      .empty();
}

// The expected values are those on which LLVM 14's libomp does not abort.
TEST_CASE("a schedule is one that libomp accepts", "[omp-schedule]") {
  const auto FindAccepted = [](const std::string &Function) {
    std::vector<int> Accepted;
    for (const int Schedule :
         {0,  32, 33, 34, 35,  45,  47,  48,  64,  65,  66, 71,
          72, 91, 92, 93, 160, 161, 175, 192, 193, 199, 200})
      if (acceptsSchedule(Function, Schedule))
        Accepted.push_back(Schedule);
    return Accepted;
  };
  CHECK(FindAccepted("__kmpc_for_static_init_8") ==
        std::vector{33, 34, 45, 91, 92});
  CHECK(FindAccepted("__kmpc_dist_for_static_init_4") == std::vector{33, 34});
  CHECK(FindAccepted("__kmpc_dispatch_init_4") ==
        std::vector{33, 34, 35, 45, 47, 65, 66, 71, 161, 175, 193, 199});
  CHECK(acceptsSchedule("__kmpc_dispatch_init_4", 35 | 1 << 30));
  CHECK(acceptsSchedule("__kmpc_for_static_init_4", 93, "host offload\n"));
  CHECK_FALSE(
      acceptsSchedule("__kmpc_for_static_init_4", 66, "host offload\n"));
}

} // namespace ili::test
