// The C interface: it checks each argument, and turns each exception into a status and a message.
#include "tb/dpi/weft_dpi.h"

#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <exception>

#include "model/core/errors.hpp"
#include "model/core/limits.hpp"
#include "tb/dpi/blocks.hpp"
#include "tb/dpi/checker.hpp"
#include "tb/mismatch.hpp"

// NOLINTBEGIN(readability-identifier-naming): these are C's names.
struct weft_model {
  weft::dpi::PinModel model;
  weft::dpi::Pins inputs = model.outputs();
};

struct weft_checker {
  weft::dpi::Checker checker;
};
// NOLINTEND(readability-identifier-naming)

namespace weft::dpi {
namespace {

/// Of a fixed size, so that it can also say that memory ran out.
thread_local std::array<char, 2048> last_message;

int fail(const std::exception& error, int status) noexcept {
  std::snprintf(last_message.data(), last_message.size(), "%s", error.what());
  return status;
}

int guarded(const auto& call) noexcept {
  try {
    call();
    return WEFT_OK;
  } catch (const tb::Mismatch& error) {
    return fail(error, WEFT_DIFFERENT);
  } catch (const CheckFailed& error) {
    return fail(error, WEFT_BAD_STIMULUS);
  } catch (const std::exception& error) {
    return fail(error, WEFT_BAD_CALL);
  }
}

template <typename Type>
Type* not_null(Type* pointer, const char* name) {
  if (pointer == nullptr) {
    throw BadInput(fmt::format("{} is null", name));
  }
  return pointer;
}

std::unique_ptr<Block> block_of(const char* block, const char* parameters) {
  return make_block(not_null(block, "block"), not_null(parameters, "parameters"));
}

void check_access(const weft_port& port, bool sets, unsigned element) {
  if ((port.is_input != 0) != sets) {
    throw BadInput(fmt::format("{} is not an {}", port.name, sets ? "input" : "output"));
  }
  if (element >= port.elements) {
    check_range(fmt::format("the element of {}", port.name), element, {0, port.elements - 1});
  }
}

}  // namespace
}  // namespace weft::dpi

using weft::dpi::guarded;
using weft::dpi::not_null;
using weft::dpi::Pin;

const char* weft_error() { return weft::dpi::last_message.data(); }

weft_model* weft_model_new(const char* block, const char* parameters) {
  weft_model* model = nullptr;
  guarded([&] {
    model = new weft_model{weft::dpi::PinModel(weft::dpi::block_of(block, parameters))};
    for (Pin& pin : model->inputs.all()) {
      for (unsigned element = 0; element < pin.port().elements; ++element) {
        pin.set(element, 0);
      }
    }
  });
  return model;
}

void weft_model_free(weft_model* model) { delete model; }

const weft_port* weft_model_port(const weft_model* model, unsigned index) {
  return model != nullptr && index < model->inputs.all().size() ? &model->inputs.all()[index].port()
                                                                : nullptr;
}

int weft_model_set(weft_model* model, const char* port, unsigned element, uint64_t value) {
  return guarded([&] {
    Pin& pin = not_null(model, "model")->inputs[not_null(port, "port")];
    weft::dpi::check_access(pin.port(), true, element);
    const uint64_t most = ~uint64_t{0} >> (64 - pin.port().bits);
    if (value > most) {
      weft::check_range(pin.name_of(element), value, {0, most});
    }
    pin.set(element, value);
  });
}

int weft_model_get(const weft_model* model, const char* port, unsigned element, uint64_t* value) {
  return guarded([&] {
    const Pin& pin = not_null(model, "model")->model.outputs()[not_null(port, "port")];
    weft::dpi::check_access(pin.port(), false, element);
    *not_null(value, "value") = pin.get(element).ones();
  });
}

int weft_model_step(weft_model* model) {
  return guarded([&] { not_null(model, "model")->model.step(model->inputs); });
}

weft_checker* weft_checker_new(const char* block, const char* parameters) {
  weft_checker* checker = nullptr;
  guarded([&] {
    checker = new weft_checker{weft::dpi::Checker(weft::dpi::block_of(block, parameters))};
  });
  return checker;
}

void weft_checker_free(weft_checker* checker) { delete checker; }

int weft_checker_sample(weft_checker* checker, const char* port, unsigned first, unsigned count,
                        const weft_logic* words) {
  return guarded([&] {
    Pin& pin = not_null(checker, "checker")->checker.design()[not_null(port, "port")];
    pin.sample(first, {not_null(words, "words"), count});
  });
}

int weft_checker_step(weft_checker* checker) {
  return guarded([&] { not_null(checker, "checker")->checker.step(); });
}

uint64_t weft_checker_cycles(const weft_checker* checker) {
  return checker != nullptr ? checker->checker.cycles_agreed() : 0;
}
