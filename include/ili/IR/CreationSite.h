// The compiler code that created a node, a statement or a block.
// flang2 includes this header, so it is C++11 and needs no other package.
#ifndef ILI_IR_CREATIONSITE_H
#define ILI_IR_CREATIONSITE_H

#include <cstdint>
#include <string>
#include <vector>

namespace ili {

/// A node, a statement or a block, numbered as in a dump.
struct IRUnit {
  enum UnitKind : uint8_t { Node, Statement, Block };
  UnitKind Kind;
  uint32_t Number;
};

/// One frame of the compiler's call stack.
struct CodeFrame {
  std::string Function;
  /// Relative to the root of the compiler's repository.
  std::string File;
  /// 0 if the C++ compiler merged several lines.
  uint32_t Line;

  bool operator==(const CodeFrame &Other) const {
    return Line == Other.Line && Function == Other.Function &&
           File == Other.File;
  }
};

struct CreationSite {
  /// Innermost first. Empty if the site is unknown.
  std::vector<CodeFrame> Frames;
  /// The opcode of the ILM that was being expanded, or empty.
  std::string Ilm;
};

} // namespace ili

#endif
