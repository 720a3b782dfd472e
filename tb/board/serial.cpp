#include "tb/board/serial.hpp"

#include <fmt/format.h>
#include <linux/serial.h>
#include <sys/file.h>
#include <sys/ioctl.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/serial_port.hpp>

namespace weft::board {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

constexpr unsigned kBaud = 2'000'000;

/// An FTDI bridge otherwise holds each short reply for 16 ms. Other devices have no such setting.
void ask_for_low_latency(int descriptor) {
  serial_struct settings{};
  if (ioctl(descriptor, TIOCGSERIAL, &settings) == 0) {
    settings.flags |= ASYNC_LOW_LATENCY;
    ioctl(descriptor, TIOCSSERIAL, &settings);
  }
}

}  // namespace

struct Serial::Port {
  asio::io_context context{1};
  asio::serial_port serial{context};
};

Serial::Serial(const std::string& device) : device_(device), port_(std::make_unique<Port>()) {
  using Options = asio::serial_port;
  try {
    port_->serial.open(device);
    if (flock(port_->serial.native_handle(), LOCK_EX | LOCK_NB) != 0) {
      throw BadInput(fmt::format("{}: another program is using it", device));
    }
    port_->serial.set_option(Options::baud_rate(kBaud));
    port_->serial.set_option(Options::stop_bits(Options::stop_bits::one));
    port_->serial.set_option(Options::flow_control(Options::flow_control::none));
  } catch (const boost::system::system_error& error) {
    const bool is_other = error.code().value() == ENOTTY;
    throw BadInput(fmt::format("{}: {}; allowed: a board's serial device, or weft-board-sim's link",
                               device, is_other ? "not a serial device" : error.code().message()));
  }
  ask_for_low_latency(port_->serial.native_handle());
}

Serial::~Serial() = default;

template <typename Start>
std::size_t Serial::transfer(Start start, Patience patience) {
  error_code failure;
  std::size_t moved = 0;
  start([&](const error_code& error, std::size_t bytes) {
    failure = error;
    moved = bytes;
  });
  port_->context.restart();
  if (port_->context.run_for(patience) == 0) {
    // What came while this program was suspended still counts.
    port_->context.poll();
    port_->serial.cancel();
    port_->context.run();
  }
  if (failure && failure != asio::error::operation_aborted) {
    throw CheckFailed(
        fmt::format("{}: the device is gone; check the cable, and run it again", device_));
  }
  return moved;
}

std::vector<std::uint8_t> Serial::exchange(std::span<const std::uint8_t> bytes, std::size_t count,
                                           Patience patience) {
  std::vector<std::uint8_t> reply(count);
  for (std::span rest(reply); !bytes.empty() || !rest.empty();) {
    const std::size_t moved = transfer(
        [&](auto done) {
          if (bytes.empty()) {
            port_->serial.async_read_some(asio::buffer(rest.data(), rest.size()), done);
          } else {
            port_->serial.async_write_some(asio::buffer(bytes.data(), bytes.size()), done);
          }
        },
        patience);
    if (moved == 0) {
      throw LinkFailed(
          fmt::format("{}: the board has stopped answering, or a byte was lost; check the cable, "
                      "and run it again",
                      device_));
    }
    if (bytes.empty()) {
      rest = rest.subspan(moved);
    } else {
      bytes = bytes.subspan(moved);
    }
  }
  return reply;
}

void Serial::drain(Patience quiet, Patience longest) {
  const auto end = std::chrono::steady_clock::now() + longest;
  std::array<std::uint8_t, 4096> dropped{};
  const auto read = [&](auto done) { port_->serial.async_read_some(asio::buffer(dropped), done); };
  while (transfer(read, quiet) > 0 && std::chrono::steady_clock::now() < end) {
  }
}

}  // namespace weft::board
