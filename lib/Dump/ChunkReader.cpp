#include "ili/Dump/ChunkReader.h"

#include "Dump/LogPrefix.h"
#include "Dump/Markers.h"

#include <utility>

namespace ili {
namespace {

struct ChunkBoundary {
  /// 0 if the text has no boundary.
  size_t Offset;
  bool FollowsPhaseLine;
};

size_t findLineStart(std::string_view Contents, size_t End) {
  const void *Newline = memrchr(Contents.data(), '\n', End);
  return Newline != nullptr
             ? static_cast<size_t>(static_cast<const char *>(Newline) -
                                   Contents.data()) +
                   1
             : 0;
}

/// Returns the last offset that is outside every routine, given that offset 0
/// is. A routine with ENTRY statements has several headers before its one node
/// area.
ChunkBoundary findChunkBoundary(std::string_view Contents,
                                bool FollowsPhaseLine) {
  const size_t CompleteLinesEnd = findLineStart(Contents, Contents.size());
  std::optional<size_t> Header;
  bool IsInArea = false;
  for (size_t End = CompleteLinesEnd; End != 0;) {
    const size_t Start = findLineStart(Contents, End - 1);
    const std::string_view Line = trim(Contents.substr(Start, End - 1 - Start));
    const Marker Kind = getMarker(Line.substr(getLogPrefixLength(Line)));
    if (endsRoutine(Kind))
      return {End, true};
    if (Kind == Marker::Area && Header)
      return {*Header, false};
    IsInArea |= Kind == Marker::Area;
    if (startsRoutine(Kind))
      Header = Start;
    End = Start;
  }
  return {Header.value_or(IsInArea ? 0 : CompleteLinesEnd), FollowsPhaseLine};
}

} // namespace

void ChunkReader::fill(DumpText &Chunk, size_t Count) {
  char *Buffer = Chunk.reserve(Count);
  size_t Filled = 0;
  while (Filled < Count && !IsAtEnd) {
    const size_t ReadCount = Input(Buffer + Filled, Count - Filled);
    Filled += ReadCount;
    IsAtEnd = ReadCount == 0;
  }
  Chunk.grow(Filled);
}

std::optional<std::string> ChunkReader::next(DumpText &Chunk) {
  Chunk.truncate(0);
  Chunk.append(Remainder);
  Chunk.StartsInput = std::exchange(IsAtStart, false);
  Chunk.FollowsPhaseLine = FollowsPhaseLine;
  while (true) {
    // Geometric growth keeps the search for a boundary linear.
    fill(Chunk, std::max(ChunkBytes, Chunk.getText().size() / 2));
    const std::string_view Contents = Chunk.getText();
    const ChunkBoundary Boundary =
        IsAtEnd ? ChunkBoundary{Contents.size(), false}
                : findChunkBoundary(Contents, FollowsPhaseLine);
    if (Boundary.Offset != 0 || IsAtEnd) {
      Remainder = Contents.substr(Boundary.Offset);
      FollowsPhaseLine = Boundary.FollowsPhaseLine;
      Chunk.truncate(Boundary.Offset);
      return std::nullopt;
    }
    const bool IsLongLine =
        Contents.size() - findLineStart(Contents, Contents.size()) >
        Limits::LineBytes;
    if (IsLongLine || Contents.size() > Limits::RoutineBytes) {
      IsAtEnd = true;
      Chunk.truncate(0);
      return std::string(IsLongLine ? "a line is longer than the limit of 1 MiB"
                                    : "a routine is longer than the limit of "
                                      "256 MiB") +
             "; the rest of the input was not read";
    }
  }
}

} // namespace ili
