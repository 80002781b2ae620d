// Reads arbitrary bytes as a dump or a snapshot, in chunks as the command does.
#include "Exercise.h"

#include "ili/Dump/ChunkReader.h"
#include "ili/Dump/Expectations.h"

using namespace ili;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::string_view Rest(reinterpret_cast<const char *>(Data), Size);
  OpcodeTableBuilder Table;
  readOpcodeTable(Rest, Table);

  ChunkReader Chunks(
      [&](char *Buffer, size_t Count) {
        const size_t Copied = Rest.copy(Buffer, Count);
        Rest.remove_prefix(Copied);
        return Copied;
      },
      2048);
  // Reused between inputs, as the command reuses them between files.
  static Reader DumpReader(getBuiltinOpcodes(), Reader::Infer);
  static Verifier Checker;
  const auto Ignore = [](uint32_t, const std::string &) {};
  for (DumpText Chunk; !Chunks.atEnd() && !Chunks.next(Chunk);) {
    DumpReader.read(
        Chunk,
        [](const DumpRoutine &Parsed) { fuzz::exercise(Parsed, Checker); },
        Ignore);
    findExpectations(Chunk.getText(), Ignore);
  }
  return 0;
}
