// A whole routine, with each node under the first statement that uses it.
#ifndef ILI_REPORT_LISTING_H
#define ILI_REPORT_LISTING_H

#include "ili/Report/Diagnostic.h"

namespace ili {

struct ListingRow {
  std::string Text;
  /// The unit of IR in this row. At most one is not 0.
  uint32_t Block = 0;
  uint32_t Statement = 0;
  uint32_t Node = 0;
};

struct Listing {
  std::string Title;
  /// Nodes follow their operands, and are indented by NodeIndent.
  std::vector<ListingRow> Rows;

  static constexpr size_t NodeIndent = 8;
};

Listing makeListing(const View &, std::string_view Phase = {});

} // namespace ili

#endif
