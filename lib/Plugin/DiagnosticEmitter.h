// Prints findings inside a compiler, and tracks their effect on the compile.
#ifndef ILI_LIB_PLUGIN_DIAGNOSTICEMITTER_H
#define ILI_LIB_PLUGIN_DIAGNOSTICEMITTER_H

#include "Plugin/PluginOptions.h"
#include "ili/Report/Source.h"
#include "ili/Verify/FindingFilter.h"
#include "ili/Verify/Verifier.h"

#include <set>

namespace ili {

/// The findings since the last permanent snapshot, including those that the
/// baseline accepts.
struct UnrecordedFindings {
  /// There is a finding, possibly a suppressed one.
  bool NeedsSnapshot = false;
  std::set<std::string_view> ErrorRules;
  std::vector<StoredFinding> OfRegisteredRules;
};

struct RoutineState {
  uint32_t Serial = 0;
  /// Includes the errors that the baseline accepts.
  bool HasErrors = false;
  /// The creation sites of the findings that were made outside the Verifier.
  CreationSiteTable FindingSites;
  UnrecordedFindings Unrecorded;
};

class DiagnosticEmitter {
public:
  DiagnosticEmitter(Host &Compiler, const PluginOptions &Options)
      : Compiler(Compiler), Options(Options) {}

  /// Reads the waiver files and the baseline.
  std::optional<Problem> loadPolicy();
  const Policy &getPolicy() const { return Rules; }
  void beginRoutine();

  /// Prints the findings that are new in this routine, or with \p PrintAll all
  /// of them. Returns true if one is a new error that the baseline lacks.
  bool emit(const View &IR, const Result &Outcome, const char *Phase,
            bool PrintAll = false);
  /// Prints \p Failure and stops the compile, even with --no-fail.
  void reportFatalError(const Problem &Failure);
  /// Returns a problem at the statement that is being compiled.
  Problem makeProblem(std::string Message) const;
  CheckStatus takeStatus();

  RoutineState Current;
  /// Finding counts for the compile, by waiver name.
  std::map<std::string, uint64_t> WaivedFindings;

private:
  Diagnostic makeDiagnostic(const View &, const Finding &, const char *Phase);
  void print(const View &, const Finding &, Diagnostic);
  void addToRecord(const View &, const Finding &);
  void countError(bool MustStop);

  Host &Compiler;
  const PluginOptions &Options;
  Policy Rules;
  Baseline Accepted;
  SourceFiles Sources;
  FindingFilter Filter{Rules,
                       Options.BaselineFile.empty() ? nullptr : &Accepted};
  CheckStatus PendingStatus{};
};

} // namespace ili

#endif
