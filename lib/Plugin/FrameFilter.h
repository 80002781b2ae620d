// Selects the frames of a flang2 call stack that help to locate a bug.
#ifndef ILI_LIB_PLUGIN_FRAMEFILTER_H
#define ILI_LIB_PLUGIN_FRAMEFILTER_H

#include "ili/IR/CreationSite.h"

#include <llvm/ADT/ArrayRef.h>

namespace ili {

struct ClassifiedFrame {
  enum FrameKind : uint8_t {
    Relevant,
    /// The plugin's code, or code without line tables.
    Hidden,
    /// addili(), whose callees only insert the requested node.
    NodeFactory,
    /// A function that builds exactly what its caller specifies.
    Wrapper,
    /// A function that is on nearly every stack.
    MainLoop
  };

  explicit ClassifiedFrame(CodeFrame Original);

  CodeFrame Frame;
  FrameKind Kind = Relevant;
};

/// Returns the frames of \p Stack, which is innermost first, that identify the
/// code that created a node, a statement or a block.
std::vector<const CodeFrame *>
selectCreationFrames(llvm::ArrayRef<const ClassifiedFrame *> Stack);

/// Returns the frames of \p Stack to report for a crash. After a stack overflow
/// they are those of the recursion, independent of where it hit the limit.
std::vector<CodeFrame> selectCrashFrames(std::vector<CodeFrame> Stack,
                                         bool IsStackOverflow);

} // namespace ili

#endif
