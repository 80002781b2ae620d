#include "ili/IR/SymbolStore.h"

#include <algorithm>
#include <charconv>

namespace ili {
namespace {

constexpr uint32_t DenseLimit = 1U << 16;

/// Unlike clear(), it does not take time proportional to the bucket count.
template <class Map> void release(Map &Entries) {
  if (!Entries.empty())
    Entries = Map();
}

template <class Map>
typename Map::mapped_type lookUp(const Map &Entries,
                                 typename Map::key_type Key) {
  if (Entries.empty())
    return {};
  const auto It = Entries.find(Key);
  return It != Entries.end() ? It->second : typename Map::mapped_type{};
}

std::optional<int64_t> parseDecimal(std::string_view Digits) {
  int64_t Value = 0;
  const char *End = Digits.data() + Digits.size();
  const auto [Stop, Error] = std::from_chars(Digits.data(), End, Value);
  return Error == std::errc() && Stop == End ? std::optional(Value)
                                             : std::nullopt;
}

/// A stock dump omits the symbol of an ACON's base, so this hash identifies the
/// variable instead. It is negative, and so differs from every symbol.
int32_t hashVariableName(std::string_view Name) {
  uint32_t Hash = 0;
  for (const char Character : Name)
    Hash = Hash * 0x01000193 ^ static_cast<uint8_t>(Character);
  return static_cast<int32_t>(Hash | 0x80000000U);
}

} // namespace

void TextTable::growAndSet(uint32_t Index, std::string_view Value) {
  if (Index >= DenseLimit) {
    Sparse[Index] = Value;
    return;
  }
  Dense.resize(std::min(DenseLimit, Index + Index / 2 + 16));
  Dense[Index] = {Value.data(), static_cast<uint32_t>(Value.size()), Epoch};
}

Text TextTable::get(int32_t Id) const {
  const auto Index = static_cast<uint32_t>(Id);
  if (Index >= Dense.size())
    return toText(lookUp(Sparse, Index));
  const Entry &Slot = Dense[Index];
  return Slot.Epoch == Epoch ? Text{Slot.Data, Slot.Size} : Text{};
}

void TextTable::clear() {
  release(Sparse);
  if (++Epoch == 0) {
    Dense.clear();
    Epoch = 1;
  }
}

void SymbolStore::clear() {
  for (TextTable *Table :
       {&SymbolTexts, &AddressTexts, &NameTexts, &SymbolSignatures,
        &TypeSignatures, &FilePaths, &UnknownOpcodes})
    Table->clear();
  release(Declarations);
  release(AddressBases);
  release(Constants);
  release(NameTypes);
  release(Variables);
  release(MemoryLocations);
  release(Attributes);
  release(Owners);
  release(NamePaths);
  release(EmittedNodes);
  release(ParameterKinds);
  if (CrossRoutine.hasTable())
    CaptureTables = {};
  CrossRoutine = {};
  Scope = {};
  Entries.clear();
  release(Callees);
  release(JumpTables);
  SavedStrings.clear();
}

Text SymbolStore::getSymbolText(int32_t Symbol) const {
  return SymbolTexts.get(Symbol);
}

Text SymbolStore::getAddressText(int32_t Symbol) const {
  return AddressTexts.get(Symbol);
}

Text SymbolStore::getNameText(int32_t Name) const {
  return NameTexts.get(Name);
}

Text SymbolStore::getVariableText(int32_t Name) const {
  return getNameText(Name);
}

AddressConstant SymbolStore::getAddressConstant(int32_t Symbol) const {
  const std::string_view Address = str(getAddressText(Symbol));
  if (Address.empty())
    return {};
  const size_t Comma = Address.rfind(',');
  const int64_t Offset = parseDecimal(Address.substr(Comma + 1)).value_or(0);
  // A literal starts with a digit, a sign or a quote, or if real with a blank.
  const char First = Address[0];
  const bool IsLiteral = (First >= '0' && First <= '9') || First == '-' ||
                         First == '"' || First == ' ';
  const int32_t Base = AddressBases.empty()
                           ? hashVariableName(Address.substr(0, Comma))
                           : lookUp(AddressBases, Symbol);
  if (Address.substr(0, Comma) == "0")
    return {AddressConstant::Absolute, 0, Offset};
  return {IsLiteral ? AddressConstant::Literal : AddressConstant::Symbol, Base,
          Offset};
}

ConstantBits SymbolStore::getConstantBits(int32_t Symbol) const {
  if (const ConstantBits Stored = lookUp(Constants, Symbol); Stored.IsKnown)
    return Stored;
  const std::optional<int64_t> Value = parseDecimal(str(getSymbolText(Symbol)));
  return {Value.has_value(), {static_cast<uint64_t>(Value.value_or(0))}};
}

Text SymbolStore::getUnknownOpcodeText(uint32_t Opcode) const {
  return UnknownOpcodes.get(static_cast<int32_t>(Opcode));
}

Text SymbolStore::getFilePath(int32_t File) const {
  return FilePaths.get(File);
}

Declaration SymbolStore::getDeclaration(int32_t Symbol) const {
  return lookUp(Declarations, Symbol);
}

DataType SymbolStore::getNameType(int32_t Name) const {
  return lookUp(NameTypes, Name);
}

Callee SymbolStore::getCallee(int32_t Symbol) const {
  const auto It = Callees.find(Symbol);
  if (It == Callees.end())
    return {};
  const StoredCallee &Stored = It->second;
  Callee Result{};
  Result.IsInternal = Stored.IsInternal;
  Result.HasHiddenResult = Stored.HasHiddenResult;
  Result.IsUserCode = Stored.IsUserCode;
  Result.HasInterface = Stored.HasInterface;
  Result.Result = Stored.Result;
  if (Stored.Parameters) {
    Result.HasPrototype = true;
    Result.ParameterCount = static_cast<uint16_t>(Stored.Parameters->size());
  }
  return Result;
}

DataType SymbolStore::getParameterType(int32_t Symbol, uint32_t Index) const {
  return Index < getCallee(Symbol).ParameterCount
             ? (*Callees.find(Symbol)->second.Parameters)[Index]
             : DataType{};
}

void SymbolStore::getCaseLabels(int32_t Table,
                                std::vector<int32_t> &Labels) const {
  const auto It = JumpTables.find(Table);
  if (It != JumpTables.end())
    Labels.insert(Labels.end(), It->second.begin(), It->second.end());
}

Variable SymbolStore::getVariable(int32_t Symbol) const {
  return lookUp(Variables, Symbol);
}

MemoryLocation SymbolStore::getMemoryLocation(int32_t Name) const {
  if (!AddressBases.empty())
    return lookUp(MemoryLocations, Name);
  // A member may be a pointer, so only an element is known to be inside the
  // variable.
  const std::string_view Path = str(getNameText(Name));
  if (Path.empty() || Path[0] == '?' ||
      std::any_of(Path.begin(), Path.end(),
                  [](char C) { return C == '(' || C == '>'; }))
    return {};
  return {hashVariableName(Path.substr(0, Path.find('['))), false, 0, 0};
}

void SymbolStore::getEntries(std::vector<int32_t> &Result) const {
  Result.insert(Result.end(), Entries.begin(), Entries.end());
}

VariableAttributes SymbolStore::getAttributes(int32_t Symbol) const {
  return lookUp(Attributes, Symbol);
}

int32_t SymbolStore::getOwner(int32_t Symbol) const {
  return lookUp(Owners, Symbol);
}

ParameterKind SymbolStore::getParameterKind(int32_t Procedure,
                                            uint32_t Index) const {
  const auto It = ParameterKinds.find(Procedure);
  return It != ParameterKinds.end() && Index < It->second.size()
             ? It->second[Index]
             : ParameterKind::Unknown;
}

std::string SymbolStore::getSymbolSignature(int32_t Symbol) const {
  return std::string(str(SymbolSignatures.get(Symbol)));
}

std::string SymbolStore::getTypeSignature(int32_t Type) const {
  return std::string(str(TypeSignatures.get(Type)));
}

NamePath SymbolStore::getNamePath(int32_t Name) const {
  // A snapshot stores only the fields that the text does not determine.
  NamePath Path = lookUp(NamePaths, Name);
  const std::string_view Spelling = str(getNameText(Name));
  Path.IndirectionCount =
      static_cast<uint8_t>(std::count(Spelling.begin(), Spelling.end(), '*'));
  Path.HasMember = Spelling.find("->") != std::string_view::npos;
  Path.HasSubscript = Spelling.find('[') != std::string_view::npos;
  return Path;
}

bool SymbolStore::wasEmitted(uint32_t Id) const {
  return EmittedNodes.count(Id) != 0;
}

} // namespace ili
