#include "ili/Report/FindingGroups.h"

#include <llvm/ADT/STLExtras.h>

#include <list>

namespace ili {

using CauseBucket = std::pair<const std::vector<std::string>, FindingGroup>;

/// Returns a key for each of the first two creation sites of \p D.
static std::vector<std::string> getCandidateCauses(const Diagnostic &D) {
  if (D.IsCrash)
    return {D.GroupKey};
  const std::string Prefix =
      D.RuleName + " " + std::string(getSpelling(D.Severity));
  std::vector<std::string> Keys;
  for (const CreationNote &Note : D.CreationNotes)
    if (const CodeFrame &Frame = Note.Site.Frames.front(); Keys.size() < 2)
      Keys.push_back(Prefix + " " + Frame.Function + " " + Frame.File + ":" +
                     std::to_string(Frame.Line));
  if (Keys.empty())
    Keys.push_back(Prefix);
  return Keys;
}

static void updateExample(FindingGroup &Group, const Diagnostic &D) {
  if (Group.FindingCount == 0 || D.RoutineNodes < Group.Example.RoutineNodes)
    Group.Example = D;
}

/// Returns the candidate that explains the most findings, because a wrong
/// operand is reported at each of its users. The weights favor the site of the
/// offending node in a near tie.
static std::string selectCause(const std::list<const CauseBucket *> &Buckets) {
  std::map<std::string_view, uint64_t> Scores;
  for (const CauseBucket *Bucket : Buckets) {
    const auto &[Keys, Group] = *Bucket;
    Scores[Keys.front()] += 20 * Group.FindingCount;
    if (Keys.back() != Keys.front())
      Scores[Keys.back()] += 19 * Group.FindingCount;
  }
  return std::string(
      std::max_element(Scores.begin(), Scores.end(), llvm::less_second())
          ->first);
}

void FindingGroups::add(const Diagnostic &D) {
  FindingGroup &Group = Buckets[getCandidateCauses(D)];
  updateExample(Group, D);
  ++Group.FindingCount;
  Group.Files.insert(D.File);
}

std::vector<FindingGroup> FindingGroups::getSorted() const {
  std::list<const CauseBucket *> Remaining;
  for (const CauseBucket &Bucket : Buckets)
    Remaining.push_back(&Bucket);

  // A greedy set cover: each round merges the buckets of one cause.
  std::vector<FindingGroup> Groups;
  while (!Remaining.empty()) {
    const std::string Cause = selectCause(Remaining);
    FindingGroup &Merged = Groups.emplace_back();
    Remaining.remove_if([&](const CauseBucket *Bucket) {
      const auto &[Keys, Group] = *Bucket;
      const auto It = llvm::find(Keys, Cause);
      if (It == Keys.end())
        return false;
      updateExample(Merged, Group.Example);
      if (const auto &Notes = Group.Example.CreationNotes; !Notes.empty())
        Merged.Frame = Notes[It - Keys.begin()].Site.Frames.front();
      Merged.FindingCount += Group.FindingCount;
      Merged.Files.insert(Group.Files.begin(), Group.Files.end());
      return true;
    });
  }
  llvm::stable_sort(Groups,
                    [](const FindingGroup &LHS, const FindingGroup &RHS) {
                      return std::pair(LHS.Example.Severity, LHS.FindingCount) >
                             std::pair(RHS.Example.Severity, RHS.FindingCount);
                    });
  return Groups;
}

} // namespace ili
