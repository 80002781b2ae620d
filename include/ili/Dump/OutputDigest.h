// Hashes of the LLVM assembly that flang2 writes, for comparing two compilers.
#ifndef ILI_DUMP_OUTPUTDIGEST_H
#define ILI_DUMP_OUTPUTDIGEST_H

#include <string>
#include <string_view>

namespace ili {

/// Returns comma-separated hashes: of the data and type definitions, of the
/// debug metadata, and of each function. They do not depend on the names of
/// locals, constants and types, on the order of definitions, or on directories.
/// A string constant that ends in the base name of \p SourcePath is a path.
std::string computeOutputDigest(std::string_view Assembly,
                                std::string_view SourcePath);

struct OutputDifference {
  bool DataDiffers = false;
  bool DebugInfoDiffers = false;
  /// The larger of the two counts of functions that the other side lacks.
  size_t ChangedFunctionCount = 0;
};

/// Compares two results of computeOutputDigest().
OutputDifference compareOutputDigests(std::string_view Before,
                                      std::string_view After);

} // namespace ili

#endif
