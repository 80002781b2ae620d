#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("the block list terminates within its array", "[block-list]") {
  CHECK(getOnlyMessage(getExample(Rule::BlockList)) ==
        "error: block 2 links to block 1, which is already in a list");
  CHECK(collectFindings(getExample(Rule::BlockList)) ==
        Findings{"block-list b2"});
  CHECK(collectFindings(getExample(Rule::BlockList, "next: 1", "next: 99")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::BlockList, "next: 1", "next: 5000")) ==
        Findings{"block-list b2"});
  CHECK(collectFindings(getExample(Rule::BlockList, "next: 1", "next: -1")) ==
        Findings{"block-list b2"});
  CHECK(collectFindings(getExample(Rule::BlockList, "phase expand",
                                   "first-block 0")) == Findings{"block-list"});
}

TEST_CASE("a statement list ends at its block's last field",
          "[statement-list]") {
  CHECK(getOnlyMessage(getExample(Rule::StatementList)) ==
        "error: statement 2 links to statement 2, which is already in a list");
  CHECK(collectFindings(getExample(Rule::StatementList)) ==
        Findings{"statement-list s2"});
  CHECK(collectFindings(getExample(Rule::StatementList, "next: 2",
                                   "next: 0")) == Findings{});
  CHECK(collectFindings(
            getExample(Rule::StatementList, "next: 2", "next: 5000")) ==
        Findings{"statement-list s2"});
  // Links into the previous block's list.
  CHECK(
      collectFindings(getExample(Rule::StatementList, "next: 2", "next: 1")) ==
      Findings{"statement-list s2"});
  CHECK(collectFindings("phase expand\n"
                        "Block 2, flags: FT ENLAB ; last: 7\n"
                        "> 3 NOP") == Findings{"statement-list b2"});
}

TEST_CASE("prev is the predecessor in the list", "[list-prev]") {
  CHECK(getOnlyMessage(getExample(Rule::ListPrev)) ==
        "error: the 'prev' field of statement 2 is 7, expected 0");
  CHECK(collectFindings(getExample(Rule::ListPrev)) ==
        Findings{"list-prev s2"});
  CHECK(collectFindings(getExample(Rule::ListPrev, "prev: 7", "prev: 0")) ==
        Findings{});
  CHECK(collectFindings("phase expand\n"
                        "Block 2, flags: FT ENLAB ; prev: 99") ==
        Findings{"list-prev b2"});
  CHECK(collectFindings(getExample(Rule::ListPrev, "phase expand",
                                   "lacks prev-links")) == Findings{});
}

TEST_CASE("no listed record is free", "[list-free]") {
  CHECK(getOnlyMessage(getExample(Rule::ListFree)) ==
        "error: statement 2 has been freed, but is still linked into the "
        "routine");
  CHECK(collectFindings(getExample(Rule::ListFree)) ==
        Findings{"list-free s2"});
  CHECK(collectFindings(getExample(Rule::ListFree, " FREE", "")) == Findings{});
  CHECK(collectFindings("phase expand\n"
                        "Block 2, flags: FT ENLAB FREE") ==
        Findings{"list-free b2"});
}

TEST_CASE("numbers and labels are unique", "[unique-ids]") {
  CHECK(getOnlyMessage(getExample(Rule::UniqueIds)) ==
        "error: blocks 3 and 4 both have the label 20");
  CHECK(collectFindings(getExample(Rule::UniqueIds)) ==
        Findings{"unique-ids b4"});
  CHECK(collectFindings(getExample(Rule::UniqueIds, "4, label: 20",
                                   "4, label: 21")) == Findings{});
  CHECK(collectFindings("phase expand\n" + getExample(Rule::UniqueIds,
                                                      "4, label: 20",
                                                      "3, label: 21")) ==
        Findings{"unique-ids b3"});
  CHECK(collectDumpFindings(replaceAll(expandShorthand("phase expand\n> 3 NOP"),
                                       "  2  3^", "  1  3^")) ==
        Findings{"unique-ids 3"});
}

} // namespace ili::test
