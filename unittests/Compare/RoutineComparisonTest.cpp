#include "ili/Compare/RoutineComparison.h"

#include "Support/Builders.h"
#include "Support/Files.h"
#include "Support/Findings.h"

#include <random>

using namespace ili;
using namespace ili::test;

namespace {

RoutineComparison compareShorthand(const std::string &Before,
                                   const std::string &After) {
  RoutineComparison Result;
  withRoutine(expandShorthand(Before), [&](const DumpRoutine &Old) {
    withRoutine(expandShorthand(After), [&](const DumpRoutine &New) {
      Result = compareRoutines(Old.IR.view(), New.IR.view());
    });
  });
  return Result;
}

/// Returns the verdict, followed by the kind of each difference.
std::string summarize(const RoutineComparison &Result) {
  std::string Text(getSpelling(Result.Verdict));
  for (const RoutineDifference &Difference : Result.Differences)
    Text.append(" ").append(getSpelling(Difference.Kind));
  return Text;
}

std::string summarize(const std::string &Before, const std::string &After) {
  return summarize(compareShorthand(Before, After));
}

std::string summarizeEdit(const std::string &Before, std::string_view From,
                          std::string_view To) {
  return summarize(Before, replaceAll(Before, From, To));
}

/// Defines the integers x (4^) and y (6^), the real r (8^) and some constants.
const std::string Operands = R"(
  3  ACON  20~<x,0>
  4  LD    3^  2~ <x>  wd
  5  ACON  21~<y,0>
  6  LD    5^  3~ <y>  wd
  7  ACON  22~<r,0>
  8  LDSP  7^  4~ <r>  10
  9  ICON  30~<1>
  10 ICON  31~<2>
  11 ICON  32~<7>
  12 ICON  33~<8>
  13 ICON  34~<90000>
  14 FCON  35~< 1.0000001192E+00>
)";

/// Compares two expressions, each of which has the nodes 15 to 17.
std::string summarizeValues(const std::string &Before, const std::string &After,
                            const std::string &Root = "FREEIR 17^") {
  return summarize(Operands + Before + "\n> 18 " + Root,
                   Operands + After + "\n> 18 " + Root);
}

const std::string TwoTemporaries = R"(
  3  ICON  30~<1>
  4  ICON  31~<2>
  5  ACON  20~<.g0000,0>
  6  ACON  21~<.g0001,0>
> 7  ST    3^  5^  2~ <.g0000>  wd
> 8  ST    4^  6^  3~ <.g0001>  wd
  9  LD    5^  2~ <.g0000>  wd
  10 ACON  22~<x,0>
> 11 ST    9^  10^  4~ <x>  wd
)";

const std::string Conditional = Operands + R"(
> 15 ICJMP 4^ 6^ lt 40~<%L1>
Block 3, line: 2, label: 0, assn: 0, fih: 1, flags: FT
> 16 ST 9^ 3^ 2~ <x> wd
Block 4, line: 3, label: 40, assn: 0, fih: 1, flags: FT
> 17 ST 10^ 5^ 3~ <y> wd
)";

const std::string Calls = Operands + R"(
  15 ARGIR 4^ 1^
  16 JSR 40~<f> 15^
  17 JSR 41~<g> 15^
  18 DFRIR 16^ ir( 1)
  19 DFRIR 17^ ir( 1)
  20 IADD 18^ 19^
> 21 ST 20^ 5^ 3~ <y> wd
)";

} // namespace

