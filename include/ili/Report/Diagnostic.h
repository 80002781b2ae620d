// A formatted finding, which outlives the routine that it is about.
#ifndef ILI_REPORT_DIAGNOSTIC_H
#define ILI_REPORT_DIAGNOSTIC_H

#include "ili/Dump/Reader.h"
#include "ili/Verify/FindingFilter.h"

namespace ili {

struct CompileRecord;

/// The numbers are those of the dump; 0 means not applicable.
struct DiagnosticLocation {
  uint32_t Block = 0;
  uint32_t Statement = 0;
  uint32_t Node = 0;
  unsigned Operand = 0;
  /// The line of Diagnostic::File.
  uint64_t Line = 0;
  /// The position in the Fortran source.
  std::string SourceFile;
  int32_t SourceLine = 0;
  /// False if SourceLine is that of the block, as in a stock dump.
  bool IsSourceLineExact = false;
};

/// Lines of IR, with a range of the first line to underline.
struct Excerpt {
  std::vector<std::string> Lines;
  size_t MarkOffset = 0;
  size_t MarkLength = 0;
};

struct RelatedNote {
  DiagnosticLocation Location;
  std::string Message;
  /// The line of IR at Location.
  std::string Line;
};

/// The code of the compiler that created a node, a statement or a block.
struct CreationNote {
  /// For example `IADD 12^` or `statement 4`.
  std::string Description;
  /// See getCreationKey().
  std::string Key;
  /// Has at least one frame.
  CreationSite Site;
};

/// The strings hold unescaped bytes of the input; each format escapes them.
struct Diagnostic : FindingIdentity {
  /// The id of the rule. RuleId is meaningless if findRule() does not know it,
  /// as for a crash or for a rule that only the plugin has.
  std::string RuleName;
  std::string Message;
  std::string Expected;
  std::string Actual;
  /// The dump, or in the compiler, the Fortran source.
  std::string File;
  /// The compiled Fortran file and the compiler's working directory, if known.
  std::string SourceUnit;
  std::string Directory;
  std::string Routine;
  std::string Phase;
  std::string Opcode;
  DiagnosticLocation Location;
  Excerpt Expression;
  std::vector<RelatedNote> Notes;
  /// WaivedBy is null if only the plugin had the waiver.
  std::string WaiverName;
  const Waiver *WaivedBy = nullptr;
  /// Equal for the findings of a routine that probably have one cause, and for
  /// equal crashes.
  std::string GroupKey;

  /// For the offending unit of IR, then for those that it conflicts with. For
  /// a crash, the call stack.
  std::vector<CreationNote> CreationNotes;
  /// The routine's position in its compile, and its size.
  uint32_t Serial = 0;
  uint32_t RoutineNodes = 0;
  /// See SnapshotHeader.
  bool IsInRecord = false;
  bool HasRerunScript = false;
  /// Set by describeCrash().
  bool IsCrash = false;
  std::string CrashIlm;

  /// Returns the plugin option that traps when the unit of \p Note is created.
  std::string getStopOption(const CreationNote &Note) const {
    return "--stop-at=" + std::to_string(Serial) + ":" + Note.Key;
  }
  /// Returns the script that repeats the compile, if HasRerunScript is set.
  std::string getRerunScript() const {
    return File.substr(0, File.rfind('.')) + ".sh";
  }
};

/// The caller sets File, Phase and each Location.Line.
Diagnostic describe(const View &, const Finding &);
/// The caller sets File. Lines count from the start of the routine's DumpText.
Diagnostic describe(const DumpRoutine &, const Finding &);

/// Returns the stored findings of the snapshot whose rules this program lacks.
std::vector<Diagnostic> describeUnknownRuleFindings(const DumpRoutine &);
/// Describes the crash in \p Record, which must have one. The caller sets File.
Diagnostic describeCrash(const CompileRecord &Record);

/// Returns the message for a routine whose Result::exceededBudget().
std::string formatBudgetError(const View &);

/// Returns the node of a location, or else its statement, or else its block.
IRUnit getIRUnit(const View &, const IRLocation &);
using CreationSiteLookup = std::function<CreationSite(std::string_view Key)>;
void addCreationNotes(Diagnostic &, const View &, const Finding &,
                      const CreationSiteLookup &);

} // namespace ili

#endif
