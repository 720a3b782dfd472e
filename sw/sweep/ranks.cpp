#include "sw/sweep/ranks.hpp"

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "model/core/errors.hpp"
#include "sw/sweep/part.hpp"

#ifdef WEFT_HAS_MPI
#include <mpi.h>

#include <chrono>
#include <limits>
#include <thread>
#endif

namespace weft::sweep {
namespace {

/// What a launcher's variables say. PMIx does not give the number of processes.
enum class Launched : std::uint8_t { kAlone, kPerhapsAlone, kSeveral };

Launched launched() {
  // The tasks of srun need no MPI, which would work only with the --mpi that it was built for.
  if (task_of_srun()) {
    return Launched::kAlone;
  }
  // Open MPI sets the first, and MPICH the second.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name)) {
      return std::string_view(size) == "1" ? Launched::kAlone : Launched::kSeveral;
    }
  }
  return std::getenv("PMIX_RANK") != nullptr ? Launched::kPerhapsAlone : Launched::kAlone;
}

#ifdef WEFT_HAS_MPI

enum Tag : int { kRun, kRelease, kDone, kFailed };

class RemoteWorker final : public Worker {
 public:
  explicit RemoteWorker(int rank) : rank_(rank) {}

  void start(Point point) override {
    MPI_Send(&point, 1, MPI_UINT32_T, rank_, kRun, MPI_COMM_WORLD);
  }

  std::optional<Outcome> poll() override {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(rank_, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
    if (arrived == 0) {
      return std::nullopt;
    }
    int size = 0;
    MPI_Get_count(&status, MPI_CHAR, &size);
    Outcome outcome{status.MPI_TAG == kFailed, std::string(size, '\0')};
    MPI_Recv(outcome.text.data(), size, MPI_CHAR, rank_, status.MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    return outcome;
  }

 private:
  int rank_;
};

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  /// After an error some ranks may be in mid-point. The launcher ends them once this one has gone
  /// without finalizing.
  ~MpiRanks() override {
    if (std::uncaught_exceptions() > 0 && under_way_) {
      return;
    }
    for (int rank = 1; leads() && rank < size_; ++rank) {
      MPI_Send(nullptr, 0, MPI_UINT32_T, rank, kRelease, MPI_COMM_WORLD);
    }
    MPI_Finalize();
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool leads() const override { return rank_ == 0; }

  Workers others() override {
    under_way_ = true;
    Workers workers;
    for (int rank = 1; rank < size_; ++rank) {
      workers.push_back(std::make_unique<RemoteWorker>(rank));
    }
    return workers;
  }

  void serve(const Workers& own) override {
    under_way_ = true;
    while (const std::optional<Point> point = next_point()) {
      run_points({&*point, 1}, own, [](const Finished& finished) {
        const Outcome too_long{true, "the result is too long for MPI to send"};
        const Outcome& outcome = finished.outcome.text.size() > std::numeric_limits<int>::max()
                                     ? too_long
                                     : finished.outcome;
        MPI_Send(outcome.text.data(), static_cast<int>(outcome.text.size()), MPI_CHAR, 0,
                 outcome.failed ? kFailed : kDone, MPI_COMM_WORLD);
      });
    }
  }

 private:
  /// It naps, because a blocking receive would spin on a core that a point could use.
  static std::optional<Point> next_point() {
    MPI_Status status;
    for (int arrived = 0;
         MPI_Iprobe(0, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status), arrived == 0;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    Point point = 0;
    MPI_Recv(&point, 1, MPI_UINT32_T, 0, status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return status.MPI_TAG == kRun ? std::optional(point) : std::nullopt;
  }

  int rank_ = 0;
  int size_ = 1;
  bool under_way_ = false;
};

#endif

}  // namespace

std::unique_ptr<Ranks> Ranks::join() {
  if (launched() == Launched::kAlone) {
    return nullptr;
  }
#ifdef WEFT_HAS_MPI
  auto ranks = std::make_unique<MpiRanks>();
  if (ranks->size() > 1) {
    return ranks;
  }
  if (launched() == Launched::kSeveral) {
    throw BadInput(
        "several processes were started, but MPI sees only one; use the mpirun of the MPI that "
        "this weft was built with");
  }
  return nullptr;
#else
  throw BadInput("this weft was built without MPI; install libopenmpi-dev and build it again");
#endif
}

}  // namespace weft::sweep
