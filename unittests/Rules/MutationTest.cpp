#include "Rules/Mutations.h"
#include "Support/Files.h"
#include "Support/Findings.h"
#include "ili/Dump/Writer.h"
#include "ili/Report/Diagnostic.h"

#include <random>
#include <set>
#include <sstream>

namespace ili::test {
namespace {

/// Without its signatures a snapshot uses the built-in table, to which the
/// mutations can add nodes.
std::string removeOpcodeLines(const std::string &Snapshot) {
  std::istringstream Lines(Snapshot);
  std::string Out;
  for (std::string Line; std::getline(Lines, Line);)
    if (Line.rfind("opcode ", 0) != 0)
      Out.append(Line) += '\n';
  return Out;
}

std::vector<MutationSite> collectSites(Store &IR, const View &IRView) {
  std::vector<MutationSite> Sites;
  std::vector<bool> IsVisited(IR.Nodes.size());
  for (BlockId Block = 1; Block < IR.Blocks.size(); ++Block)
    for (StatementId Statement = IR.Blocks[Block].First; Statement != 0;
         Statement = IR.Statements[Statement].List.Next)
      for (std::vector<NodeId> Worklist{IR.Statements[Statement].Root};
           !Worklist.empty();) {
        const Node N(IRView, Worklist.back());
        Worklist.pop_back();
        if (IsVisited[N.getId()])
          continue;
        IsVisited[N.getId()] = true;
        Sites.push_back({IR, N, Statement, Block});
        for (const unsigned Operand : OperandRange(N.getLinkMask()))
          Worklist.push_back(N.getLinkId(Operand));
      }
  return Sites;
}

std::multiset<std::string> collectMessages(const View &IR) {
  std::multiset<std::string> Messages;
  for (const Finding &F : Verifier().verifyRoutine(IR).Findings)
    Messages.insert(describe(IR, F).Message);
  return Messages;
}

/// Applies \p M at a random site, or returns false if it applies to none. No
/// other rule in \p MutatedRules may report a finding, unless \p M allows it.
bool injectAndCheck(const Mutation &M, const std::set<Rule> &MutatedRules,
                    Store &IR, std::mt19937 &Random) {
  // The sites point into these arrays, which must not be reallocated.
  IR.Nodes.reserve(IR.Nodes.size() + 8);
  IR.Statements.reserve(IR.Statements.size() + 8);
  const View Before = IR.view();
  const std::vector<MutationSite> Sites = collectSites(IR, Before);
  const size_t Start = Random() % Sites.size();
  for (size_t Step = 0; Step < Sites.size(); ++Step) {
    const MutationSite &Site = Sites[(Start + Step) % Sites.size()];
    if (!M.InjectFault(Site))
      continue;
    // The bridge has translated only the original.
    IR.Header.WasTranslated = false;
    const View After = IR.view();
    const Result Outcome = Verifier().verifyRoutine(After);
    CAPTURE(str(After.RoutineName), Site.N.getId(),
            formatFindings(After, Outcome));
    CHECK(std::any_of(
        Outcome.Findings.begin(), Outcome.Findings.end(),
        [&](const Finding &F) { return F.RuleId == M.ExpectedRule; }));
    for (const Finding &F : Outcome.Findings) {
      CAPTURE(getRuleInfo(F.RuleId).Id);
      CHECK((F.RuleId == M.ExpectedRule ||
             M.AllowedRules.count(F.RuleId) != 0 ||
             MutatedRules.count(F.RuleId) == 0));
    }
    // A snapshot preserves every fact that a rule uses, even of invalid IR.
    withRoutine(writeSnapshot(After, {}), [&](const DumpRoutine &Copy) {
      CHECK(collectMessages(Copy.IR.view()) == collectMessages(After));
    });
    return true;
  }
  return false;
}

} // namespace

TEST_CASE("each injected fault is reported, also from a snapshot") {
  const std::string Dump = readFile(getInputPath("programs/kernels.ili"));
  const std::string Snapshot = removeOpcodeLines(
      readFile(getInputPath("programs/kernels.snapshot.ili")));
  REQUIRE(collectDumpFindings(Dump + Snapshot) == Findings{});

  const std::vector<Mutation> Mutations = getMutations();
  std::set<Rule> MutatedRules;
  for (const Mutation &M : Mutations)
    MutatedRules.insert(M.ExpectedRule);
  for (const Mutation &M : Mutations) {
    CAPTURE(getRuleInfo(M.ExpectedRule).Id);
    bool IsInjected = false;
    for (unsigned Seed = 0; Seed < 6; ++Seed) {
      std::mt19937 Random(Seed);
      Reader().read(DumpText(M.NeedsSnapshot ? Snapshot : Dump),
                    [&](const DumpRoutine &Parsed) {
                      IsInjected |=
                          injectAndCheck(M, MutatedRules, Parsed.IR, Random);
                    },
                    {});
    }
    CHECK(IsInjected);
  }
}

} // namespace ili::test
