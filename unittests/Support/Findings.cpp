#include "Support/Findings.h"

#include "ili/Report/Diagnostic.h"

namespace ili::test {

Findings formatFindings(const View &IR, const Result &CheckResult) {
  Findings Lines;
  for (const Finding &F : CheckResult.Findings) {
    const IRLocation &Location = F.Location;
    std::string Line(getRuleInfo(F.RuleId).Id);
    if (Location.Node != 0)
      Line += " " + std::to_string(Location.Node);
    else if (Location.Statement != 0)
      Line +=
          " s" + std::to_string(IR.Statements.getNumber(Location.Statement));
    else if (Location.Block != 0)
      Line += " b" + std::to_string(IR.Blocks.getNumber(Location.Block));
    if (Location.Operand != 0)
      Line += Location.Operand == AltOperand
                  ? ":alt"
                  : ":" + std::to_string(Location.Operand);
    Lines.push_back(Line);
  }
  return Lines;
}

Findings collectDumpFindings(std::string_view Dump, const Policy &Rules) {
  Findings Lines;
  Verifier Checker(Rules);
  Reader().read(
      DumpText(Dump),
      [&](const DumpRoutine &Parsed) {
        const View IR = Parsed.IR.view();
        for (std::string &Line : formatFindings(IR, Checker.verifyRoutine(IR)))
          Lines.push_back(std::move(Line));
      },
      [&](uint32_t Line, const std::string &) {
        Lines.push_back("problem " + std::to_string(Line));
      });
  return Lines;
}

Findings collectFindings(std::string_view Shorthand, const Policy &Rules) {
  return collectDumpFindings(expandShorthand(Shorthand), Rules);
}

std::string getOnlyMessage(std::string_view Shorthand, const Policy &Rules) {
  std::vector<std::string> Messages;
  withRoutine(expandShorthand(Shorthand), [&](const DumpRoutine &Parsed) {
    for (const Finding &F :
         Verifier(Rules).verifyRoutine(Parsed.IR.view()).Findings)
      Messages.push_back(std::string(getSpelling(F.Severity)) + ": " +
                         describe(Parsed, F).Message);
  });
  CAPTURE(Messages);
  REQUIRE(Messages.size() == 1);
  return Messages[0];
}

Policy makePolicyWithoutSignatures() {
  Policy Rules;
  Rules.disable(Rule::RuntimeSignature);
  return Rules;
}

Findings collectFindings(const Store &IR, Level CheckLevel) {
  return formatFindings(IR.view(),
                        Verifier().verifyRoutine(IR.view(), CheckLevel));
}

Severity getOnlySeverity(std::string_view Shorthand, const Policy &Rules) {
  Result CheckResult;
  withRoutine(expandShorthand(Shorthand), [&](const DumpRoutine &Parsed) {
    CheckResult = Verifier(Rules).verifyRoutine(Parsed.IR.view());
  });
  REQUIRE(CheckResult.Findings.size() == 1);
  return CheckResult.Findings[0].Severity;
}

void withRoutine(std::string_view Dump,
                 const std::function<void(const DumpRoutine &)> &Visit) {
  unsigned RoutineCount = 0;
  Findings Problems;
  Reader().read(
      DumpText(Dump),
      [&](const DumpRoutine &Parsed) {
        ++RoutineCount;
        Visit(Parsed);
      },
      [&](uint32_t, std::string Message) {
        Problems.push_back(std::move(Message));
      });
  REQUIRE(Problems == Findings{});
  REQUIRE(RoutineCount == 1);
}

std::string replaceAll(std::string_view Rest, std::string_view From,
                       std::string_view To) {
  CAPTURE(From);
  REQUIRE(contains(Rest, From));
  std::string Out;
  for (size_t Offset = 0; (Offset = Rest.find(From)) != std::string_view::npos;
       Rest.remove_prefix(Offset + From.size()))
    Out.append(Rest.substr(0, Offset)).append(To);
  return Out.append(Rest);
}

std::string getExample(Rule RuleId) {
  return std::string(getRuleInfo(RuleId).Example);
}

std::string getExample(Rule RuleId, std::string_view From,
                       std::string_view To) {
  return replaceAll(getRuleInfo(RuleId).Example, From, To);
}

} // namespace ili::test
