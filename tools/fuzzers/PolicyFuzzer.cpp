// Arbitrary bytes as a waiver file and as a baseline.
#include "Exercise.h"

#include "ili/Verify/Baseline.h"

using namespace ili;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const std::string Contents(reinterpret_cast<const char *>(Data), Size);

  Policy Rules;
  if (!Rules.addWaivers(Contents, "waivers")) {
    Store IR;
    const NodeId Real = IR.addNode(Op::DCON, {IR.addSymbol("1.0")});
    const NodeId Sum = IR.addNode(Op::IADD, {Real, Real});
    Verifier(Rules).verifyNode(IR.view(), Sum);
  }

  Baseline Accepted;
  if (!Accepted.read(Contents)) {
    Baseline Reread;
    fuzz::require(!Reread.read(Accepted.write()) &&
                      Reread.write() == Accepted.write(),
                  "a baseline survives being written and read");
  }
  return 0;
}