TEST_CASE("numbering and unused nodes do not matter", "[compare]") {
  CHECK(summarize(TwoTemporaries, TwoTemporaries) == "same");
  CHECK(summarize(TwoTemporaries, R"(
      3  ACON  50~<.g0007,0>
      4  ICON  51~<2>
      5  ICON  52~<1>
      6  IADD  4^  5^
      7  ACON  53~<x,0>
      8  ACON  54~<.g0003,0>
    > 9  ST    5^  3^  7~ <.g0007>  wd
    > 10 ST    4^  8^  8~ <.g0003>  wd
      11 LD    3^  7~ <.g0007>  wd
    > 12 ST    11^  7^  9~ <x>  wd
  )") == "same");
  CHECK(summarize(Conditional,
                  replaceAll(replaceAll(Conditional, "40~<%L1>", "77~<%L9>"),
                             "label: 40", "label: 77")) == "same");
}

TEST_CASE("temporaries are renamed only consistently", "[compare]") {
  CHECK(summarizeEdit(TwoTemporaries, "LD    5^  2~ <.g0000>",
                      "LD    6^  3~ <.g0001>") == "different address");
  // Two temporaries merged into one.
  CHECK(summarizeEdit(TwoTemporaries, "4^  6^  3~ <.g0001>",
                      "4^  5^  2~ <.g0000>") == "different address");
  CHECK(summarize(TwoTemporaries,
                  replaceAll(replaceAll(TwoTemporaries, "<x>", "<z>"), "<x,0>",
                             "<z,0>")) == "different address");
}

TEST_CASE("each change of an effect is classified", "[compare]") {
  CHECK(summarizeEdit(TwoTemporaries, "<x,0>", "<x,4>") == "different address");
  CHECK(summarizeEdit(TwoTemporaries, "<x>  wd", "<x>  sh") ==
        "different size");
  CHECK(summarizeEdit(TwoTemporaries, "31~<2>", "31~<3>") == "different value");
  CHECK(summarizeEdit(TwoTemporaries, "4~ <x>", "1~ <?vol>") ==
        "different attribute");
  CHECK(summarizeEdit(TwoTemporaries, "> 8 ", "  8 ") == "different lost");
  CHECK(summarize(replaceAll(TwoTemporaries, "> 8 ", "  8 "), TwoTemporaries) ==
        "different added");
  CHECK(summarizeEdit(TwoTemporaries, "<x>  wd", "<x>  wd | EX") ==
        "different attribute");
  CHECK(summarizeEdit(Conditional, " lt ", " le ") == "different condition");
  CHECK(summarizeEdit(Calls, "<g>", "<h>") == "different callee");
  CHECK(summarizeEdit(Calls, "<g> 15^", "<g> 1^") == "different argument");
  CHECK(summarizeEdit(Calls, "ARGIR 4^", "ARGIR 6^") ==
        "different argument argument");
}

TEST_CASE("a difference has both statements and a counterexample",
          "[compare]") {
  const RoutineComparison Result =
      compareShorthand(Conditional, replaceAll(Conditional, " lt ", " le "));
  REQUIRE(Result.Differences.size() == 1);
  const RoutineDifference &Difference = Result.Differences[0];
  CHECK(Difference.Message == "the branch condition differs");
  CHECK(Difference.Statements[BeforeSide] == "ICJMP.lt(x, y)");
  CHECK(Difference.Statements[AfterSide] == "ICJMP.le(x, y)");
  CHECK(Difference.Counterexample ==
        "with x = 0, y = 0: before not taken, after taken");
}

TEST_CASE("calls are effects, in their order and number", "[compare]") {
  CHECK(compareShorthand(Calls, replaceAll(Calls, "18^ 19^", "19^ 18^"))
            .Verdict == ComparisonVerdict::Different);
  // One call whose result is read twice, against two equal calls.
  const std::string Twice = replaceAll(Calls, "41~<g>", "40~<f>");
  CHECK(summarizeEdit(Twice, "DFRIR 17^", "DFRIR 16^") ==
        "different lost value");
}

TEST_CASE("other forms of one value are equivalent", "[compare]") {
  CHECK(summarizeValues("15 IADD 4^ 6^\n16 NOT 4^\n17 IMUL 15^ 16^",
                        "15 IADD 6^ 4^\n16 NOT 4^\n17 IMUL 16^ 15^") ==
        "equivalent");
  CHECK(summarizeValues("15 NOT 4^\n16 NOT 6^\n17 ISUB 4^ 6^",
                        "15 NOT 4^\n16 INEG 6^\n17 IADD 4^ 16^") ==
        "equivalent");
  CHECK(summarizeValues("15 NOT 4^\n16 NOT 6^\n17 IMUL 4^ 10^",
                        "15 NOT 4^\n16 NOT 6^\n17 LSHIFT 4^ 9^") ==
        "equivalent");
  CHECK(summarizeValues("15 IADD 4^ 11^\n16 NOT 6^\n17 ICMP 15^ 13^ lt",
                        "15 IADD 11^ 4^\n16 NOT 6^\n17 ICMP 13^ 15^ gt") ==
        "equivalent");
  // Loads are equal if their addresses are equivalent.
  CHECK(summarizeValues(
            "15 IMUL 4^ 10^\n16 AADD 5^ 15^ 0\n17 LD 16^ 5~ <y[i]> wd",
            "15 IADD 4^ 4^\n16 AADD 5^ 15^ 0\n17 LD 16^ 5~ <y[i]> wd") ==
        "equivalent");
}

TEST_CASE("differences that samples rarely show never pass", "[compare]") {
  for (const std::string Last :
       {"ICMP 15^ 13^ eq", "ICMP 16^ 13^ lt", "IDIV 15^ 13^"}) {
    const std::string Summary =
        summarizeValues("15 IADD 4^ 11^\n16 IMUL 15^ 11^\n17 " + Last,
                        "15 IADD 4^ 12^\n16 IMUL 15^ 11^\n17 " + Last);
    CAPTURE(Last, Summary);
    CHECK((Summary == "undecided value" || Summary == "different value"));
  }
  // One unit in the last place.
  CHECK(summarizeValues("15 FNEG 8^\n16 FNEG 8^\n17 FMUL 8^ 14^",
                        "15 FNEG 8^\n16 FNEG 8^\n17 FNEG 16^",
                        "FREESP 17^") == "different value");
  // Real addition is not associative.
  CHECK(summarizeValues("15 FLOAT 4^\n16 FADD 8^ 14^\n17 FADD 16^ 15^",
                        "15 FLOAT 4^\n16 FADD 15^ 14^\n17 FADD 16^ 8^",
                        "FREESP 17^") == "different value");
  // A value that is never defined is no licence for any other.
  CHECK(summarizeValues("15 ISUB 4^ 4^\n16 NOT 6^\n17 IDIV 6^ 15^",
                        "15 ISUB 4^ 4^\n16 NOT 6^\n17 IADD 6^ 11^") ==
        "undecided value");
  // A volatile load is an effect, even if its value is not needed.
  CHECK(
      summarizeValues("15 LD 5^ 1~ <?vol> wd\n16 ISUB 15^ 15^\n17 IADD 4^ 16^",
                      "15 NOT 4^\n16 NOT 4^\n17 NOT 16^") == "different value");
}

TEST_CASE("an operation without semantics is undecided", "[compare]") {
  const RoutineComparison Result =
      compareShorthand(Operands + "15 ROTL 4^ 9^\n> 16 FREEIR 15^",
                       Operands + "15 LSHIFT 4^ 9^\n> 16 FREEIR 15^");
  REQUIRE(summarize(Result) == "undecided value");
  CHECK(Result.Differences[0].Message ==
        "the value has another form: the evaluator does not interpret ROTL");
}

TEST_CASE("control flow is compared as a graph", "[compare]") {
  const std::string Inverted = Operands + R"(
    > 15 ICJMP 4^ 6^ ge 41~<%L2>
    Block 3, line: 1, label: 0, assn: 0, fih: 1, flags:
    > 16 JMP 40~<%L1>
    Block 4, line: 2, label: 41, assn: 0, fih: 1, flags: FT
    > 17 ST 9^ 3^ 2~ <x> wd
    Block 5, line: 3, label: 40, assn: 0, fih: 1, flags: FT
    > 18 ST 10^ 5^ 3~ <y> wd
  )";
  CHECK(summarize(Conditional, Inverted) == "equivalent");
  CHECK(summarize(Conditional, replaceAll(Inverted, " ge ", " lt ")) ==
        "different condition");
  CHECK(summarize(Conditional, replaceAll(Inverted, "> 16", "  16")) ==
        "different condition control-flow");
  // With a NaN, `not less` is not `greater or equal`.
  const auto MakeReal = [](const std::string &Routine) {
    return replaceAll(Routine, "ICJMP 4^ 6^", "FCJMP 8^ 14^");
  };
  CHECK(summarize(MakeReal(Conditional), MakeReal(Inverted)) ==
        "different condition");
  CHECK(summarize(MakeReal(Conditional),
                  MakeReal(replaceAll(Inverted, " ge ", " notlt "))) ==
        "equivalent");
}

