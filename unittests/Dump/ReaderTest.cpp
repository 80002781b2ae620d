#include "Support/Files.h"
#include "Support/Findings.h"
#include "ili/Dump/Writer.h"

#include <sstream>

namespace ili::test {
namespace {

/// Parses and rewrites \p Dump, which shows everything that was read.
std::string roundTrip(const std::string &Dump) {
  std::string Out;
  Reader().read(
      DumpText(Dump),
      [&](const DumpRoutine &Parsed) { Out += writeDump(Parsed.IR.view()); },
      [&](uint32_t, const std::string &Message) {
        Out += "problem: " + Message;
      });
  return Out;
}

std::string roundTripNode(const std::string &Line) {
  std::string Out;
  withRoutine(replaceAll(expandShorthand("3 NOP"), "3 NOP", "3 " + Line),
              [&](const DumpRoutine &Parsed) {
                const View IR = Parsed.IR.view();
                for (const char C : formatNode(Node(IR, 3)).Text)
                  if (C != ' ' || Out.back() != ' ')
                    Out += C;
              });
  return Out.substr(2);
}

bool isRejected(const std::string &Dump) {
  return contains(roundTrip(Dump), "problem: ");
}

} // namespace

TEST_CASE("each form of the dump is read as the plain one") {
  const std::string Expected =
      roundTrip(readFile(getInputPath("forms/expander.qdbg")));
  REQUIRE(contains(Expected, "84   EXIT"));
  for (const std::string Form :
       {"trees", "with-creation-trace", "with-hash-tables"})
    CHECK(roundTrip(readFile(getInputPath("forms/" + Form + ".qdbg"))) ==
          Expected);
  CHECK(roundTrip(readFile(getInputPath("forms/stderr-both.ili"))) ==
        Expected + roundTrip(readFile(getInputPath("forms/final.qdbg"))));
  CHECK(roundTrip(Expected) == Expected);
}

TEST_CASE("operands are read by their signature") {
  for (const std::string Line :
       {R"(ACON 379~<"he>llo ~ 5^, \"x\\",0>)", "ACON 5~<0,-8>",
        "SCMPLXCON 9~< 1.0E+00, -2.0E+00>", "LD 1^ 7~ <*(a$p)[i]->b->real> sb",
        "LDA 1^ 7~ <>", "DAKR 1^ kr(3,1) 1^", "DFRSP 1^ sp( 1)",
        "SMOVEJ 1^ 1^ 3~ <b> 5~ <a> -25536", "GJSR 12~<f> 1^ 4294967295~",
        "FCJMP 1^ 1^ notge 20~<%L99998>", "PSMOV xmm1 xmm2", "DEC",
        "JSR 12~<f> 1234567890^ 4000000000^-alt"})
    CHECK(roundTripNode(Line) == Line);
  CHECK(roundTripNode("ATOMICRMWI 1^ 1^ 4~ <b>{wd singlethread openmp} 1^") ==
        "ATOMICRMWI 1^ 1^ 4~ <b> 2 1^");
  CHECK(roundTripNode("ACCPCOPYIN 1^ 1^ 1^ 0~") ==
        "ACCPCOPYIN 1^ 1^ 1^ 0~ 255");
}

TEST_CASE("links that the dump does not print are not null links") {
  CHECK(collectFindings(
            "3 HFADD\n4 X87ADD\n5 FLOAT128ADD\n6 FLOAT128ADD 5^ 5^\n"
            "7 ACON 11~<x,0>\n8 STHP 7^ 2~ <x> 9\n9 DFRHP 1^") == Findings{});
}

TEST_CASE("the compiler's messages are removed from node lines") {
  const std::string Message = "F90-S-0000-Internal compiler error. dump_ili: "
                              "ir link exp      10  (a>b.f90: 5)\n";
  CHECK(roundTripNode("DAIR " + Message + Message + "  1^ ir( 5) " + Message +
                      " 1^") == "DAIR 1^ ir( 5) 1^");
  CHECK(roundTripNode("ST 1^ 1^ 2~ <x>" + Message + "   ?? ") ==
        "ST 1^ 1^ 2~ <x> 255");
}

