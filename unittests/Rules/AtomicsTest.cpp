#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("an atomic operation has a size of its kind", "[atomic-size]") {
  CHECK(getOnlyMessage(getExample(Rule::AtomicSize)) ==
        "error: the memory size of ATOMICRMWI 5^ on 'x' is an undefined size, "
        "expected sb, sh, wd, bt, uh or uw");
  CHECK(collectFindings(getExample(Rule::AtomicSize)) ==
        Findings{"atomic-size 5:4"});
  CHECK(collectFindings(getExample(Rule::AtomicSize, "??", "wd")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::AtomicSize, "?? openmp",
                                   "sb singlethread C")) == Findings{});
  CHECK(collectFindings(getExample(Rule::AtomicSize, "??", "i8")) ==
        Findings{"atomic-size 5:4"});
  CHECK(collectFindings("3 ICON 11~<0>\n"
                        "4 ACON 12~<x,0>\n"
                        "5 ATOMICLDSP 4^ 2~ <x> -245 3^\n"
                        "> 6 FREESP 5^") == Findings{"atomic-size 5:3"});
}

TEST_CASE("a memory order is a small constant", "[atomic-order]") {
  CHECK(getOnlyMessage(getExample(Rule::AtomicOrder)) ==
        "warning: the memory order of ATOMICLDI 5^ is ICON 3^, which is not a "
        "constant from 0 to 6");
  CHECK(collectFindings(getExample(Rule::AtomicOrder)) ==
        Findings{"atomic-order 5:4"});
  CHECK(collectFindings(getExample(Rule::AtomicOrder, "<9>", "<6>")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::AtomicOrder, "<9>", "<-1>")) ==
        Findings{"atomic-order 5:4"});
  CHECK(collectFindings("3 ICON 11~<0>\n4 INEG 3^\n> 5 FENCE 0 4^") ==
        Findings{"atomic-order 5:2"});
}

TEST_CASE("the parts of a cmpxchg share it through a CSE", "[cmpxchg-parts]") {
  CHECK(getOnlyMessage(getExample(Rule::CmpxchgParts)) ==
        "error: CMPXCHG_SUCCESS 7^ reads CMPXCHGI 6^ without a CSE*, so each "
        "use executes it again");
  CHECK(collectFindings(getExample(Rule::CmpxchgParts)) ==
        Findings{"cmpxchg-parts 7:1"});
  const std::string Shared =
      getExample(Rule::CmpxchgParts, "7 CMPXCHG_SUCCESS 6^\n> 8 FREEIR 7^",
                 "7 CSEIR 6^\n"
                 "8 CMPXCHG_OLDI 7^\n"
                 "> 9 FREEIR 8^\n"
                 "10 CMPXCHG_SUCCESS 7^\n"
                 "> 11 FREEIR 10^");
  CHECK(collectFindings(Shared) == Findings{});
  CHECK(collectFindings(replaceAll(Shared, "OLDI 7^\n> 9 FREEIR",
                                   "OLDKR 7^\n> 9 FREEKR")) ==
        Findings{"cmpxchg-parts 8:1"});
  CHECK(collectFindings(replaceAll(Shared, "SUCCESS 7^", "SUCCESS 3^")) ==
        Findings{"cmpxchg-parts 10:1"});
  CHECK(collectFindings(replaceAll(Shared, "3^ 5^ 2~", "3^ 4^ 2~")) ==
        Findings{"cmpxchg-parts 6:2"});
  CHECK(collectFindings(Shared + "\n> 12 FREEAR 5^") ==
        Findings{"cmpxchg-parts 12:1"});
}

} // namespace ili::test
