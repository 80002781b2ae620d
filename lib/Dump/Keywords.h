// The keywords of a snapshot that its writer and its reader both name. The
// others are in tables that drive both. docs/formats.md describes each line.
#ifndef ILI_DUMP_KEYWORDS_H
#define ILI_DUMP_KEYWORDS_H

#include <array>
#include <string_view>
#include <utility>

namespace ili {

template <class T, size_t Count>
using KeywordTable = std::array<std::pair<std::string_view, T>, Count>;

/// Returns the value of \p Keyword in \p Table, or T{} if it has none.
template <class T, size_t Count>
T lookupKeyword(const KeywordTable<T, Count> &Table, std::string_view Keyword) {
  for (const auto &[Name, Value] : Table)
    if (Name == Keyword)
      return Value;
  return {};
}

namespace keyword {

// The routine and its opcodes.
constexpr std::string_view Routine = "routine";
constexpr std::string_view Opcode = "opcode";
constexpr std::string_view Bridged = "bridged";
constexpr std::string_view Unbridged = "unbridged";
constexpr std::string_view Level = "level";
constexpr std::string_view CopiesLowered = "copies-lowered";
constexpr std::string_view Lacks = "lacks";
constexpr std::string_view Bridge = "bridge";
constexpr std::string_view File = "file";
constexpr std::string_view Limits = "limits";
constexpr std::string_view FirstBlock = "first-block";
constexpr std::string_view Host = "host";

// Symbols and nmes.
constexpr std::string_view Symbol = "symbol";
constexpr std::string_view Name = "name";
constexpr std::string_view StaticLink = "static-link";
constexpr std::string_view SharedBlock = "shared-block";
constexpr std::string_view Callee = "callee";
constexpr std::string_view Prototype = "takes";
constexpr std::string_view Table = "table";
constexpr std::string_view Parameters = "parameters";
constexpr std::string_view Scope = "scope";
constexpr std::string_view Path = "path";
constexpr std::string_view Attributes = "attributes";
constexpr std::string_view Bits = "bits";
constexpr std::string_view Signature = "signature";
constexpr std::string_view Type = "type";
constexpr std::string_view Entries = "entries";
constexpr std::string_view Address = "address";
constexpr std::string_view Variable = "variable";
constexpr std::string_view MemoryLocation = "place";
constexpr std::string_view Captures = "captures";
constexpr std::string_view Omitted = "omitted";
constexpr std::string_view Accessed = "accessed";
constexpr std::string_view EmittedNodes = "offered";

// Value checks.
constexpr std::string_view Checked = "checked";
constexpr std::string_view Rewrite = "rewrite";
constexpr std::string_view Expansion = "expansion";

// The compile.
constexpr std::string_view Serial = "serial";
constexpr std::string_view Finding = "finding";
constexpr std::string_view Frame = "frame";
constexpr std::string_view CreationSite = "maker";

// The fields after the `;` of a block or statement line.
constexpr std::string_view LineField = "line:";
constexpr std::string_view FileField = "fih:";
constexpr std::string_view NextField = "next:";
constexpr std::string_view PrevField = "prev:";
constexpr std::string_view FirstField = "first:";
constexpr std::string_view LastField = "last:";

} // namespace keyword

} // namespace ili

#endif
