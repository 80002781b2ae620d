// A short way to write a routine, for the rules' examples and for tests.
#ifndef ILI_DUMP_SHORTHAND_H
#define ILI_DUMP_SHORTHAND_H

#include <string>
#include <string_view>

namespace ili {

/// Expands shorthand to a complete dump. Shorthand has node lines numbered from
/// 3, and block lines numbered from 3. `>` before a node line makes it the root
/// of the next statement, as does `> N^`. The statement gets the flags that its
/// root requires, or those after a `|`. Block 1 with ENTRY, block 2 and a last
/// block with EXIT are added unless the shorthand has its own. With a
/// snapshot's keyword line, the result is a snapshot.
std::string expandShorthand(std::string_view Shorthand);

} // namespace ili

#endif
