// A step limit for the searches that can take quadratic time on shared nodes.
#ifndef ILI_ANALYSIS_BUDGET_H
#define ILI_ANALYSIS_BUDGET_H

#include <cstddef>
#include <cstdint>

namespace ili {

class Budget {
public:
  /// The limit allows 5,000 calls that share 5,000 arguments, and is reached
  /// within seconds. \p RoutineSize counts nodes, statements and blocks.
  void reset(size_t RoutineSize) {
    RemainingSteps =
        static_cast<int64_t>(RoutineSize) * 64 + (int64_t{1} << 27);
  }
  /// Returns false if the limit is exceeded.
  bool consume(size_t Steps = 1) {
    RemainingSteps -= static_cast<int64_t>(Steps);
    return !isExhausted();
  }
  bool isExhausted() const { return RemainingSteps < 0; }

private:
  int64_t RemainingSteps = 0;
};

} // namespace ili

#endif
