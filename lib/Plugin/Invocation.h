// Interprets flang2's command line and input file.
#ifndef ILI_LIB_PLUGIN_INVOCATION_H
#define ILI_LIB_PLUGIN_INVOCATION_H

#include "ili/Plugin/Session.h"

namespace ili {

/// Returns up to \p MaxCount of the files that \p IlmFile was compiled from:
/// the source, and then those that it includes.
std::vector<std::string> readIlmFileTable(const std::string &IlmFile,
                                          size_t MaxCount = SIZE_MAX);

/// \p Arguments is main()'s argv, and \p IlmFile the element that names the
/// input. \p FallbackSource is used if the input does not name its source.
Invocation describeInvocation(const char *const *Arguments, const char *IlmFile,
                              const char *FallbackSource);

/// Returns the options that affect the generated code, without anything that
/// depends on a directory, a temporary file or the plugin.
std::string getCanonicalOptions(const Invocation &Compile);

} // namespace ili

#endif
