// Connects the rewrite and expansion checkers to a compile's session.
#ifndef ILI_LIB_PLUGIN_VALUECHECKS_H
#define ILI_LIB_PLUGIN_VALUECHECKS_H

#include "Semantics/RewriteChecker.h"
#include "ili/Plugin/Session.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace ili {

/// Finds the line of the compiler that is responsible for a wrong rewrite.
class RewriteLocator {
public:
  /// \p SourceRoot is the root of the compiler's repository.
  explicit RewriteLocator(std::string SourceRoot)
      : SourceRoot(std::move(SourceRoot)) {}

  /// \p ResultSite is the call stack that created the wrong node. It is empty
  /// if the call returned an existing node.
  CreationSite locate(const HookCallSite &, CreationSite ResultSite,
                      bool IsResultConstant);

private:
  const std::vector<CodeFrame> &findCase(const std::string &Function,
                                         const std::string &Label);

  std::string SourceRoot;
  std::map<std::string, std::vector<CodeFrame>> CaseCache;
};

/// A compiler derives from this class, and implements getNodes() and getMode().
class ValueChecks : public RewriteHost {
public:
  ValueChecks(Host &Compiler, Session &Checks, std::string SourceRoot);

  void beginRoutine();
  /// Runs \p Phase, which edits nodes in place. Checks its edits if the session
  /// checks every phase.
  void runEditingPhase(llvm::function_ref<void()> Phase, const char *Function);
  void reportWrongRewrite(WrongRewrite, const HookCallSite &) final;

  RewriteChecker Rewrites;
  /// Those of the current routine, for View::Rewrites.
  std::vector<WrongRewrite> WrongRewrites;

protected:
  ~ValueChecks() = default;

private:
  Host &Compiler;
  Session &Checks;
  RewriteLocator Locator;
};

} // namespace ili

#endif
