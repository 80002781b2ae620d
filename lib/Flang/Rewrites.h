// The entry points of the hooks on addili and on the expander.
#ifndef ILI_LIB_FLANG_REWRITES_H
#define ILI_LIB_FLANG_REWRITES_H

#include "Flang/FlangHost.h"

namespace ili {

class RewriteChecker;

/// Must be called at the start of each routine. A null \p Checks disables the
/// hooks for that routine.
void beginValueChecks(FlangHost &, Session *Checks);
/// Adds the routine's wrong rewrites to \p IR, with the corresponding facts.
void addWrongRewrites(View &IR);
/// Runs \p Phase, which edits nodes in place and is named \p Function.
void runEditingPhase(void (*Phase)(), const char *Function);

/// Enables the expander's hooks for a routine, unless \p Rewrites is null or
/// the flags do not allow it. Defined only if ILI_HOOKS_EXPANDER.
bool updateExpansionHooks(RewriteChecker *Rewrites, bool ChecksEveryIlm);

} // namespace ili

#endif
