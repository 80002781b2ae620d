// Tests the findings of rewrite-value and ilm-value, and their waivers.
#include "Support/Files.h"
#include "Support/Findings.h"
#include "ili/Report/Diagnostic.h"

namespace ili::test {
namespace {

std::string makeRewriteShorthand(const std::string &Terms) {
  return "rewrite 3 7 " + Terms + "\n3 KCON 11~<-1>";
}
std::string makeExpansionSketch(const std::string &IlmAndTerms) {
  return "expansion 3 7 " + IlmAndTerms + "\n3 KCON 11~<-1>";
}

Policy makeStrictValuePolicy() {
  Policy Result;
  Result.Strict = true;
  return Result;
}

} // namespace

TEST_CASE("a snapshot's rewrite is evaluated when it is read",
          "[rewrite-value]") {
  CHECK(collectFindings(getExample(Rule::RewriteValue)) ==
        Findings{"rewrite-value 3"});
  CHECK(getOnlyMessage(getExample(Rule::RewriteValue)) ==
        "error: KISHFT(x:kr, KCON(64)), which is 0, was rewritten to -1, when "
        "x = 603");
  CHECK(collectFindings(
            getExample(Rule::RewriteValue, "=> KCON(-1)", "=> KCON(0)"))
            .empty());
  const Findings Malformed =
      collectFindings(getExample(Rule::RewriteValue, "=>", "->"));
  REQUIRE(Malformed.size() == 1);
  CHECK(contains(Malformed[0], "problem"));
}

TEST_CASE("a snapshot's expansion is evaluated when it is read",
          "[ilm-value]") {
  CHECK(collectFindings(getExample(Rule::IlmValue)) == Findings{"ilm-value 3"});
  CHECK(getOnlyMessage(getExample(Rule::IlmValue)) ==
        "error: the expansion of the ILM LT has the wrong value: expected "
        "ICMP(i:ir, ICON(0), lt), which is -1, found 0, when i = -603");
  CHECK(collectFindings(getExample(Rule::IlmValue, "i:ir", "ICON(4)")).empty());
  CHECK(contains(
      collectFindings(getExample(Rule::IlmValue, "LT", "LT/colour")).at(0),
      "problem"));
}

TEST_CASE("a message names the property that is wrong", "[ilm-value]") {
  CHECK(getOnlyMessage(
            makeExpansionSketch("SST/stored-length KCON(0) => KCON(1)")) ==
        "error: the string assignment stores 1 character, but the destination "
        "has length 0");
  CHECK(getOnlyMessage(makeExpansionSketch("SUBS/length KCON(3) => KCON(4)")) ==
        "error: the expansion of the ILM SUBS has the wrong string length: "
        "expected 3, found 4");
}

TEST_CASE("a finding has the line and the fingerprint of its rewrite",
          "[rewrite-value]") {
  withRoutine(expandShorthand(getExample(Rule::RewriteValue)),
              [](const DumpRoutine &Parsed) {
                const Diagnostic Diag = describe(
                    Parsed,
                    Verifier().verifyRoutine(Parsed.IR.view()).Findings.at(0));
                CHECK(Diag.Expected == "KISHFT(x:kr, KCON(64)), which is 0");
                CHECK(Diag.Actual == "-1, when x = 603");
                CHECK(Diag.Location.SourceLine == 7);
                CHECK(Diag.Fingerprint == "rewrite-value example KISHFT,KCON");
              });
}

TEST_CASE("Flang's known IEEE defects are warnings unless strict",
          "[rewrite-value]") {
  const std::string Shorthand = makeRewriteShorthand(
      GENERATE("ieee FSUB(FCON(0), x:sp) => FNEG(x:sp)",
               "ieee DADD(x:dp, DCON(0)) => x:dp",
               "ieee SCMPLXSUB(SCMPLXCON(0, 0), z:cs) => SCMPLXNEG(z:cs)",
               "ieee DCMPLXMUL(z:cd, DCMPLXCON(0, 0)) => DCMPLXCON(0, 0)",
               "ieee SCMPLXMUL(SPSP2SCMPLXI0(x:sp), SPSP2SCMPLXI0(y:sp"
               ")) => SPSP2SCMPLXI0(FMUL(x:sp, y:sp))"));
  CAPTURE(Shorthand);
  CHECK(getOnlySeverity(Shorthand) == Severity::Warning);
  CHECK(getOnlySeverity(Shorthand, makeStrictValuePolicy()) == Severity::Error);
}

TEST_CASE("the waivers hide no other wrong value", "[rewrite-value]") {
  const std::string Shorthand = makeRewriteShorthand(GENERATE(
      "ieee FSUB(FCON(0), x:sp) => x:sp",
      "ieee FNEG(FSUB(a:sp, b:sp)) => FSUB(b:sp, a:sp)",
      "ieee FSUB(x:sp, x:sp) => FCON(0)", "ieee FMUL(x:sp, FCON(0)) => FCON(0)",
      // The first mismatch is the sign of a zero, and a later one is a value.
      "ieee FADD(x:sp, FCON(0)) => FMIN(x:sp, FCON(1e30))",
      "ieee DCMPLXMUL(z:cd, DCMPLXCON(2, 0)) => z:cd",
      "nsw JISHFT(x:ir, ICON(1)) => ULSHIFT(x:ir, ICON(2))"));
  CAPTURE(Shorthand);
  CHECK(getOnlySeverity(Shorthand) == Severity::Error);
}

TEST_CASE("poison is reported only by a strict policy",
          "[rewrite-value][ilm-value]") {
  const std::string Shift =
      makeExpansionSketch("ULSHIFT nsw original-wraps ULSHIFT(i:ir, ICON(1)) "
                          "=> ULSHIFT(i:ir, ICON(1))");
  const std::string Sum = makeRewriteShorthand(
      "nsw IADD(IADD(IADD(i:ir, ICON(1)), j:ir), ICON(100)) "
      "=> IADD(IADD(i:ir, ICON(101)), j:ir)");
  CHECK(collectFindings(Shift).empty());
  CHECK(collectFindings(Sum).empty());
  CHECK(collectFindings(Sum, makeStrictValuePolicy()) ==
        Findings{"rewrite-value 3"});
  CHECK(getOnlyMessage(Shift, makeStrictValuePolicy()) ==
        "error: the expansion of the ILM ULSHIFT can overflow: expected "
        "ULSHIFT(i:ir, ICON(1)), which is -2, found ULSHIFT(i:ir, ICON(1)), "
        "which is poison, when i = 2147483647, because the bridge marks "
        "integer arithmetic 'nsw'");
}

TEST_CASE("an input without rewrites skips the rule", "[rewrite-value]") {
  withRoutine(expandShorthand("phase expand"), [](const DumpRoutine &Parsed) {
    CHECK(Verifier()
              .verifyRoutine(Parsed.IR.view())
              .getMissingFacts(Rule::RewriteValue) != 0);
  });
}

TEST_CASE("random expressions expose only the known shift defects",
          "[.flang]") {
  const CommandResult Hunt = TempDirectory().run(
      quotePath(getProjectPath("tools/generators/hunt.sh")) +
      " \"$(command -v ili-expressions)\" \"$ILI_FLANG_x86_64\" 1 3 |"
      " sed -n 's/.*: error: \\([^(]*\\)(.*/\\1/p' | sort -u");
  CHECK((Hunt.Out == "KISHFT\nURSHIFT\n" || Hunt.Out == "URSHIFT\n"));
}

} // namespace ili::test
