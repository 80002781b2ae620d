// Compares arbitrary bytes with a copy of them in which one byte is changed.
#include "ili/Compare/CompileComparator.h"
#include "ili/Dump/CompileLog.h"
#include "ili/Dump/OutputDigest.h"
#include "ili/Report/ComparisonReport.h"

#include <cstdlib>

using namespace ili;

namespace {

BuildComparison compareTexts(const std::array<std::string_view, 2> &Texts) {
  static Reader Dumps(getBuiltinOpcodes(), Reader::Infer);
  CompileComparator Comparator;
  Comparator.begin({{"before.ili", "after.ili"}, {}, {}});
  std::array<CompileLog, 2> Logs;
  std::array<const CompileRecord *, 2> Records{};
  const auto IgnoreProblem = [](uint64_t, const std::string &) {};
  for (const ComparisonSide Side : ComparisonSides) {
    Logs[Side].add(
        Dumps.read(
            DumpText(Texts[Side]),
            [&](const DumpRoutine &Read) { Comparator.addRoutine(Side, Read); },
            IgnoreProblem),
        {}, IgnoreProblem);
    Logs[Side].finish(IgnoreProblem);
    if (!Logs[Side].getRecords().empty())
      Records[Side] = Logs[Side].getRecords().data();
  }
  return Comparator.finish(Records);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const std::string_view Text(reinterpret_cast<const char *>(Data), Size);
  if (compareTexts({Text, Text}).getCount(ComparisonVerdict::Different) != 0)
    std::abort();

  // Change the first digit after a position that the bytes determine.
  std::string Edited(Text);
  const size_t Hash = std::hash<std::string_view>()(Text);
  const size_t ListIndex =
      Edited.find_first_of("0123456789", Hash % (Size + 1));
  if (ListIndex != std::string::npos)
    Edited[ListIndex] = static_cast<char>('0' + (Hash >> 32) % 10);
  const BuildComparison Result = compareTexts({Text, Edited});
  formatComparisonText(Result);
  formatComparisonMarkdown(Result);
  formatComparisonJson(Result);
  compareOutputDigests(computeOutputDigest(Text, "a.f90"), Text);
  return 0;
}
