// Matches the findings of each file against its `expected-` comments.
#ifndef ILI_TOOLS_EXPECTATIONMATCHER_H
#define ILI_TOOLS_EXPECTATIONMATCHER_H

#include "Worker.h"

#include <tuple>

namespace ili::tool {

class ExpectationMatcher {
public:
  explicit ExpectationMatcher(bool UsesColor) : UsesColor(UsesColor) {}

  /// Takes the findings of \p Chunk. At the end of its file, appends each
  /// missing and each unexpected finding to \p Out.
  void add(CheckedChunk &Chunk, uint64_t LineOffset, std::string &Out);
  std::string formatSummary() const;
  bool hasMismatch() const { return MismatchCount != 0; }

private:
  /// The line, the severity and the rule id of a finding.
  using Key = std::tuple<int64_t, Severity, std::string>;

  bool UsesColor;
  /// The values are the lines of the comments.
  std::multimap<Key, uint64_t> Expected;
  std::vector<Diagnostic> Actual;
  uint64_t MatchCount = 0;
  uint64_t MismatchCount = 0;
};

} // namespace ili::tool

#endif
