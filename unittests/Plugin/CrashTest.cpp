// The record of a compile that dies. This file is built with line tables.
#include "Plugin/CompilerError.h"
#include "Plugin/CrashHandler.h"
#include "Plugin/FrameFilter.h"
#include "Plugin/MockCompile.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ili::test {
namespace {

[[gnu::constructor]] void runCrashHelper(int, char **Arguments) {
  runCrashHelperIfRequested(Arguments,
                            {ILI_SOURCE_DIR, ILI_SOURCE_DIR, ILI_SOURCE_DIR});
}

[[gnu::noinline]] void writeToProtectedPage(Session &) {
  void *Page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  *static_cast<volatile char *>(Page) = 1;
}

// NOLINTNEXTLINE(misc-no-recursion): it is meant to overflow the stack.
[[gnu::noinline]] size_t recurseDeeply(size_t Depth) {
  return Depth == 0 ? 0 : recurseDeeply(Depth - 1) + 1;
}

[[gnu::noinline]] void abortCompile(Session &) { std::abort(); }

[[gnu::noinline]] void timeOutCompile(Session &) { kill(getpid(), SIGTERM); }

[[gnu::noinline]] void printInternalError(Session &Checks) {
  Checks.handleCompilerMessage(toText("F90-S-0000-Internal compiler error. bad "
                                      "nme index     217  (a.f90: 9)\n"));
}

struct CrashingBuild : MockBuild {
  /// Calls \p Crash during the expansion of a compile in a child process, and
  /// returns the wait status.
  int runCompile(const std::string &Source, void (*Crash)(Session &),
                 Op Constant = Op::ICON) const {
    write("gone.ilm", "ILM\n");
    const fs::path Input = getPath("gone.ilm");
    MockJob Job = makeRecordedJob(Source, "--no-fail");
    Job.Arguments = {{Argument::Option, "cat"},
                     {Argument::Input, Input.c_str()}};
    const pid_t Child = fork();
    if (Child == 0) {
      // Removes the handlers of the test framework and of a sanitizer.
      for (const int Signal : {SIGSEGV, SIGABRT, SIGTERM})
        (void)std::signal(Signal, SIG_DFL);
      stack_t NoStack{};
      NoStack.ss_flags = SS_DISABLE;
      sigaltstack(&NoStack, nullptr);
      const rlimit NoCore = {0, 0};
      const rlimit StackSize = {4U << 20, 4U << 20};
      setrlimit(RLIMIT_CORE, &NoCore);
      setrlimit(RLIMIT_STACK, &StackSize);
      MockCompile Run(*this, Job);
      Run.beginConversion(Constant);
      Crash(Run.getSession());
      Run.endExpansion();
      Run.translateRoutine();
      Run.getSession().finish(1, true);
      _exit(1);
    }
    int Status = 0;
    REQUIRE(waitpid(Child, &Status, 0) == Child);
    fs::remove(Input);
    return Status;
  }
};

std::vector<std::string>
selectCreationFunctions(const std::vector<CodeFrame> &Frames) {
  const std::vector<ClassifiedFrame> Classified(Frames.begin(), Frames.end());
  std::vector<const ClassifiedFrame *> Stack;
  Stack.reserve(Classified.size());
  for (const ClassifiedFrame &Frame : Classified)
    Stack.push_back(&Frame);
  std::vector<std::string> Functions;
  for (const CodeFrame *Frame : selectCreationFrames(Stack))
    Functions.push_back(Frame->Function);
  return Functions;
}

} // namespace

TEST_CASE_METHOD(CrashingBuild,
                 "a crash is recorded and ends the process as before",
                 "[plugin]") {
  const auto [Crash, Signal, Description, Function] =
      GENERATE(table<void (*)(Session &), int, std::string, std::string>(
          {{writeToProtectedPage, SIGSEGV, "signal SIGSEGV",
            "writeToProtectedPage"},
           {[](Session &) { recurseDeeply(SIZE_MAX); }, SIGSEGV,
            "stack overflow", "recurseDeeply"},
           {abortCompile, SIGABRT, "signal SIGABRT", "abortCompile"},
           {timeOutCompile, SIGTERM, "signal SIGTERM", "timeOutCompile"},
           {printInternalError, 0,
            "internal error: bad nme index 217 (a.f90: 9)",
            "printInternalError"}}));
  CAPTURE(Description);
  const int Status = runCompile("a.f90", Crash);
  CHECK((WIFSIGNALED(Status) ? WTERMSIG(Status) : 0) == Signal);

  const CompileRecord Record = readRecord();
  CHECK(Record.Status ==
        (Signal != 0 ? CompileEnd::Crashed : CompileEnd::Failed));
  REQUIRE(Record.Crash);
  CHECK(Record.Crash->Description == Description);
  CHECK(Record.Crash->Routine == "solve");
  CHECK(Record.Crash->Phase == "expand");
  CHECK(Record.Crash->Site.Ilm == "IADD");
  CHECK(Record.Crash->SourceFile == "mock.f90");
  CHECK(Record.Crash->SourceLine == 9);
  // A sanitizer's interceptor may be the innermost frame.
  const std::vector<CodeFrame> &Frames = Record.Crash->Site.Frames;
  const auto Frame = llvm::find_if(Frames, [](const CodeFrame &Candidate) {
    return Candidate.File == "unittests/Plugin/CrashTest.cpp";
  });
  REQUIRE(Frame != Frames.end());
  CHECK(contains(Frame->Function, Function));
  CHECK(Record.HasRerunScript);
  CHECK(run("DEBUGGER= sh out/records/*.sh").Out == "ILM\n");
  CHECK(runReport().Status == 2);
}

