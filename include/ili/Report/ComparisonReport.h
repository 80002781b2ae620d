// The reports of `ili-verify --compare`.
#ifndef ILI_REPORT_COMPARISONREPORT_H
#define ILI_REPORT_COMPARISONREPORT_H

#include "ili/Compare/BuildComparison.h"

#include <functional>
#include <optional>

namespace ili {

struct ComparisonReportOptions {
  bool UsesColor = false;
  /// How many causes are shown with an example. With 0, nothing is omitted.
  uint64_t MaxCauses = 3;
  /// Returns the Fortran line of an example, if its file can be read.
  std::function<std::optional<std::string>(const CauseExample &)> ReadSource;
};

/// Leaves the messages of BuildComparison::Problems to standard error.
std::string formatComparisonText(const BuildComparison &,
                                 const ComparisonReportOptions & = {});
std::string formatComparisonMarkdown(const BuildComparison &,
                                     const ComparisonReportOptions & = {});
/// Omits nothing, whatever ComparisonReportOptions::MaxCauses is.
std::string formatComparisonJson(const BuildComparison &,
                                 const ComparisonReportOptions & = {});

} // namespace ili

#endif
