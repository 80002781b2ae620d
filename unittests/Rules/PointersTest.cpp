#include "Analysis/MemoryProgram.h"

namespace ili::test {

TEST_CASE("an access through null is an error only for a temporary",
          "[null-access][memory]") {
  CHECK(getOnlyMessage(getExample(Rule::NullAccess)) ==
        "warning: ST 8^ dereferences 'object$p', which is null on every path");
  CHECK(getOnlySeverity(getExample(Rule::NullAccess, "object$p", "z_a_0$p")) ==
        Severity::Error);
}

TEST_CASE("a pointer must be null on every path", "[null-access][memory]") {
  MemoryProgram Program;
  Program.addPointerStore(Program.addNull(), "p");
  const auto AddAccess = [&](const std::string &Pointer) {
    const MemoryProgram::Link Base = Program.addPointerLoad(Pointer);
    return Program.addStore(
        Program.addUnknown(),
        Program.addNode("AADD " + Base + " " + Program.addOffset(16) + " 0"));
  };
  Findings Expected;
  SECTION("an unrelated call does not change it") {
    Program.addCall("update", {});
    Expected = expectAt("null-access", AddAccess("p"), ":2");
  }
  SECTION("a copy is null too") {
    Program.addPointerStore(Program.addNull(), "q");
    Program.addAllocation("q");
    Program.addPointerStore(Program.addPointerLoad("p"), "q");
    Expected = expectAt("null-access", AddAccess("q"), ":2");
  }
  SECTION("the runtime aborts when it frees null") {
    Expected = expectAt("null-access", Program.addDeallocation("p"));
  }
  SECTION("the runtime fills an array through it") {
    Expected =
        expectAt("null-access",
                 Program.addCall("f90_mzero4", {Program.addPointerLoad("p")}));
  }
  SECTION("with STAT=, the runtime accepts null") {
    Program.addCall("f90_dealloc03a_i8", {Program.addAddress("status"),
                                          Program.addPointerLoad("p")});
  }
  SECTION("one path allocates it") {
    Program.addBranchIfZero(Program.addUnknown(), 1);
    Program.addAllocation("p");
    Program.addLabel(1);
    AddAccess("p");
  }
  SECTION("a later iteration allocates it") {
    Program.addLabel(1);
    Program.addBranchIfZero(Program.addUnknown(), 2);
    AddAccess("p");
    Program.addLabel(2);
    Program.addAllocation("p");
    Program.addBranchIfZero(Program.addUnknown(), 1);
  }
  SECTION("a callee receives its address") {
    Program.addCall("update", {Program.addAddress("p")});
    AddAccess("p");
  }
  SECTION("a callee can reach it through a stored address") {
    Program.addPointerStore(Program.addAddress("p"), "table");
    Program.addPointerStore(Program.addNull(), "p");
    Program.addCall("update", {});
    AddAccess("p");
  }
  SECTION("ALLOCATED guards the access") {
    const MemoryProgram::Link Call =
        Program.addCallNode(GENERATE("f90_allocated_i8", "f90_kallocated"),
                            {Program.addPointerLoad("p")});
    Program.addBranch(
        "ICJMPZ " + Program.addNode("DFRIR " + Call + " ir( 1)") + " eq", 1);
    AddAccess("p");
    Program.addLabel(1);
  }
  SECTION("STOP precedes the access") {
    Program.addCall("f90_stop08a", {});
    AddAccess("p");
  }
  CHECK(Program.collectMemoryFindings() == Expected);
}

TEST_CASE("a freed block is not accessed", "[use-after-free][memory]") {
  CHECK(getOnlyMessage(getExample(Rule::UseAfterFree)) ==
        "warning: STKR 12^ accesses a block that is already freed on every "
        "path");
  CHECK(getOnlySeverity(getExample(Rule::UseAfterFree, "list$p", "z_a_0$p")) ==
        Severity::Error);

  MemoryProgram Program;
  Program.addPointerStore(Program.addNull(), "alias");
  Findings Expected;
  const auto AddAccess = [&] {
    return Program.addStore(Program.addUnknown(),
                            Program.addPointerLoad("alias"));
  };
  Program.addLabel(1);
  Program.addAllocation("p");
  SECTION("through an alias") {
    Program.addPointerStore(Program.addPointerLoad("p"), "alias");
    Program.addDeallocation("p");
    Program.addCall("update", {});
    Expected = expectAt("use-after-free", AddAccess(), ":2");
  }
  SECTION("only one path frees it") {
    Program.addPointerStore(Program.addPointerLoad("p"), "alias");
    Program.addBranchIfZero(Program.addUnknown(), 2);
    Program.addDeallocation("p");
    Program.addLabel(2);
    AddAccess();
  }
  SECTION("the alias points to the block of an earlier iteration") {
    Program.addBranchIfZero(Program.addUnknown(), 2);
    Program.addDeallocation("p");
    AddAccess();
    Program.addBranch("JMP", 1);
    Program.addLabel(2);
    Program.addPointerStore(Program.addPointerLoad("p"), "alias");
    Program.addBranchIfZero(Program.addUnknown(), 1);
  }
  CHECK(Program.collectMemoryFindings() == Expected);
}

TEST_CASE("a block is freed once", "[double-free][memory]") {
  CHECK(getOnlyMessage(getExample(Rule::DoubleFree)) ==
        "warning: 'f90_auto_dealloc_i8' frees a block that is already freed on "
        "every path");

  MemoryProgram Program;
  Program.addLabel(1);
  Program.addAllocation("p");
  Program.addDeallocation("p");
  Program.addBranchIfZero(Program.addUnknown(), 1);
  CHECK(Program.collectMemoryFindings() == Findings{});
  const Findings Expected =
      expectAt("double-free", Program.addDeallocation("p"));
  CHECK(Program.collectMemoryFindings() == Expected);
}

} // namespace ili::test