TEST_CASE("a change of control flow hides no later change", "[compare]") {
  CHECK(summarize(Conditional,
                  replaceAll(replaceAll(Conditional, "> 15", "  15"), "ST 10^",
                             "ST 11^")) == "different lost value");
}

TEST_CASE("the facts of symbols count as effects", "[compare]") {
  const std::string Declared = R"(
    entries 1
    address 20 50
    variable 50 local made scalar bytes 4
    3  ICON  30~<1>
    4  ACON  20~<.g0000,0>
  > 5  ST    3^  4^  2~ <.g0000>  wd
  )";
  CHECK(summarizeEdit(Declared, ".g0000", ".h0009") == "same");
  CHECK(summarizeEdit(Declared, "bytes 4", "bytes 2") == "different symbol");
  CHECK(summarizeEdit(Declared, "local made", "static made") ==
        "different address");
}

TEST_CASE("the directory of the source is no difference", "[compare]") {
  const auto MakeCall = [](const std::string &Path, size_t Length) {
    return "file 1 a.f90\n3 ACON 20~<\"" + Path + "\",0>\n4 KCON 21~<" +
           std::to_string(Length) +
           ">\n5 ARGKR 4^ 1^\n6 ARGAR 3^ 5^ 0\n> 7 JSR 40~<f> 6^";
  };
  CHECK(summarize(MakeCall("/x/a.f90", 8), MakeCall("/y/z/a.f90", 10)) ==
        "same");
  CHECK(summarize(MakeCall("/x/a.f90", 8), MakeCall("/y/z/a.f90", 9)) ==
        "undecided argument");
  CHECK(summarize(MakeCall("/x/a.f90", 8), MakeCall("/x/b.f90", 8)) ==
        "different argument");
}

