#include "ili/Dump/CompileLog.h"

#include "Support/Formatting.h"

#include <algorithm>
#include <utility>

namespace ili {

void CompileLog::add(const ReadSummary &Chunk,
                     const std::vector<uint32_t> &ErrorRoutineLines,
                     const OnProblem &ReportProblem) {
  Contents.HasRoutineHeader |= Chunk.HasRoutineHeader;
  Contents.HasOtherText |= Chunk.HasOtherText;
  Contents.HasKeyValueDump |= Chunk.HasKeyValueDump;
  Contents.HasCreationTrace |= Chunk.HasCreationTrace;
  HasEvents |= !Chunk.Events.empty();
  for (const CompileEvent &Event : Chunk.Events) {
    handleEvent(Event, ReportProblem);
    if (Event.Kind == CompileEvent::Listing)
      Current.LastRoutineHasError = std::binary_search(
          ErrorRoutineLines.begin(), ErrorRoutineLines.end(), Event.Line);
  }
  LineCount += Chunk.Lines;
}

void CompileLog::handleEvent(const CompileEvent &Event,
                             const OnProblem &ReportProblem) {
  const uint64_t Line = LineCount + Event.Line;
  switch (Event.Kind) {
  case CompileEvent::SymbolTable:
    if (Current.LastEvent != CompileEvent::SymbolTable)
      endCompile(ReportProblem);
    ++Current.SymbolTableCount;
    break;
  case CompileEvent::Unit:
    ++Current.UnitCount;
    break;
  case CompileEvent::Expansion:
    if (Current.FirstUnlistedLine == 0)
      Current.FirstUnlistedLine = Current.PendingExpansionLine;
    Current.PendingExpansionLine = Line;
    break;
  case CompileEvent::Listing:
    Current.PendingExpansionLine = 0;
    break;
  case CompileEvent::InternalError:
    // Only an error before the expansion makes flang2 skip the unit.
    if (Current.LastEvent == CompileEvent::Expansion ||
        Current.LastEvent == CompileEvent::Listing)
      return;
    [[fallthrough]];
  case CompileEvent::Failure:
    if (Current.FailureLine == 0 && !Current.LastRoutineHasError)
      Current.FailureLine = Line;
    return;
  case CompileEvent::Start:
    endPluginOutput({}, Line, ReportProblem);
    PluginHeader = CompileStart::read(Event.Text);
    if (!PluginHeader)
      ReportProblem(
          Line,
          "the first line of a compile is damaged, or of a later version");
    return;
  case CompileEvent::Property:
    if (!PluginHeader)
      ReportProblem(Line, "this line is outside the record of any compile");
    else if (!OpenRecord.parseProperty(Event.Text))
      ReportProblem(Line, "this line of the record is malformed");
    return;
  case CompileEvent::End:
    // A malformed footer is treated as a missing one.
    endPluginOutput(CompileEnd::read(Event.Text).value_or(CompileEnd()), Line,
                    ReportProblem);
    return;
  }
  Current.LastEvent = Event.Kind;
  Current.LastEventLine = Line;
  Current.LastRoutineHasError = false;
}

/// Describes how a compile with the status Crashed or Failed ended.
static std::string describeAbnormalEnd(const CompileRecord &Record) {
  const bool HasFailed = Record.Status == CompileEnd::Failed;
  std::string Detail = Record.ErrorMessage;
  if (Record.Crash)
    Detail = Record.Crash->Description;
  else if (Detail.empty() && Record.ExitStatus.value_or(0) != 0)
    Detail = "exit status " + std::to_string(*Record.ExitStatus);
  if (Detail.empty())
    return HasFailed ? "failed" : "crashed, was killed or is still running";
  return (HasFailed ? "failed (" : "crashed (") + truncateText(Detail) + ")";
}

void CompileLog::endPluginOutput(CompileEnd End, uint64_t Line,
                                 const OnProblem &ReportProblem) {
  const std::optional<CompileStart> Start = std::exchange(PluginHeader, {});
  CompileRecord Record = std::exchange(OpenRecord, {});
  // For a stock dump, endCompile() derives the outcome from the phase lines.
  if (!Start || Start->Kind == CompileStart::Dump)
    return;
  // The footer of another compile says nothing about this one.
  if (End.Id == Start->Id)
    static_cast<CompileEnd &>(Record) = std::move(End);
  Record.Source = Start->Source;
  Record.Line = Line;
  // A signal can arrive after the footer is final.
  if (Record.Crash && Record.Status == CompileEnd::Finished)
    Record.Status = CompileEnd::Crashed;
  if (Record.Status == CompileEnd::Stopped)
    StopLines.push_back(Line);
  else if (Record.Status != CompileEnd::Finished)
    ReportProblem(Line, "the compile of '" + Record.Source + "' " +
                            describeAbnormalEnd(Record) +
                            ", so its check is incomplete");
  if (Start->Kind == CompileStart::Record)
    Records.push_back(std::move(Record));
}

void CompileLog::endCompile(const OnProblem &ReportProblem) {
  const Progress Final = std::exchange(Current, {});
  const uint64_t UnlistedLine = Final.FirstUnlistedLine != 0
                                    ? Final.FirstUnlistedLine
                                    : Final.PendingExpansionLine;
  // flang2 prints a unit's phase line before it reads the unit.
  const uint64_t UnitsRead =
      Final.UnitCount - (Final.LastEvent == CompileEvent::Unit ? 1 : 0);
  const bool HasMissingUnits =
      Final.SymbolTableCount != 0 &&
      (Final.UnitCount == 0 || UnitsRead + 1 < Final.SymbolTableCount);
  if (Final.FailureLine != 0)
    ReportProblem(Final.FailureLine, "the compile failed here, so not all of "
                                     "its routines were checked");
  else if (UnlistedLine != 0)
    ReportProblem(
        UnlistedLine,
        diagnoseMissingDump().value_or(
            "a routine was expanded here, but is not listed: the compiler "
            "died, the file is truncated, or -q 10 2 was not given"));
  else if (HasMissingUnits && Final.LastRoutineHasError)
    StopLines.push_back(Final.LastEventLine);
  else if (HasMissingUnits)
    ReportProblem(Final.LastEventLine,
                  "the compile ends before its last program unit: the compiler "
                  "died, or the file is truncated");
}

std::optional<std::string> CompileLog::diagnoseMissingDump() const {
  if (Contents.HasRoutineHeader)
    return std::nullopt;
  if (Contents.HasKeyValueDump)
    return "the key-value dump (-q 11 1) lacks the node area; dump with "
           "-q 10 2 or -q 11 16";
  if (Contents.HasCreationTrace)
    return "the node trace (-q 10 32) lacks blocks and statements; dump with "
           "-q 10 2 or -q 11 16";
  // A compile of declarations has phase lines and no routine.
  if (HasEvents)
    return std::nullopt;
  return Contents.HasOtherText
             ? "not an ILI dump; flang2 writes one with -q 10 2 or -q 11 16"
             : "the input is empty, so nothing was checked";
}

void CompileLog::finish(const OnProblem &ReportProblem) {
  if (std::optional<std::string> Message = diagnoseMissingDump())
    return ReportProblem(1, std::move(*Message));
  endCompile(ReportProblem);
  endPluginOutput({}, LineCount, ReportProblem);
}

} // namespace ili
