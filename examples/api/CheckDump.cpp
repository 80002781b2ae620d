// Reads a dump from standard input, counts each routine's stores, and verifies
// it. It is linked with ForkRules.cpp, whose rule then runs beside the others.
#include <ili/Analysis/Routine.h>
#include <ili/Dump/Reader.h>
#include <ili/Report/Report.h>
#include <ili/Verify/Verifier.h>

#include <iostream>
#include <sstream>

using namespace ili;

static unsigned countStores(const Routine &R) {
  unsigned StoreCount = 0;
  for (const Block &B : R.blocks())
    for (const Statement &Stmt : B.statements())
      StoreCount += Stmt.root().role() == Role::Store ? 1 : 0;
  return StoreCount;
}

int main() {
  std::ostringstream Input;
  Input << std::cin.rdbuf();

  int Status = 0;
  Verifier Checker;
  const auto Check = [&](const DumpRoutine &Parsed) {
    const View IR = Parsed.IR.view();
    std::cout << str(IR.RoutineName) << ": " << countStores(Routine(IR))
              << " stores\n";
    const Result CheckResult = Checker.verifyRoutine(IR);
    for (const Finding &F : CheckResult.Findings) {
      Diagnostic Diag = describe(Parsed, F);
      Diag.File = "<stdin>";
      std::cout << formatDiagnostic(Diag);
    }
    Status = std::max(Status, CheckResult.hasErrors() ? 1 : 0);
  };
  Reader().read(DumpText(Input.str()), Check,
                [&](uint32_t Line, const std::string &Message) {
                  std::cerr << formatProblem({"<stdin>", Line, Message});
                  Status = 2;
                });
  return Status;
}
