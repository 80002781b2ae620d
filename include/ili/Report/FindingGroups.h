// Groups the findings and crashes of a build by cause: a rule and a line of the
// compiler.
#ifndef ILI_REPORT_FINDINGGROUPS_H
#define ILI_REPORT_FINDINGGROUPS_H

#include "ili/Report/Diagnostic.h"

#include <map>
#include <set>

namespace ili {

struct FindingGroup {
  /// The finding in the routine with the fewest nodes.
  Diagnostic Example;
  /// The line of the compiler that is blamed. File is empty if it is unknown.
  CodeFrame Frame{};
  uint64_t FindingCount = 0;
  std::set<std::string> Files;
};

class FindingGroups {
public:
  void add(const Diagnostic &);
  /// Returns the groups by descending severity, then by descending size.
  std::vector<FindingGroup> getSorted() const;

private:
  /// Keyed by the one or two candidate causes of each finding.
  std::map<std::vector<std::string>, FindingGroup> Buckets;
};

} // namespace ili

#endif
