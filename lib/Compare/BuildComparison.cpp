#include "ili/Compare/BuildComparison.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace ili {

template <class T>
static void appendMoved(std::vector<T> &To, std::vector<T> &From) {
  std::move(From.begin(), From.end(), std::back_inserter(To));
}

void BuildComparison::addCause(const std::string &Key, ComparisonCause Cause) {
  const auto [It, IsNew] = Causes.try_emplace({Cause.Kind, Key});
  ComparisonCause &Merged = It->second;
  Merged.Kind = Cause.Kind;
  Merged.DifferenceCount += Cause.DifferenceCount;
  Merged.RoutineCount += Cause.RoutineCount;
  Merged.CompileCount += Cause.CompileCount;
  if (IsNew || std::tie(Cause.Example.Rank, Cause.Example.Item) <
                   std::tie(Merged.Example.Rank, Merged.Example.Item)) {
    Merged.Frame = std::move(Cause.Frame);
    Merged.Example = std::move(Cause.Example);
  }
}

void BuildComparison::merge(BuildComparison Other) {
  CompileCount += Other.CompileCount;
  for (size_t Verdict = 0; Verdict < RoutineCounts.size(); ++Verdict)
    RoutineCounts[Verdict] += Other.RoutineCounts[Verdict];
  for (auto &[Key, Cause] : Other.Causes)
    addCause(Key.second, std::move(Cause));
  for (const ComparisonSide Side : ComparisonSides) {
    appendMoved(UnpairedCompiles[Side], Other.UnpairedCompiles[Side]);
    appendMoved(UnpairedRoutines[Side], Other.UnpairedRoutines[Side]);
    appendMoved(UnpairedFindings[Side], Other.UnpairedFindings[Side]);
  }
  appendMoved(ChangedRoutines, Other.ChangedRoutines);
  appendMoved(NewFailures, Other.NewFailures);
  appendMoved(FixedFailures, Other.FixedFailures);
  appendMoved(UnchangedFailures, Other.UnchangedFailures);
  appendMoved(ChangedOutputs, Other.ChangedOutputs);
  appendMoved(Problems, Other.Problems);
  Limitations.merge(Other.Limitations);
}

void BuildComparison::sortLists() {
  for (const ComparisonSide Side : ComparisonSides) {
    llvm::sort(UnpairedCompiles[Side]);
    llvm::sort(UnpairedRoutines[Side]);
    llvm::stable_sort(UnpairedFindings[Side], [](const auto &A, const auto &B) {
      return A.Item < B.Item;
    });
  }
  for (std::vector<ComparedItem> *Items :
       {&NewFailures, &FixedFailures, &UnchangedFailures, &ChangedOutputs})
    llvm::sort(*Items);
  llvm::sort(ChangedRoutines);
  llvm::stable_sort(Problems, [](const InputProblem &A, const InputProblem &B) {
    return std::tie(A.File, A.Line) < std::tie(B.File, B.Line);
  });
}

std::vector<const ComparisonCause *> BuildComparison::getSortedCauses() const {
  std::vector<const ComparisonCause *> Sorted;
  Sorted.reserve(Causes.size());
  for (const auto &[Key, Cause] : Causes)
    Sorted.push_back(&Cause);
  // One mistake often causes many differences in a routine, so routines count
  // first. The counts are inverted to sort them in descending order.
  const auto GetOrder = [](const ComparisonCause *Cause) {
    return std::tuple(Cause->Kind != CauseKind::Failure,
                      ~std::max(Cause->RoutineCount, Cause->CompileCount),
                      ~Cause->DifferenceCount, Cause->Example.Rank);
  };
  llvm::stable_sort(Sorted, [&](const auto *A, const auto *B) {
    return GetOrder(A) < GetOrder(B);
  });
  return Sorted;
}

int BuildComparison::getExitStatus() const {
  if (!Problems.empty() || !UnpairedCompiles[BeforeSide].empty() ||
      !UnpairedCompiles[AfterSide].empty())
    return 2;
  const bool IsUnchanged = Causes.empty() && FixedFailures.empty() &&
                           UnpairedRoutines[BeforeSide].empty() &&
                           UnpairedRoutines[AfterSide].empty();
  return IsUnchanged ? 0 : 1;
}

} // namespace ili
