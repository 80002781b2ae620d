// The JSON report. docs/formats.md lists its fields.
#include "Report/JsonStream.h"
#include "ili/Report/FindingGroups.h"
#include "ili/Report/Report.h"

namespace ili {
namespace {

void addLocationFields(Json &Object, const DiagnosticLocation &Location) {
  Object["line"] = Location.Line;
  setIfPresent(Object, "block", Location.Block);
  setIfPresent(Object, "statement", Location.Statement);
  setIfPresent(Object, "node", Location.Node);
  if (Location.Operand == AltOperand)
    Object["alternate"] = true;
  else
    setIfPresent(Object, "operand", Location.Operand);
  if (Location.SourceLine == 0)
    return;
  Json &Source = Object["source"];
  setIfPresent(Source, "file", Location.SourceFile);
  Source["line"] = Location.SourceLine;
  Source["exact"] = Location.IsSourceLineExact;
}

Json serializeCreationNote(const Diagnostic &D, const CreationNote &Note) {
  Json Object = {{"what", Note.Description}, {"stop", D.getStopOption(Note)}};
  setIfPresent(Object, "ilm", Note.Site.Ilm);
  Object["frames"] = serializeList(Note.Site.Frames, serializeFrame);
  return Object;
}

Json serializeDiagnostic(const Diagnostic &D) {
  Json Object;
  Object["rule"] = D.RuleName;
  Object["severity"] = getSpelling(D.Severity);
  Object["message"] = D.Message;
  Object["file"] = D.File;
  Object["routine"] = D.Routine;
  addLocationFields(Object, D.Location);
  setIfPresent(Object, "opcode", D.Opcode);
  setIfPresent(Object, "phase", D.Phase);
  if (D.IsCrash) {
    setIfPresent(Object, "ilm", D.CrashIlm);
    Json &Stack = Object["stack"] = Json::array();
    for (const CreationNote &Note : D.CreationNotes)
      for (const CodeFrame &Frame : Note.Site.Frames)
        Stack.push_back(serializeFrame(Frame));
    return Object;
  }
  Object["wanted"] = D.Expected;
  Object["found"] = D.Actual;
  setIfPresent(Object, "waiver", D.WaiverName);
  Object["expression"] = D.Expression.Lines;
  for (const RelatedNote &Note : D.Notes) {
    Json &Related = Object["related"].emplace_back();
    Related["message"] = Note.Message;
    addLocationFields(Related, Note.Location);
  }
  for (const CreationNote &Note : D.CreationNotes)
    Object["made_by"].push_back(serializeCreationNote(D, Note));
  Object["fingerprint"] = D.Fingerprint;
  return Object;
}

Json serializeCause(const FindingGroup &Group) {
  Json Object = {{"rule", Group.Example.RuleName},
                 {"severity", getSpelling(Group.Example.Severity)},
                 {"findings", Group.FindingCount},
                 {"compiles", Group.Files.size()}};
  if (!Group.Frame.File.empty())
    Object["place"] = serializeFrame(Group.Frame);
  if (Group.Example.HasRerunScript)
    Object["script"] = Group.Example.getRerunScript();
  Object["example"] = serializeDiagnostic(Group.Example);
  return Object;
}

Json serializeSummary(const Summary &Totals) {
  Json Object = {{"files", Totals.Files},
                 {"compiles", Totals.Compiles},
                 {"unfinished_compiles", Totals.getUnfinishedCount()},
                 {"unfinished_by_outcome", Totals.UnfinishedCompiles},
                 {"stale_compiles", Totals.StaleCompiles},
                 {"routines", Totals.Routines},
                 {"nodes", Totals.Nodes},
                 {"errors", Totals.getCount(Severity::Error)},
                 {"warnings", Totals.getCount(Severity::Warning)},
                 {"notes", Totals.getCount(Severity::Note)},
                 {"baselined", Totals.Baselined},
                 {"problems", Totals.Problems},
                 {"rules", Totals.ByRule},
                 {"waivers", Totals.ByWaiver},
                 {"suppressed", Totals.Suppressed},
                 {"skipped", Json::array()}};
  for (const auto &[Key, Count] : Totals.Skipped)
    Object["skipped"].push_back({{"rule", Key.first},
                                 {"needs", Key.second},
                                 {"routines", Count.Routines}});
  Object["partial"] = Totals.Partial;
  Object["unknown_opcodes"] = Totals.UnknownOpcodes;
  Object["unmatched_baseline"] = Totals.UnmatchedEntries;
  if (Totals.UnusedWaivers)
    Object["unused_waivers"] = serializeList(
        *Totals.UnusedWaivers, [](const Waiver *W) { return W->Name; });
  return Object;
}

class JsonReport final : public Report {
public:
  void addRoutine(const std::vector<Diagnostic> &Diagnostics, const Listing *,
                  std::string &Out) override {
    for (const Diagnostic &D : Diagnostics) {
      Findings.add(serializeDiagnostic(D), Out);
      if (D.IsInRecord || !D.CreationNotes.empty())
        Causes.add(D);
    }
  }
  void addCrash(const Diagnostic &D) override { Causes.add(D); }
  void addProblem(const Problem &P) override {
    Problems.add({{"file", P.File}, {"line", P.Line}, {"message", P.Message}},
                 ProblemText);
  }
  void finish(const Summary &Totals, std::string &Out) override {
    Findings.close(Out);
    JsonArrayStream CauseArray(",\n\"causes\":");
    for (const FindingGroup &Group : Causes.getSorted())
      CauseArray.add(serializeCause(Group), Out);
    CauseArray.close(Out);
    Problems.close(ProblemText);
    Out += ProblemText +
           ",\n\"summary\":" + formatJson(serializeSummary(Totals)) + "}\n";
  }

private:
  JsonArrayStream Findings{R"({"version":1,"findings":)"};
  JsonArrayStream Problems{",\n\"problems\":"};
  std::string ProblemText;
  FindingGroups Causes;
};

} // namespace

std::unique_ptr<Report> makeJsonReport() {
  return std::make_unique<JsonReport>();
}

} // namespace ili