TEST_CASE("malformed routines are undecided, even against themselves",
          "[compare]") {
  for (const char *Text : {"3 INEG 4^\n4 INEG 3^\n> 5 FREEIR 3^",
                           "3 INEG 99^\n> 4 FREEIR 3^", "> 3 JMP 40~<%L1>"})
    CHECK(summarize(Text, Text) == "undecided not-compared");
}

TEST_CASE("no edit of a used operand in a real program passes as the same",
          "[compare]") {
  const DumpText Text(readFile(getInputPath("programs/kernels.snapshot.ili")));
  std::mt19937 Random(1); // NOLINT(cert-msc*): a fixed seed
  unsigned EditCount = 0;
  const auto EditRoutine = [&](const DumpRoutine &Read) {
    const View Original = Read.IR.view();
    std::vector<NodeRecord> Nodes = Read.IR.Nodes;
    View Edited = Original;
    Edited.Nodes.Base = reinterpret_cast<const char *>(Nodes.data());
    REQUIRE(compareRoutines(Original, Edited).Verdict ==
            ComparisonVerdict::Same);
    // Stores another statement's value, or stores to another's address.
    std::vector<NodeId> Stores;
    for (const StatementRecord &Stmt : Read.IR.Statements)
      if (Node(Original, Stmt.Root).is(Op::ST))
        Stores.push_back(Stmt.Root);
    for (const NodeId Id : Stores) {
      const unsigned Operand = Random() % 2;
      const int32_t Link =
          Nodes[Stores[Random() % Stores.size()]].Operands[Operand];
      const int32_t Saved = std::exchange(Nodes[Id].Operands[Operand], Link);
      if (Saved != Link) {
        CAPTURE(Read.Line, Id, Operand, Link);
        CHECK(compareRoutines(Original, Edited).Verdict >
              ComparisonVerdict::Equivalent);
        ++EditCount;
      }
      Nodes[Id].Operands[Operand] = Saved;
    }
  };
  Reader().read(Text, EditRoutine,
                [](uint32_t, const std::string &Message) { FAIL(Message); });
  CHECK(EditCount > 20);
}

TEST_CASE("deep expressions and long routines are compared",
          "[compare][large]") {
  const auto Build = [](RoutineBuilder &Built, Op Deepest) {
    Built.Nodes[Built.addDiamondChain(100'000)].Opcode =
        static_cast<uint16_t>(Deepest);
    Built.addLoops(10'000, false);
    Built.finish();
  };
  RoutineBuilder Before;
  RoutineBuilder After;
  Build(Before, Op::IADD);
  Build(After, Op::ISUB);
  CHECK(summarize(compareRoutines(Before.view(), Before.view())) == "same");
  CHECK(summarize(compareRoutines(Before.view(), After.view())) ==
        "undecided value");
}
