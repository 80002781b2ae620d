// FlangHooks.cmake includes this C++11 file before Flang's expand.cpp.
#ifndef ILI_LIB_FLANG_EXPANDHOOK_H
#define ILI_LIB_FLANG_EXPANDHOOK_H

// clang-format off
#include "expand.h"
#include "ilmtp.h"
#include "ilm.h"
// clang-format on

// See FlangHost.h.
extern "C" {
[[gnu::visibility("hidden")]] extern unsigned ili_verify_ilm;
[[gnu::visibility("hidden")]] extern const void *ili_verify_ilm_frame;
}

[[gnu::always_inline]] inline bool ili_verify_expands(ILM_OP Opcode,
                                                      const void *Frame) {
  ili_verify_ilm = Opcode;
  ili_verify_ilm_frame = Frame;
  return IM_SPEC(Opcode);
}

/// eval_ilm() evaluates this once, after it has expanded the ILM's operands.
#undef IM_SPEC
#define IM_SPEC(Opcode) ili_verify_expands(Opcode, __builtin_frame_address(0))

#endif
