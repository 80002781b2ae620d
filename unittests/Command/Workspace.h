// A temporary directory with the dump of a real bug, before and after its fix.
#ifndef ILI_UNITTESTS_WORKSPACE_H
#define ILI_UNITTESTS_WORKSPACE_H

#include "Support/Files.h"
#include "Support/Findings.h"

namespace ili::test {

/// Node 9 of `rescale`, an IKMV at line 32, has a 64-bit load as its operand.
struct Workspace : TempDirectory {
  Workspace() {
    write("bad.ili", Bad);
    write("good.ili", Good);
  }
  int getExitStatus(const std::string &Arguments) const {
    return run("ili-verify " + Arguments).Status;
  }

  const std::string Bad = readBugDump("scale-reversed-conversion");
  const std::string Good =
      readFile(getInputPath("bugs/scale-reversed-conversion/good.ili"));
};

} // namespace ili::test

#endif
