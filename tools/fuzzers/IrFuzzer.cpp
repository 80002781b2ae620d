// Verifies arbitrary IR in memory, including IR that the reader would reject.
#include "Exercise.h"

#include "ili/IR/Node.h"

#include <fuzzer/FuzzedDataProvider.h>

using namespace ili;

namespace {

/// Generates a mostly valid routine, so that the later rules run too.
class Generator {
public:
  Generator(const uint8_t *Data, size_t Size) : Bytes(Data, Size) {}

  void fill(Store &IR) {
    addSymbols(IR);
    IR.addBlock(blockFlags(BlockFlag::Entry, BlockFlag::FallsThrough));
    unsigned CorruptionCount = pickBelow(4);
    while (Bytes.remaining_bytes() > size_t{CorruptionCount} * 4) {
      const unsigned Choice = pickBelow(16);
      if (Choice < 10)
        addNode(IR);
      else if (Choice < 14)
        IR.addStatement(pickLink(IR.Nodes.size()),
                        Choice == 13 ? pickAny() : getRootFlags(IR));
      else
        IR.addBlock(Bytes.ConsumeIntegral<uint64_t>(), pickSmall());
    }
    // Last, because the builder follows the lists.
    for (; CorruptionCount != 0; --CorruptionCount)
      corruptLists(IR);
  }

private:
  static constexpr unsigned SymbolCount = 16;

  unsigned pickBelow(size_t Count) {
    return Bytes.ConsumeIntegralInRange<unsigned>(0, Count - 1);
  }
  uint32_t pickAny() { return Bytes.ConsumeIntegral<uint32_t>(); }
  int32_t pickSmall() {
    const unsigned Byte = pickBelow(256);
    return static_cast<int32_t>(Byte == 255 ? pickAny() : Byte % SymbolCount);
  }
  /// Usually returns one of the last few records.
  uint32_t pickLink(size_t Count) {
    const unsigned Byte = pickBelow(256);
    if (Byte >= 250)
      return Byte == 255 ? pickAny() : pickBelow(Count + 8);
    return Count - 1 - (Byte < 200 ? Byte % 8 : Byte) % Count;
  }
  DataType pickType() {
    return {static_cast<TypeClass>(pickBelow(7)),
            static_cast<uint8_t>(32 >> pickBelow(7))};
  }
  static uint32_t getRootFlags(const Store &IR) {
    return getRequiredFlags(
        getOpcodeInfo(IR.Header.Opcodes, IR.Nodes.back().Opcode));
  }

  void addSymbols(Store &IR) {
    static constexpr std::array<std::string_view, SymbolCount> Spellings = {
        "",
        "x",
        ".d0001",
        ".d0002",
        "__gtid_f_",
        "_V_x",
        ".a0001",
        ".S0000",
        "__kmpc_critical",
        "__kmpc_end_critical",
        "__kmpc_for_static_init_4",
        "__kmpc_for_static_fini",
        "0",
        "1",
        "%L9999",
        "\x1b\"<\xff"};
    IR.Header.Opcodes = getBuiltinOpcodes(static_cast<Target>(pickBelow(5)));
    IR.Header.Facts = pickBelow(16);
    IR.Header.OptLevel = static_cast<int32_t>(pickBelow(4));
    IR.Header.CopiesLowered = Bytes.ConsumeBool();
    IR.Header.SymbolCount = IR.Header.NameCount = IR.Header.TypeCount =
        SymbolCount;
    for (int32_t Id = 1; Id < static_cast<int32_t>(SymbolCount); ++Id) {
      IR.Names.SymbolTexts.set(Id, Spellings[Id]);
      IR.Names.NameTexts.set(Id, Spellings[Id]);
      IR.Names.AddressTexts.set(
          Id, IR.Names.saveString(std::string(Spellings[Id]) + ",0"));
    }
    for (unsigned Count = pickBelow(8); Count != 0; --Count) {
      const int32_t Id = pickSmall();
      IR.Names.Declarations[Id] = {static_cast<SymbolKind>(pickBelow(7)),
                                   pickType()};
      IR.Names.NameTypes[Id] = pickType();
      IR.Names.JumpTables[Id] = {pickSmall(), pickSmall()};
      const unsigned Traits = pickBelow(8);
      IR.Names.Callees[Id] = {(Traits & 1) != 0, (Traits & 2) != 0,
                              (Traits & 4) != 0, pickType(),
                              std::vector<DataType>(Traits / 2, pickType())};
    }
  }

  void addNode(Store &IR) {
    NodeRecord Record;
    Record.Opcode =
        static_cast<uint16_t>(pickBelow(IR.Header.Opcodes.Count + 2));
    const OpcodeInfo &Info = getOpcodeInfo(IR.Header.Opcodes, Record.Opcode);
    for (unsigned Slot = 0; Slot < Info.OperandCount; ++Slot)
      Record.Operands[Slot] =
          (Info.LinkMask >> Slot & 1) != 0
              ? static_cast<int32_t>(pickLink(IR.Nodes.size()))
              : pickSmall();
    if (pickBelow(8) == 7)
      Record.Operands.back() = static_cast<int32_t>(pickLink(IR.Nodes.size()));
    IR.Nodes.push_back(Record);
  }

  void corruptLists(Store &IR) {
    BlockRecord &Block = IR.Blocks[pickBelow(IR.Blocks.size())];
    StatementRecord &Statement = IR.Statements[pickBelow(IR.Statements.size())];
    const std::array Fields = {&Block.List.Next,
                               &Block.List.Prev,
                               &Block.First,
                               &Block.Last,
                               &Statement.List.Next,
                               &Statement.List.Prev,
                               &Statement.Root,
                               &IR.Header.FirstBlock,
                               &IR.Header.Statements.FirstFree,
                               &IR.Header.Blocks.FirstFree};
    *Fields[pickBelow(Fields.size())] = pickSmall();
  }

  FuzzedDataProvider Bytes;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  Store IR;
  Generator(Data, Size).fill(IR);
  static Verifier Checker;
  fuzz::exercise({IR, 1, std::nullopt}, Checker);

  const View V = IR.view();
  for (const Level CheckLevel :
       {Level::Statement, Level::Shallow, Level::Deep}) {
    const Verifier::Walk SharedWalk(Checker);
    // Start one past the last record.
    for (uint32_t Offset = 0; Offset < 3; ++Offset)
      for (const Result &CheckResult :
           {Checker.verifyNode(V, V.Nodes.Count - Offset, CheckLevel),
            Checker.verifyStatement(V, V.Statements.Count - Offset, CheckLevel),
            Checker.verifyBlock(V, V.Blocks.Count - Offset, CheckLevel)})
        if (!CheckResult.Findings.empty())
          describe(V, CheckResult.Findings.front());
  }
  return 0;
}
