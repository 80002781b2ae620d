// A status line on a terminal, for runs that take more than half a second.
#ifndef ILI_TOOLS_PROGRESSLINE_H
#define ILI_TOOLS_PROGRESSLINE_H

#include "Output.h"

#include <chrono>
#include <functional>
#include <utility>

#include <unistd.h>

namespace ili::tool {

class ProgressLine {
public:
  /// Calls \p GetText at most ten times a second.
  void update(const std::function<std::string()> &GetText) {
    if (!IsTerminal || Clock::now() < NextUpdate)
      return;
    NextUpdate = Clock::now() + std::chrono::milliseconds(100);
    writeToStderr("\r\x1b[K" + GetText());
    IsVisible = true;
  }
  /// Call this before printing anything else.
  void erase() {
    if (std::exchange(IsVisible, false))
      writeToStderr("\r\x1b[K");
  }

private:
  using Clock = std::chrono::steady_clock;
  bool IsTerminal = isatty(STDERR_FILENO) != 0;
  bool IsVisible = false;
  Clock::time_point NextUpdate = Clock::now() + std::chrono::milliseconds(500);
};

} // namespace ili::tool

#endif
