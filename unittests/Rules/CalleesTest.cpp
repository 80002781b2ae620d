#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a call matches its prototype", "[callee-arguments]") {
  CHECK(collectFindings(getExample(Rule::CalleeArguments)) ==
        Findings{"callee-arguments 5"});
  CHECK(collectFindings(getExample(Rule::CalleeArguments, "takes real8 real8",
                                   "takes real8")) == Findings{});
  CHECK(collectFindings(getExample(Rule::CalleeArguments, "takes real8 real8",
                                   "takes real4")) ==
        Findings{"callee-arguments 5"});
  CHECK(collectFindings(getExample(Rule::CalleeArguments, "takes real8 real8",
                                   "takes")) == Findings{"callee-arguments 5"});
  CHECK(collectFindings(getExample(Rule::CalleeArguments, " takes real8 real8",
                                   "")) == Findings{});
  // flang1 passes extra descriptors where there is no interface.
  CHECK(collectFindings(getExample(Rule::CalleeArguments,
                                   "returns real8 takes real8 real8",
                                   "user takes")) == Findings{});
  CHECK(getOnlySeverity(getExample(Rule::CalleeArguments, "returns",
                                   "user returns")) == Severity::Warning);
}

TEST_CASE("a result is of the callee's class", "[callee-result]") {
  CHECK(collectFindings(getExample(Rule::CalleeResult)) ==
        Findings{"callee-result 4"});
  CHECK(collectFindings(getExample(Rule::CalleeResult, "real8", "int4")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::CalleeResult, "real8", "int8")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::CalleeResult, "real8", "void")) ==
        Findings{"callee-result 4"});
}

TEST_CASE("a hidden result is a GARGRET", "[callee-hidden-result]") {
  // A small derived type is returned as an integer.
  CHECK(collectFindings("callee 12 returns int8\n" +
                        getExample(Rule::CalleeHiddenResult, "5 GARG",
                                   "5 GARGRET")) == Findings{});
  CHECK(collectFindings(getExample(Rule::CalleeHiddenResult)) ==
        Findings{"callee-hidden-result 5"});
  CHECK(collectFindings(getExample(Rule::CalleeHiddenResult, "5 GARG",
                                   "5 GARGRET")) == Findings{});
  CHECK(collectFindings(getExample(Rule::CalleeHiddenResult, "hidden-result",
                                   "user")) == Findings{});
  CHECK(collectFindings(replaceAll(
            getExample(Rule::CalleeHiddenResult, "5 GARG", "5 GARGRET"),
            "hidden-result", "returns int4")) ==
        Findings{"callee-hidden-result 5"});
}

TEST_CASE("an address and an integer are different arguments",
          "[argument-address]") {
  const Rule RuleId = Rule::ArgumentAddress;
  CHECK(collectFindings(getExample(RuleId, "takes int8", "takes pointer8")) ==
        Findings{});
  // The bridge loads a VALUE argument from its address.
  CHECK(collectFindings(getExample(RuleId, "7 0~ <?>", "7 1~ <?vol>")) ==
        Findings{});
  CHECK(getOnlySeverity(getExample(RuleId, "interface ", "")) ==
        Severity::Warning);
  const std::string Length =
      "attributes\nentries 10\n"
      "callee 12 interface user returns void takes pointer8\n"
      "3 KCON 11~<7>\n"
      "4 ARGKR 3^ 1^\n"
      "5 GARG 3^ 1^ 7 1~ <?vol>\n"
      "> 6 JSR 12~<show> 4^ 7^-alt\n"
      "7 GJSR 12~<show> 5^ 0~";
  CHECK(collectFindings(Length) == Findings{"argument-address 6"});
  CHECK(collectFindings(replaceAll(Length, "pointer8", "int8")) == Findings{});
  // C_NULL_PTR.
  CHECK(collectFindings(replaceAll(Length, "<7>", "<0>")) == Findings{});
}

TEST_CASE("an argument has the indirection of its dummy",
          "[argument-address]") {
  const auto CheckCall = [](const std::string &Parameter,
                            const std::string &Value,
                            const std::string &Facts = "") {
    return collectFindings(
        Facts +
        "callee 12 interface user returns void takes pointer8\nparameters 12 " +
        Parameter + R"(
        address 11 21
        variable 21 local made scalar bytes 8
        attributes 20 pointer ilm address-in 21 <t>
        attributes 21 ilm owner 20 <t$p>
        3 ACON 11~<t$p,0>
        > 4 STA 3^ 3^ 2~ <t$p>
        5 LDA 3^ 2~ <t$p>
        6 ICON 13~<0>
        7 ARGAR )" +
        Value + " 1^ 0\n8 GARG " + Value + R"( 1^ 7 0~ <?>
        > 9 JSR 12~<show> 7^ 10^-alt
        10 GJSR 12~<show> 8^ 0~)");
  };
  CHECK(CheckCall("pointer", "3^") == Findings{});
  CHECK(CheckCall("pointer", "5^") == Findings{"argument-address 9"});
  CHECK(CheckCall("data", "5^") == Findings{});
  CHECK(CheckCall("data", "3^") == Findings{"argument-address 9"});
  CHECK(CheckCall("unknown", "3^") == Findings{});
  // The pointee may start with a pointer component.
  CHECK(CheckCall("pointer", "5^", "attributes 20 derived-type\n") ==
        Findings{});
}

TEST_CASE("the messages of the rules on callees", "[messages]") {
  CHECK(getOnlyMessage(getExample(Rule::CalleeArguments)) ==
        "error: JSR 5^ passes 1 argument to 'atan2', which takes 2");
  CHECK(getOnlyMessage(getExample(Rule::ArgumentAddress)) ==
        "error: argument 1 of the call to 'show' is an address, but the callee "
        "expects an integer value");
  CHECK(getOnlyMessage(getExample(Rule::CalleeResult)) ==
        "error: DFRIR 4^ reads a result of kind ir (32-bit integer), but "
        "'next' returns real(8)");
  CHECK(getOnlyMessage(getExample(Rule::CalleeHiddenResult)) ==
        "error: BIND(C) function 'make' returns a derived type, but its "
        "arguments start with GARG 5^ instead of a GARGRET");
}

} // namespace ili::test