TEST_CASE("the uninitialized bytes printed for a quad constant are ignored") {
  for (const std::string Bytes :
       {"\"a>", "\x01\xFF>>", "a\n7 b", "\n", "F90-I-0000-getprint\n"}) {
    CHECK(roundTripNode("QCON 332~<" + Bytes + ">") == "QCON 332~<>");
    CHECK(roundTripNode("ACON 333~<" + Bytes + ",0>").substr(0, 9) ==
          "ACON 333~");
  }
}

TEST_CASE("a routine with ENTRY is read once, from its first block") {
  const std::string Dump = readBugDump("entry-gtid-uninitialised");
  withRoutine(Dump, [](const DumpRoutine &Parsed) {
    CHECK(str(Parsed.IR.Header.RoutineName) == "front");
    CHECK(Parsed.IR.Blocks.size() == 10);
  });

  // The final dump starts at the last entry, so labels may be missing.
  const std::string Tail =
      replaceAll(replaceAll(expandShorthand(getExample(Rule::BranchTarget)),
                            "***** BIHs for Function \"example\" *****",
                            "--- ROUTINE example (sptr# 10) ---"),
                 "Block 1,", "Block 6,");
  CHECK(collectDumpFindings(Tail) == Findings{});
  CHECK(collectDumpFindings(replaceAll(Tail, "Block 6,", "Block 1,")) ==
        Findings{"branch-target 4:3"});
}

TEST_CASE("the block that gsmove removal prints is skipped") {
  const std::string Dump = expandShorthand("> 3 NOP");
  CHECK(
      collectDumpFindings(replaceAll(Dump, "F90 SCHEDULER",
                                     "***** After remove gsmove *****\n"
                                     "Block 2, flags: FT\n  5  90^  flags: ST\n"
                                     "F90 SCHEDULER")) == Findings{});
}

TEST_CASE("a dump that is truncated anywhere in its routine is rejected") {
  const std::string Dump = readFile(getInputPath("forms/expander.qdbg"));
  const size_t First = Dump.find("sample\"");
  const size_t Last = Dump.rfind("sample>") + 6;
  const std::string NextRoutine = expandShorthand(getExample(Rule::LinkKind));
  for (size_t Length = First; Length <= Last; ++Length) {
    CAPTURE(Length);
    const Findings Actual =
        collectDumpFindings(Dump.substr(0, Length) + "\n" + NextRoutine);
    REQUIRE(Actual.size() == 2);
    REQUIRE(contains(Actual[0], "problem"));
    REQUIRE(Actual[1] == "link-kind 4:1");
    REQUIRE(isRejected(Dump.substr(0, Length)));
  }
}

TEST_CASE("damage that loses facts is rejected") {
  const std::string Dump = readFile(getInputPath("forms/expander.qdbg"));
  const std::string Other = readBugDump("scale-reversed-conversion");
  CHECK(isRejected(replaceAll(Dump, "<x[i]>     11\n", "<x[i]>\n")));
  CHECK(isRejected(replaceAll(Dump, "<n>    wd \n", "<n>    w\n")));
  CHECK(isRejected(
      replaceAll(Dump, "34   DMUL           18^    33^", "34   DM")));
  CHECK(isRejected(replaceAll(Dump, "34   DMUL           18^    33^\n", "")));
  CHECK(isRejected(replaceAll(Dump, "7     43^  flags: ST", "7     4")));
  CHECK(isRejected(replaceAll(Dump, "7     43^  flags: ST", "7")));
  CHECK(isRejected(replaceAll(Dump, "ZT HEAD", "ZT HE")));
  CHECK(isRejected(replaceAll(Dump, "***** BIHs for", "")));
  CHECK(isRejected(Dump.substr(Dump.find("34   DMUL")) + Other));

  // Insert another compiler's output before each line in turn.
  for (size_t Offset = Dump.find("\nBlock"); Offset < Dump.find("\n84 ");
       Offset = Dump.find('\n', Offset + 1))
    for (const size_t From : {size_t{0}, Other.find("\n5 ") + 1}) {
      CAPTURE(Offset, From);
      const std::string Interleaved = Dump.substr(0, Offset + 1) +
                                      Other.substr(From) +
                                      Dump.substr(Offset + 1);
      // If the node numbers happen to continue, only the links are wrong.
      if (From != 0 && Dump.compare(Offset, 3, "\n5 ") == 0)
        REQUIRE_FALSE(collectDumpFindings(Interleaved).empty());
      else
        REQUIRE(isRejected(Interleaved));
    }
}

