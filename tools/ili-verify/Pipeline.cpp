#include "Pipeline.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include <malloc.h>
#include <pthread.h>
#include <sched.h>

namespace ili::tool {
namespace {

unsigned getUsableCoreCount() {
  cpu_set_t Allowed;
  return sched_getaffinity(0, sizeof Allowed, &Allowed) == 0
             ? static_cast<unsigned>(CPU_COUNT(&Allowed))
             : std::max(std::thread::hardware_concurrency(), 1U);
}

/// By default each thread reserves 72 MB for its stack and its heap, which
/// counts against RLIMIT_AS. Nothing here recurses.
void limitPerThreadMemory() {
  mallopt(M_ARENA_MAX,
          4); // NOLINT(concurrency-mt-unsafe): there is one thread.
  pthread_attr_t Defaults;
  pthread_attr_init(&Defaults);
  pthread_attr_setstacksize(&Defaults, size_t{1} << 20);
  pthread_setattr_default_np(&Defaults);
  pthread_attr_destroy(&Defaults);
}

class Pipeline {
public:
  Pipeline(const RunConfig &Config, std::function<bool(CheckedChunk &)> Consume)
      : Config(Config), Consume(std::move(Consume)), Input(Config.Files),
        Jobs(getJobCount(Config.Opts)) {}

  void run() {
    runWorker();
    // No chunk remains to be read, so no thread can start another.
    std::vector<std::thread> StartedThreads;
    {
      const std::lock_guard Lock(InputMutex);
      StartedThreads = std::move(Threads);
    }
    for (std::thread &Thread : StartedThreads)
      Thread.join();
  }

private:
  void runWorker() {
    Worker ThreadWorker(Config);
    DumpText Text;
    while (true) {
      CheckedChunk Chunk;
      const std::optional<uint64_t> Index = readChunk(Text, Chunk.Info);
      if (!Index)
        return;
      ThreadWorker.check(Text, Chunk);
      submitChunk(*Index, std::move(Chunk));
    }
  }

  std::optional<uint64_t> readChunk(DumpText &Text, ChunkInfo &Info) {
    const std::lock_guard Lock(InputMutex);
    if (IsStopped || !Input.readChunk(Text, Info))
      return std::nullopt;
    // Start threads lazily, because most inputs are a single chunk.
    if (!Input.atEnd() && Threads.size() + 1 < Jobs) {
      try {
        Threads.emplace_back([this] { runWorker(); });
      } catch (const std::system_error &) {
        Jobs = 1;
      }
    }
    return ReadCount++;
  }

  void submitChunk(uint64_t Index, CheckedChunk Chunk) {
    std::unique_lock Lock(OutputMutex);
    // Bound the results that are queued behind one slow chunk.
    ChunkConsumed.wait(
        Lock, [&] { return Index < ConsumedCount + MaxPendingChunks; });
    PendingChunks.emplace(Index, std::move(Chunk));
    while (auto Entry = PendingChunks.extract(ConsumedCount)) {
      if (!IsStopped && !Consume(Entry.mapped()))
        IsStopped = true;
      ++ConsumedCount;
    }
    ChunkConsumed.notify_all();
  }

  static constexpr uint64_t MaxPendingChunks = 128;

  const RunConfig &Config;
  std::function<bool(CheckedChunk &)> Consume;
  std::atomic<bool> IsStopped = false;

  std::mutex InputMutex;
  InputReader Input;
  unsigned Jobs;
  std::vector<std::thread> Threads;
  uint64_t ReadCount = 0;

  std::mutex OutputMutex;
  std::condition_variable ChunkConsumed;
  std::map<uint64_t, CheckedChunk> PendingChunks;
  uint64_t ConsumedCount = 0;
};

} // namespace

unsigned getJobCount(const Options &Opts) {
  // One thread reads at a time, and cannot keep more than this many busy.
  constexpr unsigned MaxJobs = 32;
  return std::min(Opts.Jobs != 0 ? Opts.Jobs : getUsableCoreCount(), MaxJobs);
}

void checkInOrder(const RunConfig &Config,
                  const std::function<bool(CheckedChunk &)> &Consume) {
  limitPerThreadMemory();
  Pipeline(Config, Consume).run();
}

} // namespace ili::tool
