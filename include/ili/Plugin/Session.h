// The interface between a compiler and the verifier.
// flang2 includes this header, so it is C++11 and needs no other package.
#ifndef ILI_PLUGIN_SESSION_H
#define ILI_PLUGIN_SESSION_H

#include "ili/IR/CreationSite.h"
#include "ili/IR/View.h"

#include <memory>

namespace ili {

struct Finding;

/// The environment variable with the plugin's options. Setting it enables the
/// plugin.
constexpr const char *OptionsVariable = "ILI_VERIFY_OPTIONS";

/// The bits of flang2's `-x 160`. A later `-x 160` replaces an earlier one, so
/// each of these bits enables the plugin.
struct PluginFlag {
  enum : uint32_t {
    Verify = 0x2,
    EveryPhase = 0x4,
    Snapshots = 0x8,
    Strict = 0x10,
    Trap = 0x20,
    Any = Verify | EveryPhase | Snapshots | Strict | Trap
  };
};

struct Argument {
  /// An Input or an Output is a file name, which a driver generates.
  enum ArgumentKind : uint8_t { Option, Input, Output };
  ArgumentKind Kind;
  const char *Spelling;
};

/// One run of the compiler.
struct Invocation {
  /// The Fortran file as the user named it, and the working directory.
  std::string Source;
  std::string Directory;
  /// The executable, then its arguments.
  std::vector<Argument> Arguments;
  /// The input, which flang1 wrote.
  std::string IlmFile;
};

struct SourcePosition {
  Text File;
  int32_t Line;
};

/// The names of the current routine and ILM opcode. Each may be "".
struct CrashContext {
  const char *Routine;
  const char *Ilm;
};

/// What the verifier needs from a compiler.
class Host {
public:
  /// The compiler's arrays move as they grow, so each entry point calls this.
  virtual const View &getRoutine() = 0;
  /// Returns the statement that is being compiled. Must be async-signal-safe.
  virtual SourcePosition getPosition() = 0;
  /// Must be async-signal-safe.
  virtual CrashContext getCrashContext() = 0;
  virtual Text getTargetName() = 0;
  virtual const Invocation &getInvocation() = 0;
  /// Returns null if the variable is not set.
  virtual const char *getEnvironment(const char *Name) = 0;
  /// \p Unit is in the current routine. The result lives as long as the host.
  virtual const CreationSite &getCreationSite(IRUnit Unit) = 0;
  /// Returns what the rule `ilm-value` lacks in order to check all of the
  /// current routine, such as a flag, or null.
  virtual const char *getMissingExpansionSupport() = 0;
  /// Names a directory in which compiles may share symbolized addresses.
  virtual void setCacheDirectory(const std::string &Path) = 0;

  virtual void print(Text Message) = 0;
  /// Appends \p Line to the compiler's own dump, if that has its own file.
  virtual void appendToDump(Text Line) = 0;
  /// Stops in a debugger.
  virtual void trap() = 0;

protected:
  Host() = default;
  Host(const Host &) = default;
  Host &operator=(const Host &) = default;
  ~Host() = default;
};

struct CheckStatus {
  /// The number of errors since the last Session::takeStatus().
  uint32_t Errors;
  /// A later phase could crash or not terminate on this routine, or the plugin
  /// itself has failed.
  bool MustStop;
};

/// Checks one compile. It prints each finding when it first appears, and leaves
/// failing the compile to the host. Levels are the values of VERIFY_LEVEL.
class Session {
public:
  /// Reads the options and creates the output files. Either may fail, so call
  /// takeStatus() next.
  Session(Host &Compiler, uint32_t Flags);
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;
  ~Session();

  /// Also begins the routine's first phase, `expand`.
  void beginRoutine();
  /// \p Name must outlive the session.
  void beginPhase(const char *Name);
  /// Checks the routine after `expand`, after a phase that created an invalid
  /// node, and after any phase with --every-phase.
  void endPhase();
  /// The routine is about to be translated to LLVM IR. With --record-all, this
  /// checks and records it.
  void enterBridge();
  /// Ends the routine's last phase.
  void endLastPhase();
  /// The compiler will not expand a routine because of an error of its own.
  void skipRoutine();
  /// A routine ended without reaching any hook. This stops the compile.
  void reportMissedRoutine();
  /// Processes a line that the compiler prints, other than in response to
  /// takeStatus(). An internal error is recorded with the current call stack.
  void handleCompilerMessage(Text Line);
  /// Completes the output files when the compiler exits.
  void finish(int ExitStatus, bool HasReadAllInput);

  /// For speed, a host may call this only if isNewNodeInvalid().
  void checkNewNode(NodeId Id);
  /// Reports a finding that was made outside the Verifier, and applies the
  /// policy to it. Snapshots store \p Site under getCreationKey(Rule, IRUnit).
  void reportExternalFinding(const Finding &External, const CreationSite &Site);
  bool isRuleEnabled(const char *RuleId) const;
  bool checksEveryPhase() const;
  /// Returns whether findings that a built-in waiver suppresses are of any use:
  /// with --strict, or for a later check of a record or a snapshot.
  bool needsWaivedFindings() const;
  /// Returns whether a rule or a snapshot calls Symbols::getParameterKind().
  bool needsParameterKinds() const;
  /// Returns the unit of the current routine at whose creation the host should
  /// trap. Its number is 0 if there is none.
  IRUnit getStopPoint() const;

  /// For a Pass, only new findings are printed. For a Debugger, all are, or
  /// else a line that says that there are none.
  enum CallerKind { Pass, Debugger };
  void verifyNode(NodeId Id, int Depth, CallerKind Caller);
  void verifyStatement(StatementId Id, int Depth, CallerKind Caller);
  void verifyBlock(BlockId Id, int Depth, CallerKind Caller);
  void verifyRoutine(int Depth, CallerKind Caller);

  CheckStatus takeStatus();

private:
  struct State;
  std::unique_ptr<State> Impl;
};

} // namespace ili

#endif
