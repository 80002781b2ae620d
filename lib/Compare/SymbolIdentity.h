// Describes symbols, nmes and data types without the numbers that vary between
// two compilers.
#ifndef ILI_LIB_COMPARE_SYMBOLIDENTITY_H
#define ILI_LIB_COMPARE_SYMBOLIDENTITY_H

#include "Compare/RoutineModel.h"

namespace ili::compare {

/// A dump truncates a string constant after about this many characters.
constexpr size_t MinTruncatedLength = 85;

/// Removes the serial number from each `F1L13_2` in \p Name, which flang2
/// appends to an outlined routine's, and the line too unless \p KeepsLine.
std::string removeOutlinedSuffix(std::string_view Name, bool KeepsLine = false);

/// Describes the symbol operand of a node other than an ACON.
ModelSymbol describeOperandSymbol(const View &, int32_t Symbol);
/// Describes the base of the ACON whose operand is \p Constant. \p Paths are
/// the compiled file, and the file of the statement that uses the ACON.
ModelSymbol describeAddressBase(const View &, int32_t Constant,
                                const std::array<std::string_view, 2> &Paths);
/// Returns the access path and the type of the nme \p Name.
std::string describeAliasName(const View &, int32_t Name);
std::string describeDataType(const View &, int32_t Dtype);

} // namespace ili::compare

#endif
