// The semantics of ILMs, the front end's operations that flang2 expands to ILI.
#ifndef ILI_LIB_SEMANTICS_ILMSEMANTICS_H
#define ILI_LIB_SEMANTICS_ILMSEMANTICS_H

#include "Semantics/ExprBuilder.h"
#include "Semantics/Terms.h"

namespace ili {

struct IlmSemantics {
  /// The comments say how each form uses Opcode and Code.
  enum FormKind : uint8_t {
    Unknown,
    /// Has no value. The Relation that uses it compares its two operands with
    /// Opcode; if Code is non-zero, as complex numbers.
    Comparison,
    /// Applies Opcode to the operands.
    SingleOpcode,
    Formula,
    /// Code is the condition. Opcode, if valid, extends the result.
    Relation,
    /// For both: Opcode loads the location, and Code is its MemorySize.
    Load,
    Store,
    Element,
    Member,
    Jump,
    /// Code is the condition that compares the logical value with zero.
    LogicalJump,
    /// Opcode compares the operand with zero.
    ArithmeticIf,
    ComputedJump,
    LoopStart,
    LoopEnd,
    /// Code is the size of a character in bytes.
    Substring,
    Concatenation,
    /// Opcode converts the length to the kind of the result.
    Length,
    StringStore,
    StringComparison,
    StringSearch,
    CharacterCode
  };
  FormKind Form = Unknown;
  Op Opcode = Op::Invalid;
  int32_t Code = 0;
  /// Alternatives, any of which is correct. Only each Original is used.
  std::vector<NamedTermPair> Formulas{};
};

IlmSemantics getIlmSemantics(std::string_view Name, EvaluationMode);

/// Adds \p Formula to \p Builder, with \p Operands for its variables a, b and
/// c. Returns its root. \p Formula must outlive the builder's nodes.
int32_t instantiateFormula(const NamedTermPair &Formula,
                           const OperandList &Operands, ExprBuilder &Builder);

} // namespace ili

#endif
