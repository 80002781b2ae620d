// Waivers, baselines, expectations, graphs, reduction.
#include "Command/Workspace.h"
#include "Support/Builders.h"
#include "Target/HostProfile.h"
#include "ili/Dump/Writer.h"

namespace ili::test {

TEST_CASE_METHOD(Workspace, "rules are disabled, raised to errors and waived") {
  write("waived.ili", readBugDump("live-isnan-double-result-kind"));
  write("warned.ili", expandShorthand(getExample(Rule::BadAddress)));
  CHECK(getExitStatus("--disable=link-kind,alt-call bad.ili") == 0);
  CHECK(getExitStatus("warned.ili waived.ili") == 0);
  CHECK(getExitStatus("--error bad-address warned.ili") == 1);
  CHECK(getExitStatus("--strict waived.ili") == 1);

  write("waivers", "link-kind opcode=IKMV routine=res* -- fixed upstream\n"
                   "link-kind opcode=ST -- stale\n");
  const CommandResult Run =
      run("ili-verify --strict --waivers waivers --unused-waivers bad.ili");
  CHECK(Run.Status == 0);
  CHECK(contains(Run.Out, "(waiver waivers:1) [link-kind]"));
  CHECK(contains(Run.Out, "waived: fixed upstream"));
  CHECK(contains(Run.Out, "unused waiver: waivers:2"));
  CHECK_FALSE(contains(Run.Out, "unused waiver: waivers:1"));

  write("waivers", "# None yet\nlink-kind opcode\n");
  const CommandResult Malformed = run("ili-verify --waivers=waivers good.ili");
  CHECK(Malformed.Status == 2);
  CHECK(contains(Malformed.Err, "waivers:2: error: "));
}

TEST_CASE_METHOD(Workspace, "a baseline fails only new findings") {
  REQUIRE(getExitStatus("--write-baseline=known bad.ili") == 0);
  CHECK(getExitStatus("--baseline=known bad.ili") == 0);
  CHECK(getExitStatus("--baseline=known bad.ili bad.ili") == 0);
  write("other.ili", readBugDump("live-bessel-jn-int8-order"));
  CHECK(getExitStatus("--baseline=known other.ili") == 1);
  // Reduction renumbers the nodes and moves the lines.
  CHECK(run("ili-verify --reduce bad.ili | ili-verify --baseline=known -")
            .Status == 0);
  CHECK(getExitStatus("--baseline=missing bad.ili") == 2);
}

TEST_CASE_METHOD(Workspace, "a baseline is written atomically") {
  const std::string Old = "ili-verify baseline, version 2\n";
  write("keep/known", Old);
  CHECK(getExitStatus("--write-baseline=keep/known bad.ili missing.ili") == 2);
  CHECK(run("(ulimit -f 0; exec ili-verify --write-baseline=keep/known bad.ili "
            ">/dev/null 2>&1)")
            .Status == 2);
  CHECK(read("keep/known") == Old);
  CHECK(run("ls keep").Out == "known\n");
}

TEST_CASE_METHOD(Workspace,
                 "a missing or an unexpected finding fails --expect") {
  const auto GetExpectStatus = [&](const std::string &Before,
                                   const std::string &After) {
    const std::string Line = "4 INEG 3^";
    write("marked.ili", replaceAll(expandShorthand("3 DCON 11~< 1.0>\n" + Line),
                                   Line, Before + Line + After));
    return getExitStatus("--expect marked.ili");
  };
  CHECK(GetExpectStatus("", " // expected-error {{link-kind}}") == 0);
  CHECK(GetExpectStatus("// expected-error@+2 {{link-kind}}\n\n", "") == 0);
  CHECK(GetExpectStatus("", "\n// expected-error@above {{link-kind}}") == 0);
  CHECK(GetExpectStatus("", "") == 1);
  CHECK(GetExpectStatus("// expected-error {{link-kind}}\n", "") == 1);
  CHECK(GetExpectStatus("", " // expected-warning {{link-kind}}") == 1);
  CHECK(GetExpectStatus("", " // expected-error {{link-kind}} expected-error "
                            "{{link-kind}}") == 1);
  CHECK(GetExpectStatus("", " // expected-error {{link-kinds}}") == 2);
  CHECK(GetExpectStatus("", " // expected-error link-kind") == 2);
}

TEST_CASE_METHOD(
    Workspace,
    "a report-once waiver gives one warning, unless it is overridden",
    "[command]") {
  write("fork.snapshot", writeOpcodeTable(getBuiltinOpcodes(Target::X86_64),
                                          HostTrait::NoLoopHeadFlag) +
                             "***** ILI Snapshot, version 3 *****\n");
  // The loops of each dump lack the flag HEAD, which is one fault.
  const std::string Command =
      "ili-verify --opcodes=fork.snapshot " +
      quotePath(getInputPath("faults/expected-loop-1.ili")) + " " +
      quotePath(getInputPath("faults/expected-loop-2.ili")) + " ";
  const CommandResult Run = run(Command);
  CHECK(Run.Status == 0);
  CHECK(contains(Run.Out, "  waived, and reported only once: "));
  CHECK(contains(Run.Out, "0 errors, 1 warning in 2 routines"));
  CHECK(run(Command + "--expect").Status == 0);
  for (const char *Option : {"--error=loop-counted", "--strict"}) {
    const std::string Out = run(Command + Option).Out;
    CHECK(contains(Out, "2 errors, 0 warnings"));
    CHECK_FALSE(contains(Out, "waive"));
  }
  write("waivers", "loop-counted -- known\n");
  CHECK(contains(run(Command + "--waivers=waivers").Out, "0 warnings, 1 note"));
}

TEST_CASE_METHOD(
    Workspace, "a misspelled waiver is a warning, unless a fork has the opcode",
    "[command]") {
  write("waivers",
        "link-kind opcode=IKMV -- known\nlink-kind opcode=NARROW -- fork\n");
  const CommandResult Run = run("ili-verify --waivers=waivers bad.ili");
  CHECK(Run.Status == 0);
  CHECK(Run.Err ==
        "waivers:2: warning: 'NARROW' is not an opcode of this compiler\n");
  write("fork.ili", replaceAll(Good, "KIMV", "NARROW"));
  write("snapshot.ili",
        replaceAll(readFile(getInputPath("programs/kernels.snapshot.ili")),
                   "KIMV", "NARROW"));
  for (const std::string Input : {"fork.ili", "snapshot.ili"})
    CHECK(run("ili-verify --waivers=waivers " + Input).Err.empty());
}

TEST_CASE_METHOD(Workspace, "an unfinished snapshot reports its wrong rewrites",
                 "[command]") {
  write("unfinished.ili",
        replaceAll(expandShorthand(getExample(Rule::RewriteValue)),
                   "routine example\n", "routine example\nunfinished\n"));
  CHECK(contains(run("ili-verify unfinished.ili").Out,
                 "by rule: rewrite-value 1\n"));
  write("expansion.ili", expandShorthand(getExample(Rule::IlmValue)));
  CHECK(getExitStatus("expansion.ili") == 1);
  CHECK(getExitStatus("--disable=rewrite-value expansion.ili unfinished.ili") ==
        0);
}

TEST_CASE_METHOD(Workspace, "graphs mark their findings") {
  write("loop.ili", Good + readBugDump("do-loop-head-flag-missing"));
  const std::string Graph = run("ili-verify --graph=cfg loop.ili").Out;
  CHECK(contains(Graph, "error: loop-counted"));
  CHECK(contains(Graph, "b3 -> b3"));
  CHECK(contains(run("ili-verify --graph=expr bad.ili").Out,
                 "n9 -> n8 [label=1, color=red"));
  CHECK(getExitStatus("--graph=expr good.ili") == 2);
  CHECK(contains(run("ili-verify --graph=expr --statement=1 good.ili").Out,
                 "ENTRY"));

  REQUIRE(getExitStatus("--graph=cfg -o flow.png loop.ili") == 1);
  CHECK(read("flow.png").substr(1, 3) == "PNG");
  const CommandResult NoDot =
      run("PATH=${PATH%%:*} ili-verify --graph=cfg -o a.svg bad.ili");
  CHECK(NoDot.Status == 2);
  CHECK(contains(NoDot.Err, "Graphviz"));
}

TEST_CASE_METHOD(Workspace, "reduction keeps one finding of a real bug") {
  write("two.ili", readBugDump("live-atomic-read-character"));
  const std::string Recheck = " | tee small.ili | ili-verify -";
  CHECK(contains(run("ili-verify --reduce two.ili" + Recheck).Out,
                 "by rule: link-range 1\n"));
  CHECK(std::stoi(run("wc -l <small.ili").Out) <= 25);
  CHECK(contains(
      run("ili-verify --reduce --rule=link-kind two.ili" + Recheck).Out,
      "by rule: link-kind 1\n"));
  CHECK(contains(
      run("ili-verify --reduce " +
          quotePath(getInputPath("snapshots/dasin-prototype-arity.ili")) +
          Recheck)
          .Out,
      "by rule: callee-arguments 1\n"));
  CHECK(getExitStatus("--reduce good.ili") == 2);
}

TEST_CASE_METHOD(Workspace, "a deep, shared expression prints in linear time",
                 "[large]") {
  RoutineBuilder IR;
  const NodeId FirstId = IR.addDiamondChain(200'000);
  IR.finish();
  IR.Nodes[FirstId + 199'999].Operands[0] = 0;
  write("deep.ili", writeDump(IR.view()));
  CHECK(run("ili-verify deep.ili").Out.size() < 2000);
  CHECK(run("ili-verify --listing deep.ili | grep -c ' IADD  '").Out ==
        "200000\n");
  CHECK(run("ili-verify --graph=expr deep.ili | grep -c ' IADD '").Out ==
        "200000\n");
}

} // namespace ili::test
