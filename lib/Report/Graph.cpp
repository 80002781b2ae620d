#include "ili/Report/Graph.h"

#include "Support/Formatting.h"
#include "Support/StringUtils.h"
#include "ili/Analysis/ControlFlow.h"
#include "ili/Dump/Writer.h"
#include "ili/Report/Report.h"

#include <set>

namespace ili {
namespace {

/// The length at which a name or a constant in a label is truncated.
constexpr size_t MaxLabelText = 40;

/// Escapes \p Text as one left-justified line of a quoted label.
std::string formatLabelLine(std::string_view Text) {
  std::string Out;
  for (const char C : escapeText(Text)) {
    if (C == ' ' && !Out.empty() && Out.back() == ' ')
      continue;
    if (C == '"' || C == '\\')
      Out += '\\';
    // Graphviz reads entities even in plain labels.
    Out += C == '&' ? "&amp;" : std::string(1, C);
  }
  return Out + "\\l";
}

/// The findings that one vertex of the graph shows.
struct VertexFindings {
  void add(const Diagnostic &D) {
    constexpr size_t MaxListed = 8;
    MaxSeverity = std::max(MaxSeverity.value_or(Severity::Note), D.Severity);
    if (++Count > MaxListed)
      return;
    Lines += formatLabelLine(std::string(getSpelling(D.Severity)) + ": " +
                             D.RuleName) +
             formatLabelLine("- expected " + D.Expected) +
             formatLabelLine("- found " + D.Actual);
  }

  std::string formatVertex(const std::string &Name,
                           const std::string &Label) const {
    constexpr std::array Fills = {"#dcecff", "#fff0b8", "#ffcfcf"};
    return "  " + Name + " [label=\"" + Label +
           (Lines.empty() ? "" : "\\l" + Lines) + "\"" +
           (MaxSeverity
                ? std::string(", style=filled, penwidth=2, fillcolor=\"") +
                      Fills[static_cast<size_t>(*MaxSeverity)] + "\""
                : "") +
           "];\n";
  }

