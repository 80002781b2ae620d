#include "ili/Dump/OutputDigest.h"

#include "Support/StringUtils.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace ili {
namespace {

/// An FNV-1a hash that also accepts whole words. Records store its values.
struct AssemblyHash {
  uint64_t Value = 0xCBF29CE484222325;

  void addByte(char Byte) {
    Value = (Value ^ static_cast<uint8_t>(Byte)) * 0x100000001B3;
  }
  void addWord(uint64_t Word) {
    Value = (Value ^ Word) * 0x9E3779B97F4A7C15;
    Value ^= Value >> 29;
  }
  void addText(std::string_view Text) {
    for (const char Byte : Text)
      addByte(Byte);
  }
  void addTextWithoutDigits(std::string_view Text) {
    for (const char Byte : Text)
      if (!llvm::isDigit(Byte))
        addByte(Byte);
  }
};

/// Returns the first byte of \p Text and the identifier that follows it.
std::string_view getAssemblyName(llvm::StringRef Text) {
  const auto IsNameByte = [](char Byte) {
    return llvm::isAlnum(Byte) || Byte == '.' || Byte == '_' || Byte == '$';
  };
  return Text.take_front(1 + Text.substr(1).take_while(IsNameByte).size());
}

/// Returns the string literal at the start of \p Text, or else its first byte.
std::string_view getLiteralOrByte(std::string_view Text) {
  return Text.substr(
      0, Text[0] == '"' ? std::min(Text.find('"', 1), Text.size()) + 1 : 1);
}

/// Splits \p Assembly into definitions, each of which may have many lines.
std::vector<std::string_view> splitDefinitions(llvm::StringRef Assembly) {
  std::vector<std::string_view> Definitions;
  bool IsInFunction = false;
  while (!Assembly.empty()) {
    const std::string_view Line = takeUntil(Assembly, '\n');
    const size_t Indent = Line.find_first_not_of(" \t");
    if (Indent == std::string_view::npos || Line[Indent] == ';')
      continue;
    if (!Definitions.empty() &&
        (IsInFunction || Indent != 0 || Line[0] == '}')) {
      const char *Start = Definitions.back().data();
      Definitions.back() = {
          Start, static_cast<size_t>(Line.data() + Line.size() - Start)};
      IsInFunction &= Line[Indent] != '}';
    } else {
      Definitions.push_back(Line);
      IsInFunction = startsWith(Line, "define");
    }
  }
  return Definitions;
}

class AssemblyHasher {
public:
  explicit AssemblyHasher(std::string_view SourcePath) {
    for (const char Byte : SourcePath.substr(SourcePath.rfind('/') + 1))
      BaseNameBytes += (BaseNameBytes.empty() ? "i8 " : ",i8 ") +
                       std::to_string(static_cast<uint8_t>(Byte));
  }

  std::string computeDigest(std::string_view Assembly);

private:
  static constexpr uint64_t SourcePathHash = 1;

  void addDefinition(std::string_view Definition);
  void addMetadata(std::string_view Name, std::string_view Body);
  uint64_t hashFunction(llvm::StringRef Function);
  uint64_t hashText(std::string_view Text, bool IsInFunction = false);
  uint64_t numberLocal(std::string_view Name) {
    return LocalNumbers.try_emplace(Name, LocalNumbers.size()).first->second;
  }
  bool isSourcePath(std::string_view Constant) const;

