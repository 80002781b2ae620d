#include "Analysis/MemoryProgram.h"

namespace ili::test {

TEST_CASE("a loop temporary is stored before each load",
          "[loop-temp-init][memory]") {
  CHECK(getOnlyMessage(getExample(Rule::LoopTempInit)) ==
        "warning: LD 4^ reads '.dY0001', which is uninitialised on every path");
  CHECK(collectFindings(getExample(Rule::LoopTempInit, ".dY0001", "count")) ==
        Findings{});
  const std::string Start = "3 ACON 11~<.dY0001,0>\n"
                            "4 LD 3^ 2~ <.dY0001> wd\n"
                            "5 ICON 12~<1>\n"
                            "6 ST 5^ 3^ 2~ <.dY0001> wd\n"
                            "7 FREEIR 4^\n"
                            "8 ICJMPZ 5^ eq 20~<.L1>\n";
  const std::string Join = "Block 9, label: 20, flags: FT\n> 7^";
  CHECK(collectFindings(Start + "> 6^\n> 8^\n" + Join) == Findings{});
  CHECK(collectFindings(Start + "> 8^\nBlock 3, flags: FT\n> 6^\n" + Join) ==
        Findings{"loop-temp-init 4"});
  // At -O1 the store may follow the branch in its block.
  CHECK(collectFindings(Start + "> 8^\n> 6^\n" + Join) ==
        Findings{"loop-temp-init 4"});
  // A statement reads before it writes.
  CHECK(collectFindings(Start + "> 9 ST 4^ 3^ 2~ <.dY0001> wd") ==
        Findings{"loop-temp-init 4"});
  // The runtime may store through an address that it is given.
  CHECK(collectFindings(Start + "9 ARGAR 3^ 1^ 0\n"
                                "> 10 JSR 13~<next> 9^\n"
                                "> 7^") == Findings{});
}

TEST_CASE("the thread id is stored on the path from each entry",
          "[temp-init][memory]") {
  CHECK(getOnlyMessage(getExample(Rule::TempInit)) ==
        "error: LD 4^ reads '__gtid_example_', which is uninitialised on every "
        "path");
  const std::string Entries = "Block 2, flags: ENLAB\n"
                              "3 ACON 11~<__gtid_f_,0>\n"
                              "4 ICON 12~<0>\n"
                              "> 5 ST 4^ 3^ 2~ <__gtid_f_> wd\n"
                              "> 6 JMP 20~<.L1>\n"
                              "Block 3, label: 13, flags: FT EN\n"
                              "> 7 ENTRY 13~<side>\n"
                              "Block 4, label: 20, flags: FT ENLAB\n"
                              "8 LD 3^ 2~ <__gtid_f_> wd\n"
                              "> 9 FREEIR 8^";
  CHECK(collectFindings(Entries) == Findings{"temp-init 8"});
  CHECK(collectFindings(replaceAll(Entries, "<side>", "<side>\n> 5^")) ==
        Findings{});
}

TEST_CASE("a compiler-generated local is stored before it is used",
          "[local-init][memory]") {
  const std::string Example = getExample(Rule::LocalInit);
  CHECK(collectFindings(Example) == Findings{"local-init 4"});
  CHECK(getOnlyMessage(Example) ==
        "error: LDA 4^ reads '.T0001', which is uninitialised on every path");
  CHECK(getOnlySeverity(replaceAll(Example, ".T0001", "list$p")) ==
        Severity::Warning);
  CHECK(collectFindings(replaceAll(Example, " made", "")) ==
        Findings{"value-init 4"});
  CHECK(collectFindings(replaceAll(Example, "local", "static")) == Findings{});
  CHECK(collectFindings(replaceAll(Example, "> 6 FREEIR 5^",
                                   "> 6 STA 3^ 3^ 2~ <.T0001>\n"
                                   "> 7 FREEIR 5^")) == Findings{});
  CHECK(collectFindings(replaceAll(Example, "> 6 FREEIR 5^",
                                   "6 ARGAR 3^ 1^ 0\n> 7 JSR 12~<set> 6^\n"
                                   "> 8 FREEIR 5^")) == Findings{});
}

TEST_CASE("an uninitialised value is propagated to a use that affects behavior",
          "[local-init][memory]") {
  MemoryProgram Program;
  const MemoryProgram::Link Read = Program.addLoad(Program.addAddress("z_b_1"));
  Program.addStore(
      Program.addNode("KADD " + Read + " " + Program.addInteger(1)),
      Program.addAddress("z_e_2"));
  Program.addStore(Program.addLoad(Program.addAddress("z_e_2")),
                   Program.addAddress("z_b_3"));
  Findings Expected;
  SECTION("an allocation size") {
    Program.addAllocation("p", "z_b_3");
    Expected = expectAt("local-init", Read);
  }
  SECTION("an unknown callee is not assumed to read its argument") {
    Program.addCall("update", {Program.addAddress("z_b_3")});
  }
  SECTION("the copy is overwritten") {
    Program.addStore(Program.addUnknown(), Program.addAddress("z_b_3"));
    Program.addAllocation("p", "z_b_3");
  }
  CHECK(Program.collectMemoryFindings() == Expected);
}

TEST_CASE("the notes show the data flow and who created the variable",
          "[local-init][memory]") {
  MemoryProgram Program;
  Program.addAttributes("z_d_0", "ilm");
  Program.addStore(Program.addLoad(Program.addAddress("z_d_0")),
                   Program.addAddress("z_b_1"));
  Program.addBranchIfZero(Program.addLoad(Program.addAddress("z_b_1")), 1);
  Program.addLabel(1);
  std::vector<std::string> Notes;
  withRoutine(expandShorthand(Program.getShorthand()),
              [&](const DumpRoutine &Dump) {
                for (const Finding &Reported :
                     Verifier().verifyRoutine(Dump.IR.view()).Findings)
                  for (const FindingNote &Note : Reported.Notes) {
                    Notes.emplace_back();
                    for (const DiagnosticArgument &Part : Note.Message)
                      Notes.back() += Part.Literal;
                  }
              });
  CHECK(Notes == std::vector<std::string>{
                     "the value flows into 'z_b_1' here",
                     "the value is used in a branch condition here",
                     "flang1 created 'z_d_0': unless statement-lost reports a "
                     "store, the fault is already in the ILM"});
}

TEST_CASE("the descriptor fields that the runtime reads are stored",
          "[local-init][memory]") {
  const auto [Suffix, TypeOffset] =
      GENERATE(table<std::string, int>({{"_i8", 72}, {"", 40}}));
  MemoryProgram Program;
  Program.declareVariable("x$sd", "local made bytes 80");
  const MemoryProgram::Link Descriptor = Program.addAddress("x$sd");
  Program.addStore(Program.addInteger(0), Descriptor);
  Program.addPointerStore(Program.addNull(), "x$p");
  const std::string Deallocate = "f90_dealloc_poly03" + Suffix;
  const auto AddDeallocation = [&] {
    return Program.addCall(Deallocate, {Descriptor, Program.addNull(),
                                        Program.addPointerLoad("x$p")});
  };
  Findings Expected;
  SECTION("the runtime returns at once for a null pointer") {
    AddDeallocation();
  }
  SECTION("only the tag is stored") {
    Program.addAllocation("x$p");
    Expected = expectAt("local-init", AddDeallocation());
  }
  SECTION("the type pointer is stored") {
    Program.addAllocation("x$p");
    Program.addStore(Program.addUnknown(),
                     Program.addAddress("x$sd", TypeOffset));
    AddDeallocation();
  }
  SECTION("the runtime stores the type pointer") {
    Program.addAllocation("x$p");
    Program.addCall("f90_set_intrin_type" + Suffix, {Descriptor});
    AddDeallocation();
  }
  CHECK(Program.collectMemoryFindings() == Expected);
}

TEST_CASE("a narrow store does not hide an earlier wide one",
          "[local-init][memory]") {
  const std::string Stores = "address 11 20\naddress 12 20\naddress 13 20\n"
                             "variable 20 local made bytes 8\n"
                             "3 ACON 11~<.T0001,0>\n"
                             "4 KCON 14~<0>\n"
                             "5 STKR 4^ 3^ 1~ <?vol> i8\n"
                             "6 ACON 12~<.T0001,1>\n"
                             "7 ICON 15~<1>\n"
                             "8 ST 7^ 6^ 1~ <?vol> sb\n"
                             "9 ACON 13~<.T0001,4>\n"
                             "10 LD 9^ 1~ <?vol> wd\n"
                             "11 ICJMPZ 10^ eq 21~<.L1>\n";
  const std::string Use = "> 8^\n> 11^\nBlock 3, label: 21, flags: FT";
  CHECK(collectFindings(Stores + "> 5^\n" + Use) == Findings{});
  CHECK(collectFindings(Stores + Use) == Findings{"local-init 10"});
}

TEST_CASE("the constant of a structure constructor has an initialiser",
          "[local-init][memory]") {
  const bool HasInitialiser = GENERATE(false, true);
  MemoryProgram Program;
  Program.declareVariable("z_f_1", "static made bytes 8");
  Program.addAttributes("z_f_1", HasInitialiser ? "ilm initialized" : "ilm");
  const MemoryProgram::Link Read = Program.addLoad(Program.addAddress("z_f_1"));
  Program.addBranchIfZero(Read, 1);
  Program.addLabel(1);
  CHECK(Program.collectMemoryFindings() ==
        (HasInitialiser ? Findings{} : expectAt("local-init", Read)));
}

TEST_CASE("an uninitialised closure is waived only if no target reads it",
          "[local-init][memory]") {
  const bool IsTargetKnown = GENERATE(false, true);
  const bool IsMainProgram = GENERATE(false, true);
  const bool HasCapture = GENERATE(false, true);
  MemoryProgram Program;
  if (IsMainProgram)
    Program.setScope("main");
  if (HasCapture)
    Program.addPointerStore(Program.addAddress("total"), ".S0000");
  Program.declareVariable("solve", "static");
  Program.declareVariable("p$sd", "local made bytes 80");
  Program.addPointerStore(IsTargetKnown
                              ? Program.addAddress("solve")
                              : Program.addNode("KAMV " + Program.addUnknown()),
                          "p$p");
  const MemoryProgram::Link Closure =
      Program.addNode("LDA " + Program.addAddress("p$sd", 72) + " 1~ <?vol>");
  const MemoryProgram::Link Chain =
      Program.addNode("ARGAR " + Closure + " 1^ 0");
  Program.addStatement("JSRA " + Program.addPointerLoad("p$p") + " " + Chain +
                       " 0 0");
  CHECK(Program.collectMemoryFindings() ==
        ((IsTargetKnown || IsMainProgram) && !HasCapture
             ? Findings{}
             : expectAt("local-init", Closure)));
}

TEST_CASE("the program's memory must be uninitialised on every path",
          "[value-init][memory]") {
  CHECK(getOnlyMessage(getExample(Rule::ValueInit)) ==
        "warning: LD 4^ reads 'row', which is uninitialised on every path");

  MemoryProgram Program;
  Program.declareVariable("row", "local bytes 8");
  MemoryProgram::Link Address = Program.addAddress("row");
  bool IsFault = false;
  SECTION("only the other arm of an IF stores it") {
    Program.addBranchIfZero(Program.addUnknown(), 1);
    Program.addStore(Program.addUnknown(), Address);
    Program.addBranch("JMP", 2);
    Program.addLabel(1);
    IsFault = true;
  }
  SECTION("one path stores it") {
    Program.addBranchIfZero(Program.addUnknown(), 1);
    Program.addStore(Program.addUnknown(), Address);
    Program.addLabel(1);
  }
  SECTION("a library function ignores the argument") {
    Program.addStore(Program.addInteger(10), Program.addAddress("unit"));
    Program.addCall("ftell", {Program.addAddress("unit"), Address});
    IsFault = true;
  }
  SECTION("an allocation") {
    Program.addAllocation("p");
    IsFault = GENERATE(false, true);
    if (!IsFault)
      Program.addStore(Program.addUnknown(),
                       Program.addNode("KAMV " + Program.addUnknown()));
    Address = Program.addPointerLoad("p");
  }
  const MemoryProgram::Link Read = Program.addLoad(Address);
  Program.addBranchIfZero(Read, 2);
  Program.addLabel(2);
  CHECK(Program.collectMemoryFindings() ==
        (IsFault ? expectAt("value-init", Read) : Findings{}));
}

} // namespace ili::test
