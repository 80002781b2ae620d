#include "Support/Files.h"
#include "Support/Findings.h"

#include <set>

namespace ili::test {

TEST_CASE("each rule's example gives one complete finding of that rule") {
  for (const Rule Id : BuiltinRules) {
    const RuleInfo &Info = getRuleInfo(Id);
    CAPTURE(Info.Id);
    withRoutine(expandShorthand(Info.Example), [&](const DumpRoutine &Parsed) {
      const View IR = Parsed.IR.view();
      const Result Outcome = Verifier().verifyRoutine(IR);
      CAPTURE(formatFindings(IR, Outcome));
      CHECK(Outcome.Findings.size() == 1);
      for (const Finding &F : Outcome.Findings) {
        CHECK(F.RuleId == Id);
        CHECK(F.Severity == Info.DefaultSeverity);
        CHECK(F.WaivedBy == nullptr);
        CHECK_FALSE(F.Message.empty());
        CHECK_FALSE(F.Expected.empty());
        CHECK_FALSE(F.Actual.empty());
      }
    });
  }
}

TEST_CASE("rule ids are unique") {
  std::set<std::string_view> Ids;
  for (const Rule Id : getAllRules())
    CHECK(Ids.insert(getRuleInfo(Id).Id).second);
}

TEST_CASE("docs/rules.md is what --rule-reference prints") {
  CHECK((readFile(getProjectPath("docs/rules.md")) ==
         TempDirectory().run("ili-verify --rule-reference").Out));
}

} // namespace ili::test
