#include "ili/Verify/FindingFilter.h"

#include "Support/Findings.h"
#include "Verify/CheckFilter.h"

#include <llvm/ADT/STLExtras.h>

namespace ili::test {
namespace {

WaiverTag getTagWithEffect(WaiverEffect Effect) {
  const auto It = llvm::find_if(getBuiltinWaivers(), [&](const Waiver &W) {
    return W.Tag != WaiverTag::None && W.Effect == Effect;
  });
  REQUIRE(It != getBuiltinWaivers().end());
  return It->Tag;
}

/// An invalid link at operand 1 of node 4, and a finding that it causes.
struct InvalidLinkFixture {
  InvalidLinkFixture() {
    Link.IsLinkError = true;
    Link.Result.RuleId = Rule::LinkKind;
    Consequence.Result.RuleId = Rule::MemorySize;
    for (Finding *F : {&Link.Result, &Consequence.Result}) {
      F->Severity = Severity::Error;
      F->Location.Node = 4;
      F->Location.Operand = 1;
    }
  }
  Findings runFilter() {
    Findings Reported;
    withRoutine(expandShorthand("3 DCON 11~< 1.0>\n4 INEG 3^\n> 5 FREEIR 4^"),
                [&](const DumpRoutine &Parsed) {
                  const View IR = Parsed.IR.view();
                  std::vector<FindingBuilder> Builders = {Consequence, Link};
                  Result Outcome;
                  Outcome.Findings = CheckFilter(Rules).filter(
                      Routine(IR), Builders, SuppressedBy);
                  Reported = formatFindings(IR, Outcome);
                });
    return Reported;
  }

  Policy Rules;
  FindingBuilder Link{};
  FindingBuilder Consequence{};
  std::vector<const Waiver *> SuppressedBy;
};

struct FindingFilterFixture {
  FilterDecision classify(const std::string &Key, Severity S = Severity::Error,
                          WaiverTag Tag = WaiverTag::None) {
    return Filter.classify(
        {Rule::LinkKind, S, Tag, Key, "link-kind f " + Key},
        [&]() -> const auto & { return SourceNames; });
  }

  const std::vector<std::string> SourceNames = {"a.f90"};
  Policy Rules;
  Baseline Accepted;
  FindingFilter Filter{Rules, &Accepted};
};

} // namespace

TEST_CASE_METHOD(InvalidLinkFixture,
                 "a consequence is removed only if its link's rule is enabled",
                 "[filter]") {
  SECTION("the link's finding is reported alone") {
    CHECK(runFilter() == Findings{"link-kind 4:1"});
  }
  SECTION("disabling the link's rule exposes the consequence") {
    Rules.disable(Rule::LinkKind);
    CHECK(runFilter() == Findings{"memory-size 4:1"});
  }
  SECTION("a suppressing waiver removes both, and is named") {
    Link.setWaiverTag(getTagWithEffect(WaiverEffect::Suppress));
    CHECK(runFilter().empty());
    REQUIRE(SuppressedBy.size() == 1);
    CHECK(SuppressedBy[0]->Tag == Link.Result.Tag);
    Rules.Strict = true;
    CHECK(runFilter() == Findings{"link-kind 4:1"});
  }
  SECTION("a waived link hides no error that only mentions its node") {
    Consequence.Result.Location.Node = 5;
    Consequence.Result.Message = {{DiagnosticArgument::NodeIndex, 4, {}}};
    CHECK(runFilter() == Findings{"link-kind 4:1"});
    REQUIRE_FALSE(Rules.addWaivers("link-kind -- known", "w"));
    CHECK(runFilter() == Findings{"link-kind 4:1", "memory-size 5:1"});
  }
}

TEST_CASE_METHOD(InvalidLinkFixture,
                 "a suppressed finding does not represent its group",
                 "[filter]") {
  Link.IsLinkError = false;
  Link.setDeduplicationKey(DeduplicationKey::Node, 4);
  Consequence.setDeduplicationKey(DeduplicationKey::Node, 4);
  CHECK(runFilter() == Findings{"link-kind 4:1"});
  Link.setWaiverTag(getTagWithEffect(WaiverEffect::Suppress));
  CHECK(runFilter() == Findings{"memory-size 4:1"});
}

TEST_CASE_METHOD(FindingFilterFixture,
                 "a later phase reports only new or more severe findings",
                 "[filter]") {
  CHECK(classify("a") == FilterDecision::Report);
  CHECK(classify("a") == FilterDecision::Report);
  CHECK(classify("b", Severity::Warning) == FilterDecision::Report);
  Filter.beginCheck();
  CHECK(classify("a") == FilterDecision::SeenInEarlierCheck);
  CHECK(classify("b", Severity::Warning) == FilterDecision::SeenInEarlierCheck);
  CHECK(classify("b") == FilterDecision::Report);
  Filter.beginRoutine();
  CHECK(classify("a") == FilterDecision::Report);
}

TEST_CASE_METHOD(FindingFilterFixture,
                 "a later phase consumes no second baseline count",
                 "[filter]") {
  REQUIRE_FALSE(
      Accepted.read("ili-verify baseline, version 3\n2 link-kind f a a.f90\n"));
  CHECK(classify("a", Severity::Warning) == FilterDecision::InBaseline);
  Filter.beginCheck();
  CHECK(classify("a") == FilterDecision::SeenInEarlierCheck);
  CHECK(Accepted.getUnmatchedEntries() ==
        std::vector<std::string>{"1 link-kind f a a.f90"});
}

TEST_CASE_METHOD(FindingFilterFixture,
                 "a baselined finding does not use up a report-once waiver",
                 "[filter]") {
  const WaiverTag Tag = getTagWithEffect(WaiverEffect::LowerAndReportOnce);
  REQUIRE_FALSE(
      Accepted.read("ili-verify baseline, version 3\n1 link-kind f a a.f90\n"));
  CHECK(classify("a", Severity::Warning, Tag) == FilterDecision::InBaseline);
  CHECK(classify("b", Severity::Warning, Tag) == FilterDecision::Report);
  CHECK(classify("c", Severity::Warning, Tag) ==
        FilterDecision::AlreadyReportedOnce);
  CHECK(classify("d", Severity::Note,
                 getTagWithEffect(WaiverEffect::LowerToNoteAndReportOnce)) ==
        FilterDecision::Report);
}

TEST_CASE("disabling rewrite-value disables ilm-value, but not the reverse",
          "[filter]") {
  Policy Rules;
  Rules.disable(Rule::IlmValue);
  CHECK_FALSE(Rules.isDisabled(Rule::RewriteValue));
  Rules = Policy();
  Rules.disable(Rule::RewriteValue);
  CHECK(Rules.isDisabled(Rule::IlmValue));
}

} // namespace ili::test
