// Flang's headers, in dependency order. They define macros such as
// `assert` and `FREE`, so include this file last.
#ifndef ILI_LIB_FLANG_FLANGHEADERS_H
#define ILI_LIB_FLANG_FLANGHEADERS_H

// clang-format off
#include "gbldefs.h"
#include "error.h"
#include "global.h"
#include "symtab.h"
#include "ili.h"
#include "fih.h"
// clang-format on

#endif
