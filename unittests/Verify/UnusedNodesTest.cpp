// Nodes that no statement uses do not affect the findings on other nodes.
#include "Support/Files.h"
#include "Support/Findings.h"

#include <random>

namespace ili::test {
namespace {

NodeId pickRandomNode(const Store &IR, std::mt19937 &Random) {
  return static_cast<NodeId>(1 + Random() % (IR.Nodes.size() - 1));
}

/// Overwrites one field of node \p Id with that of a random node.
void corruptNode(Store &IR, NodeId Id, std::mt19937 &Random) {
  const NodeRecord Other = IR.Nodes[pickRandomNode(IR, Random)];
  NodeRecord &Target = IR.Nodes[Id];
  const size_t Index = Random() % AltOperand;
  if (Random() % 4 == 0)
    Target.Opcode = Other.Opcode;
  else
    Target.Operands[Index] = Other.Operands[Index];
}

/// Adds a copy of a random node, with the same links and random other operands.
void addUnusedCopy(Store &IR, std::mt19937 &Random) {
  NodeRecord Copy = IR.Nodes[pickRandomNode(IR, Random)];
  const unsigned LinkMask =
      getOpcodeInfo(IR.Header.Opcodes, Copy.Opcode).LinkMask;
  for (unsigned Index = 0; Index < MaxOperands; ++Index)
    if ((LinkMask & makeMask(Index)) == 0 && Random() % 2 == 0)
      Copy.Operands[Index] =
          IR.Nodes[pickRandomNode(IR, Random)].Operands[Index];
  IR.Nodes.push_back(Copy);
}

bool hasLinkFinding(const Findings &Actual) {
  return std::any_of(Actual.begin(), Actual.end(), [](const std::string &Line) {
    return contains(Line, "link-");
  });
}

} // namespace

TEST_CASE("unused nodes with valid links change no finding") {
  std::mt19937 Random(4);
  unsigned RoundsWithFindings = 0;
  const auto Check = [&](const DumpRoutine &Parsed) {
    Store &IR = Parsed.IR;
    const std::vector<NodeRecord> Original = IR.Nodes;
    for (unsigned Round = 0; Round < 300; ++Round) {
      IR.Nodes = Original;
      corruptNode(IR, pickRandomNode(IR, Random), Random);
      const Findings Before = collectFindings(IR);
      // A copy would have the invalid link too.
      if (hasLinkFinding(Before))
        continue;
      for (unsigned Added = 0; Added < 40; ++Added)
        addUnusedCopy(IR, Random);
      CAPTURE(str(IR.Header.RoutineName), Round);
      CHECK(collectFindings(IR) == Before);
      RoundsWithFindings += Before.empty() ? 0 : 1;
    }
  };
  for (const char *Name :
       {"programs/kernels.ili", "programs/kernels.snapshot.ili"})
    Reader().read(DumpText(readFile(getInputPath(Name))), Check, {});
  CHECK(RoundsWithFindings > 100);
}

TEST_CASE("an unused node hides no finding") {
  // If they were used, the ARGAR would make the temporary escape, and the ST
  // would write the upper half of the variable.
  CHECK(collectFindings(getExample(Rule::TempInit) + "\n6 ARGAR 3^ 1^ 0") ==
        Findings{"temp-init 4"});
  CHECK(collectFindings(getExample(Rule::VariableWidth) +
                        "\n"
                        "8 ACON 13~<flag,4>\n"
                        "9 ST 3^ 8^ 2~ <flag> wd") ==
        Findings{"variable-width 5"});
  // The unused load has a size that memory-size would reject.
  CHECK(collectFindings("3 ACON 11~<_V_flag,0>\n"
                        "4 ACON 12~<flag,0>\n"
                        "5 LD 3^ 3~ <_V_flag> wd\n"
                        "6 LD 4^ 2~ <flag> db\n"
                        "> 7 ST 5^ 4^ 2~ <flag> wd\n"
                        "8 LDKR 4^ 2~ <flag> i8\n"
                        "> 9 FREEKR 8^") == Findings{"variable-width 7"});
}

TEST_CASE("a call that an alternate replaces is not yet executed") {
  CHECK(collectFindings("3 JSR 11~<next> 1^\n"
                        "4 DFRIR 3^ ir( 1)\n"
                        "5 ICON 12~<1>\n"
                        "6 IADD 4^ 5^ 5^-alt\n"
                        "> 7 FREEIR 6^\n"
                        "> 3^\n"
                        "> 3^") == Findings{"side-effect-once 3"});
}

} // namespace ili::test
