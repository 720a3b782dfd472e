#include "model/transport/flow/pipes.hpp"

#include <algorithm>
#include <cmath>

namespace weft::flow {
namespace {

/// F is taken anew this often in a phase.
constexpr double kPiecesInPhase = 16;
/// The least F of the block.
constexpr double kLeastFactor = 1.0 / 4096;
/// Each priority weighs 2 to this power more than the one below, which is nearly strict.
constexpr unsigned kPriorityBits = 7;
constexpr double kHighestPriority = 7;
/// The bytes left at the lowest rank, over those at the highest.
constexpr double kRankedSpan = 128;

double weight_of(unsigned priority) {
  return static_cast<double>(std::uint64_t{1} << kPriorityBits * priority);
}

}  // namespace

void Sender::wake(Picoseconds now) {
  if (active_++ == 0 && terms.mlcc && (sent_ == 0 || now - quiet_since_ > terms.mlcc->gap)) {
    most_ = std::max(sent_, most_ * (1 - terms.mlcc->decay));
    sent_ = 0;
    phase_start_ = now;
  }
}

void Sender::rest(Picoseconds now) {
  --active_;
  quiet_since_ = now;
}

/// The block's rank, in docs/blocks/nic-arithmetic.md.
unsigned Sender::rank(const Ranking& ranking, Picoseconds now, double sent, double most) const {
  const double left = std::abs(most - sent) + most / 16;
  const double overdue = real(now - phase_start_) * ranking.patience / std::max(most, sent);
  const double level = std::log2(ranking.reference / left) + 2 * std::log2(std::max(1.0, overdue));
  return static_cast<unsigned>(std::clamp(level, 0.0, kHighestPriority));
}

Piece Sender::next_piece(Picoseconds now, double left, double share) const {
  if (!terms.mlcc) {
    return {left, weight_of(terms.priority)};
  }
  const Mlcc& mlcc = *terms.mlcc;
  const double most = mlcc.max_bytes ? real(*mlcc.max_bytes) : most_;
  const double all = share * active_;
  // Past the largest phase F stays, but the rank falls with each doubling of the excess.
  double step = left;
  if (sent_ < most) {
    step = std::max(1.0, most / kPiecesInPhase / all);
  } else if (mlcc.ranking) {
    const double least = std::max(most / kPiecesInPhase, mlcc.ranking->reference / kRankedSpan);
    step = std::max(1.0, std::max(least, (sent_ - most) / 2) / all);
  }
  const double bytes = left < 1.5 * step ? left : step;
  const double sent = sent_ + bytes * all / 2;
  const double progress = sent < most ? sent / most : 1;
  const double factor = (mlcc.slope * progress + mlcc.intercept) / (mlcc.shares ? all : 1);
  const unsigned ranked = mlcc.ranking ? rank(*mlcc.ranking, now, sent, most) : 0;
  return {bytes, weight_of(std::max(terms.priority, ranked)) * std::max(kLeastFactor, factor)};
}

void Loads::add(LinkIndex link, double bytes) {
  if (link >= bytes_.size()) {
    bytes_.resize(2 * link + 1);
    listed_.resize(bytes_.size());
  }
  if (!listed_[link]) {
    listed_[link] = true;
    used_.push_back(link);
  }
  bytes_[link] += bytes;
}

std::vector<Use> Loads::take() {
  std::vector<Use> uses;
  uses.reserve(used_.size());
  for (const LinkIndex link : used_) {
    listed_[link] = false;
    // What was added and taken away again may leave a rounding error.
    if (const double share = std::exchange(bytes_[link], 0) / largest_; share > 1e-9) {
      uses.push_back({link, share});
    }
  }
  used_.clear();
  largest_ = 0;
  return uses;
}

void Pipes::send(Route route, Message message, const std::function<Path()>& path) {
  const Key key{route.source, route.destination, route.way, route.entropy};
  if (const auto found = sending_.find(key); found != sending_.end()) {
    pipes_[found->second].messages.push() = std::move(message);
  } else {
    open(std::move(message), path(), key);
  }
}

void Pipes::open(Message message, Path path, std::optional<Key> key) {
  const std::uint32_t number =
      pipes_.add({.sender = path.sender, .host_share = path.host_share, .key = key});
  pipes_[number].messages.push() = std::move(message);
  if (key) {
    sending_[*key] = number;
  }
  if (path.sender != nullptr) {
    path.sender->wake(events_.now());
  }
  solver_.start({std::move(path.uses), path.cap, cut(pipes_[number]),
                 [this, number] { return on_drained(number); }});
}

Piece Pipes::cut(Pipe& pipe) const {
  double& left = pipe.messages.front().bytes;
  const Piece piece = pipe.sender != nullptr
                          ? pipe.sender->next_piece(events_.now(), left, pipe.host_share)
                          : Piece{left};
  left -= piece.bytes;
  pipe.piece = piece.bytes;
  return piece;
}

std::optional<Piece> Pipes::on_drained(std::uint32_t number) {
  Pipe& pipe = pipes_[number];
  if (pipe.sender != nullptr) {
    pipe.sender->count(pipe.piece * pipe.host_share);
  }
  if (pipe.messages.front().bytes <= 0) {
    std::exchange(pipe.messages.front().on_drained, {})();
    pipe.messages.pop();
  }
  if (!pipe.messages.empty()) {
    return cut(pipe);
  }
  if (pipe.sender != nullptr) {
    pipe.sender->rest(events_.now());
  }
  if (pipe.key) {
    sending_.erase(*pipe.key);
  }
  pipes_.take(number);
  return std::nullopt;
}

}  // namespace weft::flow
