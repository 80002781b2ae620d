// The lines of a snapshot that describe its compile.
#ifndef ILI_DUMP_SNAPSHOTHEADER_H
#define ILI_DUMP_SNAPSHOTHEADER_H

#include "ili/Dump/CreationSiteTable.h"

namespace ili {

/// A formatted finding of a rule that is not built in, which the program that
/// reads the snapshot may lack.
struct StoredFinding {
  std::string RuleId;
  /// After the plugin's waivers.
  ili::Severity Severity{};
  /// Numbered as in the dump; 0 if not applicable.
  uint32_t Block = 0;
  uint32_t Statement = 0;
  uint32_t Node = 0;
  uint32_t Operand = 0;
  int32_t SourceLine = 0;
  std::string Fingerprint;
  std::string WaiverName;
  std::string Message;
  std::string Expected;
  std::string Actual;
};

struct SnapshotHeader {
  std::string_view Target;
  std::string_view Phase;
  /// The routine's position in its compile, from 1.
  uint32_t Serial = 0;
  /// The file that was compiled, and the compiler's working directory.
  std::string_view Source{};
  std::string_view Directory{};
  /// The ids of the rules that were disabled, and of those that gave an error.
  std::vector<std::string_view> Disabled{};
  std::vector<std::string_view> Reported{};
  /// The compiler died during the phase, so the lists may be incomplete.
  bool IsUnfinished = false;
  /// The footer of the enclosing record counts the routine and its nodes.
  bool IsInRecord = false;
  /// A script beside the record repeats the compile.
  bool HasRerunScript = false;
  /// The enclosing record lists the rules that were skipped for the routine.
  bool AreSkipsCounted = false;
  const CreationSiteTable *CreationSites = nullptr;
  /// The findings that first appeared in this phase.
  std::vector<StoredFinding> StoredFindings{};
};

} // namespace ili

#endif
