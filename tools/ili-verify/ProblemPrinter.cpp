#include "ProblemPrinter.h"

#include "Output.h"
#include "ili/Report/Report.h"

namespace ili::tool {

/// Returns the letters of \p Message without numbers, opcodes and quoted names.
static std::string getMessageKind(std::string_view Message) {
  std::string Kind;
  bool IsQuoted = false;
  for (const char C : Message) {
    IsQuoted ^= C == '\'';
    if (!IsQuoted && C >= 'a' && C <= 'z')
      Kind += C;
  }
  return Kind;
}

void ProblemPrinter::add(const Problem &P) {
  if (ShowsAll || ++CountsByKind[getMessageKind(P.Message)] <= MaxItemsPerKind)
    writeToStderr(formatProblem(P));
  else
    ++OmittedCount;
}

void ProblemPrinter::finish() const {
  if (OmittedCount != 0)
    writeToStderr("ili-verify: note: similar problems not shown: " +
                  std::to_string(OmittedCount) +
                  "; --max-findings=0 shows all\n");
}

} // namespace ili::tool
