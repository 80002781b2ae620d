// Parses the blocks, statements and nodes of one routine into a Store.
// LogParser finds where a routine starts and ends.
#ifndef ILI_DUMP_ROUTINEPARSER_H
#define ILI_DUMP_ROUTINEPARSER_H

#include "Dump/Markers.h"
#include "Dump/NodeParser.h"
#include "Dump/OpcodeInference.h"
#include "Dump/SnapshotLines.h"

namespace ili {

/// Why a routine cannot be checked, or nullopt if there is no error.
using ParseError = std::optional<std::string>;

constexpr const char *LongLineError =
    "a line is longer than the limit of 1 MiB";

/// Appends the usual causes of a line that is out of sequence to \p Symptom.
inline std::string formatSequenceError(const std::string &Symptom) {
  return Symptom +
         "; lines are missing, or two compilers wrote to the file at once";
}

class RoutineParser {
public:
  /// The parser reads from and advances \p Input.
  RoutineParser(TextPosition &Input, const OpcodeTable &,
                Reader::UnknownOpcodeMode);

  /// Drops the opcode names of the last snapshot, which belong to its text.
  void resetOpcodes() { OpcodeIndex = &StockIndex; }

  /// Starts the routine with the header line \p Header.
  ParseError begin(Marker Kind, llvm::StringRef Header, uint32_t Line);

  /// Parses block and statement lines until it reaches a line of another kind.
  ParseError parseListing();
  /// Returns whether parseTreeLine() handles \p Line.
  bool isTreeLine(std::string_view Line) const {
    return HasTrees || Line[0] == '[';
  }
  ParseError parseTreeLine(std::string_view Line);
  ParseError parseFirstBlock(Cursor Line, uint32_t Number);
  ParseError parseSnapshotLine(std::string_view Line);

  ParseError beginNodeArea();
  /// Parses lines as long as each is the next node, with a known opcode.
  ParseError parseNodes();
  /// Parses a line of the node area at which parseNodes() stopped.
  ParseError parseIrregularNode(std::string_view Line);
  /// Returns whether \p Line starts with a number and a known opcode.
  bool isNodeLine(Cursor Line) const;

  /// Completes the routine. \p HasTerminator says that the line which follows a
  /// node area was seen, and \p ExpectsTerminator that the input has such
  /// lines.
  ParseError finish(bool HasTerminator, bool ExpectsTerminator);

  DumpRoutine getRoutine();
  Store &getStore() { return IR; }
  Marker getKind() const { return Kind; }
  bool isSnapshot() const { return Kind == Marker::SnapshotRoutine; }
  bool hasTrees() const { return HasTrees; }

private:
  ParseError parseInferredNode(std::string_view Name);
  bool isRepeatedNode(uint32_t Number, std::string_view Line);
  bool isTruncated(bool HasTerminator, bool ExpectsTerminator) const;
  bool isFollowedByNextNode() const;

  TextPosition &Input;
  OpcodeTable StockTable;
  WordIndex StockIndex;
  WordIndex SnapshotIndex;
  const WordIndex *OpcodeIndex = &StockIndex;
  std::optional<OpcodeInference> Inference;

  Store IR;
  NodeParser Nodes{IR.Names};
  ListParser Lists{IR};
  SnapshotLineParser Snapshot{IR, Lists};

  Marker Kind = Marker::None;
  uint32_t HeaderLine = 0;
  /// The listing is in the format of `-q 10 128`.
  bool HasTrees = false;
  uint16_t UnknownOpcodeCount = 0;
  std::set<std::string_view> InferredOpcodes;
};

} // namespace ili

#endif
