#include "Support/Findings.h"

namespace ili::test {

TEST_CASE("a host's variable is not addressed as a local", "[host-variable]") {
  const Rule RuleId = Rule::HostVariable;
  CHECK(collectFindings(getExample(RuleId)) == Findings{"host-variable 3:1"});
  CHECK(collectFindings(getExample(RuleId, "20 local", "20 static")) ==
        Findings{});
  CHECK(collectFindings(getExample(RuleId, " host captured", "")) ==
        Findings{});
  SECTION("in an outlined region") {
    const std::string Shared = getExample(RuleId, "host captured", "shared");
    CHECK(collectFindings(Shared) == Findings{});
    const std::string Region = replaceAll(Shared, "inside outer", "outlined");
    CHECK(collectFindings(Region) == Findings{"host-variable 3:1"});
    CHECK(collectFindings(replaceAll(Region, "shared", "shared private")) ==
          Findings{});
  }
  SECTION("a temporary that flang1 declares in the host") {
    const std::string Temporary =
        replaceAll(getExample(RuleId, " captured", ""), "local", "local made");
    CHECK(collectFindings(Temporary) == Findings{});
    Policy Rules;
    Rules.disable(Rule::LocalInit);
    CHECK(collectFindings(replaceAll(Temporary,
                                     "4 ARGAR 3^ 1^ 0\n> 5 JSR 12~<solve> 4^",
                                     "4 LD 3^ 0~ <?> wd\n> 5 FREEIR 4^"),
                          Rules) == Findings{"host-variable 3:1"});
  }
}

TEST_CASE("the original of a threadprivate variable is only looked up",
          "[threadprivate-address]") {
  const Rule RuleId = Rule::ThreadPrivateAddress;
  CHECK(collectFindings(getExample(RuleId)) ==
        Findings{"threadprivate-address 4:1"});
  CHECK(collectFindings(getExample(RuleId, " threadprivate", "")) ==
        Findings{});
  const auto CheckCall = [&](const std::string &Name) {
    return collectFindings(
        getExample(RuleId, "4 LD 3^ 0~ <?> wd\n> 5 FREEIR 4^",
                   "4 ARGAR 3^ 1^ 0\n> 5 JSR 12~<" + Name + "> 4^"),
        makePolicyWithoutSignatures());
  };
  CHECK(CheckCall("__kmpc_threadprivate_cached") == Findings{});
  CHECK(CheckCall("memcpy") == Findings{"threadprivate-address 4:1"});
}

TEST_CASE("a slot is read as the enclosing routine stores it",
          "[capture-slot]") {
  const auto CheckSlot = [](const std::string &Slot) {
    return collectFindings(getExample(
        Rule::CaptureSlot, "at 0 bytes 8 address of total",
        Slot + "\nattributes 22 ilm host captured <total>\npath 3 root 22"));
  };
  CHECK(CheckSlot("at 8 bytes 8 address of total") == Findings{});
  CHECK(CheckSlot("at 8 bytes 8 address") == Findings{});
  CHECK(CheckSlot("at 0 bytes 8 address of total") ==
        Findings{"capture-slot 7:1"});
  CHECK(CheckSlot("at 8 bytes 4") == Findings{"capture-slot 7:1"});
  CHECK(CheckSlot("at 8 bytes 8 address of other") ==
        Findings{"capture-slot 8:1"});
  CHECK(CheckSlot("at 8 bytes 8 address of total loads 1") ==
        Findings{"capture-slot 8:1"});
}

TEST_CASE(
    "an extra load of a host's dummy argument is waived unless it is OPTIONAL",
    "[capture-slot]") {
  const std::string Load = replaceAll(
      getExample(Rule::CaptureSlot, "at 0 bytes 8 address of total",
                 "at 8 bytes 8 address of total\nvariable 23 foreign-dummy "
                 "points-to 22\n"
                 "attributes 22 host <total>\nattributes 23 host "
                 "<.c0022>\npath 4 root 23"),
      "LD 7^ 3~ <total> wd\n> 9 FREEIR", "LDA 7^ 4~ <.c0022>\n> 9 FREEAR");
  CHECK(getOnlySeverity(Load) == Severity::Note);
  CHECK(getOnlySeverity(replaceAll(Load, "22 host", "22 optional host")) ==
        Severity::Error);
}

TEST_CASE("a region's static link is in a slot of its shared block",
          "[capture-slot]") {
  const std::string Region = R"(scope outlined inside outer
      captures static-link from outer
      captures static-link at 0 bytes 8 address of total
      captures shared-block from inner
      captures shared-block at 0 bytes 8 address
      address 11 20
      address 12 21
      variable 20 dummy
      variable 21 local made scalar bytes 8
      attributes 20 shared-block <block>
      attributes 21 private static-link <.S0000>
      path 2 root 21
      3 ACON 11~<block,0>
      4 LDA 3^ 0~ <?>
      5 LDA 4^ 0~ <?>
      6 ACON 12~<.S0000,0>
      > 7 STA 5^ 6^ 2~ <.S0000>
      8 LDA 6^ 2~ <.S0000>
      9 LDA 8^ 0~ <?>
      > 10 FREEAR 9^)";
  CHECK(collectFindings(Region) == Findings{});
  CHECK(collectFindings(replaceAll(Region, "STA 5^", "STA 4^")) ==
        Findings{"capture-slot 7:1"});
}

TEST_CASE("a task's shared block is one load away", "[capture-slot]") {
  const std::string Task = R"(scope outlined task
      captures shared-block from outer
      captures shared-block at 0 bytes 8 of .U0001 loads 1
      address 11 20
      variable 20 dummy
      attributes 20 shared-block <task>
      attributes 22 <.U0001>
      path 3 root 22
      3 ACON 11~<task,0>
      4 LDA 3^ 0~ <?>
      5 LDA 4^ 0~ <?>
      6 LDKR 5^ 3~ <.U0001> i8
      > 7 FREEKR 6^)";
  CHECK(collectFindings(Task) == Findings{});
  CHECK(collectFindings(replaceAll(Task, "LDKR 5^", "LDKR 4^")) ==
        Findings{"capture-slot 6:1"});
}

TEST_CASE("the messages of the rules on host association", "[messages]") {
  CHECK(getOnlyMessage(getExample(Rule::HostVariable)) ==
        "error: 'total' belongs to the host, but ACON 3^ addresses it as a "
        "local instead of through the static link");
  CHECK(getOnlyMessage(getExample(Rule::ThreadPrivateAddress)) ==
        "error: LD 4^ uses the original of threadprivate 'seed' instead of a "
        "thread's copy");
  CHECK(getOnlyMessage(getExample(Rule::CaptureSlot)) ==
        "error: LDA 7^ reads offset 8 of the static link, which 'outer' never "
        "stores");
}

} // namespace ili::test
