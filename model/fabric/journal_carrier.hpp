// Passes transfers on, and writes each into a journal, from its sending to its landing.
#pragma once

#include <string>
#include <utility>

#include "model/core/event_queue.hpp"
#include "model/core/journal.hpp"
#include "model/fabric/carrier.hpp"

namespace weft::fabric {

class JournalCarrier final : public Carrier {
 public:
  /// With no journal it only passes them on.
  JournalCarrier(Carrier& inner, const EventQueue& events, Journal* journal)
      : inner_(inner), events_(events), journal_(journal) {}

  void send(Transfer transfer) override {
    if (journal_ != nullptr) {
      transfer.on_landed = [this, route = transfer.route, size = transfer.size,
                            sent = events_.now(), landed = std::move(transfer.on_landed)] {
        journal_->add(
            {"GPU", route.destination}, "receiving", sent, events_.now(),
            std::to_string(size.value()) + " bytes from GPU " + std::to_string(route.source));
        landed();
      };
    }
    inner_.send(std::move(transfer));
  }

 private:
  Carrier& inner_;
  const EventQueue& events_;
  Journal* journal_;
};

}  // namespace weft::fabric
