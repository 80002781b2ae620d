#include "ili/Dump/Expectations.h"

#include "Support/StringUtils.h"

namespace ili {
namespace {

constexpr std::string_view ExpectationKeyword = "expected-";

/// Returns the `//` comment of \p Line, skipping string constants.
std::string_view getTrailingComment(std::string_view Line) {
  bool IsInString = false;
  for (size_t Index = 0; Index < Line.size(); ++Index) {
    if (Line[Index] == '"')
      IsInString = !IsInString;
    else if (IsInString && Line[Index] == '\\')
      ++Index;
    else if (!IsInString && Line.substr(Index, 2) == "//")
      return Line.substr(Index);
  }
  return {};
}

std::optional<int32_t> parseLineOffset(llvm::StringRef Text) {
  if (Text.empty())
    return 0;
  if (Text == "below" || Text == "above")
    return Text == "below" ? 1 : -1;
  if (!Text.consume_front("+") && Text[0] != '-')
    return std::nullopt;
  return parseNumber<int32_t>(Text);
}

/// Parses the text after the keyword into \p Expectations. Returns an error
/// message on failure.
std::optional<std::string>
parseExpectation(llvm::StringRef &Rest, uint32_t Line,
                 std::vector<Expectation> &Expectations) {
  llvm::StringRef Head = trim(takeUntil(Rest, '{'));
  const auto ParsedSeverity =
      parseSpelling<Severity>(trim(takeUntil(Head, '@')), 3);
  const std::optional<int32_t> Offset = parseLineOffset(Head);
  const bool HasOpening = Rest.consume_front("{");
  const std::string_view Id = trim(takeUntil(Rest, '}'));
  if (!ParsedSeverity || !Offset || !HasOpening || !Rest.consume_front("}"))
    return "malformed expectation; the syntax is 'expected-SEVERITY[@+N] "
           "{{rule-id}}'";
  const std::optional<Rule> RuleId = findRule(Id);
  if (!RuleId)
    return "an expectation names the unknown rule " + quoteWord(Id);
  Expectations.push_back({Line, *Offset, *ParsedSeverity, *RuleId});
  return std::nullopt;
}

} // namespace

std::vector<Expectation>
findExpectations(std::string_view Dump, const Reader::OnProblem &ReportError) {
  std::vector<Expectation> Expectations;
  llvm::StringRef Lines = Dump;
  for (uint32_t Number = 1; !Lines.empty(); ++Number) {
    llvm::StringRef Rest = getTrailingComment(takeLine(Lines));
    for (size_t Index = 0;
         (Index = std::string_view(Rest).find(ExpectationKeyword)) !=
         std::string_view::npos;) {
      Rest = Rest.drop_front(Index + ExpectationKeyword.size());
      if (auto Error = parseExpectation(Rest, Number, Expectations))
        ReportError(Number, std::move(*Error));
    }
  }
  return Expectations;
}

} // namespace ili
