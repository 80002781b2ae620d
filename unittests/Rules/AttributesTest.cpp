#include "Support/Findings.h"

namespace ili::test {

/// Returns the example of optional-access with \p Branch before the access,
/// which jumps to \p Label: 30 is the access, and 31 follows it.
static std::string makeGuardedAccess(const std::string &Branch,
                                     const std::string &Label) {
  return getExample(
      Rule::OptionalAccess, "> 6 FREEIR 5^",
      "6 ACON 14~<.dY0001,0>\n7 LD 6^ 4~ <.dY0001> wd\n8 ICON 15~<1>\n"
      "> 9 ST 8^ 6^ 4~ <.dY0001> wd\n"
      "> 10 " +
          Branch + " " + Label + "~<.L" + Label +
          ">\n"
          "Block 3, label: 30, flags: FT\n> 11 FREEIR 5^\n"
          "Block 4, label: 31, flags: FT");
}

TEST_CASE("an OPTIONAL argument is tested before it is accessed",
          "[optional-access]") {
  CHECK(collectFindings(getExample(Rule::OptionalAccess)) ==
        Findings{"optional-access 5:1"});
  CHECK(collectFindings(getExample(Rule::OptionalAccess, "optional ", "")) ==
        Findings{});
  SECTION("a program that always passes the argument is valid") {
    for (const char *Summary : {"", "omitted 0 main"})
      CHECK(collectFindings(getExample(Rule::OptionalAccess, "omitted 1 main",
                                       Summary)) == Findings{});
  }
  SECTION("a call omits an argument that its callee accesses") {
    const std::string Call = R"(accessed 30 1 limit
        callee 30 interface user
        variable 20 static
        attributes 20 ilm <total>
        3 ACON 12~<total,0>
        4 ACON 13~<0,0>
        5 ARGAR 4^ 1^ 0
        6 ARGAR 3^ 5^ 0
        > 7 JSR 30~<clamp> 6^)";
    CHECK(getOnlyMessage(Call) ==
          "warning: JSR 7^ omits OPTIONAL argument 'limit', which 'clamp' "
          "accesses on every path, without a presence test");
    CHECK(collectFindings(replaceAll(Call, "30 1 limit", "30 0 limit")) ==
          Findings{});
  }
  SECTION("a presence test guards it") {
    CHECK(collectFindings(makeGuardedAccess("ACJMPZ 4^ eq", "31")) ==
          Findings{});
    // As in `if (.not. present(limit)) stop`.
    CHECK(collectFindings(makeGuardedAccess("ACJMPZ 4^ ne", "30")) ==
          Findings{});
  }
  SECTION("another condition may imply its presence") {
    CHECK(collectFindings(makeGuardedAccess("ICJMP 7^ 8^ eq", "31")) ==
          Findings{});
    CHECK(collectFindings(makeGuardedAccess("ICJMP 7^ 8^ eq", "30")) ==
          Findings{"optional-access 5:1"});
  }
  SECTION("a zero-trip test does not guard it") {
    CHECK(collectFindings(makeGuardedAccess("ICJMPZ 7^ le", "31")) ==
          Findings{"optional-access 5:1"});
  }
}

TEST_CASE("only a POINTER or ALLOCATABLE dummy's descriptor is written",
          "[descriptor-store]") {
  const auto CheckWith = [](const std::string &Attribute) {
    return collectFindings(
        getExample(Rule::DescriptorStore, "20 optional", "20 " + Attribute));
  };
  CHECK(CheckWith("optional") == Findings{"descriptor-store 6:2"});
  CHECK(CheckWith("assumed-shape") == Findings{"descriptor-store 6:2"});
  for (const char *Attribute : {"pointer", "allocatable", "result"})
    CHECK(CheckWith(Attribute) == Findings{});
}

TEST_CASE("a VOLATILE variable has the volatile nme", "[volatile-access]") {
  CHECK(collectFindings(getExample(Rule::VolatileAccess)) ==
        Findings{"volatile-access 4:1"});
  CHECK(collectFindings(getExample(Rule::VolatileAccess, "2~ <flag>",
                                   "1~ <?vol>")) == Findings{});
  const std::string Pointee = R"(address 11 21
      variable 20 based
      attributes 20 volatile pointer ilm address-in 21 <flag>
      attributes 21 ilm owner 20 <flag$p>
      path 2 root 21
      path 3 root 21
      3 ACON 11~<flag$p,0>
      4 LDA 3^ 2~ <flag$p>
      5 LD 4^ 3~ <*(flag$p)> wd
      > 6 FREEIR 5^)";
  CHECK(collectFindings(Pointee) == Findings{"volatile-access 5:1"});
  CHECK(getOnlySeverity(Pointee) == Severity::Warning);
  CHECK(collectFindings(replaceAll(Pointee, "volatile ", "")) == Findings{});
}

TEST_CASE("a private stays inside its alloca", "[private-offset]") {
  const Rule RuleId = Rule::PrivateOffset;
  CHECK(collectFindings(getExample(RuleId)) == Findings{"private-offset 5:2"});
  CHECK(collectFindings(getExample(RuleId, " offset 16", "")) == Findings{});
  CHECK(collectFindings(getExample(RuleId, "private ", "")) == Findings{});
  const std::string Large = getExample(RuleId, "bytes 8", "bytes 24");
  CHECK(collectFindings(Large) == Findings{});
  CHECK(collectFindings(Large + "\n6 ARGAR 4^ 1^ 0\n> 7 JSR 13~<solve> 6^") ==
        Findings{"private-offset 4:1"});
}

TEST_CASE("the messages of the rules on attributes", "[messages]") {
  CHECK(getOnlyMessage(getExample(Rule::OptionalAccess)) ==
        "warning: LD 5^ reads OPTIONAL argument 'limit' on every path, without "
        "a presence test");
  CHECK(getOnlyMessage(getExample(Rule::DescriptorStore)) ==
        "error: STKR 6^ writes the caller's descriptor of OPTIONAL argument "
        "'limits', which is neither POINTER nor ALLOCATABLE");
  CHECK(getOnlyMessage(getExample(Rule::VolatileAccess)) ==
        "error: LD 4^ accesses VOLATILE 'flag' under the name 'flag', so the "
        "bridge emits an ordinary load");
  CHECK(getOnlyMessage(getExample(Rule::PrivateOffset)) ==
        "error: the bridge adds 16 to the address of private 'current$sd', so "
        "STKR 5^ writes outside its 8 bytes");
}

} // namespace ili::test
