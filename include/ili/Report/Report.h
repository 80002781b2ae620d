// The output formats of a run: text, JSON and SARIF.
#ifndef ILI_REPORT_REPORT_H
#define ILI_REPORT_REPORT_H

#include "ili/Report/Listing.h"
#include "ili/Report/Summary.h"

namespace ili {

/// A streaming writer: the caller may flush \p Out after each call.
class Report {
public:
  virtual ~Report() = default;
  /// Adds the findings of one routine. \p RoutineListing may be null.
  virtual void addRoutine(const std::vector<Diagnostic> &,
                          const Listing *RoutineListing, std::string &Out) = 0;
  /// Adds a result of describeCrash(), which becomes a cause but no finding.
  virtual void addCrash(const Diagnostic &) = 0;
  /// The text format ignores problems, which go to standard error.
  virtual void addProblem(const Problem &) {}
  virtual void finish(const Summary &, std::string &Out) = 0;
};

/// Returns the Fortran line of a diagnostic, if its file is readable.
using SourceReader =
    std::function<std::optional<std::string>(const Diagnostic &)>;

/// The length of a list in the text format, unless MaxFindings is 0.
constexpr size_t MaxItemsPerKind = 10;

struct TextOptions {
  bool UsesColor = false;
  /// The limit for each severity. With 0, no finding is omitted or grouped.
  uint64_t MaxFindings = 50;
  SourceReader ReadSource;
};

std::unique_ptr<Report> makeTextReport(TextOptions);
std::unique_ptr<Report> makeJsonReport();
std::unique_ptr<Report> makeSarifReport(std::string_view ToolVersion);

/// Formats one diagnostic as the text report does.
std::string formatDiagnostic(const Diagnostic &, const TextOptions & = {});
/// Returns `FILE:LINE: SEVERITY: MESSAGE` and a newline.
std::string formatProblem(const Problem &, bool UsesColor = false,
                          Severity = Severity::Error);

/// Replaces control characters, bidirectional overrides and invalid UTF-8 with
/// `\xNN`, one for each byte.
std::string escapeText(std::string_view);

} // namespace ili

#endif