TEST_CASE("one line of another compile never gives a finding") {
  const std::string Dump = readFile(getInputPath("forms/stderr-both.ili"));
  std::istringstream Other(readBugDump("do-loop-head-flag-missing"));
  for (std::string Foreign; std::getline(Other, Foreign);)
    for (size_t Offset = Dump.find('\n'); Offset != std::string::npos;
         Offset = Dump.find('\n', Offset + 1)) {
      CAPTURE(Foreign, Offset);
      for (const std::string &Actual : collectDumpFindings(
               Dump.substr(0, Offset + 1) + Foreign + Dump.substr(Offset)))
        REQUIRE(contains(Actual, "problem"));
    }
}

TEST_CASE("invisible characters are named as the cause") {
  const std::string Dump = readFile(getInputPath("forms/expander.qdbg"));
  const auto ReportsCause = [&](const char *From, const char *To,
                                const char *Cause) {
    return contains(roundTrip(replaceAll(Dump, From, To)), Cause);
  };
  CHECK(ReportsCause(" ", "\xC2\xA0", "no-break spaces"));
  CHECK(ReportsCause("^ ", "^\xC2\xA0", "no-break spaces"));
  CHECK(ReportsCause("\n2 ", "\n2\xC2\xA0", "no-break spaces"));
  CHECK(ReportsCause("ENTRY", "\x1B[31mENTRY\x1B[0m", "color codes"));
  CHECK(ReportsCause("Area", "\x1B[31mArea\x1B[0m", "color codes"));
  CHECK(ReportsCause("Block     2", "\x1B[32mBlock     2", "color codes"));
  CHECK(ReportsCause("Block     2", "Block\xC2\xA0    2", "no-break spaces"));
  CHECK(ReportsCause("\n2 ", "\n2x", "damaged after its number"));
  // The compiler's message puts a line between the damage and its effect.
  CHECK(contains(
      roundTrip(replaceAll(readFile(getProjectPath("examples/bessel.ili")),
                           "10   DAIR",
                           "10\xC2\xA0"
                           "DAIR")),
      "no-break spaces"));
  CHECK(roundTrip("\x1B[32mBuilding\x1B[0m\n" + Dump) == roundTrip(Dump));
}

TEST_CASE("a snapshot must be complete, and of a known version") {
  const std::string Snapshot = expandShorthand("symbol 11 label\n> 3 NOP");
  REQUIRE_FALSE(isRejected(Snapshot));
  CHECK(isRejected(replaceAll(Snapshot, "version 3", "version 4")));
  CHECK(isRejected(replaceAll(Snapshot, "11 label", "11 lab")));
  CHECK(isRejected(
      replaceAll(Snapshot, "***** End of ILI Snapshot *****\n", "")));
}

TEST_CASE("a snapshot's signatures override the built-in ones") {
  const std::string Fork = "opcode NULL other lnk - stc\n"
                           "opcode ENTRY other trm - sym\n"
                           "opcode EXIT other trm - sym\n"
                           "opcode ICON cons ir - sym\n"
                           "opcode WARP other trm - irlnk\n"
                           "3 ICON 11~<1>\n"
                           "> 4 WARP 3^";
  CHECK(collectFindings(Fork) == Findings{});
  CHECK(collectFindings(replaceAll(Fork, "irlnk", "krlnk")) ==
        Findings{"link-kind 4:1"});
}

} // namespace ili::test
