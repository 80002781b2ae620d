#include "ili/Verify/Verifier.h"

#include "Verify/Checker.h"

#include <llvm/ADT/STLExtras.h>

namespace ili {

bool Result::hasErrors() const {
  return exceededBudget() || llvm::any_of(Findings, [](const Finding &F) {
           return F.Severity == Severity::Error;
         });
}

Verifier::Verifier() : Impl(std::make_unique<Checker>(nullptr)) {}
Verifier::Verifier(const Policy &Rules)
    : Impl(std::make_unique<Checker>(&Rules)) {}
Verifier::Verifier(Verifier &&) noexcept = default;
Verifier &Verifier::operator=(Verifier &&) noexcept = default;
Verifier::~Verifier() = default;

Result Verifier::verifyNode(const View &IR, NodeId Id, Level Depth) {
  return Impl->check(IR, CheckScope::Node, Id, Depth);
}

Result Verifier::verifyStatement(const View &IR, StatementId Id, Level Depth) {
  return Impl->check(IR, CheckScope::Statement, Id, Depth);
}

Result Verifier::verifyBlock(const View &IR, BlockId Id, Level Depth) {
  return Impl->check(IR, CheckScope::Block, Id, Depth);
}

Result Verifier::verifyRoutine(const View &IR, Level Depth) {
  return Impl->check(IR, CheckScope::Routine, 0, Depth);
}

Result Verifier::verifyNewNode(const View &IR, NodeId Id) {
  return Impl->check(IR, CheckScope::NewNode, Id, Level::Shallow);
}

Result Verifier::verifyRewrites(const View &IR) {
  return Impl->check(IR, CheckScope::Rewrites, 0, Level::Shallow);
}

const Routine &Verifier::getRoutine() const { return Impl->getRoutine(); }

Verifier::Walk::Walk(Verifier &Owner) : Owner(Owner) {
  Owner.Impl->beginWalk();
}

Verifier::Walk::~Walk() { Owner.Impl->endWalk(); }

} // namespace ili
