// Builds `n = n + 1.0d0` without the conversion that it needs, and verifies it.
#include <ili/IR/Codes.h>
#include <ili/IR/Store.h>
#include <ili/Report/Report.h>
#include <ili/Verify/Verifier.h>

#include <iostream>

using namespace ili;

int main() {
  Store IR;
  const int32_t Name = IR.addName("n");
  const NodeId Address = IR.addNode(Op::ACON, {IR.addAddress("n")});
  const NodeId Old = IR.addNode(Op::LD, {Address, Name, SignedWord});
  const NodeId One = IR.addNode(Op::DCON, {IR.addSymbol("1.0")});
  const NodeId Sum = IR.addNode(Op::IADD, {Old, One});
  IR.addBlock(blockFlags(BlockFlag::FallsThrough));
  const StatementId Assignment =
      IR.addStatement(IR.addNode(Op::ST, {Sum, Address, Name, SignedWord}));

  const View V = IR.view();
  const Result CheckResult = Verifier().verifyStatement(V, Assignment);
  for (const Finding &F : CheckResult.Findings) {
    Diagnostic Diag = describe(V, F);
    Diag.File = "example";
    std::cout << formatDiagnostic(Diag);
  }
  return CheckResult.hasErrors() ? 1 : 0;
}
