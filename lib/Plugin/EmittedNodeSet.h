// The nodes that the expander has passed to chk_block(), for
// Fact::EmittedNodes.
#ifndef ILI_LIB_PLUGIN_EMITTEDNODESET_H
#define ILI_LIB_PLUGIN_EMITTEDNODESET_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ili {

class EmittedNodeSet {
public:
  void beginRoutine(bool Enable) {
    IsEnabled = Enable;
    IsEmitted.clear();
  }
  /// Called by the wrapper of chk_block().
  void add(uint32_t Node, uint32_t NodeCount) {
    HasBlockHook = true;
    addReplacement(Node, NodeCount);
  }
  /// Adds a node that replaces the root of a statement without chk_block().
  void addReplacement(uint32_t Node, uint32_t NodeCount) {
    if (!IsEnabled || Node >= NodeCount)
      return;
    if (Node >= IsEmitted.size())
      IsEmitted.resize(size_t{NodeCount} * 2);
    IsEmitted[Node] = 1;
  }

  /// False in a fork whose chk_block() could not be wrapped.
  bool isComplete() const { return IsEnabled && HasBlockHook; }
  bool contains(uint32_t Node) const {
    return Node < IsEmitted.size() && IsEmitted[Node] != 0;
  }

private:
  std::vector<uint8_t> IsEmitted;
  bool IsEnabled = false;
  bool HasBlockHook = false;
};

} // namespace ili

#endif
