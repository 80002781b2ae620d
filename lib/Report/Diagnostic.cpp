#include "ili/Report/Diagnostic.h"

#include "Report/MessageText.h"
#include "Support/Formatting.h"
#include "ili/Dump/CompileRecord.h"
#include "ili/Dump/CreationSiteTable.h"
#include "ili/Dump/Writer.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace ili {

/// The index of the compiled file in Flang's file table (FIH).
constexpr int32_t MainFileIndex = 1;

static DiagnosticLocation resolveLocation(const View &IR,
                                          const IRLocation &Location) {
  DiagnosticLocation Out;
  Out.Block = IR.Blocks.getNumber(Location.Block);
  Out.Statement = IR.Statements.getNumber(Location.Statement);
  Out.Node = Location.Node;
  Out.Operand = Location.Operand;
  const auto FillSourcePosition = [&](const ListArray &List, uint32_t Id) {
    if (!List.contains(Id))
      return;
    if (Out.SourceLine <= 0)
      Out.SourceLine = static_cast<int32_t>(List.getField(Id, List.Line));
    if (Out.SourceFile.empty())
      Out.SourceFile = str(IR.Names->getFilePath(
          static_cast<int32_t>(List.getField(Id, List.File))));
  };
  FillSourcePosition(IR.Statements, Location.Statement);
  Out.IsSourceLineExact = Out.SourceLine > 0;
  FillSourcePosition(IR.Blocks, Location.Block);
  Out.SourceLine = std::max(Out.SourceLine, 0);
  return Out;
}

/// Formats the node of \p Location, or else its statement, or else its block.
static std::string formatIRLine(const View &IR, const IRLocation &Location) {
  if (IR.Nodes.contains(Location.Node))
    return formatNode(Node(IR, Location.Node), MaxDisplayedText).Text;
  if (Location.Statement != 0)
    return formatStatement(IR, Location.Statement);
  return Location.Block != 0 ? formatBlock(IR, Location.Block) : "";
}

/// Lists the node, its operands, and the operands of the marked operand. The
/// size is therefore bounded for an expression of any depth.
static Excerpt makeExcerpt(const View &IR, const IRLocation &Location) {
  Excerpt Out;
  const Node Root(IR, Location.Node);
  if (!Root.exists()) {
    if (std::string Line = formatIRLine(IR, Location); !Line.empty())
      Out.Lines.push_back(std::move(Line));
    return Out;
  }
  NodeLine RootLine = formatNode(Root, MaxDisplayedText);
  std::tie(Out.MarkOffset, Out.MarkLength) = RootLine.Spans[Location.Operand];
  Out.Lines.push_back(std::move(RootLine.Text));

  std::set<NodeId> Visited{Root.getId()};
  const auto AppendNode = [&](Node N, const char *Indent) {
    if (!N.exists() || N.is(Op::Null) || !Visited.insert(N.getId()).second)
      return false;
    Out.Lines.push_back(Indent + formatNode(N, MaxDisplayedText).Text);
    return true;
  };
  for (const unsigned Operand : OperandRange(Root.getLinkMask())) {
    const Node Child = Root.getLink(Operand);
    if (AppendNode(Child, "  ") &&
        (Location.Operand == 0 || Location.Operand == Operand))
      for (const unsigned ChildOperand : OperandRange(Child.getLinkMask()))
        AppendNode(Child.getLink(ChildOperand), "    ");
  }
  return Out;
}

static uint32_t getDumpLine(const DumpRoutine &R, const IRLocation &Location) {
  if (Location.Node != 0 && Location.Node < R.IR.Nodes.size())
    return R.IR.Nodes[Location.Node].DumpLine;
  if (Location.Statement != 0)
    return R.IR.Statements[Location.Statement].List.DumpLine;
  return Location.Block != 0 ? R.IR.Blocks[Location.Block].List.DumpLine
                             : R.Line;
}

