#include "ili/Dump/CompileRecord.h"

#include "Dump/Keywords.h"
#include "Dump/LineBuffer.h"
#include "Dump/Markers.h"
#include "Support/Fields.h"
#include "Support/FileSystem.h"
#include "Support/Formatting.h"
#include "Support/StringUtils.h"

#include <filesystem>

namespace ili {
namespace {

constexpr std::array<std::string_view, 3> FileKindNames = {"dump", "snapshots",
                                                           "record"};
constexpr std::array<std::string_view, 4> OutcomeNames = {
    "crashed", "failed", "stopped", "finished"};

constexpr KeywordTable<std::string CompileRecord::*, 7> StringProperties = {
    {{"directory", &CompileRecord::Directory},
     {"report-dir", &CompileRecord::ReportDirectory},
     {"compiler", &CompileRecord::Compiler},
     {"options", &CompileRecord::Options},
     {"key", &CompileRecord::PairingKey},
     {"output", &CompileRecord::OutputHash},
     {"error", &CompileRecord::ErrorMessage}}};
constexpr KeywordTable<bool CompileRecord::*, 2> FlagProperties = {
    {{"all-routines", &CompileRecord::HasAllRoutines},
     {"has-rerun", &CompileRecord::HasRerunScript}}};

constexpr std::string_view InputProperty = "input";
constexpr std::string_view ExitProperty = "exit";
constexpr std::string_view SkippedProperty = "skipped";
constexpr std::string_view WaivedProperty = "waived";
constexpr std::string_view CrashProperty = "crash";
constexpr std::string_view CrashContextProperty = "crash-in";
constexpr std::string_view CrashFrameProperty = "crash-frame";

template <class... Ts> std::string formatCompileLine(const Ts &...Parts) {
  LineBuffer Line;
  Line.addLine(Parts..., CompileLineSuffix);
  return std::move(Line.Out);
}

/// Removes \p Prefix and CompileLineSuffix from \p Line, or returns false.
bool unwrapCompileLine(llvm::StringRef &Line, std::string_view Prefix) {
  Line = trim(Line);
  return Line.consume_front(Prefix) && Line.consume_back(CompileLineSuffix);
}

std::string formatProperty(std::string_view Name,
                           llvm::ArrayRef<std::string_view> Fields) {
  return formatCompileLine(CompileProperty, Name, Fields.empty() ? ":" : ": ",
                           joinFields(Fields));
}

} // namespace

std::string CompileStart::write() const {
  return formatCompileLine(CompileHeader, SnapshotVersion, ": ", Id, " ",
                           FileKindNames[Kind], " ", Source);
}

std::optional<CompileStart> CompileStart::read(std::string_view Line) {
  llvm::StringRef Rest = Line;
  if (!unwrapCompileLine(Rest, CompileHeader) ||
      !isKnownVersion(takeUntil(Rest, ':')))
    return std::nullopt;
  CompileStart Start;
  Start.Id = std::string(takeWord(Rest));
  if (!findWord(FileKindNames, takeWord(Rest), Start.Kind))
    return std::nullopt;
  Start.Source = std::string(trim(Rest));
  return Start;
}

std::string CompileEnd::write() const {
  std::string Options;
  for (const std::string &Option : PartialCheckOptions)
    Options.append(" ").append(Option);
  return formatCompileLine(CompileFooter, Id, " ", OutcomeNames[Status], " ",
                           Routines, " ", Nodes, Options);
}

std::optional<CompileEnd> CompileEnd::read(std::string_view Line) {
  llvm::StringRef Rest = Line;
  if (!unwrapCompileLine(Rest, CompileFooter))
    return std::nullopt;
  CompileEnd End;
  End.Id = std::string(takeWord(Rest));
  if (!findWord(OutcomeNames, takeWord(Rest), End.Status) ||
      !takeInteger(Rest, End.Routines) || !takeInteger(Rest, End.Nodes))
    return std::nullopt;
  while (!Rest.empty())
    End.PartialCheckOptions.push_back(std::string(takeWord(Rest)));
  return End;
}

std::string CompilerCrash::getGroupKey() const {
  // A message may hold names and numbers that differ between compiles, and
  // outer frames depend on the shape of the expression.
  constexpr size_t SignificantFrames = 2;
  if (Site.Frames.empty())
    return Description;
  std::string Key = Description.substr(0, Description.find(':'));
  for (const CodeFrame &Frame :
       llvm::ArrayRef<CodeFrame>(Site.Frames).take_front(SignificantFrames))
    Key += " " + Frame.File + ":" + std::to_string(Frame.Line);
  return Key;
}

std::string CompileRecord::writeProperties() const {
  using std::to_string;
  std::string Out;
  for (const auto &[Name, Member] : StringProperties)
    if (!(this->*Member).empty())
      Out += formatProperty(Name, {this->*Member});
  for (const auto &[Name, Member] : FlagProperties)
    if (this->*Member)
      Out += formatProperty(Name, {});
  for (const InputHash &Input : Inputs)
    Out += formatProperty(InputProperty, {Input.Hash, Input.Path});
  if (ExitStatus)
    Out += formatProperty(ExitProperty, {to_string(*ExitStatus)});
  for (const auto &[Key, Count] : SkippedRules)
    Out += formatProperty(SkippedProperty,
                          {to_string(Count), Key.first, Key.second});
  for (const auto &[Name, Count] : WaivedFindings)
    Out += formatProperty(WaivedProperty, {to_string(Count), Name});
  if (!Crash)
    return Out;
  if (!Crash->Description.empty())
    Out += formatProperty(CrashProperty, {Crash->Description});
  if (!Crash->SourceFile.empty())
    Out += formatProperty(CrashContextProperty,
                          {Crash->Routine, Crash->Phase, Crash->Site.Ilm,
                           to_string(Crash->SourceLine), Crash->SourceFile});
  for (const CodeFrame &Frame : Crash->Site.Frames)
    Out += formatProperty(CrashFrameProperty,
                          {to_string(Frame.Line), Frame.Function, Frame.File});
  return Out;
}

bool CompileRecord::parseProperty(std::string_view Text) {
  llvm::StringRef Rest = Text;
  if (!unwrapCompileLine(Rest, CompileProperty))
    return false;
  const std::string_view Name = takeUntil(Rest, ':');
  if (const auto String = lookupKeyword(StringProperties, Name))
    return splitFields(Rest, this->*String);
  if (const auto Flag = lookupKeyword(FlagProperties, Name))
    return this->*Flag = Rest.empty();
  if (Name == InputProperty) {
    InputHash &Input = Inputs.emplace_back();
    return splitFields(Rest, Input.Hash, Input.Path);
  }
  if (Name == ExitProperty)
    return splitFields(Rest, ExitStatus.emplace());
  uint64_t Count = 0;
  std::pair<std::string, std::string> Key;
  if (Name == SkippedProperty &&
      splitFields(Rest, Count, Key.first, Key.second))
    return (SkippedRules[Key] = Count) != 0;
  if (Name == WaivedProperty && splitFields(Rest, Count, Key.first))
    return (WaivedFindings[Key.first] = Count) != 0;
  if (Name == CrashProperty)
    return splitFields(Rest, Crash.emplace().Description);
  if (Name == CrashContextProperty && Crash)
    return splitFields(Rest, Crash->Routine, Crash->Phase, Crash->Site.Ilm,
                       Crash->SourceLine, Crash->SourceFile);
  if (Name == CrashFrameProperty && Crash) {
    CodeFrame &Frame = Crash->Site.Frames.emplace_back();
    return splitFields(Rest, Frame.Line, Frame.Function, Frame.File);
  }
  return false;
}

std::optional<std::string> hashInputFile(const std::string &Path) {
  std::optional<std::string> Contents = readRegularFile(Path);
  if (!Contents)
    return std::nullopt;
  // A checkout may convert line endings.
  if (Contents->find('\r') != std::string::npos)
    Contents->erase(std::remove(Contents->begin(), Contents->end(), '\r'),
                    Contents->end());
  return getStableHash(*Contents);
}

std::optional<std::string>
CompileRecord::checkInputs(const std::string &RecordPath) const {
  namespace fs = std::filesystem;
  if (Inputs.empty())
    return std::nullopt;
  std::error_code Ignored;
  const fs::path CurrentDirectory =
      fs::canonical(RecordPath, Ignored).parent_path();
  const bool HasMoved =
      !CurrentDirectory.empty() && CurrentDirectory != ReportDirectory;
  for (const InputHash &Input : Inputs) {
    fs::path Path = fs::path(Directory) / Input.Path;
    // If the checkout moved with the record, its files are at the same
    // relative paths. If there is no such file, only the record has moved.
    if (HasMoved) {
      const fs::path MovedPath =
          (CurrentDirectory / fs::relative(Path, ReportDirectory, Ignored))
              .lexically_normal();
      if (fs::is_regular_file(MovedPath, Ignored))
        Path = MovedPath;
    }
    if (hashInputFile(Path).value_or(Input.Hash) != Input.Hash)
      return "the record is stale: '" + Path.lexically_normal().string() +
             "' has changed since it was compiled; compile it again, or "
             "delete the record";
  }
  return std::nullopt;
}

} // namespace ili
