#include "Compare/SymbolIdentity.h"

#include "Support/StringUtils.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ili::compare {
namespace {

constexpr std::string_view LabelIdentity = "label";
constexpr std::string_view OutlinedPrefix = "__nv_";

bool consumeDigits(llvm::StringRef &Text) {
  const size_t Length = Text.size();
  Text = Text.drop_while(llvm::isDigit);
  return Text.size() != Length;
}

std::string removeDigits(std::string Name) {
  llvm::erase_if(Name, llvm::isDigit);
  return Name;
}

bool hasPrefix(llvm::StringRef Name, llvm::StringRef Prefix) {
  return Name.consume_front(Prefix);
}

std::string formatDataType(DataType Type) {
  constexpr std::array<const char *, 7> Classes = {
      "", "void", "int", "real", "complex", "pointer", "aggregate"};
  return Classes[static_cast<size_t>(Type.Class) % Classes.size()] +
         (Type.Bytes != 0 ? std::to_string(Type.Bytes) : "");
}

std::string describeProperties(const Symbols &Names, int32_t Symbol) {
  constexpr std::array<const char *, 7> StorageClasses = {
      "", "unallocated", "local", "dummy", "foreign dummy", "static", "based"};
  std::string Properties = Names.getSymbolSignature(Symbol);
  const Variable Storage = Names.getVariable(Symbol);
  appendAttribute(Properties,
                  StorageClasses[static_cast<size_t>(Storage.Storage) %
                                 StorageClasses.size()]);
  appendAttribute(Properties, Storage.Bytes != 0
                                  ? std::to_string(Storage.Bytes) + " bytes"
                                  : "");
  appendAttribute(Properties, Storage.IsOverlaid ? "overlaid" : "");
  return Properties;
}

std::string describeInterface(const Symbols &Names, int32_t Symbol) {
  const Callee Interface = Names.getCallee(Symbol);
  std::string Text = Interface.IsInternal ? " internal" : "";
  if (Interface.Result.Class != TypeClass::Unknown)
    Text += " returns " + formatDataType(Interface.Result);
  for (uint32_t Index = 0; Index < Interface.ParameterCount; ++Index)
    Text += (Index == 0 ? " takes " : " ") +
            formatDataType(Names.getParameterType(Symbol, Index));
  return Text;
}

/// If the quoted \p Literal is a path of the file \p Path, returns its length
/// in bytes. It may end in a NUL, or be truncated.
std::optional<size_t> matchPathLiteral(llvm::StringRef Literal,
                                       std::string_view Path) {
  if (!Literal.consume_front("\"") || Path.empty())
    return std::nullopt;
  Literal.consume_back("\"");
  const size_t NulCount = Literal.consume_back("\\000") ? 1 : 0;
  const std::string BaseName(Path.substr(Path.rfind('/') + 1));
  if (Literal == BaseName || endsWith(Literal, "/" + BaseName))
    return Literal.size() + NulCount;
  if (Literal.size() >= MinTruncatedLength && hasPrefix(Path, Literal))
    return Path.size();
  return std::nullopt;
}

/// Returns the ModelSymbol::Identity of the variable \p Symbol.
std::string getVariableIdentity(const View &IR, int32_t Symbol,
                                const std::string &Name) {
  std::string Plain = removeOutlinedSuffix(Name);
  const bool IsInOutlinedRoutine =
      hasPrefix(str(IR.RoutineName), OutlinedPrefix);
  if ((IR.Facts & Fact::Storage) == 0) {
    // flang2 starts its names with a dot. These prefixes are of arguments and
    // statics, which only their numbers tell apart.
    const bool IsTemporary = Name.size() > 1 && Name[0] == '.' &&
                             !llvm::StringRef("BCQSU_").contains(Name[1]) &&
                             (Name[1] != 'c' || IsInOutlinedRoutine);
    return IsTemporary ? removeDigits(Plain) : Plain;
  }
  const Variable Storage = IR.Names->getVariable(Symbol);
  const bool HasAttributes = (IR.Facts & Fact::Attributes) != 0;
  if (!Storage.IsCompilerGenerated || Storage.IsOverlaid)
    return Plain;
  // The signature of a dummy argument has its position.
  if (Storage.Storage == StorageClass::Dummy)
    return contains(IR.Names->getSymbolSignature(Symbol), " argument ") ||
                   (IsInOutlinedRoutine && hasPrefix(Name, ".c"))
               ? removeDigits(Plain)
               : Plain;
  // Another routine may refer to the variable, so it cannot be renamed in one.
  const bool IsPrivateToRoutine =
      Storage.Storage == StorageClass::Local &&
      (HasAttributes
           ? !IR.Names->getAttributes(Symbol).hasAny(Attribute::HostAssociated)
           : hasPrefix(Name, "."));
  return IsPrivateToRoutine ? "temporary" : Plain;
}

void markIfOutlined(ModelSymbol &Symbol) {
  Symbol.IsOutlinedRoutine = hasPrefix(Symbol.Name, OutlinedPrefix) &&
                             endsWith(removeOutlinedSuffix(Symbol.Name), "FL_");
  Symbol.Properties = removeOutlinedSuffix(Symbol.Properties);
}

} // namespace

