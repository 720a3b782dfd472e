#include "model/collective/algorithm.hpp"

#include <algorithm>

#include "model/core/amounts.hpp"
#include "model/core/too_large.hpp"

namespace weft::collective {

#define WEFT_ENTRY(file, name) std::vector<NamedAlgorithm> file##_algorithms();
#include "algorithms.inc"
#undef WEFT_ENTRY

namespace {

const std::vector<NamedAlgorithm>& named_algorithms() {
  static const std::vector<NamedAlgorithm> all = [] {
    std::vector<NamedAlgorithm> found;
#define WEFT_ENTRY(file, name) std::ranges::move(file##_algorithms(), std::back_inserter(found));
#include "algorithms.inc"
#undef WEFT_ENTRY
    return found;
  }();
  return all;
}

class AsWritten final : public Algorithm {
 public:
  explicit AsWritten(std::shared_ptr<const Program> program)
      : Algorithm(program->shape().ranks), written_(std::move(program)) {}

  [[nodiscard]] Manner manner() const override { return Manner::kWritten; }

 private:
  [[nodiscard]] std::shared_ptr<const Program> lower() const override { return written_; }

  std::shared_ptr<const Program> written_;
};

}  // namespace

const Program& Algorithm::program() const {
  if (!program_) {
    try {
      program_ = lower();
    } catch (const BadInput& limit) {
      throw TooLarge(limit.what());
    }
  }
  return *program_;
}

const Algorithm::Tally& Algorithm::tally() const {
  if (!tally_) {
    std::uint64_t steps = 0;
    std::uint64_t chunks = 0;
    program().for_each_step([&](StepId /*id*/, const Step& step) {
      ++steps;
      chunks += uses(step.action).sends ? step.count : 0;
    });
    tally_ = {steps, static_cast<double>(chunks) / program().shape().chunks};
  }
  return *tally_;
}

double Algorithm::own_part(Bytes size) const { return real(size) / ranks_; }

double Algorithm::bytes_sent(Bytes size) const {
  const std::vector<Round> all = rounds(size);
  double bytes = all.empty() ? tally().vectors_sent * real(size) : 0;
  for (const Round& round : all) {
    bytes += round.bytes * static_cast<double>(round.repeats);
  }
  return bytes;
}

std::span<const std::string_view> algorithm_names() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all(named_algorithms().size());
    std::ranges::transform(named_algorithms(), all.begin(), &NamedAlgorithm::name);
    return all;
  }();
  return names;
}

AlgorithmPointer make_algorithm(std::string_view name, Collective collective,
                                const torus::Shape& shape) {
  return std::ranges::find(named_algorithms(), name, &NamedAlgorithm::name)
      ->make(collective, shape);
}

AlgorithmPointer as_written(std::shared_ptr<const Program> program) {
  validate(*program);
  return std::make_shared<AsWritten>(std::move(program));
}

}  // namespace weft::collective
