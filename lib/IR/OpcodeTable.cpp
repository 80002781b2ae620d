#include "ili/IR/OpcodeTable.h"

#include "IR/OpcodeListing.h"
#include "IR/OpcodeRow.h"

namespace ili {
namespace {

/// Extends \p Row to also accept \p Other, another target's signature.
constexpr void mergeSignature(OpcodeInfo &Row, OpcodeInfo Other) {
  const bool CountsDiffer = Row.OperandCount != Other.OperandCount;
  if (Other.OperandCount > Row.OperandCount) {
    const OpcodeInfo Shorter = Row;
    Row = Other;
    Other = Shorter;
  }
  Row.IsLastOperandOptional = CountsDiffer;
  Row.ResultKinds |= Other.ResultKinds;
  for (unsigned Index = 0; Index < MaxOperands; ++Index)
    Row.OperandKinds[Index] |= Other.OperandKinds[Index];
}

using RowArray = std::array<OpcodeInfo, opinfo::KnownOpcodeCount>;

constexpr RowArray makeRows(uint32_t Targets) {
  RowArray Rows{};
  for (const listing::Listed &Entry : listing::Entries) {
    OpcodeInfo &Row = Rows[static_cast<unsigned>(Entry.Opcode)];
    const std::string_view Name = opinfo::getOpcodeName(Entry.Opcode);
    if ((Entry.Targets & Targets) == 0) {
      if (!Row.isValid())
        Row = makeInvalidOpcodeInfo(Name, Entry.Declared);
    } else if (Row.isValid()) {
      mergeSignature(Row, describeOpcode(Entry.Opcode, Name, Entry.Declared));
    } else {
      Row = describeOpcode(Entry.Opcode, Name, Entry.Declared);
    }
  }
  return Rows;
}

constexpr RowArray AnyRows = makeRows(listing::All);
constexpr OpcodeTable AnyTable{AnyRows.data(), opinfo::KnownOpcodeCount};

/// These tables are built on first use, which keeps them out of the binary.
const OpcodeTable &getTargetTable(Target T) {
  struct TargetTable {
    explicit TargetTable(Target T) : Rows(makeRows(makeMask(T))) {}
    RowArray Rows;
    OpcodeTable Table{Rows.data(), opinfo::KnownOpcodeCount};
  };
  static const std::array<TargetTable, 4> Tables = {
      TargetTable(Target::X86_64), TargetTable(Target::AArch64),
      TargetTable(Target::PPC64LE), TargetTable(Target::RISCV64)};
  return Tables[static_cast<unsigned>(T)].Table;
}

} // namespace

const OpcodeTable &getBuiltinOpcodes(Target T) {
  return T == Target::Any ? AnyTable : getTargetTable(T);
}

bool OpcodeTableBuilder::add(std::string_view Name, const Signature &Declared) {
  if (Name.size() > MaxOpcodeName || Rows.size() >= MaxRows)
    return false;
  Rows.push_back(describeOpcode(opinfo::findOpcode(Name), Name, Declared));
  return true;
}

} // namespace ili
