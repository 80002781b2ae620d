// Times each entry point and level of the library, on routines of three sizes.
#include "ili/Dump/Shorthand.h"
#include "ili/Dump/Writer.h"
#include "ili/Verify/Verifier.h"

#include <benchmark/benchmark.h>

using namespace ili;

namespace {

/// Returns \p Count blocks that each add to a variable, and may skip the next.
std::string makeDump(int64_t Count) {
  std::string Shorthand = "3 ACON 11~<x,0>\n4 LD 3^ 2~ <x> wd\n";
  int64_t Id = 5;
  const auto Link = [&](int64_t Distance) {
    return std::to_string(Id - Distance) + "^ ";
  };
  const auto Add = [&](const char *Prefix, const std::string &Rest) {
    Shorthand += Prefix + std::to_string(Id++) + " " + Rest + "\n";
  };
  const auto Label = [](int64_t Block) { return std::to_string(100 + Block); };
  for (int64_t Block = 0; Block < Count; ++Block) {
    Shorthand += "Block " + Label(Block) + ", line: 1, label: " + Label(Block) +
                 ", assn: 0, fih: 1, flags: FT\n";
    Add("", "ICON " + Label(Count + Block) + "~<" + Label(Block) + ">");
    Add("", "IADD 4^ " + Link(1));
    Add("> ", "ST " + Link(1) + "3^ 2~ <x> wd");
    if (Block + 2 < Count)
      Add("> ", "ICJMPZ " + Link(2) + "eq " + Label(Block + 2) + "~<%L>");
  }
  return expandShorthand(Shorthand);
}

/// Times \p Run on a routine whose block count is the first benchmark argument.
template <class Function>
void timeOnRoutine(benchmark::State &State, Function Run) {
  const DumpText Text(makeDump(State.range(0)));
  Reader().read(
      Text,
      [&](const DumpRoutine &Parsed) {
        const View IR = Parsed.IR.view();
        Verifier Checker;
        if (!Checker.verifyRoutine(IR).Findings.empty())
          return State.SkipWithError("the routine has findings");
        while (State.KeepRunning())
          benchmark::DoNotOptimize(Run(Checker, IR));
      },
      [&](uint32_t, const std::string &Message) {
        State.SkipWithError(Message.c_str());
      });
}

template <auto EntryPoint> void timeEntryPoint(benchmark::State &State) {
  timeOnRoutine(State, [&](Verifier &Checker, const View &IR) {
    // Number 7 is a store among the nodes, and an ordinary statement and block.
    return (Checker.*EntryPoint)(IR, 7, static_cast<Level>(State.range(1)));
  });
}

void timeRoutine(benchmark::State &State) {
  timeOnRoutine(State, [&](Verifier &Checker, const View &IR) {
    return Checker.verifyRoutine(IR, static_cast<Level>(State.range(1)));
  });
}

void timeSnapshot(benchmark::State &State) {
  timeOnRoutine(
      State, [](Verifier &, const View &IR) { return writeSnapshot(IR, {}); });
}

void addLevelArguments(benchmark::internal::Benchmark *Benchmark) {
  Benchmark->ArgNames({"blocks", "level"})
      ->ArgsProduct({{10, 10'000, 100'000}, {0, 1, 2, 3}});
}

BENCHMARK_TEMPLATE(timeEntryPoint, &Verifier::verifyNode)
    ->Apply(addLevelArguments);
BENCHMARK_TEMPLATE(timeEntryPoint, &Verifier::verifyStatement)
    ->Apply(addLevelArguments);
BENCHMARK_TEMPLATE(timeEntryPoint, &Verifier::verifyBlock)
    ->Apply(addLevelArguments);
BENCHMARK(timeRoutine)->Apply(addLevelArguments);
BENCHMARK(timeSnapshot)->Arg(10)->Arg(10'000)->Arg(100'000);

} // namespace
