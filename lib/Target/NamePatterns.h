// Classifies generated symbols by the naming conventions in NamePatterns.def.
#ifndef ILI_TARGET_NAMEPATTERNS_H
#define ILI_TARGET_NAMEPATTERNS_H

#include "Target/HostProfile.h"
#include "ili/IR/Node.h"

namespace ili {

enum class NameClass : uint8_t {
#define ILI_NAME_CLASS(Name, ...) Name,
#include "Target/NamePatterns.def"
};

/// Inlining reduces a constant \p Pattern to a few instructions.
[[gnu::always_inline]] inline bool matchesPattern(std::string_view Name,
                                                  std::string_view Pattern) {
  const char Last = Pattern.back();
  if (Last != '*' && Last != '@')
    return Name == Pattern;
  const size_t StemSize = Pattern.size() - 1;
  if (Pattern[0] == '*')
    return Name.find(Pattern.substr(1, StemSize - 1)) != std::string_view::npos;
  return Name.size() >= StemSize &&
         std::memcmp(Name.data(), Pattern.data(), StemSize) == 0 &&
         (Last == '*' || (Name.size() > StemSize && Name[StemSize] >= 'A'));
}

template <class... Ts>
[[gnu::always_inline]] inline bool matchesAnyPattern(std::string_view Name,
                                                     Ts... Patterns) {
  return (matchesPattern(Name, Patterns) || ...);
}

template <NameClass Class> bool matchesNameClass(std::string_view Name) {
#define ILI_NAME_CLASS(ClassName, ...)                                         \
  if constexpr (Class == NameClass::ClassName)                                 \
    return matchesAnyPattern(Name, __VA_ARGS__);
#include "Target/NamePatterns.def"
}

// Each returned name is valid until the next query of the symbol table.

/// Returns the name of the symbol in operand 1: a callee, or a jump's label.
inline std::string_view getSymbolName(const Node &N) {
  return str(N.getSymbols().getSymbolText(N.getOperand(1)));
}
/// Returns the nme of a load or store. It may be empty unless the nme is a
/// whole variable.
inline std::string_view getVariableName(const Node &Accessor) {
  return str(Accessor.getSymbols().getVariableText(Accessor.getName()));
}
/// Returns the name of the variable that the ACON \p Address points into.
inline std::string_view getBaseName(const Node &Address) {
  const std::string_view BaseAndOffset =
      str(Address.getSymbols().getAddressText(Address.getOperand(1)));
  return BaseAndOffset.substr(0, BaseAndOffset.rfind(','));
}

/// Returns true if \p Root stores an element of a target region's argument
/// table.
inline bool storesOffloadSlot(const Node &Root) {
  if (!hasHostTrait(Root.getView(), HostTrait::Offload) ||
      Root.role() != Role::Store)
    return false;
  const Symbols &Table = Root.getSymbols();
  if ((Root.getView().Facts & Fact::Storage) != 0 &&
      !Table.getVariable(Table.getMemoryLocation(Root.getName()).BaseSymbol)
           .IsCompilerGenerated)
    return false;
  return matchesNameClass<NameClass::OffloadSlot>(
      str(Table.getNameText(Root.getName())));
}

inline bool callsOpenMp(const Node &Call) {
  return Call.is(Op::JSR) &&
         matchesNameClass<NameClass::OpenMpRuntime>(getSymbolName(Call));
}

} // namespace ili

#endif
