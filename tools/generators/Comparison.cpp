#include "Comparison.h"

#include "Generator.h"
#include "Interpreter.h"
#include "Semantics/CounterexampleSearch.h"
#include "Semantics/TermSyntax.h"
#include "ili/Dump/Reader.h"

#include <dlfcn.h>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>

namespace ili {
namespace {

/// A variable of the compiled code.
class CompiledVariable {
public:
  CompiledVariable(ScalarVariable Declared, void *Address)
      : Declared(std::move(Declared)), Address(static_cast<char *>(Address)) {}

  const ScalarVariable Declared;

  Kind getKind() const {
    const bool IsWide = Declared.Type.Bytes == 8;
    if (Declared.Type.Class == 'r')
      return IsWide ? Kind::DP : Kind::SP;
    if (Declared.Type.Class == 'c')
      return IsWide ? Kind::CD : Kind::CS;
    return IsWide ? Kind::KR : Kind::IR;
  }

  void write(const Value &V) const {
    const std::complex<float> Single(V.Float);
    const void *Bits = &V.Integer;
    if (!isInteger(getKind()))
      Bits =
          isSingle(getKind()) ? static_cast<const void *>(&Single) : &V.Float;
    std::memcpy(Address, Bits, getSize());
  }

  Value read() const {
    Value V;
    if (isInteger(getKind())) {
      const size_t UnusedBytes = sizeof V.Integer - getSize();
      std::memcpy(reinterpret_cast<char *>(&V.Integer) + UnusedBytes, Address,
                  getSize());
      V.Integer >>= 8 * UnusedBytes;
    } else if (isSingle(getKind())) {
      std::array<float, 2> Parts{};
      std::memcpy(Parts.data(), Address, getSize());
      V.Float = {Parts[0], Parts[1]};
    } else {
      std::array<double, 2> Parts{};
      std::memcpy(Parts.data(), Address, getSize());
      V.Float = {Parts[0], Parts[1]};
    }
    return V;
  }

private:
  size_t getSize() const {
    return size_t{Declared.Type.Bytes} * (isComplex(getKind()) ? 2 : 1);
  }

  char *Address;
};

class Comparison {
public:
  Comparison(void *Library, EvaluationMode Mode, unsigned RunsPerRoutine)
      : Library(Library), Mode(Mode), RunsPerRoutine(RunsPerRoutine) {
    TermPair AllInputs;
    for (const ScalarVariable &Variable : getVariables(false)) {
      if (void *Address = findSymbol(Variable.Name))
        CompiledVariables.emplace_back(Variable, Address);
      if (!CompiledVariables.empty())
        AllInputs.Terms.push_back(makeFreeTerm(CompiledVariables.back()));
    }
    Sampler.collectBoundaries(AllInputs, Mode.IsIeee);
  }

  void compareRoutine(const View &IR) {
    const std::string Name(str(IR.RoutineName));
    const auto Compiled = reinterpret_cast<void (*)()>(findSymbol(Name));
    Interpreter Evaluated(IR, Mode);
    ++RoutineCount;
    for (unsigned Run = 0; Run < RunsPerRoutine; ++Run) {
      const Interpreter::Memory Before = assignInputs(Run);
      Interpreter::Memory After = Before;
      const Interpreter::RunStatus Status = Evaluated.run(After);
      if (Status == Interpreter::Unsupported || Compiled == nullptr) {
        ++UnsupportedCount;
        return;
      }
      // Undefined code may trap.
      if (Status == Interpreter::Undefined)
        continue;
      Compiled();
      ++RunCount;
      if (!checkResults(Name, After, Evaluated)) {
        printInputs(IR, Before);
        ++MismatchCount;
        return;
      }
    }
    for (size_t Opcode = 1; Opcode < Evaluated.EvaluatedOpcodes.size();
         ++Opcode)
      if (Evaluated.EvaluatedOpcodes[Opcode])
        Opcodes.insert(Opcode);
  }

