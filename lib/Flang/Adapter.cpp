// Replaces flang2's verify.cpp. FlangHooks.cmake redirects calls in Flang's own
// files to the ili_verify_* functions here.
#include "Flang/FlangHost.h"
#include "Flang/Rewrites.h"

#include <cstdarg>
#include <cstdlib>
#include <utility>

#include "Flang/AddiliHook.h"
#include "Flang/FlangHeaders.h"
#include "cgllvm.h"
#include "llopt.h"
#include "rmsmove.h"
#include "scope.h"
#include "upper.h"

#undef verify_ili

#if !DEBUG
#error "flang2 calls its verifier only when it is built with DEBUG"
#endif

// The headers of these differ between versions of Flang.
// NOLINTBEGIN(readability-redundant-declaration)
void direct_init();
void stb_process_routine_parameters();
void store_llvm_localfptr();
// NOLINTEND(readability-redundant-declaration)

namespace {

using ili::IRUnit;
using ili::Session;

ili::FlangHost Host;
/// Created on first use and never destroyed.
Session *ActiveSession = nullptr;
IRUnit StopPoint{};
bool HasOptions = false;
bool IsInExpander = false;
bool IsBeforeBridge = false;
bool IsReportingErrors = false;

/// A directive may set the flag for one routine.
bool isEnabled() { return HasOptions || XBIT(160, ili::PluginFlag::Any) != 0; }

/// Returns whether the plugin was enabled when the current routine began.
bool isChecking() { return ili_verify_next_node != ~0U; }

void finishSession(int Status, void *) {
  ActiveSession->finish(Status, Status == 0 || gbl.eof_flag);
}

Session &getSession() {
  if (ActiveSession == nullptr) {
    ActiveSession = new Session(Host, static_cast<uint32_t>(flg.x[160]));
    on_exit(finishSession, nullptr);
  }
  return *ActiveSession;
}

/// Turns error findings into a compiler error. After a severe error, unlike a
/// fatal one, flang2 continues with the next routine.
void reportErrors(bool OnlyIfFatal) {
  static uint32_t PendingErrors = 0;
  const ili::CheckStatus Status = getSession().takeStatus();
  PendingErrors += Status.Errors;
  if (PendingErrors == 0 || (OnlyIfFatal && !Status.MustStop))
    return;
  IsReportingErrors = true;
  interr("ili-verify: errors reported above:", std::exchange(PendingErrors, 0),
         Status.MustStop ? ERR_Fatal : ERR_Severe);
  IsReportingErrors = false;
}

void endPhase() {
  getSession().endPhase();
  reportErrors(/*OnlyIfFatal=*/true);
  getSession().beginPhase("translate");
}

/// schedule() also calls this, for generated routines that bypass expand().
void endExpansion() {
  Host.clearCurrentIlm();
  if (std::exchange(IsInExpander, false) && isChecking())
    endPhase();
}

void enterBridge() {
  if (std::exchange(IsBeforeBridge, false) && isChecking()) {
    getSession().enterBridge();
    reportErrors(/*OnlyIfFatal=*/true);
  }
}

void runPhase(const char *Name, void (*Phase)(), bool LowersCopies = false) {
  if (isChecking())
    getSession().beginPhase(Name);
  Phase();
  Host.CopiesLowered |= LowersCopies;
  if (isChecking())
    endPhase();
}

[[gnu::always_inline]] inline int allocateUnit(IRUnit::UnitKind Kind, STG *Area,
                                               const void *Frame) {
  const auto Number = static_cast<uint32_t>(stg_next_freelist(Area));
  if (!isChecking())
    return Number;
  Host.captureCallStack({Kind, Number}, Frame);
  if (StopPoint.Number == Number && StopPoint.Kind == Kind)
    Host.trap();
  return Number;
}

/// A debugger can run checks even if the plugin is disabled.
Session &getDebuggerSession() {
  if (!isChecking()) {
    getSession().beginRoutine();
    if (!IsInExpander)
      getSession().beginPhase("");
  }
  return getSession();
}

[[gnu::noinline]] void checkNewNodes() {
  while (ili_verify_next_node < ilib.stg_avail)
    if (const ili::NodeId Id = ili_verify_next_node++;
        Host.isInvalidWhenNew(Id))
      getSession().checkNewNode(Id);
}

} // namespace

// The stock interface is for a debugger. Flang's own calls are redirected to
// the ili_verify_pass_* functions, which print only new findings.
#define ILI_DEFINE_VERIFY(Unit, Method, Parameters, ...)                       \
  void verify_##Unit Parameters {                                              \
    getDebuggerSession().Method(__VA_ARGS__, Session::Debugger);               \
  }                                                                            \
  void ili_verify_pass_##Unit Parameters {                                     \
    if (isChecking())                                                          \
      getSession().Method(__VA_ARGS__, Session::Pass);                         \
  }
