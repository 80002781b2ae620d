#include "Rules/Checks.h"
#include "Rules/RuleRegistry.h"

namespace ili {
namespace {

/// Calls a built-in rule's function on each of its subjects.
template <uint32_t Subjects, class Function>
[[gnu::flatten]] void checkEach(const Routine &R, RuleContext &Context,
                                Function Check) {
  if constexpr ((Subjects & On::ListError) != 0)
    for (const ListError &Subject : R.getListReader().errors())
      Check(Subject, Context);
  if constexpr ((Subjects & On::LinkError) != 0)
    for (const LinkError &Subject : R.getWalk().errors()) {
      const size_t First = Context.getFindings().size();
      Check(Subject, Context);
      for (FindingBuilder &Builder :
           llvm::drop_begin(Context.getFindings(), First))
        Builder.IsLinkError = true;
    }
  if constexpr ((Subjects & On::AnyNode) != 0)
    for (uint32_t Roles = Subjects & On::AnyNode; Roles != 0;
         Roles &= Roles - 1)
      for (const Node &Subject :
           R.nodes(static_cast<Role>(__builtin_ctz(Roles))))
        Check(Subject, Context);
  if constexpr ((Subjects & On::Alternate) != 0)
    for (const Node &Subject : R.getWalk().nodesWithAlternate())
      Check(Subject, Context);
  if constexpr ((Subjects & On::Statement) != 0)
    for (const Statement &Subject : R.statements())
      if (Subject.root().isValid())
        Check(Subject, Context);
  if constexpr ((Subjects & On::NonStore) != 0)
    for (const Statement *Subject : R.nonStoreStatements())
      Check(*Subject, Context);
  if constexpr ((Subjects & On::Block) != 0)
    for (const Block &Subject : R.blocks())
      Check(Subject, Context);
  if constexpr ((Subjects & On::Use) != 0)
    for (const Use &Subject : R.getAnalysis<UseFinder>().uses())
      Check(Subject, Context);
  if constexpr ((Subjects & On::ArgumentMismatch) != 0)
    for (const ArgumentMismatch &Subject :
         R.getAnalysis<ArgumentMismatches>().Mismatches)
      Check(Subject, Context);
  if constexpr ((Subjects & On::Access) != 0)
    for (const Access &Subject : R.getAnalysis<AccessFinder>().accesses())
      Check(Subject, Context);
}

// A check function is inlined into its loop, since most of them return in fewer
// instructions than a call takes.
#define ILI_RULE(Name, Subjects, ...)                                          \
  void run##Name(const Routine &R, RuleContext &Context) {                     \
    checkEach<Subjects>(                                                       \
        R, Context,                                                            \
        [](const auto &Subject, RuleContext &Ctx)                              \
            __attribute__((flatten)) { check##Name(Subject, Ctx); });          \
    if constexpr (((Subjects)&On::Routine) != 0)                               \
      check##Name(R, Context);                                                 \
  }
#include "ili/Rules/Rules.def"

} // namespace

constexpr std::array<RuleInfo, BuiltinRules.size()> BuiltinRuleInfos = {{
#define ILI_RULE(Name, Subjects, Info) Info.setCheck(run##Name),
#include "ili/Rules/Rules.def"
}};

} // namespace ili
