#include "Support/Findings.h"

namespace ili::test {
namespace {

/// Returns a 4-byte store at \p Offset of symbol 20, which \p Facts describe.
std::string makeStore(int Offset, const std::string &Facts,
                      const std::string &Name = "pair") {
  return "address 12 20\n" + Facts + "\n3 ICON 11~<1>\n4 ACON 12~<" + Name +
         "," + std::to_string(Offset) + ">\n> 5 ST 3^ 4^ 2~ <" + Name + "> wd";
}

} // namespace

TEST_CASE("an access stays inside its variable", "[access-bounds]") {
  const std::string Block = "variable 20 local made bytes 16";
  CHECK(collectFindings(makeStore(12, Block, ".g0000")) == Findings{});
  CHECK(collectFindings(makeStore(16, Block, ".g0000")) ==
        Findings{"access-bounds 5:2"});
  CHECK(collectFindings(makeStore(-4, Block, ".g0000")) ==
        Findings{"access-bounds 5:2"});
  CHECK(getOnlySeverity(makeStore(16, Block, ".g0000")) == Severity::Error);
  // The program's own subscript, and a size that is not a constant.
  CHECK(collectFindings(makeStore(16, "variable 20 local bytes 16")) ==
        Findings{});
  CHECK(collectFindings(makeStore(16, "variable 20 local made")) == Findings{});
}

TEST_CASE("only a subscript may point before an object",
          "[access-before-start]") {
  const Rule RuleId = Rule::AccessBeforeStart;
  CHECK(collectFindings(getExample(RuleId)) ==
        Findings{"access-before-start 7:1"});
  CHECK(collectFindings(getExample(RuleId, "<0,-8>", "<0,8>")) == Findings{});
  CHECK(collectFindings(getExample(RuleId, "6^ 0~ <?>", "6^ 2~ <table[0]>")) ==
        Findings{});
  CHECK(collectFindings(getExample(RuleId, "6^ 0~ <?>", "6^ 1~ <?vol>")) ==
        Findings{});
  CHECK(
      collectFindings(getExample(RuleId, "6^ 0~ <?>", "6^ 2~ <table$sd[1]>")) ==
      Findings{"access-before-start 7:1"});
}

TEST_CASE("a scalar's address is inside it", "[address-bounds]") {
  CHECK(collectFindings(getExample(Rule::AddressBounds)) ==
        Findings{"address-bounds 3:1"});
  CHECK(collectFindings(getExample(Rule::AddressBounds, "bytes 4",
                                   "bytes 16")) == Findings{});
  CHECK(collectFindings(getExample(Rule::AddressBounds, "bytes 4",
                                   "bytes 4 points-to 21")) == Findings{});
  CHECK(collectFindings(getExample(Rule::AddressBounds, " scalar", "")) ==
        Findings{});
}

TEST_CASE("an access is aligned for its size", "[access-alignment]") {
  const std::string Pair = "variable 20 local bytes 16";
  CHECK(collectFindings(makeStore(4, Pair)) == Findings{});
  CHECK(collectFindings(makeStore(6, Pair)) ==
        Findings{"access-alignment 5:2"});
}

TEST_CASE("an address matches its nme", "[address-name]") {
  CHECK(collectFindings(getExample(Rule::AddressName)) ==
        Findings{"address-name 5:2"});
  CHECK(collectFindings(getExample(Rule::AddressName, "<m,0>", "<n,0>")) ==
        Findings{});
  const std::string Member = "variable 20 local bytes 16\n"
                             "place 2 in 20 at 8 bytes 4";
  CHECK(collectFindings(makeStore(8, Member)) == Findings{});
  CHECK(collectFindings(makeStore(4, Member)) == Findings{"address-name 5:2"});
  CHECK(collectFindings(makeStore(8, replaceAll(Member, "in 20", "in 21"))) ==
        Findings{"address-name 5:2"});
}

TEST_CASE("a copy stays inside its allocation", "[allocation-bounds]") {
  CHECK(collectFindings(getExample(Rule::AllocationBounds)) ==
        Findings{"allocation-bounds 11:2"});
  CHECK(collectFindings(getExample(Rule::AllocationBounds, "<8>", "<16>")) ==
        Findings{});
  CHECK(collectFindings(getExample(Rule::AllocationBounds, "malloc",
                                   "lookup")) == Findings{});
}

TEST_CASE("a descriptor is recognised by its attribute, not by its name",
          "[access-before-start]") {
  const auto MakeLoad = [](const std::string &Name) {
    return getExample(Rule::AccessBeforeStart, "6^ 0~ <?>",
                      "6^ 2~ <" + Name + "[1]>");
  };
  CHECK(collectFindings("path 2 descriptor\n" + MakeLoad("shape")) ==
        Findings{"access-before-start 7:1"});
  CHECK(collectFindings("path 2 root 20\n" + MakeLoad("user$sd")) ==
        Findings{});
}

TEST_CASE("the chunks of a lowered copy may share an nme", "[address-name]") {
  const std::string Chunk =
      replaceAll(makeStore(0, "copies-lowered\nvariable 20 local bytes "
                              "16\nplace 2 in 20 at 8 bytes 4"),
                 "<pair> wd", "<pair->..__smove__pair__1> wd");
  Policy Strict;
  Strict.Strict = true;
  CHECK(getOnlySeverity(Chunk) == Severity::Note);
  CHECK(getOnlySeverity(Chunk, Strict) == Severity::Error);
  CHECK(getOnlySeverity(replaceAll(Chunk, "copies-lowered\n", "")) ==
        Severity::Error);
  CHECK(getOnlySeverity(replaceAll(Chunk, "..__smove__pair__1", "second")) ==
        Severity::Error);
  CHECK(getOnlySeverity(replaceAll(Chunk, "in 20", "in 21")) ==
        Severity::Error);
}

TEST_CASE("the messages of the rules on bounds", "[messages]") {
  CHECK(getOnlyMessage(getExample(Rule::AccessBounds)) ==
        "error: ST 5^ writes bytes [8, 12) of '.g0000', whose size is 4");
  CHECK(getOnlyMessage(getExample(Rule::AccessBeforeStart)) ==
        "warning: LDA 7^ reads bytes [-8, 0) of the target of LDA 4^, before "
        "its start");
  CHECK(getOnlyMessage(getExample(Rule::AddressBounds)) ==
        "error: ACON 3^ points to offset 8 of 'n', whose size is 4");
  CHECK(getOnlyMessage(getExample(Rule::AccessAlignment)) ==
        "warning: ST 5^ writes bytes [2, 6) of 'pair', but the bridge assumes "
        "an alignment of 4");
  CHECK(getOnlyMessage(getExample(Rule::AddressName)) ==
        "error: ST 5^ accesses 'm', but its nme is 'n'");
}

} // namespace ili::test
