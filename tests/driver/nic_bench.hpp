// The NIC rate limiter's model with a driver, stepped in every cycle.
#pragma once

#include <memory>

#include "model/core/axi_lite_master.hpp"
#include "model/nic/model.hpp"
#include "sw/driver/nic_driver.hpp"

namespace weft::driver {

struct NicBench {
  explicit NicBench(const nic::Config& config, const nic::Clock& clock = {})
      : port(nic::make_model(config, clock)),
        bus(*port, "the NIC rate limiter", Cycles(1U << 16U),
            {.wake = [] {}, .advance = [this] { step(); }}),
        driver(bus) {}

  void step() {
    bus.drive(now);
    port->step(now);
    now += Cycles(1);
  }

  std::unique_ptr<nic::Port> port;
  Cycle now;
  AxiLiteMaster bus;
  NicDriver driver;
};

}  // namespace weft::driver