  /// The source's base name, as the elements of an array constant.
  std::string BaseNameBytes;
  /// For each constant that is a path of the source: `i64 LENGTH`.
  std::unordered_map<std::string_view, std::string> PathLengths;
  /// The content hashes that replace the names of types, literal constants,
  /// declared functions and metadata nodes.
  std::unordered_map<std::string_view, uint64_t> ContentHashes;
  /// For the current function: the order of first use, and each alloca's type.
  std::unordered_map<std::string_view, uint64_t> LocalNumbers;
  std::unordered_map<std::string_view, uint64_t> AllocaHashes;
  std::unordered_set<uint64_t> DataHashes;
  std::unordered_set<uint64_t> DebugHashes;
};

bool AssemblyHasher::isSourcePath(std::string_view Constant) const {
  const size_t Start = Constant.rfind(BaseNameBytes);
  if (BaseNameBytes.empty() || Start == std::string_view::npos || Start < 6)
    return false;
  const std::string_view Rest = Constant.substr(Start + BaseNameBytes.size());
  return (Constant[Start - 1] == '[' ||
          Constant.substr(Start - 6, 6) == "i8 47,") &&
         (startsWith(Rest, "]") || startsWith(Rest, ",i8 0]"));
}

uint64_t AssemblyHasher::hashText(std::string_view Text, bool IsInFunction) {
  AssemblyHash Hash;
  std::string_view PathLength;
  while (!Text.empty()) {
    const char Byte = Text[0];
    if (!PathLength.empty() && startsWith(Text, PathLength)) {
      Text.remove_prefix(std::exchange(PathLength, {}).size());
      continue;
    }
    if (Byte != '%' && Byte != '@' && Byte != '!') {
      const std::string_view Plain = getLiteralOrByte(Text);
      Hash.addText(Plain);
      Text.remove_prefix(Plain.size());
      continue;
    }
    const std::string_view Name = getAssemblyName(Text);
    Text.remove_prefix(Name.size());
    const auto Content = ContentHashes.find(Name);
    if (Content != ContentHashes.end()) {
      Hash.addWord(Content->second);
      if (Content->second == SourcePathHash)
        PathLength = PathLengths[Name];
      // Two alias tags with equal contents but for their numbers are distinct.
      if (IsInFunction && Byte == '!' && Content->second != 0)
        Hash.addWord(numberLocal(Name));
    } else if (IsInFunction && Byte == '%') {
      Hash.addWord(numberLocal(Name.substr(1)));
      if (const auto Alloca = AllocaHashes.find(Name);
          Alloca != AllocaHashes.end())
        Hash.addWord(Alloca->second);
    } else if (Byte != '@' || contains(Name, "__nv_")) {
      Hash.addTextWithoutDigits(Name);
    } else {
      Hash.addText(Name);
    }
  }
  return Hash.Value;
}

void AssemblyHasher::addMetadata(std::string_view Name, std::string_view Body) {
  AssemblyHash Hash;
  const bool IsDebugInfo = contains(Body, "!DI");
  if (contains(Body, "!DIFile") || contains(Body, "!DICompileUnit"))
    Body = {};
  // Strings hold serial numbers, the alias root a hash of the source's path.
  if (contains(Body, "\"Flang FAA"))
    Body = "alias root";
  const bool IsAliasTag = contains(Body, "!\"t");
  while (!Body.empty()) {
    const std::string_view Token =
        Body[0] == '!' ? getAssemblyName(Body) : getLiteralOrByte(Body);
    Body.remove_prefix(Token.size());
    if (Token[0] == '!') {
      Hash.addTextWithoutDigits(Token);
      if (const auto Content = ContentHashes.find(Token);
          !IsDebugInfo && Content != ContentHashes.end())
        Hash.addWord(Content->second);
    } else if (Token[0] != '"') {
      Hash.addText(Token);
    } else if (!IsAliasTag) {
      Hash.addTextWithoutDigits(Token);
    }
  }
  ContentHashes[Name] = IsDebugInfo ? 0 : Hash.Value;
  if (IsDebugInfo)
    DebugHashes.insert(Hash.Value);
}

void AssemblyHasher::addDefinition(std::string_view Definition) {
  const std::string_view Name = getAssemblyName(Definition);
  const std::string_view Body = Definition.substr(Name.size());
  if (Name[0] == '!') {
    addMetadata(Name, Body);
  } else if (Name[0] == '%') {
    const uint64_t Hash = hashText(Body);
    ContentHashes[Name] = Hash;
    DataHashes.insert(Hash);
  } else if (startsWith(Name, "@.C")) {
    const uint64_t Hash = isSourcePath(Body) ? SourcePathHash : hashText(Body);
    ContentHashes[Name] = Hash;
    if (Hash == SourcePathHash) {
      const std::string_view Type = Body.substr(Body.find('[') + 1);
      PathLengths[Name] = "i64 " + std::string(Type.substr(0, Type.find(' ')));
    }
    // flang2 also emits the numeric constants that no instruction uses.
    if (contains(Body, " x i8]"))
      DataHashes.insert(Hash);
  } else if (Name == "declare") {
    const std::string_view Callee =
        getAssemblyName(Body.substr(std::min(Body.find('@'), Body.size())));
    const uint64_t Hash = hashText(Body);
    ContentHashes[Callee] = Hash;
  }
}

uint64_t AssemblyHasher::hashFunction(llvm::StringRef Function) {
  // clear() would take time in proportion to the largest earlier function.
  LocalNumbers = decltype(LocalNumbers)();
  AllocaHashes = decltype(AllocaHashes)();
  AssemblyHash Hash;
  while (!Function.empty()) {
    std::string_view Line = takeUntil(Function, '\n');
    Line.remove_prefix(std::min(Line.find_first_not_of(" \t"), Line.size()));
    if (Line.empty() || Line[0] == ';' || contains(Line, "@llvm.dbg."))
      continue;
    const std::string_view Name = getAssemblyName(Line);
    const std::string_view Rest = Line.substr(Name.size());
    if (startsWith(Rest, " = alloca "))
      AllocaHashes[Name] = hashText(Rest, true);
    else if (startsWith(Rest, ":"))
      Hash.addWord(numberLocal(Name));
    else
      Hash.addWord(hashText(Line, true));
  }
  return Hash.Value;
}

/// Returns a hash that does not depend on the order of \p Hashes.
std::string formatSetHash(const std::unordered_set<uint64_t> &Hashes) {
  uint64_t Sum = 0;
  for (const uint64_t Element : Hashes) {
    AssemblyHash Hash;
    Hash.addWord(Element);
    Sum += Hash.Value;
  }
  return llvm::utohexstr(Sum, /*LowerCase=*/true);
}

std::string AssemblyHasher::computeDigest(std::string_view Assembly) {
  const std::vector<std::string_view> Definitions = splitDefinitions(Assembly);
  for (const std::string_view Definition : Definitions)
    addDefinition(Definition);
  std::string FunctionHashes;
  for (const std::string_view Definition : Definitions) {
    if (startsWith(Definition, "define"))
      FunctionHashes +=
          "," + llvm::utohexstr(hashFunction(Definition), /*LowerCase=*/true);
    else if (!startsWith(Definition, "declare") &&
             !startsWith(Definition, "source_filename") &&
             ContentHashes.count(getAssemblyName(Definition)) == 0)
      DataHashes.insert(hashText(Definition));
  }
  return formatSetHash(DataHashes) + "," + formatSetHash(DebugHashes) +
         FunctionHashes;
}

/// Returns the words of \p Digest, with those of the functions sorted.
std::vector<std::string_view> splitDigest(llvm::StringRef Digest) {
  std::vector<std::string_view> Words;
  while (!Digest.empty() || Words.size() < 2)
    Words.push_back(takeUntil(Digest, ','));
  std::sort(Words.begin() + 2, Words.end());
  return Words;
}

} // namespace

std::string computeOutputDigest(std::string_view Assembly,
                                std::string_view SourcePath) {
  return AssemblyHasher(SourcePath).computeDigest(Assembly);
}

OutputDifference compareOutputDigests(std::string_view Before,
                                      std::string_view After) {
  const std::vector<std::string_view> Old = splitDigest(Before);
  const std::vector<std::string_view> New = splitDigest(After);
  std::vector<std::string_view> Common;
  std::set_intersection(Old.begin() + 2, Old.end(), New.begin() + 2, New.end(),
                        std::back_inserter(Common));
  return {Old[0] != New[0], Old[1] != New[1],
          std::max(Old.size(), New.size()) - 2 - Common.size()};
}

} // namespace ili
