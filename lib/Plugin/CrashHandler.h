// Adds a crash of the compiler to its record.
//
// The crashed process makes only async-signal-safe calls. It forks a child,
// which unwinds its copy of the stack and executes the compiler again as the
// crash helper. The helper has an intact heap, so it can symbolize the stack
// and save the rerun script.
#ifndef ILI_LIB_PLUGIN_CRASHHANDLER_H
#define ILI_LIB_PLUGIN_CRASHHANDLER_H

#include "Plugin/CompileFile.h"
#include "Plugin/Symbolizer.h"
#include "ili/Plugin/Session.h"

#include <csignal>

namespace ili {

class CrashHandler {
public:
  /// Installs a handler for each fatal signal that has the default action.
  /// \p Phase is read at the time of the crash.
  CrashHandler(Host &Compiler, CompileFile &Record, std::string RecordStem,
               const char *const &Phase);
  CrashHandler(const CrashHandler &) = delete;
  CrashHandler &operator=(const CrashHandler &) = delete;
  ~CrashHandler();

  /// Records a crash at the caller's call stack, unless there already is one.
  void recordError(const std::string &Description);

private:
  static void handleSignal(int Signal, siginfo_t *Info, void *);
  void recordCrash(std::string_view Property, bool IsStackOverflow);
  [[noreturn]] void executeHelper(int Descriptor, bool IsStackOverflow);

  Host &Compiler;
  CompileFile &Record;
  const char *const &Phase;
  TextSegment Code = TextSegment::find();
  /// The helper's argv, which points into the two strings before it.
  std::string RecordStem;
  std::string ArgumentKinds;
  std::vector<const char *> HelperArguments;
  /// The record's line for each handled signal, and for a stack overflow.
  std::map<int, std::string> SignalProperties;
  std::string OverflowProperty;
  /// The approximate lowest address of the stack, or 0 if it is unlimited.
  uintptr_t StackLimit = 0;
  std::unique_ptr<void, void (*)(void *)> SignalStack{nullptr, std::free};
  std::atomic<bool> HasCrashed = false;
};

/// Does the helper's work and exits if \p Arguments, main()'s argv, are those
/// that a CrashHandler passes. The host must call this before its main().
void runCrashHelperIfRequested(const char *const *Arguments,
                               const SourceTree &Tree);

} // namespace ili

#endif
