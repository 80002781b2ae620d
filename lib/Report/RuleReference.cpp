#include "ili/Report/RuleReference.h"

#include "Support/StringUtils.h"
#include "ili/Dump/Shorthand.h"
#include "ili/Verify/Policy.h"

namespace ili {
namespace {

/// Fills lines up to 80 columns.
std::string wrap(const std::string &Paragraph) {
  std::string Out;
  size_t Column = 0;
  for (llvm::StringRef Rest = Paragraph; !Rest.empty();) {
    const std::string_view Word = takeWord(Rest);
    if (Column != 0)
      Out += Column + 1 + Word.size() > 80 ? '\n' : ' ';
    Column = Out.empty() || Out.back() == '\n' ? 0 : Column + 1;
    Out += Word;
    Column += Word.size();
  }
  return Out + "\n";
}

/// The facts that depend on the input, not on other faults.
std::string needsText(const RuleInfo &About) {
  std::string Out;
  for (const uint32_t Needed :
       {Fact::Declarations, Fact::Storage, Fact::EmittedNodes, Fact::BackLinks,
        Fact::OptLevel, Fact::WholeRoutine, Fact::JumpTables})
    if ((About.RequiredFacts & Needed) != 0)
      Out.append(Out.empty() ? " Needs " : " and ")
          .append(describeMissingFacts(Needed));
  return Out.empty() ? Out : Out + ".";
}

std::string description(const RuleInfo &About) {
  return wrap(std::string(About.Description) + needsText(About)) + "\n" +
         wrap("What breaks otherwise: " + std::string(About.Consequence));
}

std::string referenceEntry(Rule Which) {
  const RuleInfo &About = getRuleInfo(Which);
  std::string Prose;
  for (const char Next : description(About))
    Prose += Next == '*' ? "\\*" : std::string(1, Next);
  // Within code spans, a backslash would show.
  for (size_t At = 0; (At = Prose.find("\\*`", At)) != std::string::npos;)
    Prose.erase(At, 1);
  return "\n### " + std::string(About.Id) + " (" +
         std::string(getSpelling(About.DefaultSeverity)) + ")\n\n" + Prose +
         "\n```\n" + std::string(About.Example) + "\n```\n";
}

} // namespace

std::string listRules() {
  std::string Out;
  for (const Rule Next : getAllRules()) {
    std::string Line(getRuleInfo(Next).Id);
    Line.resize(22, ' ');
    Line += getSpelling(getRuleInfo(Next).DefaultSeverity);
    Line.resize(31, ' ');
    Out.append(Line).append(getRuleInfo(Next).Title) += '\n';
  }
  return Out;
}

std::string explainRule(Rule Which) {
  const RuleInfo &About = getRuleInfo(Which);
  return std::string(About.Id) + " (" +
         std::string(getSpelling(About.DefaultSeverity)) +
         "): " + std::string(About.Title) + "\n\n" + description(About) +
         "\nA routine that breaks it:\n\n" + expandShorthand(About.Example);
}

std::string formatRuleReference() {
  std::string Out = R"(# Rules

<!-- Made by `ili-verify --rule-reference` from include/ili/Rules/Rules.def. -->

An **error** is ILI that the compiler must not make. A **warning** is what
non-conforming Fortran can also cause, what a dump cannot prove, or what does no
harm today. A rule that lacks its facts is counted as skipped. Nodes that no
statement uses are held only to the rules under Links, less alt-result.

Each example breaks its rule and no other, and the tests run it. Examples show
only the part of a routine that matters: `>` marks the root of a statement, `|`
replaces the statement's flags, and lines in lower case are
[snapshot facts](formats.md#snapshots). `ili-verify --explain=ID` prints the
whole routine.
)";
#define ILI_TOPIC(Title) Out += "\n## " Title "\n";
#define ILI_RULE(Name, ...) Out += referenceEntry(Rule::Name);
#include "ili/Rules/Rules.def"

  Out += R"(
## Built-in waivers

Flang's own verifier exempts these links. A link-kind finding that matches one
is a warning, unless `--strict` is given.

| Waiver | Opcode | Operand | Found |
|---|---|---|---|
)";
  const auto Cell = [&](std::string_view Value) {
    Out.append("| ").append(Value.empty() ? "any" : Value) += ' ';
  };
  for (const Waiver &Next : getBuiltinWaivers()) {
    if (Next.Tag != WaiverTag::None)
      continue;
    Cell(Next.Name);
    Cell(Next.Opcodes);
    Cell(Next.Operand != 0 ? std::to_string(Next.Operand) : "");
    Cell(Next.OperandPattern);
    Out += "|\n";
  }

  Out += R"(
These are for faults that every program with the construct has. A silent one
drops its findings, and the others lower them.

| Waiver | Rule | Silent | Reason |
|---|---|---|---|
)";
  for (const Waiver &Next : getBuiltinWaivers()) {
    if (Next.Tag == WaiverTag::None)
      continue;
    Cell(Next.Name);
    Cell(getRuleInfo(Next.RuleId).Id);
    Cell(Next.Effect == WaiverEffect::Suppress ? "yes" : "no");
    Cell(Next.Reason);
    Out += "|\n";
  }
  return Out;
}

} // namespace ili
