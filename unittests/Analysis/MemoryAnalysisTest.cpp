#include "Analysis/MemoryAnalysis.h"

#include "Analysis/MemoryProgram.h"

#include <llvm/ADT/STLExtras.h>

#include <random>
#include <set>

namespace ili::test {
namespace {

/// One labelled instruction of a random program.
struct RandomInstruction {
  enum OpcodeKind { Define, Copy, Add, Call, Test, Branch, Jump, KindCount };
  unsigned Kind;
  unsigned Target;
  unsigned Left;
  unsigned Right;
  unsigned Label;
};

/// The reference: a dense analysis. Returns, for each instruction, the mask of
/// the variables that are initialised on some path; -1 if it is unreachable.
std::vector<int>
computeInitialisedMasks(const std::vector<RandomInstruction> &Program) {
  std::vector<int> Masks(Program.size() + 1, -1);
  Masks[0] = 0;
  for (std::vector<int> Previous; Previous != Masks;) {
    Previous = Masks;
    for (size_t Index = 0; Index < Program.size(); ++Index) {
      const auto &[Kind, Target, Left, Right, Label] = Program[Index];
      int Mask = Masks[Index];
      if (Mask < 0)
        continue;
      if (Kind == RandomInstruction::Define || Kind == RandomInstruction::Call)
        Mask |= 1 << Target;
      else if (Kind == RandomInstruction::Copy ||
               Kind == RandomInstruction::Add)
        Mask = (Mask & ~(1 << Target)) | (Mask >> Left & Mask >> Right & 1)
                                             << Target;
      if (Kind != RandomInstruction::Jump)
        Masks[Index + 1] = std::max(Masks[Index + 1], 0) | Mask;
      if (Kind >= RandomInstruction::Test)
        Masks[Label] = std::max(Masks[Label], 0) | Mask;
    }
  }
  return Masks;
}

/// Returns the analysis's work for the shape that makes a search for each
/// variable quadratic: \p Count arrays that are allocated in both arms of an
/// IF, and are used after 10 * \p Count calls that may return.
size_t measureWork(unsigned Count) {
  MemoryProgram Program;
  const auto AllocateAll = [&] {
    for (unsigned Index = 0; Index < Count; ++Index) {
      const std::string Bound = "z_b_" + std::to_string(Index);
      Program.addStore(Program.addUnknown(), Program.addAddress(Bound));
      Program.addAllocation("p" + std::to_string(Index), Bound);
      Program.addBranchIfZero(Program.addUnknown(), 0);
    }
  };
  Program.addBranchIfZero(Program.addUnknown(), 1);
  AllocateAll();
  Program.addBranch("JMP", 2);
  Program.addLabel(1);
  AllocateAll();
  Program.addLabel(2);
  for (unsigned Index = 0; Index < 10 * Count; ++Index) {
    Program.addBranchIfZero(Program.addUnknown(), Index + 3);
    Program.addCall("update", {});
    Program.addLabel(Index + 3);
  }
  for (unsigned Index = 0; Index < Count; ++Index)
    Program.addStore(
        Program.addLoad(Program.addAddress("z_b_" + std::to_string(Index))),
        Program.addPointerLoad("p" + std::to_string(Index)));
  Program.addLabel(0);

  size_t Work = 0;
  withRoutine(expandShorthand(Program.getShorthand()),
              [&](const DumpRoutine &Dump) {
                const View V = Dump.IR.view();
                const Routine R(V);
                const auto &Analysis = R.getAnalysis<MemoryAnalysis>();
                CHECK(Analysis.faults().empty());
                Work = Analysis.getWorkCount();
              });
  return Work;
}

} // namespace

TEST_CASE("the memory analysis agrees with a dense data-flow analysis",
          "[memory]") {
  constexpr unsigned VariableCount = 10;
  unsigned FaultyCount = 0;
  constexpr unsigned SeedCount = 300;
  for (unsigned Seed = 0; Seed < SeedCount; ++Seed) {
    std::mt19937 Random(Seed);
    const auto Pick = [&](size_t Count) {
      return static_cast<unsigned>(Random() % Count);
    };
    std::vector<RandomInstruction> Instructions(4 + Pick(24));
    const unsigned UsedCount = 1 + Pick(VariableCount);
    MemoryProgram Program;
    const auto AddAddress = [&](unsigned Variable) {
      return Program.addAddress("z_i_" + std::to_string(Variable));
    };
    std::map<NodeId, size_t> Tests;
    for (size_t Index = 0; Index < Instructions.size(); ++Index) {
      RandomInstruction &Current = Instructions[Index];
      Current = {Pick(RandomInstruction::KindCount), Pick(UsedCount),
                 Pick(UsedCount), Pick(UsedCount), Pick(Instructions.size())};
      Program.addLabel(static_cast<unsigned>(Index));
      const MemoryProgram::Link Target = AddAddress(Current.Target);
      const MemoryProgram::Link Left =
          Program.addLoad(AddAddress(Current.Left));
      const MemoryProgram::Link Right =
          Program.addLoad(AddAddress(Current.Right));
      switch (Current.Kind) {
      case RandomInstruction::Define:
        Program.addStore(Program.addUnknown(), Target);
        break;
      case RandomInstruction::Copy:
        Current.Right = Current.Left;
        Program.addStore(Left, Target);
        break;
      case RandomInstruction::Add:
        Program.addStore(
            Program.addNode(("KADD " + Left).append(" ").append(Right)),
            Target);
        break;
      case RandomInstruction::Call:
        Program.addCall("define", {Target});
        break;
      case RandomInstruction::Test:
        Tests[std::stoi(Program.addBranchIfZero(Left, Current.Label))] = Index;
        break;
      case RandomInstruction::Branch:
        Program.addBranchIfZero(Program.addUnknown(), Current.Label);
        break;
      default:
        Program.addBranch("JMP", Current.Label);
      }
    }

    const std::vector<int> Masks = computeInitialisedMasks(Instructions);
    std::set<NodeId> Expected;
    for (const auto &[Branch, Index] : Tests)
      if ((Masks[Index] >> Instructions[Index].Left & 1) == 0)
        Expected.insert(Branch);
    std::set<NodeId> Actual;
    withRoutine(expandShorthand(Program.getShorthand()),
                [&](const DumpRoutine &Dump) {
                  const View V = Dump.IR.view();
                  const Routine R(V);
                  for (const MemoryFault &Fault :
                       R.getAnalysis<MemoryAnalysis>().faults())
                    if (Fault.Use.affectsBehavior())
                      Actual.insert(Fault.Use.Location.Node);
                });
    CAPTURE(Seed, Expected, Actual);
    REQUIRE(std::includes(Expected.begin(), Expected.end(), Actual.begin(),
                          Actual.end()));
    // A read gives one fault, so only the first use must be reported. A callee
    // may retain an address and store through it in a later call, which the
    // reference ignores.
    if (llvm::none_of(Instructions, [](const RandomInstruction &Current) {
          return Current.Kind == RandomInstruction::Call;
        }))
      REQUIRE((Expected.empty() || Actual.count(*Expected.begin()) != 0));
    FaultyCount += Actual.empty() ? 0 : 1;
  }
  CHECK(FaultyCount > SeedCount / 10);
  CHECK(FaultyCount < SeedCount - SeedCount / 10);
}

TEST_CASE("persistent arrays agree with vectors", "[memory]") {
  const uint32_t Size = GENERATE(1, 8, 9, 600);
  std::mt19937 Random(Size);
  PersistentArrays Arrays;
  Arrays.reset(Size);
  std::vector<PersistentArrays::Handle> Handles{0};
  std::vector<std::vector<uint32_t>> Expected{std::vector<uint32_t>(Size)};
  for (unsigned Step = 0; Step < 200; ++Step) {
    const size_t Left = Random() % Handles.size();
    const size_t Right = Random() % Handles.size();
    std::vector<uint32_t> Elements = Expected[Left];
    PersistentArrays::Handle Array = Handles[Left];
    if (Random() % 2 == 0) {
      Array = Arrays.merge(Array, Handles[Right], std::bit_or<>());
      for (uint32_t Index = 0; Index < Size; ++Index)
        Elements[Index] |= Expected[Right][Index];
      REQUIRE((Array == Handles[Left]) == (Elements == Expected[Left]));
    } else {
      for (unsigned Count = 0; Count < 3; ++Count) {
        const auto Index = static_cast<uint32_t>(Random() % Size);
        Elements[Index] = Random() % 8;
        Arrays.set(Array, Index, Elements[Index]);
      }
      Arrays.freeze();
    }
    Handles.push_back(Array);
    Expected.push_back(Elements);
  }
  std::vector<std::vector<uint32_t>> Actual(Handles.size());
  for (size_t Version = 0; Version < Handles.size(); ++Version)
    for (uint32_t Index = 0; Index < Size; ++Index)
      Actual[Version].push_back(Arrays.get(Handles[Version], Index));
  CHECK(Actual == Expected);
}

TEST_CASE("the memory analysis takes near-linear time", "[large]") {
  const size_t SmallWork = measureWork(300);
  CHECK(SmallWork > 300);
  // The depth of the radix trees adds a logarithmic factor.
  CHECK(measureWork(3000) < 15 * SmallWork);
}

} // namespace ili::test
