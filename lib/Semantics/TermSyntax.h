// Prints and parses terms, for messages and snapshots. docs/rewrites.md
// describes the syntax.
#ifndef ILI_LIB_SEMANTICS_TERMSYNTAX_H
#define ILI_LIB_SEMANTICS_TERMSYNTAX_H

#include "Semantics/Terms.h"

namespace ili {

/// Appends \p Name to \p Names, without the characters that the syntax
/// reserves, and with a suffix if it would be a duplicate.
void addUniqueName(std::vector<std::string> &Names, std::string_view Name);

std::string formatValue(Kind, const Value &);
/// Parses `MODE ORIGINAL => REPLACEMENT`. Terms are numbered in post-order.
std::optional<NamedTermPair> parseTerms(std::string_view Rewrite);

} // namespace ili

#endif