ILI_DEFINE_VERIFY(ili, verifyNode, (int Id, VERIFY_LEVEL Level), Id, Level)
ILI_DEFINE_VERIFY(ilt, verifyStatement, (int Id, VERIFY_LEVEL Level), Id, Level)
ILI_DEFINE_VERIFY(block, verifyBlock, (int Id, VERIFY_LEVEL Level), Id, Level)
ILI_DEFINE_VERIFY(function_ili, verifyRoutine, (VERIFY_LEVEL Level), Level)

/// Runs after flang2 has parsed its options, and before it reads a routine.
void ili_verify_direct_init() {
  direct_init();
  HasOptions = Host.getEnvironment(ili::OptionsVariable) != nullptr;
  if (isEnabled())
    reportErrors(/*OnlyIfFatal=*/true);
}

int ili_verify_fprintf(FILE *Stream, const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  const int Length = std::vfprintf(Stream, Format, Arguments);
  va_end(Arguments);
  if (ActiveSession != nullptr && Stream == stderr && !IsReportingErrors) {
    std::array<char, 1024> Line{};
    va_start(Arguments, Format);
    std::vsnprintf(Line.data(), Line.size(), Format, Arguments);
    va_end(Arguments);
    ActiveSession->handleCompilerMessage(ili::toText(Line.data()));
  }
  return Length;
}

/// Runs after flang2 has read a program unit, which it expands unless that gave
/// a severe error.
void ili_verify_upper_assign_addresses() {
  upper_assign_addresses();
  ili::FlangSymbols::recordIlmSymbols();
  if (isEnabled() && gbl.maxsev >= ERR_Severe)
    getSession().skipRoutine();
}

/// Runs once for each routine in the symbol file, before any is compiled.
void ili_verify_stb_process_routine_parameters() {
  stb_process_routine_parameters();
  if (isEnabled() && getSession().needsParameterKinds())
    ili::FlangSymbols::recordParameterKinds();
}

unsigned ili_verify_next_node = ~0U;

/// Runs at the start of each routine, to clear the node area.
void ili_verify_ili_init() {
  if (IsInExpander && isChecking()) {
    getSession().reportMissedRoutine();
    reportErrors(/*OnlyIfFatal=*/false);
  }
  ili_verify_next_node = isEnabled() ? 1 : ~0U;
  Host.CopiesLowered = false;
  IsInExpander = true;
  ili::EmittedNodes.beginRoutine(isChecking());
  Host.clearCurrentIlm();
  if (isChecking()) {
    getSession().beginRoutine();
    StopPoint = getSession().getStopPoint();
  }
  ili::beginValueChecks(Host, isChecking() ? &getSession() : nullptr);
  ili_init();
}

int ili_verify_make_node(STG *Area) {
  return allocateUnit(IRUnit::Node, Area, __builtin_frame_address(0));
}
int ili_verify_make_statement(STG *Area) {
  return allocateUnit(IRUnit::Statement, Area, __builtin_frame_address(0));
}
int ili_verify_make_block(STG *Area) {
  return allocateUnit(IRUnit::Block, Area, __builtin_frame_address(0));
}

[[gnu::flatten]] void ili_verify_new_nodes() {
  // The common case of one new, valid node needs no stack frame.
  if (ili_verify_next_node + 1 == ilib.stg_avail &&
      !Host.isInvalidWhenNew(ili_verify_next_node))
    ++ili_verify_next_node;
  else
    checkNewNodes();
}

/// The expander stores the result directly into the statement of \p Branch.
int ili_verify_compl_br(int Branch, int Label) {
  const int Complement = compl_br(Branch, Label);
  ili::EmittedNodes.addReplacement(Complement, ilib.stg_avail);
  return Complement;
}

void ili_verify_after_expand(VERIFY_LEVEL) { endExpansion(); }

void ili_verify_remove_scope_labels() {
  runPhase("remove-scope-labels", remove_scope_labels);
}
void ili_verify_unsplit() { runPhase("unsplit", unsplit); }
void ili_verify_rm_smove() { runPhase("rm-smove", rm_smove, true); }
void ili_verify_widenAddressArith() {
  runPhase("widen", [] {
    ili::runEditingPhase(widenAddressArith, "widenAddressArith");
  });
}
void ili_verify_redundantLdLdElim() {
  runPhase("load-elimination", [] {
    ili::runEditingPhase(redundantLdLdElim, "redundantLdLdElim");
  });
}

#if ILI_HAS_BRIDGE_HOOK
/// schedule() calls this after the two phases above, before it translates.
void ili_verify_store_llvm_localfptr() {
  enterBridge();
  store_llvm_localfptr();
}
#endif

void ili_verify_schedule() {
  endExpansion();
  IsBeforeBridge = true;
  if (!ILI_HAS_BRIDGE_HOOK)
    enterBridge();
  schedule();
  if (!isChecking())
    return;
  getSession().endLastPhase();
  reportErrors(/*OnlyIfFatal=*/false);
}
