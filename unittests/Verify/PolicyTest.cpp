#include "Support/Findings.h"

#include <set>

namespace ili::test {
namespace {

struct Exemption {
  const char *Name;
  Op User;
  unsigned Operand;
  Op Target;
};

/// At least one for each opcode and kind that each waiver names.
constexpr std::initializer_list<Exemption> Exemptions = {
    {"aadd-of-ir", Op::AADD, 1, Op::ICON},
    {"address-use-of-kr", Op::ACMPZ, 1, Op::KCON},
    {"address-use-of-kr", Op::ACJMPZ, 1, Op::KCON},
    {"address-use-of-kr", Op::LDA, 1, Op::KADD},
    {"dair-of-kcon", Op::DAIR, 1, Op::KCON},
    {"iadd-of-dfrkr", Op::IADD, 2, Op::DFRKR},
    {"iadd-of-dfrkr", Op::IAMV, 1, Op::DFRKR},
    {"iadd-of-ldkr", Op::IADD, 1, Op::LDKR},
    {"idiv-by-kr", Op::IDIV, 2, Op::KCON},
    {"ikmv-of-kcon", Op::IKMV, 1, Op::KCON},
    {"imul-of-kcon", Op::IMUL, 2, Op::KCON},
    {"imul-of-kr", Op::IMUL, 1, Op::LDKR},
    {"imul-by-kr", Op::IMUL, 2, Op::LDKR},
    {"ir-reuse-of-kr", Op::FREEIR, 1, Op::KCON},
    {"ir-reuse-of-kr", Op::CSEIR, 1, Op::KCON},
    {"kadd-of-ir", Op::KADD, 2, Op::ICON},
    {"kcmp-of-lddp", Op::KCMP, 1, Op::LDDP},
    {"kcmp-of-lddp", Op::KCJMP, 2, Op::LDDP},
    {"kimv-of-ir", Op::KIMV, 1, Op::ICON},
    {"kneg-of-ar", Op::KNEG, 1, Op::ACON},
    {"kxor-of-icmpz", Op::KXOR, 1, Op::ICMPZ},
    {"pi8broadcast-of-ar", Op::PI8BROADCAST, 1, Op::ACON},
    {"pi8mv-low-of-ar", Op::PI8MV_LOW, 1, Op::ACON},
    {"real-pair-of-cs", Op::DASPSP, 1, Op::SCMPLXCON},
    {"real-pair-of-cs", Op::MVSPSP, 1, Op::SCMPLXCON},
    {"st-of-ar", Op::ST, 1, Op::ACON},
    {"st-of-kr", Op::ST, 1, Op::KCON},
    {"stkr-of-ir", Op::STKR, 1, Op::ICON},
    {"stkr-of-ir-or-ar", Op::STKR, 1, Op::ACON},
    {"ukadd-of-ir", Op::UKADD, 1, Op::ICON},
    {"ukcmp-of-ar", Op::UKCMP, 1, Op::ACON},
    {"ukcmp-of-ar", Op::UKCJMP, 2, Op::ACON},
    {"ukneg-of-ir", Op::UKNEG, 1, Op::ICON}};

/// Returns `warning st-of-kr`, `error`, or an empty string for a valid link.
std::string getLinkVerdict(Op User, unsigned Operand, Op Target,
                           const Policy &Rules = Policy()) {
  Store IR;
  IR.Header.RoutineName = toText("solve_2");
  const NodeId TargetId = IR.addNode(Target);
  const NodeId UserId = IR.addNode(User);
  IR.Nodes[UserId].Operands[Operand - 1] = static_cast<int32_t>(TargetId);
  for (const Finding &F :
       Verifier(Rules).verifyNode(IR.view(), UserId, Level::Shallow).Findings)
    if (F.RuleId == Rule::LinkKind)
      return std::string(getSpelling(F.Severity)) +
             (F.WaivedBy != nullptr ? " " + std::string(F.WaivedBy->Name) : "");
  return {};
}

std::string getVerdictWithWaivers(const std::string &Waivers) {
  Policy Rules;
  const std::optional<FileError> Error = Rules.addWaivers(Waivers, "w");
  return Error ? "line " + std::to_string(Error->Line)
               : getLinkVerdict(Op::DAIR, 1, Op::LDKR, Rules);
}

} // namespace

TEST_CASE("each built-in waiver makes its error a warning", "[waivers]") {
  Policy Strict;
  Strict.Strict = true;
  std::set<std::string_view> TestedNames{"use-of-accldsym"};
  for (const Exemption &Case : Exemptions) {
    CAPTURE(Case.Name);
    CHECK(getLinkVerdict(Case.User, Case.Operand, Case.Target) ==
          std::string("warning ") + Case.Name);
    CHECK(getLinkVerdict(Case.User, Case.Operand, Case.Target, Strict) ==
          "error");
    CHECK(getLinkVerdict(Case.User, Case.Operand, Op::FCON) == "error");
    TestedNames.insert(Case.Name);
  }
  for (const Waiver &W : getBuiltinWaivers())
    if (W.Tag == WaiverTag::None)
      CHECK(TestedNames.count(W.Name) == 1);
}

TEST_CASE("the ACCLDSYM waiver matches no real finding", "[waivers]") {
  Store IR;
  Finding Synthetic{Rule::LinkKind, Severity::Error, {}, {}, {}, {}};
  Synthetic.Location.Node = IR.addNode(Op::KMUL, {IR.addNode(Op::ACCLDSYM)});
  Synthetic.Location.Operand = 1;
  CHECK(getBuiltinWaivers()[26].matches(IR.view(), Synthetic));
  CHECK(getLinkVerdict(Op::KMUL, 1, Op::ACCLDSYM).empty());
}

TEST_CASE("a built-in waiver is no wider than Flang's exemption", "[waivers]") {
  CHECK(getLinkVerdict(Op::AADD, 2, Op::ICON) == "error");
  CHECK(getLinkVerdict(Op::IDIV, 1, Op::KCON) == "error");
  CHECK(getLinkVerdict(Op::DAIR, 1, Op::LDKR) == "error");
  CHECK(getLinkVerdict(Op::ST, 2, Op::KCON) == "error");
}

TEST_CASE("a file's waiver matches only in every field", "[waivers]") {
  const std::string Contents = "# Known\n\nlink-kind opcode=ST,DAIR operand=1 "
                               "found=kr routine=solve_* -- harmless\n";
  CHECK(getVerdictWithWaivers(Contents) == "warning w:3");
  CHECK(getVerdictWithWaivers(replaceAll(Contents, " --", " name=order --")) ==
        "warning order");
  CHECK(getVerdictWithWaivers(replaceAll(Contents, "=kr", "=LDKR")) ==
        "warning w:3");
  for (const auto &[From, To] :
       {std::pair{"link-kind", "link-range"}, std::pair{",DAIR", ",DAI"},
        std::pair{"=1", "=alt"}, std::pair{"=kr", "=KCON"},
        std::pair{"_*", ""}})
    CHECK(getVerdictWithWaivers(replaceAll(Contents, From, To)) == "error");

  // With a byte-order mark, CRLF and tabs.
  CHECK(getVerdictWithWaivers("\xEF\xBB\xBF" +
                              replaceAll(Contents, "\n", " \r\n")) ==
        "warning w:3");
  CHECK(getVerdictWithWaivers("\xEF\xBB\xBF\tlink-kind\t--\twhy") ==
        "warning w:1");
}

TEST_CASE("a malformed waiver is rejected with its line", "[waivers]") {
  for (const char *Line :
       {"no-such-rule -- why", "link-kind", "link-kind --", "link-kind why",
        "link-kind colour=red -- why", "link-kind operand=7 -- why",
        "link-kind opcode=st -- why", "link-kind found=big -- why",
        "link-kind opcode=ST opcode=LD -- why"}) {
    CAPTURE(Line);
    CHECK(getVerdictWithWaivers(std::string("# Known\n") + Line) == "line 2");
  }
}

TEST_CASE("a no-break space in a waiver is named as the cause", "[waivers]") {
  const auto Error = Policy().addWaivers("link-kind\xC2\xA0-- why", "w");
  CHECK(contains(Error.value_or(FileError{}).Message, "no-break spaces"));
  CHECK_FALSE(Policy().addWaivers("link-kind -- the\xC2\xA0reason", "w"));
}

TEST_CASE("a rule can be disabled or raised to an error") {
  Policy Rules;
  Rules.disable(Rule::LinkKind);
  CHECK(getLinkVerdict(Op::DAIR, 1, Op::LDKR, Rules).empty());
  Rules.raiseToError(Rule::BadAddress);
  withRoutine(
      expandShorthand(getExample(Rule::BadAddress)),
      [&](const DumpRoutine &Read) {
        CHECK_FALSE(Verifier().verifyRoutine(Read.IR.view()).hasErrors());
        CHECK(Verifier(Rules).verifyRoutine(Read.IR.view()).hasErrors());
      });
}

TEST_CASE("a waiver that cannot match is diagnosed", "[waivers]") {
  const auto Diagnose = [](const std::string &Fields) {
    Policy Rules;
    REQUIRE_FALSE(Rules.addWaivers("link-kind " + Fields + " -- why", "w"));
    return diagnoseWaiver(
               *Rules.getUserWaivers().at(0),
               [](std::string_view Name) { return Name == "DCOTAN"; })
        .value_or("");
  };
  CHECK(Diagnose("opcode=ST,DAIRR") ==
        "'DAIRR' is not an opcode of this compiler");
  CHECK(Diagnose("found=KR") ==
        "'KR' is not an opcode of this compiler; the kind is spelled 'kr'");
  CHECK(Diagnose("opcode=INEG operand=2") ==
        "operand 2 of INEG does not exist");
  CHECK(Diagnose("opcode=ST operand=4 found=ir") ==
        "operand 4 of ST is not a link, which 'found' requires");
  CHECK(Diagnose("routine=a,b") ==
        "'routine' takes one glob pattern, without commas or quotes");
  CHECK(Diagnose("routine=BES") == "the pattern 'BES' is in upper case, but "
                                   "Flang's routine names are in lower case");
  for (const char *Fields :
       {"", "opcode=DCOTAN operand=5 found=kr,LDKR", "routine=MAIN",
        "routine=__nv_f_F1L*", "opcode=JSR operand=alt found=ir"})
    CHECK(Diagnose(Fields).empty());
}

} // namespace ili::test
