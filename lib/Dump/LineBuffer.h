// Builds the text of a dump, one line at a time.
#ifndef ILI_DUMP_LINEBUFFER_H
#define ILI_DUMP_LINEBUFFER_H

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace ili {

class LineBuffer {
public:
  /// Appends the concatenation of \p Parts, which are strings and integers.
  template <class... Ts> void addLine(const Ts &...Parts) {
    const size_t Start = Out.size();
    (append(Parts), ...);
    // A path or a name must not start a new line.
    std::replace(Out.begin() + Start, Out.end(), '\n', '?');
    Out += '\n';
  }

  std::string Out;

private:
  void append(std::string_view String) { Out += String; }
  void append(int64_t Number) { Out += std::to_string(Number); }
};

} // namespace ili

#endif
