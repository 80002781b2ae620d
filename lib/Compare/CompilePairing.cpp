#include "ili/Compare/CompilePairing.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace ili {
namespace {

/// Deeper directories do not influence the pairing.
constexpr size_t MaxSuffixComponents = 12;

/// Returns the last \p Count components of \p Path.
std::string getPathSuffix(const std::string &Path, size_t Count) {
  size_t Start = Path.size();
  while (Start != 0 && Count != 0)
    if (Path[--Start] == '/')
      --Count;
  return Path.substr(Start);
}

} // namespace

std::vector<ComparedItem>
pairCompiles(const std::array<std::vector<CompileIdentity>, 2> &Compiles) {
  std::array<std::vector<const CompileIdentity *>, 2> Unpaired;
  for (const ComparisonSide Side : ComparisonSides) {
    for (const CompileIdentity &Compile : Compiles[Side])
      Unpaired[Side].push_back(&Compile);
    // A record's file name is a hash, so it gives no common order.
    std::stable_sort(Unpaired[Side].begin(), Unpaired[Side].end(),
                     [](const CompileIdentity *A, const CompileIdentity *B) {
                       return std::tie(A->Directory, A->Source) <
                              std::tie(B->Directory, B->Source);
                     });
  }

  std::vector<ComparedItem> Items;
  const auto PairByKey = [&](bool NeedsEqualText, size_t ComponentCount) {
    // An absolute source path may be compiled in several directories.
    const auto GetKey = [&](const CompileIdentity &Compile) {
      return Compile.Key + '\n' + (NeedsEqualText ? Compile.SourceHash : "") +
             '\n' +
             getPathSuffix(Compile.Directory + '/' + Compile.Source,
                           ComponentCount);
    };
    std::map<std::string, std::deque<const CompileIdentity **>> Candidates;
    for (const CompileIdentity *&After : Unpaired[AfterSide])
      if (After != nullptr)
        Candidates[GetKey(*After)].push_back(&After);
    for (const CompileIdentity *&Before : Unpaired[BeforeSide]) {
      const auto It = Before != nullptr ? Candidates.find(GetKey(*Before))
                                        : Candidates.end();
      if (It == Candidates.end() || It->second.empty())
        continue;
      const CompileIdentity *After =
          std::exchange(*It->second.front(), nullptr);
      It->second.pop_front();
      Items.push_back({{Before->File, After->File}, After->Source, {}});
      Before = nullptr;
    }
  };
  for (const bool NeedsEqualText : {true, false})
    for (size_t Count = MaxSuffixComponents + 1; Count-- != 0;)
      PairByKey(NeedsEqualText, Count);

  for (const ComparisonSide Side : ComparisonSides)
    for (const CompileIdentity *Compile : Unpaired[Side])
      if (Compile != nullptr) {
        Items.push_back({{}, Compile->Source, {}});
        Items.back().Files[Side] = Compile->File;
      }
  return Items;
}

} // namespace ili
