// Interprets the ILI of a generated routine with the evaluator.
#ifndef ILI_TOOLS_GENERATORS_INTERPRETER_H
#define ILI_TOOLS_GENERATORS_INTERPRETER_H

#include "Semantics/TermBuilder.h"
#include "ili/Analysis/Routine.h"

#include <map>

namespace ili {

class Interpreter {
public:
  enum RunStatus : uint8_t { Returned, Undefined, Unsupported };
  using Memory = std::map<std::string, Value, std::less<>>;

  Interpreter(const View &IR, EvaluationMode Mode) : R(IR), Mode(Mode) {}

  /// Runs the routine, which must have no loops and only scalar variables.
  RunStatus run(Memory &);

  /// Every operation so far has a single correctly rounded result.
  bool IsExact = true;
  /// The largest magnitude in the latest run, which bounds its rounding error.
  double Scale = 0;
  /// Indexed by Op.
  std::vector<bool> EvaluatedOpcodes =
      std::vector<bool>(static_cast<size_t>(Op::Foreign));

private:
  RunStatus evaluateNode(Node, const Memory &, Value &Out);

  const Routine R;
  EvaluationMode Mode;
  TermBuilder Builder;
  std::vector<Value> Values;
};

} // namespace ili

#endif
