#include "ili/Rules/RuleContext.h"

namespace ili {

void FindingBuilder::append(DiagnosticText &Text,
                            const DiagnosticArgument &Argument) {
  Text.push_back(Argument);
}

void FindingBuilder::append(DiagnosticText &Text, const char *String) {
  append(Text, std::string_view(String));
}

void FindingBuilder::append(DiagnosticText &Text, std::string_view String) {
  append(Text, {DiagnosticArgument::String, 0, std::string(String)});
}

void FindingBuilder::append(DiagnosticText &Text, int64_t Number) {
  append(Text, {DiagnosticArgument::Number, Number, {}});
}

void FindingBuilder::append(DiagnosticText &Text, const Node &N) {
  append(Text, {DiagnosticArgument::NodeIndex, N.getId(), {}});
}

void FindingBuilder::append(DiagnosticText &Text, DataType Type) {
  append(Text, {DiagnosticArgument::Type,
                static_cast<int>(Type.Class) * 256 + Type.Bytes,
                {}});
}

DiagnosticText &FindingBuilder::appendNote(IRLocation Location) {
  return Result.Notes.emplace_back(FindingNote{Location, {}}).Message;
}

FindingBuilder &RuleContext::appendFinding(IRLocation Location) {
  FindingBuilder &Builder = Findings.emplace_back();
  Builder.Result.RuleId = RuleId;
  Builder.Result.Severity = getRuleInfo(RuleId).DefaultSeverity;
  Builder.Result.Location = Location;
  return Builder;
}

} // namespace ili
