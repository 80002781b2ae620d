// The modes of the command.
#ifndef ILI_TOOLS_COMMANDS_H
#define ILI_TOOLS_COMMANDS_H

#include "RunConfig.h"

namespace ili::tool {

/// Checks every routine and writes the report.
ExitStatus runCheck(RunConfig &);
/// Selects one routine, and reduces or draws it.
ExitStatus runExtract(RunConfig &);

} // namespace ili::tool

#endif
