// FlangHooks.cmake includes this C++11 file before Flang's iliutil.cpp.
#ifndef ILI_LIB_FLANG_ADDILIHOOK_H
#define ILI_LIB_FLANG_ADDILIHOOK_H

#include "gbldefs.h"
#include "verify.h"

/// The first node that has not been checked, or ~0U if the plugin is off.
[[gnu::visibility("hidden")]] extern unsigned ili_verify_next_node;
[[gnu::visibility("hidden")]] void ili_verify_new_nodes();
void ili_verify_pass_ili(int Node, VERIFY_LEVEL);

/// addili() also verifies a node each time that it finds it in the hash table,
/// which is most of the stock verifier's cost. Testing for new nodes instead
/// takes no more instructions than the call that it replaces.
#define verify_ili(Node, Level)                                                \
  ((Level) != VERIFY_ILI_SHALLOW           ? ili_verify_pass_ili(Node, Level)  \
   : ilib.stg_avail > ili_verify_next_node ? ili_verify_new_nodes()            \
                                           : void())

#endif
