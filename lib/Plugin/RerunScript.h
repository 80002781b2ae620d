// A script that repeats one compile. It has its own copies of the input files,
// because a driver deletes the originals.
#ifndef ILI_LIB_PLUGIN_RERUNSCRIPT_H
#define ILI_LIB_PLUGIN_RERUNSCRIPT_H

#include "ili/Plugin/Session.h"

namespace ili {

/// Writes `STEM.sh` and `STEM.inN`. Returns false if that fails, or if it would
/// replace a file other than an earlier script's.
bool saveRerunScript(const std::vector<Argument> &Arguments,
                     const std::string &Stem);
void removeRerunScript(const std::vector<Argument> &Arguments,
                       const std::string &Stem);

} // namespace ili

#endif
