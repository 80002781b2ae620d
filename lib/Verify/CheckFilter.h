// Steps 1 to 4 of ili/Verify/FindingFilter.h, on the findings of one check.
#ifndef ILI_LIB_VERIFY_CHECKFILTER_H
#define ILI_LIB_VERIFY_CHECKFILTER_H

#include "ili/Rules/RuleContext.h"
#include "ili/Verify/Policy.h"

#include <set>
#include <tuple>

namespace ili {

class CheckFilter {
public:
  explicit CheckFilter(const Policy &Rules) : Rules(Rules) {}

  /// Consumes \p Builders, and returns the findings to report in the order of
  /// the routine. The result does not depend on the order in which rules ran.
  /// Appends each waiver that removed a finding to \p SuppressedBy, once.
  std::vector<Finding> filter(const Routine &R,
                              std::vector<FindingBuilder> &Builders,
                              std::vector<const Waiver *> &SuppressedBy);

  /// Until this is called, later checks repeat no finding on an operand, and no
  /// consequence of an invalid link that an earlier check reported.
  void clear() {
    if (!InvalidLinks.empty() || !ReportedOperands.empty()) {
      InvalidLinks.clear();
      LinkUsers.clear();
      UnwaivedLinkUsers.clear();
      ReportedOperands.clear();
    }
  }

private:
  bool isConsequence(const Routine &, const FindingBuilder &) const;

  const Policy &Rules;
  std::set<std::pair<NodeId, unsigned>> InvalidLinks;
  /// The users of InvalidLinks, and those whose finding has no waiver.
  std::set<NodeId> LinkUsers;
  std::set<NodeId> UnwaivedLinkUsers;
  std::set<std::tuple<Rule, NodeId, unsigned>> ReportedOperands;
};

} // namespace ili

#endif