  int printSummary() const {
    std::cout << RoutineCount << " routines: " << MismatchCount << " differ, "
              << UnsupportedCount << " cannot be evaluated; " << RunCount
              << " runs, " << Opcodes.size() << " opcodes\n";
    if (RunCount == 0)
      return 2;
    return MismatchCount != 0 ? 1 : 0;
  }

private:
  void *findSymbol(const std::string &Name) const {
    return dlsym(Library, (Name + '_').c_str());
  }

  static Term makeFreeTerm(const CompiledVariable &Variable) {
    Term Free;
    Free.Semantics = {Operation::FreeVariable, false, Variable.getKind()};
    return Free;
  }

  Interpreter::Memory assignInputs(unsigned Run) const {
    Interpreter::Memory Variables;
    for (const CompiledVariable &Variable : CompiledVariables) {
      Value V =
          Sampler.getInput(makeFreeTerm(Variable),
                           hashCombine(RoutineCount, Variables.size()), Run);
      if (Variable.Declared.Type.Class == 'l')
        V.Integer = -(V.Integer & 1);
      Variable.write(V);
      Variables[Variable.Declared.Name] = Variable.read();
    }
    return Variables;
  }

  bool checkResults(const std::string &Routine,
                    const Interpreter::Memory &Expected,
                    const Interpreter &Source) const {
    const bool IsExact = Mode.IsIeee && Source.IsExact;
    for (const CompiledVariable &Variable : CompiledVariables) {
      const Value &Evaluated = Expected.at(Variable.Declared.Name);
      if (isSameValue(Variable.getKind(), Evaluated, Variable.read(), true) ||
          isSameValue(Variable.getKind(), Evaluated, Variable.read(), IsExact,
                      Source.Scale))
        continue;
      std::cout << Routine << ": " << Variable.Declared.Name << " is "
                << formatValue(Variable.getKind(), Variable.read())
                << " when run, but "
                << formatValue(Variable.getKind(), Evaluated)
                << " in the evaluator";
      return false;
    }
    return true;
  }

  void printInputs(const View &IR, const Interpreter::Memory &Before) const {
    std::set<std::string, std::less<>> Loaded;
    for (NodeId Id = 1; Id < IR.Nodes.Count; ++Id)
      if (const Node N(IR, Id); N.role() == Role::Load)
        Loaded.emplace(str(IR.Names->getNameText(N.getName())));
    for (const CompiledVariable &Variable : CompiledVariables)
      if (Loaded.count(Variable.Declared.Name) != 0)
        std::cout << "; " << Variable.Declared.Name << " = "
                  << formatValue(Variable.getKind(),
                                 Before.at(Variable.Declared.Name));
    std::cout << std::endl;
  }

  void *Library;
  EvaluationMode Mode;
  unsigned RunsPerRoutine;
  std::vector<CompiledVariable> CompiledVariables;
  InputSampler Sampler;
  std::set<size_t> Opcodes;
  uint64_t RoutineCount = 0;
  uint64_t UnsupportedCount = 0;
  uint64_t MismatchCount = 0;
  uint64_t RunCount = 0;
};

} // namespace

int compareWithExecution(const std::string &Snapshot,
                         const std::string &Library, EvaluationMode Mode,
                         unsigned RunsPerRoutine) {
  // Bind lazily: a missing runtime function matters only if it is called.
  void *Loaded = dlopen(Library.c_str(), RTLD_LAZY);
  if (Loaded == nullptr) {
    std::cerr << dlerror() << '\n';
    return 2;
  }
  std::stringstream Contents;
  Contents << std::ifstream(Snapshot).rdbuf();

  Comparison Comparer(Loaded, Mode, RunsPerRoutine);
  bool IsComplete = true;
  Reader().read(
      DumpText(Contents.str()),
      [&](const DumpRoutine &Parsed) {
        Comparer.compareRoutine(Parsed.IR.view());
      },
      [&](uint32_t Line, const std::string &Message) {
        std::cerr << Snapshot << ':' << Line << ": " << Message << '\n';
        IsComplete = false;
      });
  const int Status = Comparer.printSummary();
  return IsComplete ? Status : 2;
}

} // namespace ili
