// Infers the signatures of a fork's opcodes from how its stock dump prints
// them.
#ifndef ILI_DUMP_OPCODEINFERENCE_H
#define ILI_DUMP_OPCODEINFERENCE_H

#include "Dump/Cursor.h"
#include "ili/IR/Store.h"

#include <map>

namespace ili {

class OpcodeInference {
public:
  explicit OpcodeInference(const OpcodeTable &KnownOpcodes)
      : KnownOpcodes(KnownOpcodes) {}

  void beginRoutine();
  /// Infers the signature of the next node of \p IR, adds it to the opcode
  /// table of \p IR, and returns its opcode. Returns nullopt if \p Operands is
  /// malformed.
  std::optional<uint16_t> inferOpcode(Store &IR, std::string_view Name,
                                      Cursor Operands);

private:
  std::optional<uint32_t> getRootFlags(const Store &, NodeId);

  OpcodeTable KnownOpcodes;
  /// The known opcodes, then the inferred ones.
  std::vector<OpcodeInfo> Rows;
  std::map<std::string, uint16_t> RowBySignature;
  std::map<NodeId, uint32_t> RootFlags;
};

} // namespace ili

#endif
