// The keyword lines of a snapshot, which hold the facts that a stock dump
// lacks.
#ifndef ILI_DUMP_SNAPSHOTLINES_H
#define ILI_DUMP_SNAPSHOTLINES_H

#include "Dump/LineBuffer.h"
#include "Dump/ListParser.h"
#include "ili/Analysis/Routine.h"
#include "ili/Dump/Reader.h"

#include <map>

namespace ili {

void writeSnapshotLines(LineBuffer &, const Routine &, const SnapshotHeader &);
/// Writes only the lines that describe symbols and names-table entries (nmes).
void writeSymbolLines(LineBuffer &, const Routine &);
/// Parses such a line, whose keyword is \p Key, into \p IR, and sets the Fact
/// that it provides. Returns false if the line is malformed.
bool parseSymbolLine(std::string_view Key, llvm::StringRef Line, Store &IR);

/// Returns the index and path of each source file that \p R refers to.
std::map<int32_t, std::string_view> getSourceFiles(const Routine &R);

/// Parses the keyword lines of one routine into a Store.
class SnapshotLineParser {
public:
  SnapshotLineParser(Store &IR, ListParser &Lists) : IR(IR), Lists(Lists) {}

  /// Resets the facts to the defaults of \p Version, the end of the header
  /// line. Returns an error if that version is not supported.
  std::optional<std::string> beginRoutine(llvm::StringRef Version);
  /// Returns false if the trimmed \p Line is malformed or has an unknown
  /// keyword.
  bool parseLine(llvm::StringRef Line);

  SnapshotHeader Header;
  OpcodeTableBuilder Opcodes;

private:
  Store &IR;
  ListParser &Lists;
  CreationSiteTable CreationSites;
};

} // namespace ili

#endif
