// The result of comparing two builds, with the differences grouped by cause.
#ifndef ILI_COMPARE_BUILDCOMPARISON_H
#define ILI_COMPARE_BUILDCOMPARISON_H

#include "ili/Compare/RoutineComparison.h"
#include "ili/Rules/Rule.h"

#include <map>
#include <set>
#include <tuple>

namespace ili {

/// A routine, or a whole compile if Routine is empty.
struct ComparedItem {
  /// The record, snapshot or dump of each side; empty if that side has none.
  std::array<std::string, 2> Files;
  /// The compiled file, where known.
  std::string Source;
  std::string Routine;

  bool operator<(const ComparedItem &Other) const {
    return std::tie(Source, Files, Routine) <
           std::tie(Other.Source, Other.Files, Other.Routine);
  }
};

enum class CauseKind : uint8_t {
  /// A compile fails that succeeded before, or fails in another way.
  Failure,
  /// The ILI differs, or is undecided.
  Code,
  /// The output differs for a reason that the ILI does not show.
  Output
};

struct CauseExample {
  ComparedItem Item;
  /// Statements and Kind are set only for CauseKind::Code.
  RoutineDifference Difference;
  /// The compiler's working directory, against which SourceFile is resolved.
  std::string Directory;
  /// A shell command that repeats the failure, or stops gdb at the first of
  /// the Origins. Empty if the input has no script.
  std::string Command;
  /// The example with the least rank is kept: see addCause().
  std::array<uint64_t, 3> Rank{};
};

struct ComparisonCause {
  CauseKind Kind = CauseKind::Code;
  /// The code of the compiler that is blamed; Function is empty if unknown.
  CodeFrame Frame{};
  uint64_t DifferenceCount = 0;
  uint64_t RoutineCount = 0;
  uint64_t CompileCount = 0;
  CauseExample Example;
};

/// A finding, without the parts that only its routine can resolve.
struct ComparedFinding {
  ComparedItem Item;
  std::string RuleId;
  ili::Severity Severity{};
  std::string Message;
  std::string Fingerprint;
  int32_t SourceLine = 0;
  /// Where the offending IR was created; it has no frames if that is unknown.
  CreationSite Site;
};

struct InputProblem {
  std::string File;
  /// 0 for the file as a whole.
  uint64_t Line = 0;
  std::string Message;
};

struct BuildComparison {
  /// Pairs of compiles.
  uint64_t CompileCount = 0;
  /// Pairs of routines, by ComparisonVerdict.
  std::array<uint64_t, 4> RoutineCounts{};
  /// By a key that does not depend on the compiler's line numbers.
  std::map<std::pair<CauseKind, std::string>, ComparisonCause> Causes;
  /// Every routine that is not the same.
  std::vector<std::pair<ComparedItem, ComparisonVerdict>> ChangedRoutines;
  /// These three are indexed by the side that alone has the item.
  std::array<std::vector<ComparedItem>, 2> UnpairedCompiles;
  std::array<std::vector<ComparedItem>, 2> UnpairedRoutines;
  std::array<std::vector<ComparedFinding>, 2> UnpairedFindings;
  /// The compiles that fail after but not before or not in that way; that fail
  /// only before; and that fail alike on both sides.
  std::vector<ComparedItem> NewFailures;
  std::vector<ComparedItem> FixedFailures;
  std::vector<ComparedItem> UnchangedFailures;
  std::vector<ComparedItem> ChangedOutputs;
  std::vector<InputProblem> Problems;
  /// What the inputs lack, and was therefore not compared.
  std::set<std::string> Limitations;

  uint64_t getCount(ComparisonVerdict Verdict) const {
    return RoutineCounts[static_cast<size_t>(Verdict)];
  }
  /// Adds the counts of \p Cause to those under \p Key. The example that is
  /// kept is a certain difference if possible, and from the smallest routine.
  void addCause(const std::string &Key, ComparisonCause Cause);
  void merge(BuildComparison Other);
  /// Makes the lists independent of the order of the merges.
  void sortLists();
  /// Returns the failures, and then the other causes, most frequent first.
  std::vector<const ComparisonCause *> getSortedCauses() const;
  /// Returns 2 if some input was not compared, 1 if anything differs or is
  /// undecided, and otherwise 0.
  int getExitStatus() const;
};

} // namespace ili

#endif
