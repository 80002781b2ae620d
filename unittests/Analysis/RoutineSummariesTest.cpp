#include "ili/Analysis/RoutineSummaries.h"

#include "Support/Findings.h"
#include "ili/Dump/Writer.h"

namespace ili::test {

/// Passes a routine called \p Name to \p Summaries as the plugin does, and
/// returns the lines of its snapshot that start with \p Keyword.
static std::string summarize(RoutineSummaries &Summaries, std::string_view Name,
                             std::string_view Shorthand,
                             const std::string &Keyword = "captures") {
  std::string Lines;
  withRoutine(expandShorthand(Shorthand), [&](const DumpRoutine &Parsed) {
    View IR = Parsed.IR.view();
    IR.RoutineName = toText(Name);
    Summaries.attach(IR);
    Summaries.record(Routine(IR));
    const std::string Snapshot = writeSnapshot(IR, {});
    for (size_t Start = 0;
         (Start = Snapshot.find("\n" + Keyword, Start)) != std::string::npos;) {
      ++Start;
      Lines += Snapshot.substr(Start, Snapshot.find('\n', Start) + 1 - Start);
    }
  });
  return Lines;
}

/// Stores the address of `total` and the value of `length` in symbol 20.
constexpr std::string_view FillsTable = R"(scope has-nested
    address 11 20
    address 12 20
    address 13 21
    address 14 22
    variable 20 local made bytes 16
    attributes 20 <table>
    attributes 21 ilm <total>
    attributes 22 ilm <length>
    3 ACON 11~<table,0>
    4 ACON 13~<total,0>
    > 5 STA 4^ 3^ 0~ <?>
    6 ACON 12~<table,8>
    7 ACON 14~<length,0>
    8 LDKR 7^ 0~ <?> i8
    > 9 STKR 8^ 6^ 0~ <?> i8
)";

constexpr std::string_view ForksRegion = R"(address 15 23
    attributes 23 procedure <region>
    10 ARGAR 3^ 1^ 0
    11 ACON 15~<region,0>
    12 ARGAR 11^ 10^ 0
    > 13 JSR 16~<__kmpc_fork_call> 12^)";

TEST_CASE("an internal procedure receives its host's static link",
          "[summaries]") {
  RoutineSummaries Summaries;
  // Without the host's summary, the fact is missing.
  CHECK(summarize(Summaries, "inner", "scope inside outer").empty());
  CHECK(summarize(Summaries, "outer",
                  replaceAll(FillsTable, "20 <table>",
                             "20 static-link <table>")) == "captures\n");
  CHECK(summarize(Summaries, "inner", "scope inside outer") ==
        "captures\n"
        "captures static-link from outer\n"
        "captures static-link at 0 bytes 8 address of total\n"
        "captures static-link at 8 bytes 8 of length loads 1\n");
}

TEST_CASE("an omitted argument reaches a routine that is compiled later",
          "[summaries][optional-access]") {
  const std::string Caller = R"(symbol 30 procedure <clamp>
      callee 30 interface user
      3 ACON 12~<total,0>
      4 ACON 13~<0,0>
      5 ARGAR 4^ 1^ 0
      6 ARGAR 3^ 5^ 0
      > 7 JSR 30~<clamp> 6^
      attributes 20 ilm <total>)";
  const std::string Callee =
      getExample(Rule::OptionalAccess, "omitted 1 main",
                 "entries 30\nsymbol 30 procedure <clamp>");
  RoutineSummaries Summaries;
  SECTION("the caller is first") {
    CHECK(summarize(Summaries, "driver", Caller, "accessed").empty());
    CHECK(summarize(Summaries, "clamp", Callee, "omitted") ==
          "omitted 1 driver\n");
    CHECK(summarize(Summaries, "other", replaceAll(Callee, "clamp", "other"),
                    "omitted")
              .empty());
  }
  SECTION("the callee is first") {
    CHECK(summarize(Summaries, "clamp", Callee, "omitted").empty());
    CHECK(summarize(Summaries, "driver", Caller, "accessed") ==
          "accessed 30 1 limit\n");
  }
}

TEST_CASE("a nested region receives the copied part of a shared block",
          "[summaries]") {
  RoutineSummaries Summaries;
  summarize(Summaries, "outer", std::string(FillsTable).append(ForksRegion));
  const std::string Region = R"(scope outlined has-nested
      address 11 20
      address 12 21
      variable 20 local made bytes 16
      variable 21 dummy
      attributes 21 shared-block <block>
      3 ACON 11~<table,0>
      4 ACON 12~<block,0>
      5 LDA 4^ 0~ <?>
      > 6 SMOVEJ 5^ 3^ 0~ <?> 0~ <?> 8
      7 ICON 17~<0>
      8 FREEIR 7^
      9 FREEIR 7^
)" + replaceAll(ForksRegion, "region", "nested");
  CHECK(summarize(Summaries, "region", Region) ==
        "captures\n"
        "captures shared-block from outer\n"
        "captures shared-block at 0 bytes 8 address of total\n"
        "captures shared-block at 8 bytes 8 of length loads 1\n");
  CHECK(summarize(Summaries, "nested", "scope outlined") ==
        "captures\n"
        "captures shared-block from region\n"
        "captures shared-block at 0 bytes 8 address of total\n");
  // A copy from an unknown source leaves the block unknown.
  summarize(Summaries, "region", replaceAll(Region, " shared-block", ""));
  CHECK(summarize(Summaries, "nested", "scope outlined").empty());
}

TEST_CASE("a task receives the block that its first word points to",
          "[summaries]") {
  RoutineSummaries Summaries;
  summarize(Summaries, "outer", R"(scope has-nested
      address 11 20
      address 12 21
      address 13 22
      attributes 20 procedure <task>
      attributes 22 ilm <total>
      3 ACON 11~<task,0>
      4 ARGAR 3^ 1^ 0
      5 JSR 14~<__kmpc_omp_task_alloc> 4^
      6 DFRAR 5^ ar( 1)
      7 ACON 12~<.z0001,0>
      > 8 STA 6^ 7^ 0~ <?>
      9 LDA 7^ 0~ <?>
      10 LDA 9^ 0~ <?>
      11 ACON 13~<total,0>
      > 12 STA 11^ 10^ 0~ <?>)");
  CHECK(summarize(Summaries, "task", "scope outlined task") ==
        "captures\n"
        "captures shared-block from outer\n"
        "captures shared-block at 0 bytes 8 address of total\n");
}

} // namespace ili::test
