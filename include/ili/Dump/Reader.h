// Reads flang2's dumps and the plugin's snapshots. docs/formats.md has the
// grammar.
#ifndef ILI_DUMP_READER_H
#define ILI_DUMP_READER_H

#include "ili/Dump/SnapshotHeader.h"
#include "ili/IR/Store.h"
#include "ili/Verify/Policy.h"

#include <functional>
#include <memory>
#include <set>

namespace ili {

/// The reader rejects input beyond these limits. The largest routine in the
/// corpus has 14,322 nodes.
struct Limits {
  static constexpr size_t LineBytes = size_t{1} << 20;
  static constexpr size_t RoutineBytes = size_t{256} << 20;
  /// Nodes, statements or blocks in one routine.
  static constexpr uint32_t Records = 4'000'000;
};

constexpr const char *Utf16Error =
    "the input is UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'";

/// A text buffer with padding after it, so that the reader can load eight bytes
/// at any position.
class DumpText {
public:
  DumpText() = default;
  explicit DumpText(std::string_view Contents) { append(Contents); }

  void append(std::string_view Contents);
  /// Returns space for \p Count more bytes. Call grow() with the number
  /// written.
  char *reserve(size_t Count);
  void grow(size_t Count) { truncate(Size + Count); }
  void truncate(size_t NewSize);
  std::string_view getText() const { return {Bytes.get(), Size}; }

  /// For a chunk of a longer input: what precedes it.
  bool StartsInput = true;
  bool FollowsPhaseLine = false;

private:
  std::unique_ptr<char[]> Bytes;
  size_t Size = 0;
  size_t Capacity = 0;
};

/// A parsed routine. It is valid only during the callback that receives it.
struct DumpRoutine {
  /// Mutable, so that the callback can add facts from another source.
  Store &IR;
  /// The line of its header, counted from 1 in each DumpText.
  uint32_t Line;
  std::optional<SnapshotHeader> Snapshot;
  /// The names of the opcodes whose signatures the reader inferred.
  std::set<std::string_view> InferredOpcodes{};
};

/// A line that shows the progress of a compile.
struct CompileEvent {
  enum EventKind : uint8_t {
    /// flang2 reads a symbol table. It does so for each program unit, and once
    /// more, before it expands any.
    SymbolTable,
    /// flang2 reads the ILMs of a program unit, or finds that none is left.
    Unit,
    Expansion,
    Listing,
    /// An error after which the compiler continues.
    InternalError,
    Failure,
    /// This and the following kinds are lines of the plugin, and have a Text.
    Start,
    /// Any other line that starts with `***** ILI Compile `.
    Property,
    End
  };
  EventKind Kind;
  uint32_t Line;
  std::string Text;
};

/// What a text contains apart from routines. CompileLog interprets it.
struct ReadSummary {
  uint32_t Lines = 0;
  std::vector<CompileEvent> Events;
  bool HasRoutineHeader = false;
  bool HasOtherText = false;
  /// Dump formats that lack the facts that a check needs.
  bool HasKeyValueDump = false;
  bool HasCreationTrace = false;
};

class Reader {
public:
  using OnRoutine = std::function<void(const DumpRoutine &)>;
  /// Receives an error in the input. Reading continues with the next routine.
  using OnProblem = std::function<void(uint32_t Line, std::string Message)>;

  /// How to handle an opcode in a stock dump that the table lacks.
  enum UnknownOpcodeMode : uint8_t { Reject, Infer };

  /// The table is for stock dumps, and must outlive the reader. A snapshot has
  /// its own.
  explicit Reader(const OpcodeTable & = getBuiltinOpcodes(),
                  UnknownOpcodeMode = Reject);
  Reader(const Reader &) = delete;
  Reader &operator=(const Reader &) = delete;
  ~Reader();

  ReadSummary read(const DumpText &, const OnRoutine &, const OnProblem &);

private:
  class LogParser;
  std::unique_ptr<LogParser> Impl;
};

/// Reads the opcode table at the start of a snapshot file, and the profile of
/// its compiler unless \p HostTraits is null.
std::optional<FileError> readOpcodeTable(std::string_view Snapshot,
                                         OpcodeTableBuilder &,
                                         uint32_t *HostTraits = nullptr);

} // namespace ili

#endif
