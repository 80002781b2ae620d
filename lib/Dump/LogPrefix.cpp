#include "Dump/LogPrefix.h"

#include "Dump/Cursor.h"
#include "Dump/Markers.h"

#include <llvm/ADT/StringRef.h>

namespace ili {
namespace {

/// Drops a prefix of \p Line that equals \p Pattern apart from numbers and
/// blanks.
llvm::StringRef dropLogPrefix(llvm::StringRef Line, llvm::StringRef Pattern) {
  llvm::StringRef Rest = Line;
  while (!(Pattern = Pattern.drop_while(isBlank)).empty()) {
    Rest = Rest.drop_while(isBlank);
    if (Rest.empty())
      return Line;
    if (Cursor::isDigit(Pattern.front()) && Cursor::isDigit(Rest.front())) {
      Pattern = Pattern.drop_while(Cursor::isDigit);
      Rest = Rest.drop_while(Cursor::isDigit);
    } else if (Pattern.front() == Rest.front()) {
      Pattern = Pattern.drop_front();
      Rest = Rest.drop_front();
    } else {
      return Line;
    }
  }
  return Rest;
}

} // namespace

size_t getLogPrefixLength(std::string_view Line) {
  const bool MayEndInMarker = endsWith(Line, " begins") ||
                              endsWith(Line, "*****") || endsWith(Line, "---");
  if (!MayEndInMarker || Line.substr(0, 2) == "//")
    return 0;
  for (const std::string_view Start : {"F90 ", "*****", "--- "})
    if (const size_t Offset = Line.find(Start);
        Offset != std::string_view::npos &&
        getMarker(Line.substr(Offset)) != Marker::None)
      return Offset;
  return 0;
}

void appendWithoutPrefixes(std::string_view Contents, DumpText &Out) {
  llvm::StringRef Log = Contents;
  std::string_view Prefix;
  while (!Log.empty()) {
    llvm::StringRef Line = takeUntil(Log, '\n');
    Line.consume_front(ByteOrderMark);
    const std::string_view Trimmed = trim(Line);
    if (const size_t Length = getLogPrefixLength(Trimmed); Length != 0)
      Prefix = Trimmed.substr(0, Length);
    llvm::StringRef Rest = dropLogPrefix(Line, Prefix);
    // Keep further blanks, with which the dump indents its statements.
    if (Rest.size() != Line.size() && isBlank(Prefix.back()) && !Rest.empty() &&
        isBlank(Rest.front()))
      Rest = Rest.drop_front();
    Out.append(Rest);
    Out.append("\n");
  }
}

} // namespace ili
