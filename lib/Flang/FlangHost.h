// flang2 as the verifier's host.
#ifndef ILI_LIB_FLANG_FLANGHOST_H
#define ILI_LIB_FLANG_FLANGHOST_H

#include "Flang/FlangSymbols.h"
#include "Plugin/CreationSiteResolver.h"
#include "ili/Analysis/Routine.h"
#include "ili/Plugin/Session.h"

#include <optional>

namespace ili {

/// The opcode of the ILM that is being expanded, and the frame of its
/// eval_ilm(). ExpandHook.h sets them.
extern "C" {
[[gnu::visibility("hidden")]] extern unsigned ili_verify_ilm;
[[gnu::visibility("hidden")]] extern const void *ili_verify_ilm_frame;
}

class FlangHost final : public Host {
public:
  FlangHost();

  const View &getRoutine() override;
  /// A faster getRoutine() that updates only the nodes.
  const View &getNodeView();
  static bool isInvalidWhenNew(NodeId Id);
  SourcePosition getPosition() override;
  CrashContext getCrashContext() override;
  Text getTargetName() override;
  const Invocation &getInvocation() override;
  const char *getEnvironment(const char *Name) override;
  const CreationSite &getCreationSite(IRUnit Unit) override;
  const char *getMissingExpansionSupport() override;
  void setCacheDirectory(const std::string &Path) override {
    Sites.setCacheDirectory(Path);
  }
  void print(Text Message) override;
  void appendToDump(Text Line) override;
  void trap() override;

  /// \p Frame is that of the hook that allocates \p Unit.
  [[gnu::always_inline]] void captureCallStack(IRUnit Unit, const void *Frame) {
    CallStack &Stack = Stacks.getOrCreate(Unit);
    Stack.Ilm = ili_verify_ilm;
    Stack.capture(Frame, ili_verify_ilm_frame);
  }
  /// Outside the expander there is no ILM, and the whole stack is captured.
  static void clearCurrentIlm();

  bool CopiesLowered = false;

private:
  FlangSymbols Names;
  View Live;
  std::optional<Invocation> Compile;
  CallStackTable Stacks;
  CreationSiteResolver Sites;
};

} // namespace ili

#endif
