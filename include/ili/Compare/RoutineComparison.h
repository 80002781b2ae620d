// Compares two versions of one routine. See docs/comparing.md.
#ifndef ILI_COMPARE_ROUTINECOMPARISON_H
#define ILI_COMPARE_ROUTINECOMPARISON_H

#include "ili/IR/CreationSite.h"
#include "ili/IR/View.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace ili {

/// Indexes the arrays that hold one element for each compiler.
enum ComparisonSide : uint8_t { BeforeSide, AfterSide };
constexpr std::array<ComparisonSide, 2> ComparisonSides = {BeforeSide,
                                                           AfterSide};

/// A routine's verdict is the maximum of the verdicts of its differences.
enum class ComparisonVerdict : uint8_t {
  Same,
  Equivalent,
  Undecided,
  Different
};

enum class DifferenceKind : uint8_t {
  AddedEffect,
  LostEffect,
  Callee,
  Argument,
  Address,
  Size,
  Condition,
  Value,
  ControlFlow,
  /// A type, a flag or alias information of a node or a statement.
  Attribute,
  /// A symbol's type, size, storage or volatility.
  Symbol,
  /// The ILI is malformed or incomplete, or exceeds the work limit.
  NotCompared
};

std::string_view getSpelling(ComparisonVerdict);
std::string_view getSpelling(DifferenceKind);

/// A node or a statement that is part of a difference.
struct DifferenceOrigin {
  ComparisonSide Side = AfterSide;
  /// Its getCreationKey().
  std::string Key;
  CreationSite Site;
};

struct RoutineDifference {
  DifferenceKind Kind = DifferenceKind::Value;
  /// Different or Undecided.
  ComparisonVerdict Verdict = ComparisonVerdict::Different;
  /// One sentence, which gives the reason if the verdict is Undecided.
  std::string Message;
  /// The text of each side's statement; empty if that side has none.
  std::array<std::string, 2> Statements;
  /// Empty if the evaluator found none.
  std::string Counterexample;
  std::string SourceFile;
  int32_t SourceLine = 0;
  /// The likeliest cause comes first. Empty without creation sites.
  std::vector<DifferenceOrigin> Origins;
};

struct RoutineComparison {
  ComparisonVerdict Verdict = ComparisonVerdict::Same;
  /// In the order of the statements.
  std::vector<RoutineDifference> Differences;
  /// The verdict assumes that these outlined routines correspond, by name.
  std::vector<std::array<std::string, 2>> OutlinedPairs;
};

/// Safe on any IR: a malformed routine is Undecided.
RoutineComparison compareRoutines(const View &Before, const View &After);

} // namespace ili

#endif
