// A fork's own rule. Link this file into a program, or give it to the command
// or the plugin as -DILI_FORK_RULES=<its absolute path>.
#include <ili/Rules/RuleContext.h>

namespace ili {

/// Suppose that the fork's target has no extending load.
static void checkNoWidening(const Routine &R, RuleContext &Context) {
  for (const Node &N : R.nodes())
    if (N.is(Op::IKMV) && N.getLink(1).role() == Role::Load)
      Context
          .emitFinding({N, 1}, N, " extends the load of ",
                       describeName(N.getLink(1)), " to 64 bits")
          .setExpected("a computed value")
          .setActual(N.getLink(1));
}

static const RuleRegistration NoWideningLoad(
    RuleInfo("no-widening-load")
        .setSeverity(Severity::Error)
        .setTitle("widening load")
        .setDescription("No load is widened straight to 64 bits.")
        .setConsequence("The fork's code generator stops.")
        .setExample("3 ACON 11~<n,0>\n"
                    "4 LD 3^ 2~ <n> wd\n"
                    "5 IKMV 4^\n"
                    "> 6 FREEKR 5^")
        .setCheck(checkNoWidening));

} // namespace ili
