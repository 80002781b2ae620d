// Reads one line of the node area. Operands are read by the opcode's
// signature, because their spellings overlap.
#ifndef ILI_LIB_DUMP_NODEPARSER_H
#define ILI_LIB_DUMP_NODEPARSER_H

#include "Dump/WordIndex.h"
#include "ili/IR/Store.h"

namespace ili {

class NodeParser {
public:
  explicit NodeParser(SymbolStore &Names);

  /// Parses the operands and the alternate, and leaves \p Line at its newline.
  /// \p OmitsLinks is set for a stock dump, which prints nothing for some
  /// links.
  bool parseOperands(Cursor &Line, const OpcodeInfo &, NodeRecord &,
                     bool OmitsLinks);
  /// Parses the rare spellings that parseOperands() rejects, which may span
  /// lines.
  bool parseIrregularOperands(TextPosition &Input, const OpcodeInfo &,
                              NodeRecord &, bool OmitsLinks);

private:
  bool parse(Cursor &, const OpcodeInfo &, NodeRecord &, KindSet OmittedKinds);
  bool parseSymbol(Cursor &, Op, uint32_t &Value);
  bool parseScalar(Cursor &, const OpcodeInfo &, uint32_t &Value) const;

  SymbolStore &Names;
  /// Sizes, then conditions.
  WordIndex Codes;
};

} // namespace ili

#endif
