// What the earlier routines of a compile show about the current one: the tables
// through which it reaches the variables of its enclosing routine, and the uses
// of OPTIONAL arguments.
#ifndef ILI_IR_CROSSROUTINEFACTS_H
#define ILI_IR_CROSSROUTINEFACTS_H

#include <cstdint>
#include <map>
#include <string>

namespace ili {

/// What the enclosing routine stores at one offset of a table.
struct CaptureSlot {
  uint32_t Bytes = 0;
  /// The stored value is an address, rather than an integer.
  bool IsAddress = false;
  /// The variable that the value is derived from; empty if it is unknown.
  std::string Variable;
  /// 0 for the address of Variable, 1 for its value, and so on.
  uint32_t LoadCount = 0;
};

struct CaptureTable {
  /// The name of the routine that fills the table.
  std::string Provider;
  /// Keyed by the offset in bytes.
  std::map<int64_t, CaptureSlot> Slots;
  /// False if the routine also fills the table in a way that is not analysed.
  bool IsComplete = true;
};

struct CrossRoutineFacts {
  /// For an internal procedure, and for a region that is outlined from one.
  const CaptureTable *StaticLink = nullptr;
  /// For an outlined region or task.
  const CaptureTable *SharedBlock = nullptr;
  /// By the index of a parameter of this routine: a caller that omits it.
  std::map<uint32_t, std::string> OmittedArguments;
  /// By the symbol of a callee and the index of its parameter: the name of an
  /// OPTIONAL dummy argument that it accesses on every path.
  std::map<std::pair<int32_t, uint32_t>, std::string> AccessedArguments;

  bool hasTable() const {
    return StaticLink != nullptr || SharedBlock != nullptr;
  }
};

} // namespace ili

#endif
