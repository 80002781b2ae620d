#include "Support/Findings.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace ili::test {

TEST_CASE("an access has a size of its kind", "[memory-size]") {
  CHECK(getOnlyMessage(getExample(Rule::MemorySize)) ==
        "error: the memory size of STSP 5^ on 'x' is db (8 bytes), expected 10 "
        "(4 bytes)");
  CHECK(collectFindings(getExample(Rule::MemorySize)) ==
        Findings{"memory-size 5:4"});
  CHECK(collectFindings(getExample(Rule::MemorySize, "<x> 11", "<x> 10")) ==
        Findings{});
}

TEST_CASE("each load and store opcode accepts exactly its sizes",
          "[memory-size][atomic-size]") {
  // The MSZ values of Flang's ili.h. An empty set means that the opcode has no
  // size operand, or that it holds a dtype.
  const std::vector<std::pair<std::set<int32_t>, std::vector<Op>>> Table = {
      {{0, 1, 2, 4, 5, 6},
       {Op::LD, Op::ST, Op::ATOMICLDI, Op::ATOMICSTI, Op::ATOMICRMWI,
        Op::CMPXCHGI}},
      {{3, 7, 15},
       {Op::LDKR, Op::STKR, Op::ATOMICLDKR, Op::ATOMICSTKR, Op::ATOMICRMWKR,
        Op::CMPXCHGKR}},
      {{3, 7, 15, 19},
       {Op::ATOMICLDA, Op::ATOMICSTA, Op::ATOMICRMWA, Op::CMPXCHGA}},
      {{9}, {Op::LDHP, Op::STHP}},
      {{10},
       {Op::LDSP, Op::STSP, Op::SSTS_SCALAR, Op::ATOMICLDSP, Op::ATOMICSTSP,
        Op::ATOMICRMWSP}},
      {{11},
       {Op::LDDP, Op::STDP, Op::STSPSP, Op::LDSCMPLX, Op::STSCMPLX,
        Op::ATOMICLDDP, Op::ATOMICSTDP, Op::ATOMICRMWDP}},
      {{22}, {Op::X87LD, Op::X87ST}},
      {{23},
       {Op::LDQP, Op::STQP, Op::LDDCMPLX, Op::STDCMPLX, Op::FLOAT128LD,
        Op::FLOAT128ST, Op::LDQ, Op::LDQU, Op::STQ, Op::STQU}},
      {{23, 26}, {Op::LDQCMPLX, Op::STQCMPLX}},
      {{26}, {Op::LD256, Op::LD256A, Op::LD256U, Op::ST256, Op::ST256U}},
      {{27}, {Op::DOUBLEDOUBLELD, Op::DOUBLEDOUBLEST}},
      {{},
       {Op::LDA, Op::STA, Op::DSTS_SCALAR, Op::LD512, Op::ST512, Op::VLD,
        Op::VLDU, Op::VST, Op::VSTU}}};

  Verifier Checks;
  std::set<Op> Tested;
  for (const auto &[Sizes, Opcodes] : Table)
    for (const Op Opcode : Opcodes) {
      Tested.insert(Opcode);
      Store IR;
      const NodeId Id = IR.addNode(Opcode);
      const OpcodeInfo &Info =
          getOpcodeInfo(getBuiltinOpcodes(), static_cast<uint32_t>(Opcode));
      for (int32_t Size = 0; Size <= 32; ++Size) {
        // The size follows the address and the nme.
        IR.Nodes[Id].Operands[Info.AddressOperand + 1] = Size;
        const Result Outcome = Checks.verifyNode(IR.view(), Id);
        const bool IsRejected = llvm::any_of(Outcome.Findings, [](auto &F) {
          return F.RuleId == Rule::MemorySize || F.RuleId == Rule::AtomicSize;
        });
        CAPTURE(Info.getName(), Size);
        CHECK(IsRejected == (!Sizes.empty() && Sizes.count(Size) == 0));
      }
    }

  const OpcodeTable &Builtin = getBuiltinOpcodes();
  for (uint32_t Number = 1; Number < Builtin.Count; ++Number) {
    const OpcodeInfo &Info = Builtin.Rows[Number];
    CAPTURE(Info.getName());
    CHECK((Info.AddressOperand != 0) == (Tested.count(Info.Opcode) != 0));
  }
}

TEST_CASE("STSPSP stores a register pair", "[store-pair]") {
  CHECK(getOnlyMessage(getExample(Rule::StorePair)) ==
        "error: STSPSP 5^ stores DCON 3^, but only a DFRDP or a DPDF holds a "
        "pair of reals");
  CHECK(collectFindings(getExample(Rule::StorePair)) ==
        Findings{"store-pair 5:1"});
  const std::string Defined =
      getExample(Rule::StorePair, "DCON 11~< 1.0>", "DPDF dp( 1)");
  // The bridge has no case for STSPSP, which bridge-statement reports.
  CHECK(collectFindings(Defined) == Findings{"bridge-statement 5"});
  CHECK(collectFindings(replaceAll(Defined, "<z> 11", "<z> 10")) ==
        Findings{"bridge-statement 5", "memory-size 5:4"});
}

TEST_CASE("no access uses a constant address", "[bad-address]") {
  CHECK(getOnlyMessage(getExample(Rule::BadAddress)) ==
        "warning: ST 5^ writes the absolute address 0");
  CHECK(collectFindings(getExample(Rule::BadAddress)) ==
        Findings{"bad-address 5:2"});
  CHECK(collectFindings(getExample(Rule::BadAddress, "<0,0>", "<x,0>")) ==
        Findings{});
  CHECK(
      collectFindings(getExample(Rule::BadAddress, "<0,0>", "<\"text\",0>")) ==
      Findings{"bad-address 5:2"});
  CHECK(collectFindings("3 ACON 11~<7,0>\n"
                        "4 LD 3^ 0~ <?> wd\n"
                        "> 5 FREEIR 4^") == Findings{});
  CHECK(collectFindings("3 ACON 11~<0,8>\n"
                        "4 LD 3^ 0~ <?> wd\n"
                        "> 5 FREEIR 4^") == Findings{"bad-address 4:1"});
}

} // namespace ili::test
