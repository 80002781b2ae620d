#include "ili/Report/Listing.h"

#include "Support/Formatting.h"
#include "ili/Analysis/Routine.h"
#include "ili/Dump/Writer.h"

#include <utility>

namespace ili {
namespace {

/// Appends the unlisted nodes that are reachable from \p Root, in post-order.
void listNodes(const View &IR, NodeId Root, std::vector<bool> &IsListed,
               Listing &Out) {
  std::vector<std::pair<NodeId, unsigned>> Stack;
  const auto Push = [&](NodeId Id) {
    if (!IR.Nodes.contains(Id) || IsListed[Id])
      return;
    IsListed[Id] = true;
    Stack.emplace_back(Id, Node(IR, Id).getLinkMask());
  };
  for (Push(Root); !Stack.empty();) {
    const Node Top(IR, Stack.back().first);
    if (const unsigned RemainingLinks = Stack.back().second;
        RemainingLinks != 0) {
      Stack.back().second &= RemainingLinks - 1;
      Push(Top.getLinkId(*OperandRange(RemainingLinks)));
      continue;
    }
    Out.Rows.push_back({std::string(Listing::NodeIndent, ' ') +
                            formatNode(Top, MaxDisplayedText).Text,
                        0, 0, Top.getId()});
    Stack.pop_back();
  }
}

} // namespace

Listing makeListing(const View &IR, std::string_view Phase) {
  Listing Out;
  Out.Title = "Routine '" + truncateText(str(IR.RoutineName)) + "'" +
              (Phase.empty() ? "" : ", phase " + truncateText(Phase));
  const Routine R(IR);
  std::vector<bool> IsListed(IR.Nodes.Count);
  for (const Block &B : R.blocks()) {
    Out.Rows.push_back({formatBlock(IR, B.getId()), B.getNumber()});
    for (const Statement &Stmt : B.statements()) {
      Out.Rows.push_back(
          {formatStatement(IR, Stmt.getId()), 0, Stmt.getNumber()});
      listNodes(IR, Stmt.root().getId(), IsListed, Out);
    }
  }
  bool HasHeading = false;
  for (NodeId Id = 1; Id < IR.Nodes.Count; ++Id) {
    if (!IsListed[Id] && !std::exchange(HasHeading, true))
      Out.Rows.push_back({"Nodes that no statement uses"});
    listNodes(IR, Id, IsListed, Out);
  }
  return Out;
}

} // namespace ili
