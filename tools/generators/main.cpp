// ili-expressions: tests the evaluator and Flang's simplifier against each
// other. See docs/rewrites.md.
#include "Comparison.h"
#include "Generator.h"

#include <CLI/CLI.hpp>

int main(int ArgumentCount, char **Arguments) {
  CLI::App Command("Writes random Fortran expressions, and compares what they "
                   "compute with what the evaluator says.");
  Command.require_subcommand(1);

  ili::GeneratorOptions Options;
  CLI::App *Generate =
      Command.add_subcommand("generate", "Print routines of expressions");
  Generate->add_option("--seed", Options.Seed);
  Generate->add_option("--routines", Options.RoutineCount);
  Generate
      ->add_option("--statements", Options.StatementsPerRoutine,
                   "Statements per routine")
      ->check(CLI::Range(1, 9999));
  Generate->add_flag("--quads", Options.HasQuads, "Use REAL(16) too");

  std::string Snapshot;
  std::string Library;
  ili::EvaluationMode Mode;
  unsigned Runs = 100;
  CLI::App *Compare = Command.add_subcommand(
      "compare", "Run generated routines, compiled and in the evaluator");
  Compare->add_option("snapshot", Snapshot, "A snapshot written by -x 160 10")
      ->required()
      ->check(CLI::ExistingFile);
  Compare->add_option("library", Library, "The routines, as a shared library")
      ->required()
      ->check(CLI::ExistingFile);
  Compare->add_flag("--ieee", Mode.IsIeee, "They were compiled with -ieee 1");
  Compare->add_option("--runs", Runs, "Runs per routine");

  CLI11_PARSE(Command, ArgumentCount, Arguments);
  if (Compare->parsed())
    return ili::compareWithExecution(Snapshot, Library, Mode, Runs);
  std::cout << ili::generateFortran(Options) << std::flush;
  return std::cout ? 0 : 2;
}
