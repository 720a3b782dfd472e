#include "model/collective/symbols.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "model/core/errors.hpp"

namespace weft::collective {
namespace {

using Kind = Symbol::Kind;

/// An output chunk must be this chunk of the vector, summed over these ranks.
struct Wanted {
  std::uint32_t chunk;
  std::uint32_t first_rank;
  std::uint32_t ranks;
};

Wanted wanted(const Shape& shape, std::uint32_t rank, std::uint32_t chunk) {
  const std::uint32_t part = shape.chunks / shape.ranks;
  switch (shape.collective) {
    case Collective::kAllToAll:
      return {rank * part + chunk % part, chunk / part, 1};
    case Collective::kAllGather:
      return {chunk, chunk / part, 1};
    case Collective::kReduceScatter:
      return {rank * part + chunk, 0, shape.contributors()};
    case Collective::kAllReduce:
      break;
  }
  return {chunk, 0, shape.contributors()};
}

}  // namespace

Symbols::Symbols(const Program& program) : program_(program) {
  const Shape& shape = program.shape();
  cells_.resize(shape.chunks_in_all());
  for (std::uint32_t rank = 0; rank < shape.ranks; ++rank) {
    runs_.push_back({static_cast<std::uint16_t>(rank), static_cast<std::uint16_t>(rank + 1)});
    set_starts_.push_back(runs_.size());
    for (std::uint32_t n = 0; n < shape.chunks_in(Buffer::kInput); ++n) {
      cells_[shape.number(rank, {Buffer::kInput}, n)].value = {Kind::kSum,
                                                               shape.input_start(rank) + n, rank};
    }
  }
}

Symbol Symbols::read(StepId reader, Chunks chunks, std::uint32_t n) {
  const Symbol value = cells_[program_.shape().number(reader.rank, chunks, n)].value;
  return value.kind == Kind::kUnwritten ? spoil({Mistake::Kind::kReadUnwritten, reader}) : value;
}

void Symbols::write(StepId writer, std::uint32_t rank, Chunks chunks, std::uint32_t n,
                    Symbol value) {
  cells_[program_.shape().number(rank, chunks, n)] = {value, writer};
}

Symbol Symbols::add(StepId adder, Symbol a, Symbol b) {
  if (a.kind != Kind::kSum || b.kind != Kind::kSum) {
    return a.kind != Kind::kSum ? a : b;
  }
  if (a.chunk != b.chunk) {
    return spoil({Mistake::Kind::kMixed, adder, a, b});
  }
  if (last_union_ && last_union_->a == a.detail && last_union_->b == b.detail) {
    return {Kind::kSum, a.chunk, last_union_->both};
  }
  std::vector<Run> merged;
  std::ranges::merge(ranks_of(a), ranks_of(b), std::back_inserter(merged), {}, &Run::first,
                     &Run::first);
  if (std::ranges::adjacent_find(merged, [](Run x, Run y) { return x.end > y.first; }) !=
      merged.end()) {
    return spoil({Mistake::Kind::kTwice, adder, a, b});
  }
  for (const Run run : merged) {
    if (runs_.size() > set_starts_.back() && runs_.back().end == run.first) {
      runs_.back().end = run.end;
    } else {
      runs_.push_back(run);
    }
  }
  set_starts_.push_back(runs_.size());
  last_union_ = {a.detail, b.detail, static_cast<std::uint32_t>(set_starts_.size() - 2)};
  return {Kind::kSum, a.chunk, last_union_->both};
}

void Symbols::check_outputs() const {
  const Shape& shape = program_.shape();
  for (std::uint32_t rank = 0; !shape.custom && rank < shape.recipients(); ++rank) {
    for (std::uint32_t chunk = 0; chunk < shape.chunks_in(Buffer::kOutput); ++chunk) {
      check_output(rank, chunk);
    }
  }
}

void Symbols::check_output(std::uint32_t rank, std::uint32_t chunk) const {
  const auto& [value, writer] = cells_[program_.shape().number(rank, {Buffer::kOutput}, chunk)];
  const Wanted want = wanted(program_.shape(), rank, chunk);
  const Run all{static_cast<std::uint16_t>(want.first_rank),
                static_cast<std::uint16_t>(want.first_rank + want.ranks)};
  if (value.kind == Kind::kSum && value.chunk == want.chunk && ranks_of(value).size() == 1 &&
      ranks_of(value)[0].first == all.first && ranks_of(value)[0].end == all.end) {
    return;
  }

  const std::string output = fmt::format("output chunk {} of rank {}", chunk, rank);
  if (value.kind == Kind::kSpoiled) {
    throw CheckFailed(fmt::format("{}, which spoils {}", explain(mistakes_[value.detail]), output));
  }
  const std::string should = describe(want.chunk, {&all, 1});
  if (!writer) {
    throw CheckFailed(
        fmt::format("{}: no step writes {}, which must hold {}", program_.name(), output, should));
  }
  throw CheckFailed(fmt::format("{}: leaves {} in {}, which must hold {}", program_.origin(*writer),
                                describe(value.chunk, ranks_of(value)), output, should));
}

std::span<const Symbols::Run> Symbols::ranks_of(Symbol sum) const {
  const std::size_t start = set_starts_[sum.detail];
  return std::span(runs_).subspan(start, set_starts_[sum.detail + 1] - start);
}

Symbol Symbols::spoil(const Mistake& mistake) {
  mistakes_.push_back(mistake);
  return {Kind::kSpoiled, 0, static_cast<std::uint32_t>(mistakes_.size() - 1)};
}

std::string Symbols::explain(const Mistake& mistake) const {
  const std::string origin = program_.origin(mistake.step);
  if (mistake.kind == Mistake::Kind::kReadUnwritten) {
    return origin + ": reads a chunk that nothing has written yet";
  }
  return fmt::format(
      "{}: adds {} to {} and so {}", origin, describe(mistake.b.chunk, ranks_of(mistake.b)),
      describe(mistake.a.chunk, ranks_of(mistake.a)),
      mistake.kind == Mistake::Kind::kMixed ? "mixes two chunks" : "counts a contribution twice");
}

std::string Symbols::describe(std::uint32_t chunk, std::span<const Run> ranks) {
  if (ranks.size() == 1 && ranks[0].end - ranks[0].first == 1) {
    return fmt::format("chunk {} of rank {}", chunk, ranks[0].first);
  }
  std::vector<std::string> runs;
  for (const Run run : ranks) {
    runs.push_back(run.end - run.first == 1 ? fmt::format("{}", run.first)
                                            : fmt::format("{}-{}", run.first, run.end - 1));
  }
  return fmt::format("chunk {} summed over ranks {}", chunk, fmt::join(runs, ","));
}

}  // namespace weft::collective
