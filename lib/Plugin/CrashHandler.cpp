#include "Plugin/CrashHandler.h"

#include "Plugin/FrameFilter.h"
#include "Plugin/RerunScript.h"
#include "Support/StringUtils.h"
#include "ili/Dump/CompileRecord.h"

#include <array>
#include <cerrno>
#include <cstring>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

namespace ili {
namespace {

/// The helper's argv[0]. The other arguments are the record's stem, one digit
/// for the kind of each argument of the compile, and those arguments.
constexpr const char *CrashHelperName = "ili-verify-crash-helper";

/// SIGTERM and SIGXCPU end a compile that does not terminate.
constexpr std::array<std::pair<int, const char *>, 8> FatalSignals = {
    {{SIGSEGV, "SIGSEGV"},
     {SIGBUS, "SIGBUS"},
     {SIGILL, "SIGILL"},
     {SIGFPE, "SIGFPE"},
     {SIGABRT, "SIGABRT"},
     {SIGTRAP, "SIGTRAP"},
     {SIGTERM, "SIGTERM"},
     {SIGXCPU, "SIGXCPU"}}};

/// The helper's standard input. It fits the smallest pipe buffer.
struct CrashMessage {
  std::array<char, 256> Routine;
  std::array<char, 64> Phase;
  std::array<char, 64> Ilm;
  std::array<char, 2048> SourceFile;
  int32_t SourceLine;
  bool IsStackOverflow;
  /// The innermost frame was interrupted by a signal.
  bool IsInterrupted;
  uint32_t FrameCount;
  std::array<uint32_t, 256> ReturnOffsets;
};
static_assert(sizeof(CrashMessage) <= 4096);

template <size_t Size>
void copyTruncated(std::array<char, Size> &Buffer, std::string_view String) {
  String.copy(Buffer.data(), Size - 1);
}

void captureCrashStack(CrashMessage &Message, const TextSegment &Code) {
  auto AddFrame = [&](_Unwind_Context *Context) {
    int IsInterrupted = 0;
    uintptr_t Offset =
        _Unwind_GetIPInfo(Context, &IsInterrupted) - Code.LoadBias;
    if (IsInterrupted != 0) {
      // Drop the handler's frames, and point past the instruction's first byte.
      Message.FrameCount = 0;
      Message.IsInterrupted = true;
      ++Offset;
    }
    if (Code.contains(Offset))
      Message.ReturnOffsets[Message.FrameCount++] =
          static_cast<uint32_t>(Offset);
    return Message.FrameCount < Message.ReturnOffsets.size()
               ? _URC_NO_REASON
               : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(
      [](_Unwind_Context *Context, void *Callback) {
        return (*static_cast<decltype(AddFrame) *>(Callback))(Context);
      },
      &AddFrame);
}

std::string formatCrashProperty(const std::string &Description) {
  CompileRecord Properties;
  Properties.Crash.emplace().Description = Description;
  return Properties.writeProperties();
}

/// A signal handler has no other way to reach its state.
std::atomic<CrashHandler *> ActiveCrashHandler = nullptr;

} // namespace

CrashHandler::CrashHandler(Host &Compiler, CompileFile &Record,
                           std::string Stem, const char *const &Phase)
    : Compiler(Compiler), Record(Record), Phase(Phase),
      RecordStem(std::move(Stem)),
      OverflowProperty(formatCrashProperty("stack overflow")) {
  HelperArguments = {CrashHelperName, RecordStem.c_str(), nullptr};
  for (const Argument &Arg : Compiler.getInvocation().Arguments) {
    ArgumentKinds += static_cast<char>('0' + Arg.Kind);
    HelperArguments.push_back(Arg.Spelling);
  }
  HelperArguments[2] = ArgumentKinds.c_str();
  HelperArguments.push_back(nullptr);

  if (CrashHandler *None = nullptr;
      !ActiveCrashHandler.compare_exchange_strong(None, this))
    return;
  if (rlimit Limit{};
      getrlimit(RLIMIT_STACK, &Limit) == 0 && Limit.rlim_cur != RLIM_INFINITY)
    StackLimit = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
                 Limit.rlim_cur;
  if (stack_t Stack{};
      sigaltstack(nullptr, &Stack) == 0 && Stack.ss_flags == SS_DISABLE) {
    constexpr size_t Size = size_t{1} << 16;
    SignalStack.reset(std::malloc(Size));
    Stack.ss_sp = SignalStack.get();
    Stack.ss_size = Size;
    Stack.ss_flags = 0;
    sigaltstack(&Stack, nullptr);
  }
  struct sigaction Action {};
  Action.sa_sigaction = handleSignal;
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  sigfillset(&Action.sa_mask);
  for (const auto &[Signal, Name] : FatalSignals)
    if (struct sigaction Old{};
        sigaction(Signal, nullptr, &Old) == 0 && Old.sa_handler == SIG_DFL)
      SignalProperties[Signal] =
          formatCrashProperty(std::string("signal ") + Name);
  for (const auto &Entry : SignalProperties)
    sigaction(Entry.first, &Action, nullptr);
}

CrashHandler::~CrashHandler() {
  for (const auto &Entry : SignalProperties)
    (void)std::signal(Entry.first, SIG_DFL);
  if (SignalStack) {
    stack_t Disabled{};
    Disabled.ss_flags = SS_DISABLE;
    sigaltstack(&Disabled, nullptr);
  }
  CrashHandler *Self = this;
  ActiveCrashHandler.compare_exchange_strong(Self, nullptr);
}

void CrashHandler::handleSignal(int Signal, siginfo_t *Info, void *) {
  // Allows for the environment above the first frame, and for large frames.
  constexpr uintptr_t Margin = uintptr_t{1} << 20;
  CrashHandler &Self = *ActiveCrashHandler;
  const bool IsStackOverflow =
      Signal == SIGSEGV && Info->si_code > 0 && Self.StackLimit != 0 &&
      reinterpret_cast<uintptr_t>(Info->si_addr) - Self.StackLimit + Margin <
          2 * Margin;
  Self.recordCrash(IsStackOverflow ? Self.OverflowProperty
                                   : Self.SignalProperties.find(Signal)->second,
                   IsStackOverflow);
  // The action is the default again. The signal is delivered when the handler
  // returns, so a core dump shows the original state.
  (void)raise(Signal);
}

void CrashHandler::recordError(const std::string &Description) {
  recordCrash(formatCrashProperty(Description), false);
}

void CrashHandler::recordCrash(std::string_view Property,
                               bool IsStackOverflow) {
  if (HasCrashed.exchange(true))
    return;
  Record.appendDirectly([&](int Descriptor) {
    writeAll(Descriptor, Property);
    const pid_t Child = fork();
    if (Child == 0)
      executeHelper(Descriptor, IsStackOverflow);
    while (Child > 0 && waitpid(Child, nullptr, 0) < 0 && errno == EINTR) {
    }
  });
}

/// Runs in the child, where a fault or a hang on corrupt state cannot change
/// how the compiler ends.
void CrashHandler::executeHelper(int Descriptor, bool IsStackOverflow) {
  constexpr unsigned TimeoutSeconds = 60;
  sigset_t Blocked;
  sigfillset(&Blocked);
  sigdelset(&Blocked, SIGALRM);
  pthread_sigmask(SIG_SETMASK, &Blocked, nullptr);
  alarm(TimeoutSeconds);

  CrashMessage Message{};
  const CrashContext Context = Compiler.getCrashContext();
  const SourcePosition Position = Compiler.getPosition();
  copyTruncated(Message.Routine, Context.Routine);
  copyTruncated(Message.Ilm, Context.Ilm);
  copyTruncated(Message.Phase, Phase);
  copyTruncated(Message.SourceFile, {Position.File.Data, Position.File.Size});
  Message.SourceLine = Position.Line;
  Message.IsStackOverflow = IsStackOverflow;
  captureCrashStack(Message, Code);

  std::array<int, 2> Pipe{};
  if (dup2(Descriptor, STDOUT_FILENO) >= 0 && pipe(Pipe.data()) == 0 &&
      writeAll(Pipe[1],
               {reinterpret_cast<const char *>(&Message), sizeof Message}) &&
      dup2(Pipe[0], STDIN_FILENO) >= 0)
    execve("/proc/self/exe", const_cast<char *const *>(HelperArguments.data()),
           environ);
  _exit(1);
}

void runCrashHelperIfRequested(const char *const *Arguments,
                               const SourceTree &Tree) {
  if (Arguments[0] == nullptr ||
      std::strcmp(Arguments[0], CrashHelperName) != 0)
    return;
  CrashMessage Message{};
  if (read(STDIN_FILENO, &Message, sizeof Message) != sizeof Message)
    _exit(1);
  std::vector<Argument> CompileArguments;
  for (const char *Kind = Arguments[2]; *Kind != '\0'; ++Kind)
    CompileArguments.push_back(
        {static_cast<Argument::ArgumentKind>(*Kind - '0'),
         Arguments[3 + CompileArguments.size()]});

  CompileRecord Properties;
  Properties.HasRerunScript = saveRerunScript(CompileArguments, Arguments[1]);
  CompilerCrash &Crash = Properties.Crash.emplace();
  Crash.Routine = Message.Routine.data();
  Crash.Phase = Message.Phase.data();
  Crash.SourceFile = Message.SourceFile.data();
  Crash.SourceLine = Message.SourceLine;
  Crash.Site.Ilm = Message.Ilm.data();
  std::vector<CodeFrame> Stack;
  for (const std::vector<CodeFrame> &Frames : Symbolizer(Tree).symbolize(
           {Message.ReturnOffsets.data(), Message.FrameCount}))
    Stack.insert(Stack.end(), Frames.begin(), Frames.end());
  // Keep a faulting frame of the plugin even if it has no line table, or the
  // crash would be attributed to the compiler.
  if (Message.IsInterrupted && !Stack.empty() && Stack[0].File.empty() &&
      startsWith(Stack[0].Function, "ili::"))
    Stack[0].File = "ili-verify";
  Crash.Site.Frames =
      selectCrashFrames(std::move(Stack), Message.IsStackOverflow);
  _exit(writeAll(STDOUT_FILENO, Properties.writeProperties()) ? 0 : 1);
}

} // namespace ili
