// One run of the mock compiler, in steps that a test combines.
#ifndef ILI_UNITTESTS_MOCKCOMPILE_H
#define ILI_UNITTESTS_MOCKCOMPILE_H

#include "Plugin/MockHost.h"
#include "Support/Files.h"
#include "Support/Findings.h"
#include "ili/Dump/CompileLog.h"

#include <utility>

namespace ili::test {

struct MockJob {
  uint32_t Flags = PluginFlag::Verify;
  std::map<std::string, std::string> Environment{};
  std::string Source = "mock.f90";
  std::vector<Argument> Arguments = {{Argument::Option, "mock"}};
  std::string IlmFile{};
};

inline MockJob makeJob(const std::string &Options) {
  return {0, {{OptionsVariable, Options}}};
}

class MockCompile {
public:
  explicit MockCompile(const TempDirectory &Directory, const MockJob &Job = {})
      : Compiler(Model.view()) {
    Model.Names.FilePaths.set(1, "mock.f90");
    Compiler.Environment = Job.Environment;
    Compiler.Compile = {Job.Source, Directory.getPath("."), Job.Arguments,
                        Job.IlmFile};
    Compiler.startSession(Job.Flags);
  }

  Session &getSession() const { return *Compiler.Checks; }
  NodeId addNode(Op Opcode, NodeId Operand = 0) {
    return Compiler.addNode(static_cast<uint16_t>(Opcode),
                            static_cast<int32_t>(Operand));
  }
  void beginRoutine() {
    getSession().beginRoutine();
    Compiler.Nodes.assign(1, {});
    Compiler.Statements.assign(1, {});
    Compiler.Blocks[1].Label = 10;
    Compiler.Blocks[1].Flags =
        blockFlags(BlockFlag::Entry, BlockFlag::EntryLabel, BlockFlag::Exit,
                   BlockFlag::Last, BlockFlag::FallsThrough);
    addNode(Op::Null);
    Compiler.addStatement(addNode(Op::ENTRY, 10));
  }
  /// Begins a routine in which node 4, at line 7, is an IKMV of a \p Constant.
  /// That is valid for ICON, waived for KCON, and an error for FCON.
  void beginConversion(Op Constant) {
    beginRoutine();
    Compiler.Line = 7;
    addNode(Op::IKMV, addNode(Constant, 11));
    Compiler.Line = 9;
  }
  void endExpansion() {
    Compiler.addStatement(addNode(Op::EXIT, 10));
    getSession().endPhase();
  }
  void runPhase(const char *Name, const std::function<void()> &Edit) const {
    getSession().beginPhase(Name);
    Edit();
    getSession().endPhase();
  }
  void translateRoutine() const {
    getSession().beginPhase("translate");
    getSession().enterBridge();
    getSession().endLastPhase();
  }
  /// Compiles one conversion routine for each of \p Constants, and exits.
  MockCompile &compileAll(std::initializer_list<Op> Constants) {
    for (const Op Constant : Constants) {
      beginConversion(Constant);
      endExpansion();
      translateRoutine();
    }
    getSession().finish(0, true);
    return *this;
  }
  /// Compiles one routine of shorthand IR, and exits.
  MockCompile &compileShorthand(std::string_view Shorthand) {
    withRoutine(expandShorthand(Shorthand), [&](const DumpRoutine &Parsed) {
      compileView(Parsed.IR.view());
    });
    return *this;
  }
  void compileView(const View &IR) {
    Compiler.Substitute = &IR;
    getSession().beginRoutine();
    getSession().endPhase();
    translateRoutine();
    getSession().finish(0, true);
    Compiler.Substitute = nullptr;
  }
  /// Returns what was printed since the last call.
  std::string takeOutput() { return std::exchange(Compiler.Output, {}); }
  uint32_t takeErrorCount() const { return getSession().takeStatus().Errors; }

  Store Model;
  MockHost Compiler;
};

/// A directory whose compiles leave their records in `out/records`.
struct MockBuild : TempDirectory {
  MockJob makeRecordedJob(const std::string &Source,
                          const std::string &MoreOptions = "") const {
    MockJob Job = makeJob("--report-dir=" + quotePath(getPath("out/records")) +
                          " " + MoreOptions);
    Job.Source = Source;
    return Job;
  }
  CommandResult runReport(const std::string &Options = "") const {
    return run("ili-verify out " + Options);
  }
  /// Parses the only record whose name starts with \p Prefix.
  CompileRecord readRecord(const std::string &Prefix = "") const {
    const DumpText Contents(run("cat out/records/" + Prefix + "*.ili").Out);
    const auto FailOnProblem = [](uint32_t, const std::string &Message) {
      FAIL(Message);
    };
    const auto IgnoreProblem = [](uint64_t, const std::string &) {};
    CompileLog Log;
    Log.add(Reader().read(
                Contents, [](const DumpRoutine &) {}, FailOnProblem),
            {}, IgnoreProblem);
    Log.finish(IgnoreProblem);
    REQUIRE(Log.getRecords().size() == 1);
    return Log.getRecords().front();
  }
};

} // namespace ili::test

#endif
