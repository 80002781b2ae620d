// A compiler that a test drives by hand, for the rewrite and expansion
// checkers.
#ifndef ILI_UNITTESTS_SEMANTICS_MOCKCOMPILER_H
#define ILI_UNITTESTS_SEMANTICS_MOCKCOMPILER_H

#include "Semantics/RewriteChecker.h"
#include "Support/Builders.h"
#include "Support/Findings.h"

namespace ili::test {

using RewriteTexts = std::vector<std::string>;

class MockCompiler : public RoutineBuilder, public RewriteHost {
public:
  explicit MockCompiler(bool SearchesForPoison = false)
      : Checker(*this, SearchesForPoison) {}
  virtual ~MockCompiler() = default;

  int32_t makeNode(Op Opcode, std::initializer_list<int64_t> Operands) {
    return static_cast<int32_t>(addNode(Opcode, Operands));
  }
  int32_t makeAddress(std::string_view Name) {
    const int32_t Symbol = addAddress(Name);
    Names.AddressBases[Symbol] = Symbol;
    return makeNode(Op::ACON, {Symbol});
  }
  int32_t makeLoad(int32_t Address, Op Opcode = Op::LD,
                   std::string_view Name = "v") {
    return makeNode(Opcode, {Address, addName(Name),
                             Opcode == Op::LD ? SignedWord : Integer8});
  }
  int32_t makeVariable(std::string_view Name, Op Load = Op::LD) {
    return makeLoad(makeAddress(Name), Load, Name);
  }
  int32_t makeConstant(int64_t Constant, Op Opcode = Op::KCON) {
    return makeNode(Opcode, {addSymbol(std::to_string(Constant))});
  }

  /// Returns the rewrites that were reported since the previous call.
  RewriteTexts takeReports() {
    RewriteTexts Texts;
    for (const WrongRewrite &Rewrite : Rewrites)
      Texts.push_back(formatCounterexample(*Rewrite.Mismatch).Rewrite);
    Rewrites.clear();
    return Texts;
  }

  const View &getNodes() override { return CurrentView = view(); }
  EvaluationMode getMode() override { return Mode; }
  void reportWrongRewrite(WrongRewrite Rewrite, const HookCallSite &) override {
    Rewrites.push_back(std::move(Rewrite));
  }

  EvaluationMode Mode;
  RewriteChecker Checker;

private:
  View CurrentView{};
};

} // namespace ili::test

#endif
