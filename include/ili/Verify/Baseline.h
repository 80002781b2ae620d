// The findings that a project has accepted, so that only new ones fail.
#ifndef ILI_VERIFY_BASELINE_H
#define ILI_VERIFY_BASELINE_H

#include "ili/Verify/Policy.h"

#include <map>

namespace ili {

/// Returns `RULE ROUTINE SHAPE`, which identifies a finding without the number
/// of any node, symbol, temporary or line.
std::string getFingerprint(const View &, const Finding &);

/// A multiset of pairs of a source file and a fingerprint. Since version 3, the
/// count of an entry applies to each compile separately.
class Baseline {
public:
  static constexpr unsigned CurrentVersion = 3;

  std::optional<FileError> read(std::string_view Contents);
  std::string write() const;
  /// Returns whether \p Prefix starts a baseline of any version.
  static bool hasBaselineHeader(std::string_view Prefix);

  /// Makes the full count of every entry available again. The counts of
  /// versions 1 and 2 are totals for a run, and are not reset.
  void beginCompile() { Compile += Version >= 3 ? 1 : 0; }

  /// Counts one finding of the current compile. An entry with an empty
  /// \p Source, as all of version 1 are, matches any file.
  void add(const std::string &Fingerprint, const std::string &Source = {});
  /// Consumes one count of the first entry that matches \p Fingerprint and one
  /// of \p SourceNames. Returns false if none is left, so the finding is new.
  bool consume(const std::string &Fingerprint,
               const std::vector<std::string> &SourceNames = {});
  /// Returns the counts that no compile has consumed, as lines of the file.
  std::vector<std::string> getUnmatchedEntries() const;

private:
  struct Entry {
    uint64_t Count = 0;
    /// The findings matched in LastCompile, and the maximum over all compiles.
    uint64_t MatchCount = 0;
    uint64_t MaxMatchCount = 0;
    uint64_t LastCompile = 0;
  };
  using Key = std::pair<std::string, std::string>;

  /// Returns the MatchCount of \p E for the current compile.
  uint64_t &getMatchCount(Entry &E) const;

  /// Keyed by source file and fingerprint.
  std::map<Key, Entry> Entries;
  unsigned Version = CurrentVersion;
  uint64_t Compile = 0;
};

} // namespace ili

#endif
