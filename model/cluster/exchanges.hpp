// Carries out a job's exchanges, and checks what they leave in memory.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "model/cluster/job_transport.hpp"
#include "model/cluster/rounds.hpp"

namespace weft::cluster {

class Exchanges {
 public:
  /// Is told, from an event, that the party at this place of the exchange has done its share. A
  /// sender has as its last burst leaves, and a receiver as the last byte lands.
  using OnDone = std::function<void(std::uint32_t exchange, std::uint32_t place)>;

  /// It adds their times and bytes to `result`, which also says what the iteration is.
  Exchanges(Cluster& cluster, const Job& job, JobResult& result, OnDone on_done);
  Exchanges(const Exchanges&) = delete;
  Exchanges& operator=(const Exchanges&) = delete;
  ~Exchanges();

  /// The event that ends it throws `CheckFailed`, naming it, if its output is wrong.
  void start(std::uint32_t exchange);
  [[nodiscard]] JobTransport& transport() { return transport_; }

 private:
  struct Running;

  void send(std::uint32_t exchange);
  void check_message(std::uint32_t exchange) const;
  [[nodiscard]] std::vector<std::uint8_t> payload(std::uint32_t exchange) const;
  void write(std::uint32_t exchange);
  void start_collective(std::uint32_t exchange);
  void play_rounds(std::uint32_t exchange);
  void end_collective(std::uint32_t exchange);
  void end(std::uint32_t exchange);
  [[nodiscard]] std::uint64_t seed_of(std::uint32_t exchange) const;
  [[nodiscard]] std::string context_of(std::uint32_t exchange) const;

  Cluster& cluster_;
  const Job& job_;
  const workload::Workload& workload_;
  JobResult& result_;
  OnDone on_done_;
  JobTransport transport_;
  std::map<std::uint32_t, std::unique_ptr<Running>> running_;
  std::map<std::uint32_t, Rounds> in_rounds_;
  std::map<const collective::Tuned*, std::shared_ptr<Script>> scripts_;
  std::vector<bool> is_being_timed_;  ///< By exchange: it is under way for the first time.
  std::size_t open_ = 0;
  std::size_t writes_left_ = 0;
};

}  // namespace weft::cluster
