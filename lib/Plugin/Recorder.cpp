#include "Plugin/Recorder.h"

#include "Dump/Markers.h"
#include "Plugin/Invocation.h"
#include "Plugin/RerunScript.h"
#include "Support/Formatting.h"
#include "ili/Dump/OutputDigest.h"
#include "ili/Dump/Writer.h"

#include <chrono>
#include <filesystem>
#include <utility>

#include <unistd.h>

namespace ili {
namespace {

namespace fs = std::filesystem;

Problem makeWriteProblem(const std::string &Path) {
  return {Path, 0,
          "cannot write file: " + std::generic_category().message(errno)};
}

/// Returns `solve` for `dir/solve.f90`, truncated so that a suffix fits.
std::string getSourceStem(const std::string &Source) {
  constexpr size_t MaxLength = 200;
  const std::string Name = Source.substr(Source.rfind('/') + 1);
  return Name.substr(0, std::min(Name.rfind('.'), MaxLength));
}

enum class ExistingFile { None, SameSource, OtherSource, OtherKind };

/// Compares the file at \p Path with the one that will start with \p Start. An
/// empty file counts as none.
ExistingFile classifyExistingFile(const std::string &Path,
                                  const CompileStart &Start) {
  constexpr size_t MaxHeaderBytes = 8192;
  if (access(Path.c_str(), F_OK) != 0)
    return ExistingFile::None;
  const std::optional<std::string> Prefix =
      readRegularFile(Path, MaxHeaderBytes);
  if (!Prefix)
    return ExistingFile::OtherKind;
  if (Prefix->empty())
    return ExistingFile::None;
  // A snapshot file of version 1 has no compile header.
  if (Start.Kind == CompileStart::Snapshots &&
      startsWith(*Prefix, OpcodesHeader))
    return ExistingFile::SameSource;
  llvm::StringRef Lines = *Prefix;
  const std::optional<CompileStart> Old = CompileStart::read(takeLine(Lines));
  if (!Old || Old->Kind != Start.Kind)
    return ExistingFile::OtherKind;
  return Old->Source == Start.Source ? ExistingFile::SameSource
                                     : ExistingFile::OtherSource;
}

/// Replaces the common parent of the two directories wherever it occurs in
/// \p Identity, so that a record keeps its name if the checkout is moved.
std::string makeRelocatable(std::string Identity,
                            const std::string &WorkingDirectory,
                            const std::string &ReportDirectory) {
  const std::string Left = WorkingDirectory + '/';
  const std::string Right = ReportDirectory + '/';
  std::string Parent(Left.begin(), std::mismatch(Left.begin(), Left.end(),
                                                 Right.begin(), Right.end())
                                       .first);
  Parent.resize(Parent.rfind('/') + 1);
  if (Parent.size() <= 1)
    return Identity;
  Parent.pop_back();
  // The placeholder has the rest of the report directory, to stay unambiguous.
  const std::string Placeholder = '\0' + Right.substr(Parent.size()) + '\0';
  for (size_t Offset = 0;
       (Offset = Identity.find(Parent, Offset)) != std::string::npos;
       Offset += Placeholder.size())
    Identity.replace(Offset, Parent.size(), Placeholder);
  return Identity;
}

/// Adds the creation site of every node, statement and block of \p IR, since a
/// later check may enable other rules.
void addAllCreationSites(CreationSiteTable &Table, Host &Compiler,
                         const View &IR) {
  std::unordered_map<const CreationSite *, size_t> IndexBySite;
  const auto AddUnit = [&](IRUnit Unit) {
    const CreationSite &Site = Compiler.getCreationSite(Unit);
    const auto [It, IsNew] = IndexBySite.try_emplace(&Site);
    if (IsNew)
      It->second = Table.addSite(Site);
    Table.addKey(It->second, getCreationKey(Unit));
  };
  for (NodeId Id = 1; Id < IR.Nodes.Count; ++Id)
    AddUnit({IRUnit::Node, Id});
  for (StatementId Id = 1; Id < IR.Statements.Count; ++Id)
    AddUnit({IRUnit::Statement, IR.Statements.getNumber(Id)});
  for (BlockId Id = 1; Id < IR.Blocks.Count; ++Id)
    AddUnit({IRUnit::Block, IR.Blocks.getNumber(Id)});
}

/// Returns an empty string unless every output is a regular file.
std::string computeOutputHash(const Invocation &Compile) {
  std::string Assembly;
  std::string_view EmbeddedPath = Compile.Source;
  std::string_view Previous;
  for (const Argument &Arg : Compile.Arguments) {
    if (std::exchange(Previous, Arg.Spelling) == "-fn")
      EmbeddedPath = Arg.Spelling;
    if (Arg.Kind != Argument::Output)
      continue;
    std::optional<std::string> Contents = readRegularFile(Arg.Spelling);
    if (!Contents)
      return {};
    Assembly += *Contents;
  }
  return computeOutputDigest(Assembly, EmbeddedPath);
}

} // namespace

std::optional<Problem> Recorder::begin() {
  const Invocation &Compile = Compiler.getInvocation();
  const auto Time = std::chrono::system_clock::now().time_since_epoch().count();
  Summary.Id = getStableHash(Compile.Source + std::to_string(getpid()) + " " +
                             std::to_string(Time));
  Summary.PartialCheckOptions = Options.getPartialCheckOptions();
  Compiler.appendToDump(toText(
      CompileStart{Summary.Id, CompileStart::Dump, Compile.Source}.write()));
  if (!Options.ReportDirectory.empty())
    if (std::optional<Problem> Failure = beginRecord())
      return Failure;
  return Options.WritesSnapshots ? beginSnapshotFile() : std::nullopt;
}

/// Creates `STEM.snapshot.ili`, or `STEM.HASH.snapshot.ili` if the former
/// belongs to another source or is not a snapshot file.
std::optional<Problem> Recorder::beginSnapshotFile() {
  const Invocation &Compile = Compiler.getInvocation();
  const fs::path Directory = Compile.Directory;
  std::error_code Ignored;
  const CompileStart Start{
      Summary.Id, CompileStart::Snapshots,
      fs::proximate(Directory / Compile.Source, Directory, Ignored)};
  const std::string Stem = Directory / getSourceStem(Compile.Source);
  const std::string PlainPath = Stem + ".snapshot.ili";
  const std::string HashedPath =
      Stem + "." + getStableHash(Start.Source) + ".snapshot.ili";

  // Parallel compiles must not choose the same name.
  const DirectoryLock Lock(Directory);
  const ExistingFile Plain = classifyExistingFile(PlainPath, Start);
  const ExistingFile Hashed = classifyExistingFile(HashedPath, Start);
  const bool UsesPlain = Plain <= ExistingFile::SameSource;
  if (!UsesPlain && Hashed > ExistingFile::SameSource)
    return Problem{HashedPath, 0,
                   "cannot replace file: expected a snapshot file of '" +
                       Start.Source + "'"};
  if (UsesPlain && Hashed == ExistingFile::SameSource)
    unlink(HashedPath.c_str());
  if (Plain == ExistingFile::OtherKind)
    Compiler.print(toText("ili-verify: note: '" + PlainPath +
                          "' is not a snapshot file, so snapshots go to '" +
                          HashedPath + "'\n"));
  if (!SnapshotFile.create(UsesPlain ? PlainPath : HashedPath, Start.write(),
                           Summary.write()))
    return makeWriteProblem(SnapshotFile.getPath());
  return std::nullopt;
}

std::optional<Problem> Recorder::beginRecord() {
  const std::string &Directory = Options.ReportDirectory;
  std::error_code Error;
  if (access(Directory.c_str(), X_OK) != 0 &&
      !fs::create_directories(Directory, Error) && Error)
    return Problem{Directory, 0,
                   "cannot create report directory: " + Error.message()};

  const Invocation &Compile = Compiler.getInvocation();
  CompileRecord Properties;
  Properties.Directory = Compile.Directory;
  Properties.ReportDirectory = fs::canonical(Directory, Error);
  Properties.Compiler = Compile.Arguments.front().Spelling;
  Properties.Options = getCanonicalOptions(Compile);
  Properties.PairingKey = getStableHash(
      fs::path(Compile.Source).filename().string() + '\n' + Properties.Options);
  Properties.HasAllRoutines = Options.RecordsAll;
  const auto AddInput = [&](const std::string &Path) {
    if (auto Hash = hashInputFile(fs::path(Compile.Directory) / Path))
      Properties.Inputs.push_back({Path, std::move(*Hash)});
  };
  AddInput(Compile.Source);
  for (const std::string &Path : readIlmFileTable(Compile.IlmFile))
    if (Path != Compile.Source)
      AddInput(Path);

  // File names are left out, because a driver generates new ones for each run.
  std::string Identity = Compile.Directory + '\n' + Compile.Source;
  for (const Argument &Arg : Compile.Arguments)
    if (Arg.Kind == Argument::Option)
      (Identity += '\n') += Arg.Spelling;
  const std::string Prefix =
      Directory + "/" + getSourceStem(Compile.Source) + ".";
  RecordStem =
      Prefix + getStableHash(makeRelocatable(Identity, Compile.Directory,
                                             Properties.ReportDirectory));
  const std::string Path = RecordStem + ".ili";
  const CompileStart Start{Summary.Id, CompileStart::Record, Compile.Source};
  if (classifyExistingFile(Path, Start) == ExistingFile::OtherKind)
    return Problem{Path, 0, "cannot replace file: expected a compile record"};
  if (!Record.create(Path, Start.write() + Properties.writeProperties(),
                     Summary.write()))
    return makeWriteProblem(Path);
  removeRerunScript(Compile.Arguments, RecordStem);
  // Records of version 2 were named after the absolute paths.
  if (const std::string OldStem = Prefix + getStableHash(Identity);
      OldStem != RecordStem && classifyExistingFile(OldStem + ".ili", Start) ==
                                   ExistingFile::SameSource) {
    unlink((OldStem + ".ili").c_str());
    removeRerunScript(Compile.Arguments, OldStem);
  }
  Compiler.setCacheDirectory(Directory);
  Crashes.emplace(Compiler, Record, RecordStem, Phase);
  return std::nullopt;
}

std::optional<Problem> Recorder::write(OutputFile &File, std::string Snapshot,
                                       bool IsPermanent) {
  File.ProvisionalSnapshot = IsPermanent ? "" : std::exchange(Snapshot, {});
  if (!File.append(Snapshot, File.ProvisionalSnapshot + Summary.write()))
    return makeWriteProblem(File.getPath());
  return std::nullopt;
}

std::optional<Problem> Recorder::addSnapshot(const View &IR,
                                             SnapshotHeader Header,
                                             bool AddsToRecord,
                                             bool IsPermanent) {
  AddsToRecord &= Record.isOpen();
  if (!AddsToRecord && !SnapshotFile.isOpen())
    return std::nullopt;
  const Invocation &Compile = Compiler.getInvocation();
  Header.Source = Compile.Source;
  Header.Directory = Compile.Directory;
  Header.Target = str(Compiler.getTargetName());
  for (const Rule RuleId : Options.Disabled)
    Header.Disabled.push_back(getRuleInfo(RuleId).Id);
  CreationSiteTable Sites = *Header.CreationSites;
  addAllCreationSites(Sites, Compiler, IR);
  Header.CreationSites = &Sites;

  if (SnapshotFile.isOpen()) {
    if (!std::exchange(HasOpcodeTable, true) &&
        !SnapshotFile.append(writeOpcodeTable(IR.Opcodes, IR.HostTraits), {}))
      return makeWriteProblem(SnapshotFile.getPath());
    if (auto Failure =
            write(SnapshotFile, writeSnapshot(IR, Header), IsPermanent))
      return Failure;
  }
  if (!AddsToRecord)
    return std::nullopt;
  if (!std::exchange(HasTriedToSaveScript, true))
    Summary.HasRerunScript = saveRerunScript(Compile.Arguments, RecordStem);
  Header.IsInRecord = Header.AreSkipsCounted = true;
  Header.HasRerunScript = Summary.HasRerunScript;
  return write(Record, writeSnapshot(IR, Header), IsPermanent);
}

void Recorder::addCompilerError(const CompilerError &Error) {
  if (Summary.ErrorMessage.empty())
    Summary.ErrorMessage = Error.Message;
  if (Crashes && (Error.IsInternal || Error.IsFatal))
    Crashes->recordError(
        (Error.IsInternal ? "internal error: " : "fatal error: ") +
        Error.Message);
}

std::optional<Problem> Recorder::finish() {
  if (Options.RecordsAll && Summary.ExitStatus == 0)
    Summary.OutputHash = computeOutputHash(Compiler.getInvocation());
  const std::string Footer = Summary.write();
  Compiler.appendToDump(toText(Footer));
  for (OutputFile *File : {&SnapshotFile, &Record})
    if (File->isOpen() &&
        !File->append(File->ProvisionalSnapshot + Summary.writeProperties(),
                      Footer))
      return makeWriteProblem(File->getPath());
  return std::nullopt;
}

} // namespace ili
