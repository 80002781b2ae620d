#include "ExpectationMatcher.h"

#include "ili/Report/Report.h"

#include <llvm/ADT/STLExtras.h>

namespace ili::tool {

void ExpectationMatcher::add(CheckedChunk &Chunk, uint64_t LineOffset,
                             std::string &Out) {
  for (const Expectation &E : Chunk.Expectations) {
    const uint64_t Line = LineOffset + E.Line;
    Expected.emplace(Key{static_cast<int64_t>(Line) + E.Offset, E.Severity,
                         getRuleInfo(E.RuleId).Id},
                     Line);
  }
  for (CheckedRoutine &R : Chunk.Routines)
    llvm::move(R.Findings, std::back_inserter(Actual));
  Chunk.Routines.clear();
  if (!Chunk.Info.EndsFile)
    return;

  for (Diagnostic &D : Actual) {
    const auto It = Expected.find(
        {static_cast<int64_t>(D.Location.Line), D.Severity, D.RuleName});
    if (It != Expected.end()) {
      Expected.erase(It);
      ++MatchCount;
      continue;
    }
    ++MismatchCount;
    D.Message.insert(0, "unexpected " + std::string(getSpelling(D.Severity)) +
                            ": ");
    D.Severity = Severity::Error;
    Out += formatDiagnostic(D, {UsesColor, 0, {}});
  }
  for (const auto &[Missing, CommentLine] : Expected) {
    const auto &[Line, ExpectedSeverity, RuleName] = Missing;
    ++MismatchCount;
    Out += formatProblem({Chunk.Info.File, CommentLine,
                          "expected " +
                              std::string(getSpelling(ExpectedSeverity)) +
                              " at line " + std::to_string(Line) +
                              " was not found [" + RuleName + "]"},
                         UsesColor);
  }
  Actual.clear();
  Expected.clear();
}

std::string ExpectationMatcher::formatSummary() const {
  return "findings as expected: " + std::to_string(MatchCount) +
         "; missing or unexpected: " + std::to_string(MismatchCount) + "\n";
}

} // namespace ili::tool
