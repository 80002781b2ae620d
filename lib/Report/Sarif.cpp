// SARIF 2.1.0 for GitHub code scanning, which shows an alert only on a
// committed file, and identifies it by rule, file and primaryLocationLineHash.
#include "Report/JsonStream.h"
#include "Support/Formatting.h"
#include "ili/Report/FindingGroups.h"
#include "ili/Report/Report.h"
#include "ili/Report/Source.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ili {
namespace {

/// GitHub rejects a run with more results.
constexpr size_t MaxResults = 25'000;

std::string makeUri(std::string_view Path) {
  std::string Out = Path.substr(0, 1) == "/" ? "file://" : "";
  for (const char C : Path) {
    const auto Byte = static_cast<uint8_t>(C);
    if (llvm::isAlnum(C) || llvm::StringRef("/-._~").contains(C))
      Out += C;
    else
      Out += {'%', llvm::hexdigit(Byte >> 4), llvm::hexdigit(Byte & 15)};
  }
  return Out;
}

/// Escapes brackets and braces, which SARIF reads as links and placeholders.
Json makeMessage(std::string_view Text) {
  std::string Out;
  for (const char C : Text) {
    if (C == '[' || C == ']')
      Out += '\\';
    else if (C == '{' || C == '}')
      Out += C;
    Out += C;
  }
  return {{"text", Out}};
}

Json makeLocation(std::string_view Path, uint64_t Line) {
  Line = std::max<uint64_t>(Line, 1);
  Json Location;
  Json &Physical = Location["physicalLocation"];
  Physical["artifactLocation"]["uri"] = makeUri(Path);
  // GitHub requires all four fields, although only the line is known.
  Physical["region"] = {{"startLine", Line},
                        {"startColumn", 1},
                        {"endLine", Line},
                        {"endColumn", 2}};
  return Location;
}

void addRelatedLocation(Json &Result, Json Location, std::string_view Message) {
  Json &Related = Result["relatedLocations"];
  Location["id"] = Related.size();
  Location["message"] = makeMessage(Message);
  Related.push_back(std::move(Location));
}

Json makeToolDescriptor(std::string_view Version) {
  Json Driver = {{"name", "ili-verify"}, {"version", Version}};
  for (const Rule Id : getAllRules()) {
    const RuleInfo &Info = getRuleInfo(Id);
    Driver["rules"].push_back(
        {{"id", Info.Id},
         {"shortDescription", makeMessage(Info.Title)},
         {"fullDescription", makeMessage(Info.Description)},
         {"help", makeMessage(Info.Consequence)},
         {"defaultConfiguration",
          {{"level", getSpelling(Info.DefaultSeverity)}}}});
  }
  return {{"driver", Driver}};
}

class SarifReport final : public Report {
public:
  explicit SarifReport(std::string_view Version)
      : Results(R"({"version":"2.1.0","$schema":"https://docs.oasis-open.org/)"
                R"(sarif/sarif/v2.1.0/errata01/os/schemas/)"
                R"(sarif-schema-2.1.0.json","runs":[{"tool":)" +
                formatJson(makeToolDescriptor(Version)) + ",\n\"results\":") {}

  void addRoutine(const std::vector<Diagnostic> &Diagnostics, const Listing *,
                  std::string &) override {
    for (const Diagnostic &D : Diagnostics)
      if (D.CreationNotes.empty())
        addFinding(D);
      else
        Causes.add(D);
  }
  void addCrash(const Diagnostic &D) override { Causes.add(D); }
  void addProblem(const Problem &P) override {
    Notifications.push_back(
        {{"level", "error"},
         {"message", makeMessage(P.Message)},
         {"locations", Json::array({makeLocation(P.File, P.Line)})}});
  }
  void finish(const Summary &, std::string &Out) override;

private:
  std::optional<Json> getFortranLocation(const Diagnostic &);
  void addFinding(const Diagnostic &);
  void addCause(const FindingGroup &);
  void addResult(const Diagnostic &, const std::string &Message, Json Location,
                 const std::string &Identity, Json Result);

  JsonArrayStream Results;
  Json Notifications = Json::array();
  SourceFiles Sources;
  FindingGroups Causes;
  /// By severity, so that MaxResults drops the least severe results.
  std::array<std::vector<std::string>, 3> PendingResults;
  uint64_t ResultCount = 0;
  std::map<std::string, uint64_t> Occurrences;
};

std::optional<Json> SarifReport::getFortranLocation(const Diagnostic &D) {
  const DiagnosticLocation &Location = D.Location;
  const std::string &Path =
      Location.SourceFile.empty() ? D.SourceUnit : Location.SourceFile;
  if (Path.empty())
    return std::nullopt;
  return makeLocation(Sources.getPathInRepository(D, Path),
                      static_cast<uint64_t>(Location.SourceLine));
}

void SarifReport::addResult(const Diagnostic &D, const std::string &Message,
                            Json Location, const std::string &Identity,
                            Json Result) {
  ++ResultCount;
  std::vector<std::string> &Pending =
      PendingResults[static_cast<size_t>(D.Severity)];
  if (Pending.size() == MaxResults)
    return;
  Result["ruleId"] = D.RuleName;
  if (const std::optional<Rule> Id = findRule(D.RuleName))
    Result["ruleIndex"] = static_cast<int>(*Id);
  Result["level"] = getSpelling(D.Severity);
  Result["message"] = makeMessage(Message);
  const std::string Hash = getStableHash(
      Identity + formatJson(Location["physicalLocation"]["artifactLocation"]));
  Result["partialFingerprints"] = {
      {"primaryLocationLineHash",
       Hash + ":" + std::to_string(++Occurrences[Hash])},
      {"iliShape/v1", D.Fingerprint}};
  Result["locations"].push_back(std::move(Location));
  addRelatedLocation(Result, makeLocation(D.File, D.Location.Line), "the ILI");
  for (const RelatedNote &Note : D.Notes)
    addRelatedLocation(Result, makeLocation(D.File, Note.Location.Line),
                       Note.Message);
  Pending.push_back(formatJson(Result));
}

void SarifReport::addFinding(const Diagnostic &D) {
  Json Location =
      getFortranLocation(D).value_or(makeLocation(D.File, D.Location.Line));
  Location["logicalLocations"].push_back(
      {{"name", D.Routine}, {"kind", "function"}});
  addResult(D, D.Message, std::move(Location), D.Fingerprint, {});
}

void SarifReport::addCause(const FindingGroup &Group) {
  const Diagnostic &D = Group.Example;
  std::optional<Json> Fortran = getFortranLocation(D);
  // Only a crash can lack a line of the compiler.
  Json Location = Fortran.value_or(makeLocation(D.File, D.Location.Line));
  if (!D.CreationNotes.empty()) {
    Location = makeLocation(Group.Frame.File, Group.Frame.Line);
    Location["logicalLocations"].push_back(
        {{"name", Group.Frame.Function}, {"kind", "function"}});
  }
  Json Result;
  Result["occurrenceCount"] = Group.FindingCount;
  if (Fortran)
    addRelatedLocation(Result, std::move(*Fortran),
                       "the Fortran line of the example");
  for (const CreationNote &Note : D.CreationNotes) {
    const CodeFrame &Top = Note.Site.Frames[0];
    if (!D.IsCrash)
      addRelatedLocation(Result, makeLocation(Top.File, Top.Line),
                         "made " + Note.Description);
    else
      for (const CodeFrame &Frame : Note.Site.Frames) {
        Json FrameLocation = makeLocation(Frame.File, Frame.Line);
        FrameLocation["message"] = makeMessage(Frame.Function);
        Result["stacks"][0]["frames"].push_back({{"location", FrameLocation}});
      }
  }
  std::string Message =
      D.Message + ". This is the " +
      (D.IsCrash
           ? "first of " + formatCount(Group.FindingCount, "compile")
           : "smallest of " + formatCount(Group.FindingCount, "finding")) +
      (D.Routine.empty() ? ", in " : ", in routine '" + D.Routine + "' of ") +
      D.SourceUnit;
  if (D.IsCrash)
    Message +=
        (D.Phase.empty() ? "" : ", phase " + D.Phase) +
        (D.CrashIlm.empty() ? "" : ", expanding ILM " + D.CrashIlm) +
        (D.HasRerunScript ? "; " + D.getRerunScript() + " repeats it" : "");
  addResult(D, Message + ".", std::move(Location),
            D.RuleName + " " + Group.Frame.Function, std::move(Result));
}

void SarifReport::finish(const Summary &Totals, std::string &Out) {
  // Sort by line rather than by count, so that the fingerprints are stable.
  std::vector<FindingGroup> Groups = Causes.getSorted();
  llvm::stable_sort(Groups, [](const auto &LHS, const auto &RHS) {
    return LHS.Frame.Line < RHS.Frame.Line;
  });
  for (const FindingGroup &Group : Groups)
    addCause(Group);

  size_t WrittenCount = 0;
  for (const std::vector<std::string> &Pending : llvm::reverse(PendingResults))
    for (const std::string &Text : Pending)
      if (WrittenCount++ < MaxResults)
        Results.addText(Text, Out);
  Results.close(Out);
  if (ResultCount > MaxResults)
    Notifications.push_back(
        {{"level", "warning"},
         {"message",
          makeMessage("omitted to stay within GitHub's limit: " +
                      formatCount(ResultCount - MaxResults, "result") +
                      "; the JSON report has all")}});
  const Json Invocation = {{"executionSuccessful", Totals.Problems == 0},
                           {"toolExecutionNotifications", Notifications}};
  Out += ",\n\"invocations\":[" + formatJson(Invocation) + "]}]}\n";
}

} // namespace

std::unique_ptr<Report> makeSarifReport(std::string_view ToolVersion) {
  return std::make_unique<SarifReport>(ToolVersion);
}

} // namespace ili
