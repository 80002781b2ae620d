// The table that maps a compiler's opcode numbers to OpcodeInfo.
#ifndef ILI_IR_OPCODETABLE_H
#define ILI_IR_OPCODETABLE_H

#include "ili/IR/Opcode.h"
#include "ili/IR/View.h"

#include <vector>

namespace ili {

/// Any accepts the signature of every target, since a dump does not record the
/// target.
enum class Target : uint8_t { X86_64, AArch64, PPC64LE, RISCV64, Any };

std::string_view getSpelling(Target);

/// Returns the invalid row 0 if \p Number is out of range.
inline const OpcodeInfo &getOpcodeInfo(OpcodeTable Table, uint32_t Number) {
  return Table.Rows[Number < Table.Count ? Number : 0];
}

/// Returns a table indexed by Op. An opcode that the target lacks has its name
/// and signature, but is not valid.
const OpcodeTable &getBuiltinOpcodes(Target = Target::Any);

/// Builds a table at run time, for example from a snapshot.
class OpcodeTableBuilder {
public:
  static constexpr uint32_t MaxRows = 1U << 14;

  OpcodeTableBuilder() { clear(); }
  void clear() { Rows.assign(1, OpcodeInfo{}); }
  bool empty() const { return Rows.size() == 1; }
  /// Returns false if \p Name is too long or the table is full.
  bool add(std::string_view Name, const Signature &);
  /// The result is invalidated by add() and clear().
  OpcodeTable getTable() const {
    return {Rows.data(), static_cast<uint32_t>(Rows.size())};
  }

private:
  std::vector<OpcodeInfo> Rows;
};

} // namespace ili

#endif
