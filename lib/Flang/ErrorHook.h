// FlangHooks.cmake includes this C++11 file before Flang's error.cpp. Every
// diagnostic passes through one fprintf() there, before a fatal one exits.
#ifndef ILI_LIB_FLANG_ERRORHOOK_H
#define ILI_LIB_FLANG_ERRORHOOK_H

#include <cstdio>

int ili_verify_fprintf(FILE *Stream, const char *Format, ...);

#undef fprintf
#define fprintf(...) ili_verify_fprintf(__VA_ARGS__)

#endif
