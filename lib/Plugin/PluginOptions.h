// The plugin's options, from flag 160 and the environment.
#ifndef ILI_LIB_PLUGIN_PLUGINOPTIONS_H
#define ILI_LIB_PLUGIN_PLUGINOPTIONS_H

#include "ili/Plugin/CheckOptions.h"
#include "ili/Plugin/Session.h"

namespace ili {

struct PluginOptions : CheckOptions {
  bool ChecksEveryPhase = false;
  bool WritesSnapshots = false;
  bool TrapsAtInvalidNodes = false;
  bool RecordsAll = false;
  /// An absolute path, or empty.
  std::string ReportDirectory;
  /// From --stop-at: a routine's serial number, or 0, and a getCreationKey().
  uint32_t StopSerial = 0;
  std::string StopKey;

  std::optional<Problem> parse(Host &Compiler, uint32_t Flags);
};

} // namespace ili

#endif
