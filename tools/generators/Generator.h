// Random Fortran expressions of every scalar type and kind.
#ifndef ILI_TOOLS_GENERATORS_GENERATOR_H
#define ILI_TOOLS_GENERATORS_GENERATOR_H

#include "ili/IR/Opcode.h"

#include <string>
#include <vector>

namespace ili {

struct FortranType {
  /// `i`, `l`, `r` or `c`.
  char Class;
  /// The Fortran kind.
  unsigned Bytes;
};

/// The generated routines have no arguments. Their inputs and results are these
/// variables, each in a COMMON block of the same name.
struct ScalarVariable {
  std::string Name;
  FortranType Type;
  bool IsResult;
};
std::vector<ScalarVariable> getVariables(bool HasQuads);

struct GeneratorOptions {
  uint64_t Seed = 1;
  /// The routines are named `e1`, `e2` and so on.
  unsigned RoutineCount = 100;
  unsigned StatementsPerRoutine = 1;
  /// REAL(16), which only some targets have.
  bool HasQuads = false;
};

/// The result depends only on the options.
std::string generateFortran(const GeneratorOptions &);

} // namespace ili

#endif
