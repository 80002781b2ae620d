// Each symbol that a routine references is defined in the LLVM output.
#include "Rules/Checks.h"

namespace ili {

/// Returns null if a variable of class \p Storage has an address.
static const char *describeMissingStorage(StorageClass Storage) {
  switch (Storage) {
  case StorageClass::None:
    return "a symbol without a storage class";
  case StorageClass::ForeignDummy:
    return "a dummy argument that this routine does not receive";
  case StorageClass::Based:
    return "a based variable, which has no storage of its own";
  default:
    return nullptr;
  }
}

/// The bridge references such a symbol in the function, but never defines it.
void checkVariableStorage(const Node &Address, RuleContext &Context) {
  const Symbols &Names = Address.getSymbols();
  const int32_t Base = Names.getAddressConstant(Address.getOperand(1)).Base;
  const char *Actual = describeMissingStorage(Names.getVariable(Base).Storage);
  if (Actual == nullptr)
    return;
  const std::string Name(getBaseName(Address));
  Context
      .emitFinding({Address, 1}, Address, " takes the address of '", Name,
                   "', ", Actual)
      .setExpected("storage for '", Name, "' in this routine")
      .setActual(Actual)
      .setDeduplicationKey(DeduplicationKey::Symbol,
                           static_cast<uint32_t>(Base));
}

void checkCalleeStorage(const Node &Call, RuleContext &Context) {
  if (Call.is(Op::JSRA))
    return;
  const StorageClass Storage =
      Call.getSymbols().getVariable(Call.getOperand(1)).Storage;
  if (Storage != StorageClass::Based && Storage != StorageClass::Dummy &&
      Storage != StorageClass::ForeignDummy)
    return;
  const DiagnosticArgument Name = describeSymbol(Call.getOperand(1));
  const char *Actual =
      Storage == StorageClass::Based ? "a pointee" : "a dummy procedure";
  Context
      .emitFinding({Call, 1}, Call, " calls ", Name, " directly, but ", Actual,
                   " has no address at link time")
      .setExpected("a JSRA through the address of ", Name)
      .setActual("a direct call of ", Actual)
      .setDeduplicationKey(DeduplicationKey::Node, Call.getId());
}

/// In a routine with several entries, the bridge emits a jump to each one that
/// the list has.
void checkEntryList(const Routine &R, RuleContext &Context) {
  std::vector<int32_t> Entries;
  R.getView().Names->getEntries(Entries);
  for (const int32_t Entry : Entries) {
    const Block *Start = R.findBlockByLabel(Entry);
    if (Start == nullptr || !Start->hasFlag(BlockFlag::Entry))
      Context
          .emitFinding(
              R.getBlock(0).empty() ? IRLocation(R.getBlock(0))
                                    : IRLocation(R.getStatement(0)),
              describeSymbol(Entry),
              " is in the routine's list of entries, but labels no EN block")
          .setExpected("an EN block for each of the routine's ", Entries.size(),
                       " entries")
          .setActual("none for symbol ", Entry)
          .setDeduplicationKey(DeduplicationKey::Block,
                               Start != nullptr ? Start->getIndex() : 0);
  }
  llvm::sort(Entries, std::less());
  for (const Block &B : R.blocks())
    if (B.hasFlag(BlockFlag::Entry) && !Entries.empty() &&
        !std::binary_search(Entries.begin(), Entries.end(), B.getLabel()))
      Context
          .emitFinding(B, "the label of EN block ", B.getNumber(), " is ",
                       describeSymbol(B.getLabel()),
                       ", which is not in the routine's list of entries")
          .setExpected("a label from the routine's list of entries")
          .setActual("symbol ", B.getLabel())
          .setDeduplicationKey(DeduplicationKey::Block, B.getIndex());
}

} // namespace ili
