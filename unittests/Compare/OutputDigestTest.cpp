#include "ili/Dump/OutputDigest.h"

#include "Support/Findings.h"

using namespace ili;
using namespace ili::test;

namespace {

const std::string SampleAssembly = R"(; ModuleID = 'a.f90'
%astruct.dt83 = type <{ ptr, ptr}>
@table_ = global [2 x i32] [
  i32 10, i32 20
]
@.C361_s_ = internal constant [5 x i8] [i8 97,i8 46,i8 102,i8 57,i8 48]
@.C363_s_ = internal constant i32 26
@.C311_s_ = internal constant i32 0
define void @s_(ptr %n) !dbg !4 {
L.entry:
	%.g0000_418 = alloca i32, align 4
	%.g0001_419 = alloca %astruct.dt83, align 8
	%0 = load i32, ptr %n, align 4, !tbaa !8
	store i32 %0, ptr %.g0000_418, align 4, !tbaa !10
	br label %L.LB2_403
L.LB2_403:
	call void @f90io_src_info03a (ptr @.C363_s_, ptr @.C361_s_, i64 5), !dbg !5
	call void @__nv_s__F1L13_1_ (ptr %.g0001_419)
	ret void
}
!3 = !DIFile(filename: "a.f90", directory: "/build")
!4 = distinct !DISubprogram(file: !3, name: "s", line: 8)
!5 = !DILocation(line: 27, column: 1, scope: !4)
!6 = !{ !"Flang FAA fad44754f49307ed 1" }
!7 = !{ !"t1.7", !6, i64 0 }
!8 = !{ !7, !7, i64 0 }
!9 = !{ !"t1.a", !6, i64 0 }
!10 = !{ !9, !9, i64 0 }
declare void @f90io_src_info03a(...)
)";

std::string describeOutputChange(const std::string &Assembly) {
  const OutputDifference Difference =
      compareOutputDigests(computeOutputDigest(SampleAssembly, "a.f90"),
                           computeOutputDigest(Assembly, "a.f90"));
  return std::string(Difference.DataDiffers ? "data " : "") +
         (Difference.DebugInfoDiffers ? "debug " : "") +
         std::to_string(Difference.ChangedFunctionCount);
}

std::string describeOutputEdit(std::string_view From, std::string_view To) {
  return describeOutputChange(replaceAll(SampleAssembly, From, To));
}

} // namespace

TEST_CASE("the output digest ignores numbering and directories", "[compare]") {
  CHECK(describeOutputEdit(".g0000_418", ".h0007_9") == "0");
  CHECK(describeOutputEdit("LB2_403", "LB2_7") == "0");
  CHECK(describeOutputEdit("dt83", "dt99") == "0");
  CHECK(describeOutputEdit(".C363", ".C1000") == "0");
  CHECK(describeOutputEdit("F1L13_1", "F1L14_2") == "0");
  CHECK(describeOutputEdit("t1.7", "t1.1f") == "0");
  CHECK(describeOutputEdit("/build", "/other/build") == "0");
  CHECK(describeOutputEdit("fad44754", "0badcafe") == "0");
  CHECK(describeOutputEdit("constant i32 0", "constant i32 9") == "0");
  CHECK(describeOutputChange(
            replaceAll(replaceAll(SampleAssembly, "[5 x i8] [i8 97",
                                  "[7 x i8] [i8 98,i8 47,i8 97"),
                       "i64 5", "i64 7")) == "0");
}

TEST_CASE("the output digest separates code, data and debug information",
          "[compare]") {
  CHECK(describeOutputEdit("load i32", "load volatile i32") == "1");
  CHECK(describeOutputEdit("alloca i32", "alloca i16") == "1");
  CHECK(describeOutputEdit("ptr %.g0000_418", "ptr %.g0001_419") == "1");
  CHECK(describeOutputEdit("!tbaa !10", "!tbaa !8") == "1");
  CHECK(describeOutputEdit("i32 26", "i32 27") == "1");
  CHECK(describeOutputEdit("i64 5", "i64 4") == "1");
  CHECK(describeOutputEdit("declare void", "declare i32") == "1");
  CHECK(describeOutputEdit("i32 20", "i32 21") == "data 0");
  CHECK(describeOutputEdit("line: 27", "line: 28") == "debug 0");
}