  std::string Lines;
  std::optional<Severity> MaxSeverity;
  size_t Count = 0;
};

std::string formatGraphHeader(const View &IR) {
  return "digraph ili {\n  label=\"" +
         formatLabelLine(truncateText(str(IR.RoutineName))) +
         "\";\n  labelloc=t;\n  graph [fontname=monospace];\n"
         "  node [shape=box, fontname=monospace, fontsize=10];\n"
         "  edge [fontname=monospace, fontsize=9];\n";
}

std::string formatEdge(const std::string &From, const std::string &To,
                       const std::string &Attributes) {
  return "  " + From + " -> " + To + " [" + Attributes + "];\n";
}

std::string formatMissingVertex(const std::string &Name,
                                const std::string &Label) {
  return "  " + Name + " [label=\"" + formatLabelLine(Label) +
         "\", style=dashed, color=red];\n";
}

std::string formatBlockLabel(const Block &B) {
  // Graphviz cannot lay out a box of thousands of lines.
  constexpr ListIndex MaxStatements = 40;
  const View &IR = B.getRoutine().getView();
  const std::string Line = formatBlock(IR, B.getId());
  std::string Out = formatLabelLine(
      "Block " + std::to_string(B.getNumber()) +
      (B.getLabel() != 0 ? ", label " + std::to_string(B.getLabel()) : "") +
      ", " + Line.substr(Line.find("flags:")));
  for (ListIndex Index = B.getStartIndex(); Index < B.getEndIndex(); ++Index) {
    if (Index == B.getStartIndex() + MaxStatements &&
        Index + 1 < B.getEndIndex()) {
      Out += formatLabelLine("...");
      Index = B.getEndIndex() - 1;
    }
    const Statement &Stmt = B.getRoutine().getStatement(Index);
    Out += formatLabelLine("[" + std::to_string(Stmt.getNumber()) + "] " +
                           formatNode(Stmt.root(), MaxLabelText).Text);
  }
  return Out;
}

std::string getBlockVertexName(ListIndex Index) {
  return "b" + std::to_string(Index);
}

std::string formatBranchEdges(const Block &From) {
  const Routine &R = From.getRoutine();
  std::string Out;
  for (ListIndex Index = From.getStartIndex(); Index < From.getEndIndex();
       ++Index) {
    const Node Root = R.getStatement(Index).root();
    if (Root.role() != Role::Branch || getLabelOperand(Root) == 0)
      continue;
    std::vector<int32_t> Labels{Root.getOperand(getLabelOperand(Root))};
    if (isSwitch(Root))
      Root.getSymbols().getCaseLabels(Root.getOperand(3), Labels);
    for (const int32_t Label : std::set(Labels.begin(), Labels.end())) {
      const Block *Target = R.findBlockByLabel(Label);
      const std::string Name =
          Target != nullptr
              ? getBlockVertexName(Target->getIndex())
              : "m" + std::to_string(static_cast<uint32_t>(Label));
      if (Target == nullptr)
        Out += formatMissingVertex(Name, "no block has label " +
                                             std::to_string(Label));
      const bool IsBackEdge =
          Target != nullptr && Target->getIndex() <= From.getIndex();
      Out += formatEdge(getBlockVertexName(From.getIndex()), Name,
                        IsBackEdge ? "color=blue, constraint=false"
                                   : "color=blue");
    }
  }
  return Out;
}

} // namespace

std::string drawControlFlow(const View &IR,
                            const std::vector<Diagnostic> &Findings) {
  const Routine R(IR);
  std::map<uint32_t, VertexFindings> ByBlock;
  for (const Diagnostic &D : Findings)
    ByBlock[D.Location.Block].add(D);

  std::string Out = formatGraphHeader(IR);
  for (const Block &B : R.blocks()) {
    const ListIndex Index = B.getIndex();
    Out += ByBlock[B.getNumber()].formatVertex(getBlockVertexName(Index),
                                               formatBlockLabel(B));
    if (!B.isLast() && !isJump(B.getLastRoot()))
      Out += formatEdge(getBlockVertexName(Index),
                        getBlockVertexName(Index + 1), "weight=4");
    Out += formatBranchEdges(B);
  }
  if (ByBlock[0].Count != 0)
    Out +=
        ByBlock[0].formatVertex("other", formatLabelLine("Outside any block"));
  return Out + "}\n";
}

std::string drawExpression(const View &IR, NodeId Root,
                           const std::vector<Diagnostic> &Findings) {
  std::map<NodeId, VertexFindings> ByNode;
  std::set<std::pair<NodeId, unsigned>> InvalidLinks;
  for (const Diagnostic &D : Findings) {
    ByNode[D.Location.Node].add(D);
    InvalidLinks.emplace(D.Location.Node, D.Location.Operand);
  }
  const auto GetVertexName = [](NodeId Id) { return "n" + std::to_string(Id); };

  std::string Out = formatGraphHeader(IR) + "  ordering=out;\n";
  std::vector<bool> IsVisited(IR.Nodes.Count);
  for (std::vector<NodeId> Worklist{Root}; !Worklist.empty();) {
    const Node N(IR, Worklist.back());
    Worklist.pop_back();
    if (!N.exists()) {
      Out += formatMissingVertex(GetVertexName(N.getId()),
                                 "no node " + std::to_string(N.getId()));
      continue;
    }
    if (IsVisited[N.getId()])
      continue;
    IsVisited[N.getId()] = true;
    Out += ByNode[N.getId()].formatVertex(
        GetVertexName(N.getId()),
        formatLabelLine(formatNode(N, MaxLabelText).Text));
    for (const unsigned Operand : OperandRange(N.getLinkMask())) {
      if (IR.OmitsLinks && N.getLinkId(Operand) == UnprintedLink)
        continue;
      Out += formatEdge(
          GetVertexName(N.getId()), GetVertexName(N.getLinkId(Operand)),
          (Operand == AltOperand ? "style=dashed, label=alt"
                                 : "label=" + std::to_string(Operand)) +
              (InvalidLinks.count({N.getId(), Operand}) != 0
                   ? ", color=red, penwidth=2"
                   : ""));
      Worklist.push_back(N.getLinkId(Operand));
    }
  }
  return Out + "}\n";
}

} // namespace ili
