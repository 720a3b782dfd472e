#include "model/transport/flow/pipes.hpp"

#include <algorithm>

namespace weft::flow {
namespace {

/// F is taken anew this often in a phase.
constexpr double kPiecesInPhase = 16;
/// The least F of the block.
constexpr double kLeastFactor = 1.0 / 4096;
/// Each priority weighs 2 to this power more than the one below, which is nearly strict.
constexpr unsigned kPriorityBits = 7;

}  // namespace

void Sender::wake(Picoseconds now) {
  if (active_++ == 0 && terms.mlcc && now - quiet_since_ > terms.mlcc->gap) {
    most_ = std::max(sent_, most_ * (1 - terms.mlcc->decay));
    sent_ = 0;
  }
}

void Sender::rest(Picoseconds now) {
  --active_;
  quiet_since_ = now;
}

Piece Sender::next_piece(double left, double share) const {
  const auto rank = static_cast<double>(std::uint64_t{1} << kPriorityBits * terms.priority);
  if (!terms.mlcc) {
    return {left, rank};
  }
  const auto& [slope, intercept, max_bytes, gap, decay] = *terms.mlcc;
  const double most = max_bytes ? real(*max_bytes) : most_;
  double bytes = left;
  double progress = 1;
  if (sent_ < most) {
    const double all = share * active_;
    const double step = std::max(1.0, most / kPiecesInPhase / all);
    bytes = left < 1.5 * step ? left : step;
    progress = std::min(1.0, (sent_ + bytes * all / 2) / most);
  }
  return {bytes, rank * std::max(kLeastFactor, slope * progress + intercept)};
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

Piece Pipes::cut(Pipe& pipe) {
  double& left = pipe.messages.front().bytes;
  const Piece piece =
      pipe.sender != nullptr ? pipe.sender->next_piece(left, pipe.host_share) : Piece{left};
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
