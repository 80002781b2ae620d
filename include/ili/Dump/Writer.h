// Writes routines in the formats that Reader parses. Every function accepts
// corrupt IR, and takes linear time.
#ifndef ILI_DUMP_WRITER_H
#define ILI_DUMP_WRITER_H

#include "ili/Dump/Reader.h"

namespace ili {

/// One line of a node area, without its newline.
struct NodeLine {
  std::string Text;
  /// The offset and length in Text of the opcode (index 0) and of each operand.
  std::array<std::pair<size_t, size_t>, AltOperand + 1> Spans{};
};

/// Truncates each symbol and name to \p MaxLength characters.
NodeLine formatNode(Node, size_t MaxLength = std::string::npos);
std::string formatBlock(const View &, BlockId);
std::string formatStatement(const View &, StatementId);
/// Returns the name in the opcode table, or else the spelling in the input.
std::string getOpcodeText(Node);

/// Uses the format of flang2's dump, which omits symbol facts and corrupt
/// links.
std::string writeDump(const View &);
/// Writes every fact that a rule uses.
std::string writeSnapshot(const View &, const SnapshotHeader &);
/// Writes the table with which a snapshot file starts.
std::string writeOpcodeTable(const OpcodeTable &, uint32_t HostTraits = 0);

} // namespace ili

#endif
