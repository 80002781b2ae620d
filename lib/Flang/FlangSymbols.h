// Implements Symbols over flang2's symbol, nme and dtype tables.
#ifndef ILI_LIB_FLANG_FLANGSYMBOLS_H
#define ILI_LIB_FLANG_FLANGSYMBOLS_H

#include "Plugin/EmittedNodeSet.h"
#include "Support/DirectMappedCache.h"
#include "ili/IR/Symbols.h"

struct LL_ABI_Info_;

namespace ili {

/// The nodes that the expander has emitted in the current routine.
inline EmittedNodeSet EmittedNodes;

class FlangSymbols final : public Symbols {
public:
  /// Clears the caches. Call it whenever the compiler has run since the last
  /// query.
  void clearCaches();
  /// Call it after the compiler has read the symbols of a program unit.
  static void recordIlmSymbols();
  /// Call it after the compiler has read a unit's prototypes, before any ILM.
  static void recordParameterKinds();

  Text getSymbolText(int32_t Symbol) const override;
  Text getAddressText(int32_t Symbol) const override;
  Text getNameText(int32_t Name) const override;
  Text getVariableText(int32_t Name) const override;
  AddressConstant getAddressConstant(int32_t Symbol) const override;
  ConstantBits getConstantBits(int32_t Symbol) const override;
  Text getUnknownOpcodeText(uint32_t) const override { return {}; }
  Text getFilePath(int32_t File) const override;
  Declaration getDeclaration(int32_t Symbol) const override;
  DataType getNameType(int32_t Name) const override;
  Callee getCallee(int32_t Symbol) const override;
  DataType getParameterType(int32_t Symbol, uint32_t Index) const override;
  void getCaseLabels(int32_t Table,
                     std::vector<int32_t> &Labels) const override;
  Variable getVariable(int32_t Symbol) const override;
  MemoryLocation getMemoryLocation(int32_t Name) const override;
  void getEntries(std::vector<int32_t> &Entries) const override;
  VariableAttributes getAttributes(int32_t Symbol) const override;
  int32_t getOwner(int32_t Symbol) const override;
  ParameterKind getParameterKind(int32_t Procedure,
                                 uint32_t Index) const override;
  Text getLinkName(int32_t Procedure) const override;
  RoutineScope getRoutineScope() const override;
  NamePath getNamePath(int32_t Name) const override;
  std::string getSymbolSignature(int32_t Symbol) const override;
  std::string getTypeSignature(int32_t Type) const override;
  bool wasEmitted(uint32_t Node) const override {
    return EmittedNodes.contains(Node);
  }

private:
  struct CachedCallee {
    Callee Interface;
    const LL_ABI_Info_ *Prototype;
    const std::vector<ParameterKind> *Kinds;
  };

  void collectParameters() const;
  /// Returns 0 if the routine does not receive \p Dummy. The number of a
  /// character length is the negated number of its argument.
  int32_t getArgumentNumber(int32_t Dummy) const;
  Variable readVariable(int32_t Symbol) const;
  VariableAttributes readAttributes(int32_t Symbol) const;
  const CachedCallee &findCallee(int32_t Symbol) const;

  /// flang2 looks prototypes up by name, which is slow.
  mutable DirectMappedCache<CachedCallee, 64> Callees;
  mutable DirectMappedCache<Variable, 512> Variables;
  mutable DirectMappedCache<VariableAttributes, 128> Attributes;
  /// The routine's dummy arguments and their numbers, sorted. Computed on
  /// first use.
  mutable std::vector<std::pair<int32_t, int32_t>> Parameters;
  /// The results of getOwner(), by symbol. Computed on first use.
  mutable std::vector<int32_t> Owners;
  /// Backs the Text that is built for a query.
  mutable std::string TextBuffer;
};

} // namespace ili

#endif
