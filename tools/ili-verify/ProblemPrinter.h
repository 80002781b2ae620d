// Prints problems on standard error, up to a limit for each kind of message.
#ifndef ILI_TOOLS_PROBLEMPRINTER_H
#define ILI_TOOLS_PROBLEMPRINTER_H

#include "ili/Report/Summary.h"

namespace ili::tool {

class ProblemPrinter {
public:
  explicit ProblemPrinter(bool ShowsAll) : ShowsAll(ShowsAll) {}

  void add(const Problem &);
  /// Prints the number of omitted problems, if there are any.
  void finish() const;

private:
  bool ShowsAll;
  Summary::CountMap CountsByKind;
  uint64_t OmittedCount = 0;
};

} // namespace ili::tool

#endif
