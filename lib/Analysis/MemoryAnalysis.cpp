#include "Analysis/MemoryAnalysis.h"

#include "ili/Analysis/Budget.h"
#include "ili/Analysis/ControlFlow.h"

#include <llvm/ADT/STLExtras.h>

#include <queue>

namespace ili {
namespace {

struct VertexInfo {
  ListIndex FirstStatement = 0;
  bool IsReached = false;
  bool IsQueued = false;
  MemoryState Input;
  /// The range of MemoryInterpreter::uses() from the last visit.
  uint32_t FirstUse = 0;
  uint32_t EndUse = 0;
};

std::vector<VertexInfo> makeVertexInfos(const Routine &R,
                                        const ControlFlow &Flow) {
  std::vector<VertexInfo> Infos(Flow.getExit() + 1);
  for (const Block &BasicBlock : R.blocks())
    Infos[Flow.getStartVertex(BasicBlock)].FirstStatement =
        BasicBlock.getStartIndex();
  for (const ControlFlow::Branch &Edge : Flow.branches())
    if (!Edge.From.endsBlock())
      Infos[Flow.getVertex(Edge.From) + 1].FirstStatement =
          Edge.From.getIndex() + 1;
  Infos.back().FirstStatement = static_cast<ListIndex>(R.statements().size());
  return Infos;
}

} // namespace

/// Visits the lowest pending vertex first, so that a loop converges before the
/// code after it is interpreted.
void MemoryAnalysis::interpretToFixedPoint() {
  const ControlFlow &Flow = R.getAnalysis<ControlFlow>();
  const Graph &Edges = Flow.getGraph();
  std::vector<VertexInfo> Infos = makeVertexInfos(R, Flow);
  std::priority_queue<Vertex, std::vector<Vertex>, std::greater<>> Worklist;
  const auto Propagate = [&](Vertex Target, MemoryState Output) {
    VertexInfo &Info = Infos[Target];
    if (Target == Flow.getExit())
      return;
    if (!std::exchange(Info.IsReached, true))
      Info.Input = Output;
    else if (!Interpreter.mergeInto(Info.Input, Output))
      return;
    if (!std::exchange(Info.IsQueued, true))
      Worklist.push(Target);
  };

  Propagate(ControlFlow::Entry, Interpreter.reset());
  std::vector<MemoryUse> &Uses = Interpreter.uses();
  while (!Worklist.empty() && R.getBudget().consume()) {
    const Vertex Current = Worklist.top();
    Worklist.pop();
    VertexInfo &Info = Infos[Current];
    const ListIndex End = Infos[Current + 1].FirstStatement;
    Info.IsQueued = false;
    Info.FirstUse = static_cast<uint32_t>(Uses.size());
    MemoryState State = Info.Input;
    const BranchOutcome Outcome =
        Interpreter.interpret(Info.FirstStatement, End, State);
    Info.EndUse = static_cast<uint32_t>(Uses.size());
    if (Outcome == BranchOutcome::Unknown) {
      for (const Vertex Successor : Edges.neighbors(Current, Forward))
        Propagate(Successor, State);
    } else if (Outcome == BranchOutcome::NotTaken) {
      Propagate(Current + 1, State);
    } else if (Outcome == BranchOutcome::Taken) {
      const Node Branch = R.getStatement(End - 1).root();
      const int32_t Label = Branch.getOperand(getLabelOperand(Branch));
      Propagate(Flow.getStartVertex(*R.findBlockByLabel(Label)), State);
    }
  }

  // Only the last visit of a vertex had its final input.
  std::vector<MemoryUse> FinalUses;
  if (!Uses.empty() && !R.getBudget().isExhausted())
    for (const VertexInfo &Info : Infos)
      FinalUses.insert(FinalUses.end(), Uses.begin() + Info.FirstUse,
                       Uses.begin() + Info.EndUse);
  Uses = std::move(FinalUses);
}

void MemoryAnalysis::interpretWithoutControlFlow() {
  Interpreter.reset();
  const MemoryState Unknown = Interpreter.makeUnknownState();
  MemoryState State = Unknown;
  for (const Block &BasicBlock : R.blocks()) {
    if (BasicBlock.getLabel() != 0)
      State = Unknown;
    Interpreter.interpret(BasicBlock.getStartIndex(), BasicBlock.getEndIndex(),
                          State);
  }
}

/// A value can depend on several uninitialised reads, so its trace is a DAG.
/// Each read gives one fault, with the first use that reaches it.
void MemoryAnalysis::collectFaults() {
  // Bounds the size of the result when many reads flow into one long chain.
  constexpr size_t MaxPathLength = 8;
  constexpr TraceId Unvisited = ~TraceId{0};
  std::vector<MemoryUse> &Uses = Interpreter.uses();
  const std::vector<TraceStep> &Steps = Interpreter.steps();
  std::stable_partition(Uses.begin(), Uses.end(), [](const MemoryUse &Use) {
    return Use.affectsBehavior();
  });
  // For each visited step, the next copy on the path to the use; or 0.
  std::vector<TraceId> Successors(Steps.size(), Unvisited);
  std::vector<std::pair<TraceId, TraceId>> Worklist;
  for (const MemoryUse &Use : Uses) {
    Worklist.assign(1, {Use.Trace, 0});
    while (!Worklist.empty()) {
      const auto [Id, Successor] = Worklist.back();
      Worklist.pop_back();
      const TraceStep &Step = Steps[Id];
      const bool IsCopy = Step.Kind == TraceStep::Copy;
      if (Id == 0 || (IsCopy && !Use.affectsBehavior()) ||
          (Successors[Id] != Unvisited && Use.Fault != FaultKind::OutOfBounds))
        continue;
      Successors[Id] = Successor;
      if (IsCopy || Step.Kind == TraceStep::Combine) {
        Worklist.emplace_back(Step.Sources[1], Successor);
        Worklist.emplace_back(Step.Sources[0], IsCopy ? Id : Successor);
        continue;
      }
      MemoryFault &Fault = Faults.emplace_back(MemoryFault{Use, {}});
      for (TraceId Next = Id; Next != 0 && Fault.Path.size() < MaxPathLength;
           Next = Successors[Next])
        Fault.Path.push_back(Steps[Next]);
    }
  }
}

void MemoryAnalysis::compute() {
  Faults.clear();
  if (!R.isDeepRoutineCheck() ||
      !R.hasFacts(Fact::ValidLists | Fact::ValidNodes))
    return;
  Memory.selectCandidates();
  if (Memory.variables().empty())
    return;
  if (!R.hasFacts(Fact::DataFlow)) {
    interpretWithoutControlFlow();
  } else {
    interpretToFixedPoint();
    // Few routines copy an uninitialised value, so only they pay for tracking
    // the variables that it can reach.
    if (llvm::any_of(Interpreter.uses(), [](const MemoryUse &Use) {
          return Use.Kind == UseKind::UntrackedCopy;
        })) {
      Memory.selectAllLocals();
      interpretToFixedPoint();
    }
  }
  if (!Interpreter.uses().empty())
    collectFaults();
}

} // namespace ili