TEST_CASE_METHOD(CrashingBuild,
                 "equal crashes have one key, and keep earlier findings",
                 "[plugin]") {
  runCompile("a.f90", writeToProtectedPage, Op::FCON);
  runCompile("b.f90", writeToProtectedPage);
  runCompile("c.f90", printInternalError);
  const auto GetKey = [&](const char *Prefix) {
    return readRecord(Prefix).Crash.value().getGroupKey();
  };
  CHECK(GetKey("a") == GetKey("b"));
  CHECK(GetKey("a") != GetKey("c"));
  CHECK(contains(runReport().Out, "[link-kind]"));
}

TEST_CASE("parseCompilerError accepts each form of a severe error",
          "[plugin]") {
  for (const char *Line : {"F90-S-0155-Invalid   update\n",
                           "\na.f90:4:2: error S0155: Invalid update\n",
                           "a.f90(4) : error S0155 : Invalid update\n"}) {
    CAPTURE(Line);
    const std::optional<CompilerError> Error = parseCompilerError(Line);
    REQUIRE(Error);
    CHECK(Error->Message == "Invalid update");
    CHECK_FALSE(Error->IsFatal);
    CHECK_FALSE(Error->IsInternal);
  }
  CHECK(parseCompilerError("F90-F-0007-Subprogram too large").value().IsFatal);
  for (const char *Line :
       {"F90-W-0000-Internal compiler error. asrt failed", "F90-S-", "",
        "  0 inform,   0 warnings,   1 severes, 0 fatal for a",
        "F90/x86-64 Linux Flang - 1.5: compilation aborted"})
    CHECK_FALSE(parseCompilerError(Line));
}

TEST_CASE("a creation site omits wrappers, the plugin and the main loop",
          "[plugin]") {
  using Names = std::vector<std::string>;
  CHECK(selectCreationFunctions(
            {{"addarth", "iliutil.cpp", 1},
             {"stock_addili", "iliutil.cpp", 2},
             {"addAny", "./ili-verify/lib/Flang/Rewrites.cpp", 3},
             {"ad2ili", "iliutil.cpp", 4},
             {"mk_function_call", "kmpcutil.cpp", 5},
             {"mk_kmpc_api_call", "kmpcutil.cpp", 6},
             {"ll_make_kmpc_barrier", "kmpcutil.cpp", 7},
             {"stock_exp_misc", "exp_ftn.cpp", 8},
             {"unknown", "", 0},
             {"eval_ilm", "expand.cpp", 9}}) ==
        Names{"ll_make_kmpc_barrier", "exp_misc"});
  CHECK(selectCreationFunctions({{"ad1ili", "iliutil.cpp", 1},
                                 {"eval_ilm", "expand.cpp", 2},
                                 {"expand", "expand.cpp", 3}}) ==
        Names{"eval_ilm"});
  CHECK(selectCreationFunctions(
            {{"ad1ili", "iliutil.cpp", 1}, {"ad_func", "iliutil.cpp", 2}}) ==
        Names{"ad_func"});
}

TEST_CASE("a crash omits the error reporter and the top of a recursion",
          "[plugin]") {
  const CodeFrame A{"a", "a.cpp", 1};
  const CodeFrame B{"b", "a.cpp", 2};
  const CodeFrame Leaf{"leaf", "a.cpp", 3};
  using Frames = std::vector<CodeFrame>;
  CHECK(selectCrashFrames(
            {{"display_error", "error.c", 1}, {"interr", "error.c", 2}, B, A},
            false) == Frames{B, A});
  CHECK(selectCrashFrames({Leaf, B, A, B, A, B, A}, true) == Frames{A, B});
  CHECK(selectCrashFrames({A, B, A, B, A, B, A}, true) == Frames{A, B});
}

} // namespace ili::test