std::string removeOutlinedSuffix(std::string_view Name, bool KeepsLine) {
  if (!contains(Name, OutlinedPrefix))
    return std::string(Name);
  std::string Result;
  for (llvm::StringRef Rest = Name; !Rest.empty();) {
    llvm::StringRef Suffix = Rest;
    const bool HasLine = Suffix.consume_front("F") && consumeDigits(Suffix) &&
                         Suffix.consume_front("L") && consumeDigits(Suffix) &&
                         Suffix.consume_front("_");
    const llvm::StringRef Location = Rest.drop_back(Suffix.size());
    if (HasLine && consumeDigits(Suffix)) {
      Result += KeepsLine ? std::string_view(Location) : "FL_";
      Rest = Suffix;
    } else {
      Result += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  return Result;
}

ModelSymbol describeOperandSymbol(const View &IR, int32_t Symbol) {
  const Symbols &Names = *IR.Names;
  ModelSymbol Result;
  Result.Name = str(Names.getSymbolText(Symbol));
  Result.Properties =
      Names.getSymbolSignature(Symbol) + describeInterface(Names, Symbol);
  const SymbolKind Class = Names.getDeclaration(Symbol).Kind;
  if (Class == SymbolKind::Label || hasPrefix(Result.Name, "%L"))
    Result.Identity = LabelIdentity;
  else if (Class == SymbolKind::JumpTable || hasPrefix(Result.Name, ".J"))
    Result.Identity = "jump table";
  else
    Result.Identity = removeOutlinedSuffix(Result.Name);
  markIfOutlined(Result);
  return Result;
}

ModelSymbol describeAddressBase(const View &IR, int32_t Constant,
                                const std::array<std::string_view, 2> &Paths) {
  const Symbols &Names = *IR.Names;
  const AddressConstant Address = Names.getAddressConstant(Constant);
  const std::string_view Spelling = str(Names.getAddressText(Constant));
  ModelSymbol Result;
  Result.Name = Spelling.substr(0, Spelling.rfind(','));
  if (Address.Kind == AddressConstant::Literal) {
    for (const std::string_view Path : Paths)
      if (const std::optional<size_t> Length =
              matchPathLiteral(Result.Name, Path)) {
        Result.Identity = "source path";
        Result.SourcePathLength = *Length;
        return Result;
      }
    Result.Properties = Names.getSymbolSignature(Address.Base);
    Result.Identity = Result.Name;
    return Result;
  }
  Result.Properties = describeProperties(Names, Address.Base);
  Result.Identity = hasPrefix(Result.Name, "%L")
                        ? std::string(LabelIdentity)
                        : getVariableIdentity(IR, Address.Base, Result.Name);
  markIfOutlined(Result);
  return Result;
}

std::string describeAliasName(const View &IR, int32_t Name) {
  const auto IsIdentifierByte = [](char Byte) {
    return !llvm::StringRef("()[]*+->").contains(Byte);
  };
  const std::string Path =
      removeOutlinedSuffix(str(IR.Names->getNameText(Name)));
  const Variable Base =
      IR.Names->getVariable(IR.Names->getMemoryLocation(Name).BaseSymbol);
  bool IsTemporary = Base.IsCompilerGenerated;
  std::string Result;
  for (llvm::StringRef Rest = Path; !Rest.empty();) {
    const llvm::StringRef Identifier = Rest.take_while(IsIdentifierByte);
    Rest = Rest.drop_front(Identifier.size());
    // The address tells which temporary it is, and which element.
    if (!Identifier.empty()) {
      IsTemporary |= Identifier[0] == '.' || hasPrefix(Identifier, "z_") ||
                     Identifier.contains('$');
      Result += std::exchange(IsTemporary, false)
                    ? "temporary"
                    : std::string_view(Identifier);
    } else if (Rest.consume_front("[")) {
      Result += "[";
      Rest = Rest.substr(Rest.find(']'));
    } else {
      Result += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  if (Result == "?")
    Result.clear();
  const std::string Type = formatDataType(IR.Names->getNameType(Name));
  return Type.empty() ? Result : Result + ": " + Type;
}

std::string describeDataType(const View &IR, int32_t Dtype) {
  if (Dtype == 0)
    return {};
  const std::string Signature = IR.Names->getTypeSignature(Dtype);
  return Signature.empty() ? "dtype " + std::to_string(Dtype) : Signature;
}

} // namespace ili::compare
