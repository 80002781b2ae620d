// A minimal compiler whose record layout differs from Store's. MockHost.cpp is
// built as flang2 is: C++11, with no exceptions, no RTTI, no LLVM and no Boost.
#ifndef ILI_UNITTESTS_MOCKHOST_H
#define ILI_UNITTESTS_MOCKHOST_H

#include "ili/Plugin/Session.h"

#include <map>

namespace ili {
namespace test {

class MockHost final : public Host {
public:
  struct MockNode {
    int32_t Unused;
    int32_t Alternate;
    int32_t Operands[5]; // NOLINT(modernize-avoid-c-arrays): as in flang2.
    uint16_t Opcode;
  };
  struct MockRecord {
    uint64_t Flags;
    uint32_t First, Last, Label, Root, File, Line, Prev, Next;
  };

  /// Symbols and opcodes come from \p Model. The routine starts with one block.
  explicit MockHost(const View &Model);
  /// Call this after setting Environment and Compile.
  void startSession(uint32_t Flags);

  /// Checks the new node at once, like addili(). The creation site of node N is
  /// line N of `mock.cpp`, in `makeNode`.
  NodeId addNode(uint16_t Opcode, int32_t First = 0, int32_t Second = 0);
  void addStatement(NodeId Root);

  const View &getRoutine() override;
  SourcePosition getPosition() override { return {{"mock.f90", 8}, Line}; }
  Text getTargetName() override { return {"mock", 4}; }
  const Invocation &getInvocation() override { return Compile; }
  const char *getEnvironment(const char *Name) override {
    return Environment.count(Name) != 0 ? Environment[Name].c_str() : nullptr;
  }
  const CreationSite &getCreationSite(IRUnit) override;
  CrashContext getCrashContext() override { return {"solve", "IADD"}; }
  const char *getMissingExpansionSupport() override { return MissingSupport; }
  void setCacheDirectory(const std::string &) override {}
  void print(Text Message) override {
    Output.append(Message.Data, Message.Size);
  }
  void appendToDump(Text Message) override {
    Dump.append(Message.Data, Message.Size);
  }
  void trap() override { ++TrapCount; }

  std::unique_ptr<Session> Checks;
  /// If set, getRoutine() returns this instead of the records below.
  const View *Substitute = nullptr;
  Invocation Compile;
  std::map<std::string, std::string> Environment;
  std::vector<MockNode> Nodes;
  std::vector<MockRecord> Statements;
  std::vector<MockRecord> Blocks;
  int32_t Line = 1;
  std::string Output;
  std::string Dump;
  unsigned TrapCount = 0;
  const char *MissingSupport = nullptr;

private:
  View Live;
  std::map<uint32_t, CreationSite> Sites;
};

} // namespace test
} // namespace ili

#endif
