#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("each statement that the expander creates is emitted",
          "[statement-lost]") {
  CHECK(getOnlyMessage(getExample(Rule::StatementLost)) ==
        "error: JSR 3^ has side effects but was never added to a block");
  CHECK(collectFindings(getExample(Rule::StatementLost)) ==
        Findings{"statement-lost 3"});
  // An emitted statement may be deleted later as dead code.
  CHECK(collectFindings(getExample(Rule::StatementLost, "offered",
                                   "offered 3")) == Findings{});
  // A value may go unused.
  CHECK(collectFindings(getExample(Rule::StatementLost) +
                        "\n4 DFRIR 3^ ir( 1)") == Findings{});
  CHECK(collectFindings("offered\n3 ICON 11~<1>\n4 ACON 12~<n,0>\n"
                        "5 ST 3^ 4^ 2~ <n> wd") ==
        Findings{"statement-lost 5"});
}

TEST_CASE("a call is not reused after its input changes", "[call-stale]") {
  CHECK(getOnlyMessage(getExample(Rule::CallStale)) ==
        "error: the result of JSR 6^ from statement 2 is reused after its "
        "argument 'm' has been overwritten");
  CHECK(collectFindings(getExample(Rule::CallStale)) ==
        Findings{"call-stale 6"});
  CHECK(collectFindings(getExample(
            Rule::CallStale, "> 10 ST 9^ 3^ 2~ <m> wd",
            "10 ACON 14~<n,0>\n> 11 ST 9^ 10^ 3~ <n> wd")) == Findings{});
}

} // namespace ili::test
