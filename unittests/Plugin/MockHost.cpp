#include "Plugin/MockHost.h"

static_assert(__cplusplus == 201103L, "this file tests the C++11 boundary");

namespace ili {
namespace test {
namespace {

template <class Record>
void describeArray(RecordArray &Array, const std::vector<Record> &Records) {
  Array = {reinterpret_cast<const char *>(Records.data()),
           static_cast<uint32_t>(Records.size()), sizeof(Record)};
}

} // namespace

MockHost::MockHost(const View &Model)
    : Nodes(1), Statements(1), Blocks(2), Live(Model) {
  Live.Nodes.Opcode = offsetof(MockNode, Opcode);
  for (size_t Slot = 0; Slot < 5; ++Slot)
    Live.Nodes.Operands[Slot] =
        static_cast<uint32_t>(offsetof(MockNode, Operands) + 4 * Slot);
  Live.Nodes.Operands[5] = offsetof(MockNode, Alternate);
  for (ListArray *List : {static_cast<ListArray *>(&Live.Statements),
                          static_cast<ListArray *>(&Live.Blocks)}) {
    List->NumberIsIndex = true;
    List->Next = offsetof(MockRecord, Next);
    List->Prev = offsetof(MockRecord, Prev);
    List->Line = offsetof(MockRecord, Line);
    List->File = offsetof(MockRecord, File);
    List->Flags = offsetof(MockRecord, Flags);
  }
  Live.Statements.Root = offsetof(MockRecord, Root);
  Live.Blocks.Label = offsetof(MockRecord, Label);
  Live.Blocks.First = offsetof(MockRecord, First);
  Live.Blocks.Last = offsetof(MockRecord, Last);
  Live.FirstBlock = 1;
  Live.Facts = Fact::WholeRoutine | Fact::BackLinks;
}

void MockHost::startSession(uint32_t Flags) {
  Checks.reset(new Session(*this, Flags));
}

const CreationSite &MockHost::getCreationSite(IRUnit Unit) {
  if (Unit.Kind != IRUnit::Node)
    return Sites[0];
  return Sites[Unit.Number] = {{{"makeNode", "mock dir/mock.cpp", Unit.Number},
                                {"caller", "mock dir/mock.cpp", 100}},
                               "IADD"};
}

const View &MockHost::getRoutine() {
  describeArray(Live.Nodes, Nodes);
  describeArray(Live.Statements, Statements);
  describeArray(Live.Blocks, Blocks);
  return Substitute != nullptr ? *Substitute : Live;
}

NodeId MockHost::addNode(uint16_t Opcode, int32_t First, int32_t Second) {
  const auto Id = static_cast<NodeId>(Nodes.size());
  Nodes.push_back({-1, 0, {First, Second}, Opcode});
  // Forces a reallocation for each node.
  Nodes.shrink_to_fit();
  const IRUnit Stop = Checks->getStopPoint();
  if (Stop.Kind == IRUnit::Node && Stop.Number == Id)
    trap();
  Checks->checkNewNode(Id);
  return Id;
}

void MockHost::addStatement(NodeId Root) {
  const auto Id = static_cast<StatementId>(Statements.size());
  Statements.push_back(
      {0, 0, 0, 0, Root, 0, static_cast<uint32_t>(Line), Id - 1, 0});
  Statements[Id - 1].Next = Id;
  Blocks[1].First = 1;
  Blocks[1].Last = Id;
}

} // namespace test
} // namespace ili
