#include "Support/Files.h"
#include "Support/Findings.h"
#include "ili/Dump/Writer.h"

#include <set>
#include <sstream>

namespace ili::test {
namespace {

constexpr std::array Targets = {Target::X86_64, Target::AArch64,
                                Target::PPC64LE, Target::RISCV64};

/// Returns one opcode for each result kind, and ACCLDSYM, which has every kind.
std::vector<Op> getOpcodeOfEachKind(const OpcodeTable &Table) {
  std::vector<Op> Samples{Op::ACCLDSYM};
  std::set<Kind> Seen;
  for (uint32_t Number = 1; Number < Table.Count; ++Number) {
    const OpcodeInfo &Row = Table.Rows[Number];
    if (Row.isValid() && Row.ResultKinds == makeMask(Row.Declared.Result) &&
        Seen.insert(Row.Declared.Result).second)
      Samples.push_back(Row.Opcode);
  }
  return Samples;
}

/// Returns the rule that the link violates according to the signatures alone.
std::optional<Rule> getExpectedRule(Kind Expected, const OpcodeInfo &Actual) {
  if (Actual.Opcode == Op::ACCLDSYM)
    return std::nullopt;
  if (Expected != Kind::Structural)
    return Actual.Declared.Result != Expected ? std::optional(Rule::LinkKind)
                                              : std::nullopt;
  return Actual.Declared.Result == Kind::Terminal
             ? std::optional(Rule::LinkNotTerminal)
             : std::nullopt;
}

std::optional<Rule> findLinkRule(const Result &Outcome, NodeId User,
                                 unsigned Operand) {
  for (const Finding &F : Outcome.Findings)
    if (F.Location.Node == User && F.Location.Operand == Operand &&
        (F.RuleId == Rule::LinkKind || F.RuleId == Rule::LinkNotTerminal))
      return F.RuleId;
  return std::nullopt;
}

} // namespace

TEST_CASE("every link of every opcode takes exactly its kind", "[link-kind]") {
  const Target T = GENERATE(Targets[0], Targets[1], Targets[2], Targets[3]);
  const OpcodeTable &Table = getBuiltinOpcodes(T);
  const std::vector<Op> Samples = getOpcodeOfEachKind(Table);
  REQUIRE(Samples.size() >= 11);
  Verifier Checks;
  Store IR;
  Findings Mismatches;
  size_t CaseCount = 0;
  for (uint32_t Number = 1; Number < Table.Count; ++Number)
    for (const unsigned Operand : OperandRange(Table.Rows[Number].LinkMask))
      for (const Op Sample : Samples) {
        IR.clear();
        IR.Header.Opcodes = Table;
        const NodeId OperandId = IR.addNode(Sample);
        const NodeId User = IR.addNode(Table.Rows[Number].Opcode);
        IR.Nodes[User].Operands[Operand - 1] = static_cast<int32_t>(OperandId);
        const OpcodeInfo &Actual = Table.Rows[static_cast<uint32_t>(Sample)];
        const auto Expected = getExpectedRule(
            Table.Rows[Number].getOperand(Operand).ValueKind, Actual);
        // The shallow check and the deep walk traverse links separately.
        for (const Level Depth : {Level::Shallow, Level::Deep})
          if (findLinkRule(Checks.verifyNode(IR.view(), User, Depth), User,
                           Operand) != Expected)
            Mismatches.push_back(std::string(Table.Rows[Number].getName()) +
                                 ":" + std::to_string(Operand) + " of " +
                                 std::string(Actual.getName()));
        ++CaseCount;
      }
  CHECK(Mismatches == Findings{});
  CHECK(CaseCount > 10000);
}

TEST_CASE("without a target, any target's signature is accepted") {
  Store IR;
  const NodeId End = IR.addNode(Op::Null);
  const NodeId Quad = IR.addNode(Op::QCON, {2});
  const NodeId OfQuad = IR.addNode(Op::ARGQP, {Quad, End});
  const NodeId OfDouble =
      IR.addNode(Op::ARGQP, {IR.addNode(Op::DCON, {3}), End});
  const auto Check = [&](Target T, NodeId Id) {
    IR.Header.Opcodes = getBuiltinOpcodes(T);
    return formatFindings(IR.view(), Verifier().verifyNode(IR.view(), Id));
  };
  CHECK(Check(Target::Any, OfQuad) == Findings{});
  CHECK(Check(Target::Any, OfDouble) == Findings{});
  CHECK(Check(Target::AArch64, OfDouble) == Findings{"link-kind 5:1"});
  CHECK(Check(Target::X86_64, OfQuad) == Findings{"opcode-valid 2"});
}

TEST_CASE("an opcode table round-trips through its text form") {
  const std::string Written =
      writeOpcodeTable(getBuiltinOpcodes(Target::X86_64));
  OpcodeTableBuilder Builder;
  REQUIRE_FALSE(
      readOpcodeTable(Written + expandShorthand("phase expand"), Builder));
  CHECK(Builder.getTable().Count == 1040);
  CHECK(writeOpcodeTable(Builder.getTable()) == Written);
  CHECK(readOpcodeTable(Written, Builder));
  CHECK(readOpcodeTable(replaceAll(Written, " arlnk nme", " whatlnk nme"),
                        Builder));
}

TEST_CASE("the tables agree with the measured signatures", "[shared]") {
  const fs::path Path = getProjectPath("../shared/opcodes.tsv");
  REQUIRE(fs::exists(Path));
  for (const Target T : Targets) {
    std::istringstream Lines(readFile(Path));
    std::multiset<std::string> Expected;
    for (std::string Name, TargetNames, Rest;
         std::getline(Lines, Name, '\t') &&
         std::getline(Lines, TargetNames, '\t') && std::getline(Lines, Rest);) {
      Rest = replaceAll(Rest, "\t", " ");
      Rest.erase(Rest.find_last_not_of(' ') + 1);
      if (TargetNames == "all" || contains(TargetNames, getSpelling(T)))
        Expected.insert(std::string("opcode ").append(Name).append(" ") + Rest);
    }
    std::istringstream Written(writeOpcodeTable(getBuiltinOpcodes(T)));
    std::multiset<std::string> Actual;
    for (std::string Line; std::getline(Written, Line);)
      if (Line[0] != '*')
        Actual.insert(Line);
    CHECK((Actual == Expected));
  }
}

} // namespace ili::test
