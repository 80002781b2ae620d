// Decides which compiles of two builds correspond.
#ifndef ILI_COMPARE_COMPILEPAIRING_H
#define ILI_COMPARE_COMPILEPAIRING_H

#include "ili/Compare/BuildComparison.h"

namespace ili {

struct CompileIdentity {
  /// The record, snapshot or dump.
  std::string File;
  /// Only compiles with equal keys are paired.
  std::string Key;
  /// Among those, these three choose the partner.
  std::string SourceHash;
  std::string Directory;
  std::string Source;
};

/// Returns an item for each pair, and one with a single file for each compile
/// that has no partner. Equal source texts are paired first, and among them the
/// paths with the longest common suffix.
std::vector<ComparedItem>
pairCompiles(const std::array<std::vector<CompileIdentity>, 2> &Compiles);

} // namespace ili

#endif
