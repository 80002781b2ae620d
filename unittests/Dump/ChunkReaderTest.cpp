#include "ili/Dump/ChunkReader.h"

#include "Support/Files.h"
#include "Support/Findings.h"

namespace ili::test {
namespace {

/// Returns the line and size of each routine, and each problem.
Findings readInChunks(std::string_view Rest, size_t ChunkBytes) {
  ChunkReader Chunks(
      [&](char *Buffer, size_t Count) {
        // Return short reads, as a pipe does.
        const size_t CopiedCount =
            Rest.copy(Buffer, std::min<size_t>(Count, 777));
        Rest.remove_prefix(CopiedCount);
        return CopiedCount;
      },
      ChunkBytes);
  Findings Results;
  Reader DumpReader;
  DumpText Chunk;
  for (uint32_t LineOffset = 0; !Chunks.atEnd();) {
    REQUIRE_FALSE(Chunks.next(Chunk));
    LineOffset += DumpReader
                      .read(
                          Chunk,
                          [&](const DumpRoutine &Parsed) {
                            Results.push_back(
                                std::to_string(LineOffset + Parsed.Line) + " " +
                                std::to_string(Parsed.IR.Nodes.size()));
                          },
                          [&](uint32_t, const std::string &Message) {
                            Results.push_back(Message);
                          })
                      .Lines;
  }
  return Results;
}

} // namespace

TEST_CASE("the chunk size does not change what is read") {
  const std::string WithEntry = readBugDump("entry-gtid-uninitialised");
  const std::string Unterminated =
      replaceAll(expandShorthand("> 3 NOP"), "F90 SCHEDULER begins\n", "");
  const std::string Input =
      WithEntry + readFile(getInputPath("forms/stderr-both.ili")) +
      Unterminated + Unterminated + std::string(3000, '\n') +
      WithEntry.substr(0, WithEntry.find("44   DFRIR")) +
      readFile(getInputPath("programs/kernels.snapshot.ili")) +
      WithEntry.substr(0, 900) + "\n" + WithEntry;
  const Findings Expected = readInChunks(Input, Input.size() + 1);
  REQUIRE(Expected.size() == 14);
  for (size_t ChunkBytes = 1; ChunkBytes < 9000; ChunkBytes += 53) {
    CAPTURE(ChunkBytes);
    REQUIRE(readInChunks(Input, ChunkBytes) == Expected);
  }
}

} // namespace ili::test
