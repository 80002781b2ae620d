// Tests the evaluator against values that were computed without it.
#include "Semantics/CounterexampleSearch.h"
#include "Semantics/TermSyntax.h"
#include "Support/Files.h"
#include "Support/Findings.h"

#include <set>
#include <sstream>

namespace ili::test {

TEST_CASE("every opcode with semantics evaluates to its expected values") {
  std::set<Op> TestedOpcodes;
  CounterexampleSearch Search;
  std::istringstream Table(readFile(getInputPath("opcode-values.txt")));
  for (std::string Line; std::getline(Table, Line);) {
    if (Line.empty() || Line[0] == '#')
      continue;
    CAPTURE(Line);
    const std::optional<NamedTermPair> Pair = parseTerms("ieee " + Line);
    REQUIRE(Pair);
    CHECK(Search.findMismatch(*Pair, CounterexampleSearch::MinSamples) ==
          MismatchKind::None);
    CHECK(Search.wasOriginalDefined());
    TestedOpcodes.insert(Pair->Terms[Pair->Original].Opcode);
  }

  for (unsigned Number = 1; Number < static_cast<unsigned>(Op::Foreign);
       ++Number) {
    const auto Opcode = static_cast<Op>(Number);
    INFO("add " << getBuiltinOpcodes().Rows[Number].getName()
                << " to opcode-values.txt");
    CHECK(getSemantics(Opcode).isKnown() == (TestedOpcodes.count(Opcode) != 0));
  }
}

TEST_CASE("an undefined original is distinguished from a pass") {
  const char *Original = GENERATE(
      "IDIV(x:ir, ICON(0))", "IADD(ICON(2147483647), ICON(1))",
      "LSHIFT(x:ir, ICON(32))", "FIX(FCON(3e9))", "IDIVZR(ICON(7), ICON(2))");
  CAPTURE(Original);
  CounterexampleSearch Search;
  CHECK(Search.findMismatch(
            parseTerms(std::string(Original) + " => ICON(5)").value(),
            CounterexampleSearch::MinSamples) == MismatchKind::None);
  CHECK_FALSE(Search.wasOriginalDefined());
}

} // namespace ili::test
