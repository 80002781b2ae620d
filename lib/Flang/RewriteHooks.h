// FlangRewrites.cmake force-includes this C++11 header in each Flang source
// that defines a wrapped function. It makes Flang's definition weak and aliases
// it as stock_NAME, so that our definition receives every call, even from that
// file. The alias must be bound before the link, so those sources are built
// without LTO.
#ifndef ILI_LIB_FLANG_REWRITEHOOKS_H
#define ILI_LIB_FLANG_REWRITEHOOKS_H

#ifdef ILI_WRAPS_addili
#include "iliutil.h"
#else
// The expander's sources define this before they include expand.h.
#define EXPANDER_DECLARE_INTERNAL
#include "expand.h"
#endif

#define ILI_WRAP(Result, Name, Parameters, Mangled)                            \
  Result Name Parameters __attribute__((weak));                                \
  Result stock_##Name Parameters __attribute__((alias(Mangled)));
#define ILI_WRAP_EXPANDER(Result, Name, Length)                                \
  ILI_WRAP(Result, Name, (ILM_OP, ILM *, int),                                 \
           "_Z" #Length #Name "6ILM_OPP3ILMi")

#ifdef ILI_WRAPS_addili
ILI_WRAP(int, addili, (ILI *), "_Z6addiliP3ILI")
#endif
#ifdef ILI_WRAPS_chk_block
ILI_WRAP(void, chk_block, (int), "_Z9chk_blocki")
#endif
#ifdef ILI_WRAPS_exp_mac
ILI_WRAP_EXPANDER(int, exp_mac, 7)
ILI_WRAP_EXPANDER(void, exp_ref, 7)
ILI_WRAP_EXPANDER(void, exp_load, 8)
ILI_WRAP_EXPANDER(void, exp_store, 9)
#endif
#ifdef ILI_WRAPS_exp_ac
ILI_WRAP_EXPANDER(void, exp_ac, 6)
ILI_WRAP_EXPANDER(void, exp_bran, 8)
ILI_WRAP_EXPANDER(void, exp_misc, 8)
#endif
#ifdef ILI_WRAPS_exp_fstring
ILI_WRAP_EXPANDER(void, exp_fstring, 11)
#endif

#endif