/// Returns a Diagnostic with the fields that depend only on these arguments.
static Diagnostic describeLocation(const View &IR, const IRLocation &Location,
                                   int32_t SourceLine) {
  Diagnostic D;
  D.Routine = truncateText(str(IR.RoutineName));
  D.SourceUnit = str(IR.Names->getFilePath(MainFileIndex));
  D.RoutineNodes = IR.Nodes.Count - 1;
  D.Location = resolveLocation(IR, Location);
  if (SourceLine > 0) {
    D.Location.SourceLine = SourceLine;
    D.Location.IsSourceLineExact = true;
  }
  if (const Node N(IR, Location.Node); N.exists())
    D.Opcode = getOpcodeText(N);
  D.Expression = makeExcerpt(IR, Location);
  return D;
}

/// Returns the node that the operand of \p Location links to, or nullopt if
/// that operand is not a link.
static std::optional<Node> getLinkedNode(const View &IR,
                                         const IRLocation &Location) {
  const Node N(IR, Location.Node);
  if (Location.Operand == 0 ||
      (N.getLinkMask() & makeMask(Location.Operand - 1)) == 0)
    return std::nullopt;
  return N.getLink(Location.Operand);
}

Diagnostic describe(const View &IR, const Finding &F) {
  Diagnostic D = describeLocation(IR, F.Location, F.SourceLine);
  static_cast<FindingIdentity &>(D) = getIdentity(IR, F);
  D.RuleName = getRuleInfo(F.RuleId).Id;
  D.Expected = formatMessage(IR, F.Expected, /*ExplainKinds=*/false);
  D.Actual = formatMessage(IR, F.Actual, /*ExplainKinds=*/false);
  D.Message = formatMessage(IR, F.Message);
  if (F.WaivedBy != nullptr) {
    D.WaivedBy = F.WaivedBy;
    D.WaiverName = F.WaivedBy->Name;
    D.Message += " (waiver " + D.WaiverName + ")";
  }
  for (const FindingNote &Note : F.Notes)
    D.Notes.push_back({resolveLocation(IR, Note.Location),
                       formatMessage(IR, Note.Message),
                       formatIRLine(IR, Note.Location)});

  D.GroupKey = D.RuleName + " " + std::string(getSpelling(F.Severity)) + " " +
               (F.Subject.empty() ? D.Opcode : F.Subject) + " " +
               std::to_string(F.Location.Operand);
  if (const std::optional<Node> Operand = getLinkedNode(IR, F.Location))
    D.GroupKey += " " + getOpcodeText(*Operand);
  return D;
}

IRUnit getIRUnit(const View &IR, const IRLocation &Location) {
  if (Location.Node != 0)
    return {IRUnit::Node, Location.Node};
  if (Location.Statement != 0)
    return {IRUnit::Statement, IR.Statements.getNumber(Location.Statement)};
  return {IRUnit::Block, IR.Blocks.getNumber(Location.Block)};
}

void addCreationNotes(Diagnostic &D, const View &IR, const Finding &F,
                      const CreationSiteLookup &FindSite) {
  const auto AddNote = [&](const std::string &Key, std::string Description) {
    if (llvm::any_of(D.CreationNotes,
                     [&](const CreationNote &Note) { return Note.Key == Key; }))
      return;
    if (CreationSite Site = FindSite(Key); !Site.Frames.empty())
      D.CreationNotes.push_back({std::move(Description), Key, std::move(Site)});
  };
  const auto AddUnit = [&](IRUnit Unit) {
    AddNote(getCreationKey(Unit),
            Unit.Kind == IRUnit::Node
                ? formatNodeReference(Node(IR, Unit.Number))
                : (Unit.Kind == IRUnit::Statement ? "statement " : "block ") +
                      std::to_string(Unit.Number));
  };

  // A finding that a hook emitted has a site of its own.
  const IRLocation &Location = F.Location;
  AddNote(getCreationKey(F.RuleId, getIRUnit(IR, Location)), "this");
  if (!D.CreationNotes.empty())
    return;
  AddUnit(getIRUnit(IR, Location));
  if (const auto Operand = getLinkedNode(IR, Location);
      Operand && Operand->exists())
    AddUnit({IRUnit::Node, Operand->getId()});
  if (!F.Notes.empty())
    AddUnit(getIRUnit(IR, F.Notes.front().Location));
}

