// Implements Symbols over tables that a reader or a test fills.
#ifndef ILI_IR_SYMBOLSTORE_H
#define ILI_IR_SYMBOLSTORE_H

#include "ili/IR/CrossRoutineFacts.h"
#include "ili/IR/Node.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace ili {

/// Maps ids to string references. The reader sets one for most operands, so
/// small ids index an array, and clear() takes constant time.
class TextTable {
public:
  void set(int32_t Id, std::string_view Value) {
    const auto Index = static_cast<uint32_t>(Id);
    if (Index >= Dense.size())
      return growAndSet(Index, Value);
    Dense[Index] = {Value.data(), static_cast<uint32_t>(Value.size()), Epoch};
  }
  Text get(int32_t Id) const;
  void clear();

private:
  struct Entry {
    const char *Data;
    uint32_t Size;
    uint32_t Epoch;
  };
  void growAndSet(uint32_t Index, std::string_view Value);

  std::vector<Entry> Dense;
  std::unordered_map<uint32_t, std::string_view> Sparse;
  uint32_t Epoch = 1;
};

/// A TextTable does not own its strings. Use saveString() for one that does not
/// outlive the store's contents.
class SymbolStore final : public Symbols {
public:
  struct StoredCallee {
    bool IsInternal = false;
    bool HasHiddenResult = false;
    bool IsUserCode = false;
    DataType Result{};
    std::optional<std::vector<DataType>> Parameters;
    bool HasInterface = false;
  };

  TextTable SymbolTexts;
  TextTable AddressTexts;
  TextTable NameTexts;
  TextTable SymbolSignatures;
  TextTable TypeSignatures;
  TextTable FilePaths;
  TextTable UnknownOpcodes;
  std::unordered_map<int32_t, Declaration> Declarations;
  /// Keyed by the operand of an ACON.
  std::unordered_map<int32_t, int32_t> AddressBases;
  /// An integer constant without an entry is parsed from its text.
  std::unordered_map<int32_t, ConstantBits> Constants;
  std::unordered_map<int32_t, DataType> NameTypes;
  std::unordered_map<int32_t, Variable> Variables;
  std::unordered_map<int32_t, MemoryLocation> MemoryLocations;
  std::unordered_map<int32_t, VariableAttributes> Attributes;
  std::unordered_map<int32_t, int32_t> Owners;
  /// Only Root and HasDescriptor are used.
  std::unordered_map<int32_t, NamePath> NamePaths;
  std::unordered_map<int32_t, std::vector<ParameterKind>> ParameterKinds;
  CrossRoutineFacts CrossRoutine;
  /// What CrossRoutine points to: the static link, and the shared block.
  std::array<CaptureTable, 2> CaptureTables;
  RoutineScope Scope{};
  std::vector<int32_t> Entries;
  std::unordered_set<NodeId> EmittedNodes;
  std::unordered_map<int32_t, StoredCallee> Callees;
  std::unordered_map<int32_t, std::vector<int32_t>> JumpTables;

  std::string_view saveString(std::string_view Value) {
    return SavedStrings.emplace_back(Value);
  }
  void clear();

  Text getSymbolText(int32_t Symbol) const override;
  Text getAddressText(int32_t Symbol) const override;
  Text getNameText(int32_t Name) const override;
  Text getVariableText(int32_t Name) const override;
  AddressConstant getAddressConstant(int32_t Symbol) const override;
  ConstantBits getConstantBits(int32_t Symbol) const override;
  Text getUnknownOpcodeText(uint32_t Opcode) const override;
  Text getFilePath(int32_t File) const override;
  Declaration getDeclaration(int32_t Symbol) const override;
  DataType getNameType(int32_t Name) const override;
  Callee getCallee(int32_t Symbol) const override;
  DataType getParameterType(int32_t Symbol, uint32_t Index) const override;
  void getCaseLabels(int32_t Table,
                     std::vector<int32_t> &Labels) const override;
  Variable getVariable(int32_t Symbol) const override;
  MemoryLocation getMemoryLocation(int32_t Name) const override;
  void getEntries(std::vector<int32_t> &Result) const override;
  VariableAttributes getAttributes(int32_t Symbol) const override;
  int32_t getOwner(int32_t Symbol) const override;
  ParameterKind getParameterKind(int32_t Procedure,
                                 uint32_t Index) const override;
  RoutineScope getRoutineScope() const override { return Scope; }
  NamePath getNamePath(int32_t Name) const override;
  std::string getSymbolSignature(int32_t Symbol) const override;
  std::string getTypeSignature(int32_t Type) const override;
  bool wasEmitted(uint32_t Node) const override;

private:
  std::deque<std::string> SavedStrings;
};

} // namespace ili

#endif
