// A rewrite or an ILM expansion that changed a value.
#ifndef ILI_IR_WRONGREWRITE_H
#define ILI_IR_WRONGREWRITE_H

#include "ili/IR/View.h"

#include <memory>

namespace ili {

struct Counterexample;

/// The property of an expansion that was compared with its ILM.
enum class IlmProperty : uint8_t {
  Value,
  Address,
  MemoryAccess,
  StoredValue,
  BranchTarget,
  StringLength,
  StoredLength,
  LoadedLength,
  Argument
};

struct WrongRewrite {
  /// The node that the compiler produced, or 0 if it produced none.
  NodeId Result = 0;
  /// The Fortran line, or 0 if it is unknown.
  int32_t Line = 0;
  /// The opcode of the expanded ILM; empty for addili and for later phases.
  std::string Ilm{};
  IlmProperty Property = IlmProperty::Value;
  /// Never null. See ili/Semantics/Refinement.h.
  std::shared_ptr<const Counterexample> Mismatch{};
};

} // namespace ili

#endif