/// Adds what the dump and the snapshot header of \p R state about \p F.
static void addDumpContext(Diagnostic &D, const DumpRoutine &R,
                           const Finding &F) {
  D.Location.Line = getDumpLine(R, F.Location);
  for (size_t Index = 0; Index < D.Notes.size(); ++Index)
    D.Notes[Index].Location.Line = getDumpLine(R, F.Notes[Index].Location);
  if (!R.Snapshot)
    return;
  const SnapshotHeader &Header = *R.Snapshot;
  D.Phase = truncateText(Header.Phase);
  if (!Header.Source.empty())
    D.SourceUnit = Header.Source;
  D.Directory = Header.Directory;
  D.Serial = Header.Serial;
  D.IsInRecord = Header.IsInRecord;
  D.HasRerunScript = Header.HasRerunScript;
  if (Header.CreationSites != nullptr)
    addCreationNotes(D, R.IR.view(), F, [&](std::string_view Key) {
      return Header.CreationSites->find(Key);
    });
}

Diagnostic describe(const DumpRoutine &R, const Finding &F) {
  Diagnostic D = describe(R.IR.view(), F);
  addDumpContext(D, R, F);
  return D;
}

/// Maps the number of each block or statement in the dump to its index.
static std::map<uint32_t, uint32_t> indexByNumber(const ListArray &List) {
  std::map<uint32_t, uint32_t> Ids;
  for (uint32_t Id = 1; Id < List.Count; ++Id)
    if (List.getNumber(Id) != 0)
      Ids.emplace(List.getNumber(Id), Id);
  return Ids;
}

std::vector<Diagnostic> describeUnknownRuleFindings(const DumpRoutine &R) {
  std::vector<Diagnostic> Diagnostics;
  if (!R.Snapshot || R.Snapshot->StoredFindings.empty())
    return Diagnostics;
  const View IR = R.IR.view();
  std::map<uint32_t, uint32_t> BlockIds = indexByNumber(IR.Blocks);
  std::map<uint32_t, uint32_t> StatementIds = indexByNumber(IR.Statements);
  for (const StoredFinding &Stored : R.Snapshot->StoredFindings) {
    if (findRule(Stored.RuleId))
      continue;
    Finding F;
    F.Location.Block = BlockIds[Stored.Block];
    F.Location.Statement = StatementIds[Stored.Statement];
    F.Location.Node = Stored.Node;
    F.Location.Operand = Stored.Operand <= AltOperand ? Stored.Operand : 0;
    Diagnostic &D = Diagnostics.emplace_back(
        describeLocation(IR, F.Location, Stored.SourceLine));
    D.RuleName = Stored.RuleId;
    D.Severity = Stored.Severity;
    D.Fingerprint = Stored.Fingerprint;
    D.WaiverName = Stored.WaiverName;
    D.Message = Stored.Message;
    D.Expected = Stored.Expected;
    D.Actual = Stored.Actual;
    D.GroupKey = D.RuleName + " " + std::string(getSpelling(D.Severity)) + " " +
                 D.Opcode;
    // Each finding is stored only in the phase that first showed it.
    D.PhaseKey = D.RuleName + " " + std::string(R.Snapshot->Phase);
    addDumpContext(D, R, F);
  }
  return Diagnostics;
}

Diagnostic describeCrash(const CompileRecord &Record) {
  const CompilerCrash &Crash = *Record.Crash;
  Diagnostic D;
  D.IsCrash = D.IsInRecord = true;
  D.RuleName = "compiler-crash";
  D.Severity = Severity::Error;
  D.Message = Crash.Description;
  D.GroupKey = "crash " + Crash.getGroupKey();
  D.SourceUnit = Record.Source;
  D.Directory = Record.Directory;
  D.HasRerunScript = Record.HasRerunScript;
  D.Routine = truncateText(Crash.Routine);
  D.Phase = truncateText(Crash.Phase);
  D.CrashIlm = Crash.Site.Ilm;
  D.Location.Line = Record.Line;
  D.Location.SourceFile = Crash.SourceFile;
  D.Location.SourceLine = std::max(Crash.SourceLine, 0);
  D.Location.IsSourceLineExact = true;
  if (!Crash.Site.Frames.empty())
    D.CreationNotes.push_back({{}, {}, Crash.Site});
  return D;
}

std::string formatBudgetError(const View &IR) {
  return "routine '" + truncateText(str(IR.RoutineName)) +
         "' was not checked in full: its analyses exceeded their step budget";
}

} // namespace ili
