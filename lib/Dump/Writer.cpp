// Writes whole routines, as stock dumps and as snapshots.
#include "ili/Dump/Writer.h"

#include "Dump/Keywords.h"
#include "Dump/LineBuffer.h"
#include "Dump/Markers.h"
#include "Dump/SnapshotLines.h"

namespace ili {
namespace {

/// Returns ` KEY VALUE`, or nothing if \p Value is the one that the reader
/// assumes.
std::string formatListField(std::string_view Key, uint32_t Value,
                            uint32_t Default) {
  return Value == Default ? ""
                          : " " + std::string(Key) + " " +
                                std::to_string(static_cast<int32_t>(Value));
}

/// Returns the `next` and `prev` fields of record \p Id that differ from the
/// numbers of the adjacent lines.
std::string formatListLinks(const ListArray &List, uint32_t Id,
                            uint32_t NextNumber, uint32_t PrevNumber) {
  return formatListField(keyword::NextField,
                         List.getNumber(List.getField(Id, List.Next)),
                         NextNumber) +
         formatListField(keyword::PrevField, List.getField(Id, List.Prev),
                         PrevNumber);
}

/// A stock dump omits the fields after the `;`.
void writeListing(LineBuffer &Lines, const Routine &R, bool IsSnapshot) {
  const View &IR = R.getView();
  const auto AddLine = [&](const std::string &Record, bool IsFree,
                           const std::string &Fields) {
    const bool HasFields = IsSnapshot && !Fields.empty();
    Lines.addLine(Record, IsFree ? " FREE" : "", HasFields ? " ;" : "",
                  HasFields ? Fields : "");
  };
  const auto GetBlockNumber = [&](ListIndex Index) {
    return Index < R.blocks().size() ? R.getBlock(Index).getNumber() : 0;
  };
  for (const Block &B : R.blocks()) {
    const auto GetStatementNumber = [&](ListIndex Index) {
      return Index >= B.getStartIndex() && Index < B.getEndIndex()
                 ? R.getStatement(Index).getNumber()
                 : 0;
    };
    AddLine(
        formatBlock(IR, B.getId()), B.isOnFreeList(),
        formatListLinks(IR.Blocks, B.getId(), GetBlockNumber(B.getIndex() + 1),
                        GetBlockNumber(B.getIndex() - 1)) +
            formatListField(keyword::FirstField,
                            IR.Statements.getNumber(
                                IR.Blocks.getField(B.getId(), IR.Blocks.First)),
                            GetStatementNumber(B.getStartIndex())) +
            formatListField(keyword::LastField,
                            IR.Blocks.getField(B.getId(), IR.Blocks.Last),
                            GetStatementNumber(B.getEndIndex() - 1)));
    const StatementArray &List = IR.Statements;
    for (const Statement &Stmt : B.statements())
      AddLine(formatStatement(IR, Stmt.getId()), Stmt.isOnFreeList(),
              formatListField(keyword::LineField,
                              List.getField(Stmt.getId(), List.Line), 0) +
                  formatListField(keyword::FileField,
                                  List.getField(Stmt.getId(), List.File), 0) +
                  formatListLinks(List, Stmt.getId(),
                                  GetStatementNumber(Stmt.getIndex() + 1),
                                  GetStatementNumber(Stmt.getIndex() - 1)));
  }
}

void writeNodeArea(LineBuffer &Lines, const View &IR) {
  Lines.addLine(AreaHeader);
  for (NodeId Id = 1; Id < IR.Nodes.Count; ++Id)
    Lines.addLine(formatNode(Node(IR, Id)).Text);
}

} // namespace

std::string writeDump(const View &IR) {
  const Routine R(IR);
  LineBuffer Lines;
  if (IR.CopiesLowered)
    Lines.addLine(FinalHeader, str(IR.RoutineName), " (sptr# 0) ---");
  else
    Lines.addLine(ExpanderHeader, str(IR.RoutineName), "\" *****");
  writeListing(Lines, R, /*IsSnapshot=*/false);
  const auto Files = getSourceFiles(R);
  if (!Files.empty())
    Lines.addLine(FileTableHeader);
  for (const auto &[File, Path] : Files)
    Lines.addLine("     ", File, ".  ", Path);
  writeNodeArea(Lines, IR);
  Lines.addLine(SchedulerLine);
  return std::move(Lines.Out);
}

std::string writeSnapshot(const View &IR, const SnapshotHeader &Header) {
  const Routine R(IR);
  LineBuffer Lines;
  Lines.addLine(SnapshotStart, SnapshotVersion, " *****");
  writeSnapshotLines(Lines, R, Header);
  writeListing(Lines, R, /*IsSnapshot=*/true);
  writeNodeArea(Lines, IR);
  Lines.addLine(SnapshotEnd);
  return std::move(Lines.Out);
}

} // namespace ili
