// The creation sites of one snapshot: its `frame` and `maker` lines.
#ifndef ILI_DUMP_CREATIONSITETABLE_H
#define ILI_DUMP_CREATIONSITETABLE_H

#include "ili/IR/CreationSite.h"
#include "ili/Rules/Rule.h"

#include <unordered_map>

namespace ili {

/// Returns a key such as `n17`, `s4` or `b2`.
std::string getCreationKey(IRUnit Unit);
/// Returns a key such as `rewrite-value@n17`, for a finding that has its own
/// creation site.
std::string getCreationKey(Rule RuleId, IRUnit Unit);
std::optional<IRUnit> parseCreationKey(std::string_view Key);

class CreationSiteTable {
public:
  /// Adds \p Site without keys, and returns its index for addKey().
  size_t addSite(const CreationSite &Site);
  void addKey(size_t SiteIndex, std::string_view Key);
  void add(std::string_view Key, const CreationSite &Site) {
    addKey(addSite(Site), Key);
  }
  /// The result has no frames if \p Key is not in the table.
  CreationSite find(std::string_view Key) const;
  bool empty() const { return Sites.empty(); }
  void clear() { *this = {}; }

  std::string write() const;
  /// Each parses the text after its keyword, and returns false if it is
  /// malformed.
  bool parseFrameLine(std::string_view Line);
  bool parseSiteLine(std::string_view Line);

private:
  struct SiteEntry {
    std::string Ilm;
    std::vector<uint32_t> FrameIndices;
    /// Each key is preceded by a space.
    std::string Keys;
  };
  struct FrameHash {
    size_t operator()(const CodeFrame &Frame) const { return Frame.Line; }
  };

  std::vector<CodeFrame> Frames;
  std::vector<SiteEntry> Sites;
  std::unordered_map<CodeFrame, uint32_t, FrameHash> IndexByFrame;
  /// Built by the first find(), since most routines have no finding.
  mutable std::unordered_map<std::string, size_t> SiteByKey;
};

} // namespace ili

#endif
