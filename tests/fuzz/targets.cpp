// For libFuzzer: gives its input to the reader that WEFT_FUZZ_TARGET names. A reader may refuse it
// with one line of `BadInput`. All else is a finding, and so is a value that does not write and
// read back.
#include <cstdint>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>

#include "model/core/errors.hpp"
#include "sw/formats/chakra.hpp"
#include "sw/formats/chakra_groups.hpp"
#include "sw/formats/entries.hpp"
#include "sw/formats/exact_number.hpp"
#include "sw/formats/flow_file.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/formats/model_config.hpp"
#include "sw/formats/msccl.hpp"
#include "sw/formats/nccl_log.hpp"
#include "sw/formats/quantity.hpp"
#include "sw/formats/translate_files.hpp"

namespace weft::formats {
namespace {

using Input = const std::string&;

void require(bool holds, const std::string& what) {
  if (!holds) {
    throw std::logic_error(what);
  }
}

void may_refuse(const auto& read) {
  try {
    read();
  } catch (const BadInput& error) {
    const std::string message = error.what();
    require(!message.empty() && message.size() < 2000 && message.find('\n') == std::string::npos,
            message);
  }
}

/// What Weft wrote itself may not be refused.
void require_read_back(const auto& is_same) {
  try {
    require(is_same(), "it reads back as another value");
  } catch (const BadInput& error) {
    require(false, error.what());
  }
}

void matrix(Input bytes) {
  Warnings warnings;
  const ocs::Demand demand = parse_matrix("f", bytes, warnings);
  require_read_back([&] { return parse_matrix("f", to_csv(demand), warnings) == demand; });
}

void tables(Input bytes) {
  const TextFile file("f", bytes);
  Warnings warnings;
  may_refuse([&] { read_flows(file, 64, warnings); });
  may_refuse([&] { read_requests(file, warnings); });
  read_memory(file, warnings);
}

void chakra(Input bytes) {
  may_refuse([&] { parse_groups(bytes); });
  TraceReading reading;
  parse_chakra("f", 0, bytes, reading);
}

void msccl(Input bytes) {
  Warnings warnings;
  try {
    read_msccl_for_gpus({"f", bytes}, warnings);
  } catch (const CheckFailed&) {
    return;  // A verdict on a well-formed program.
  }
}

void scenario(Input bytes) {
  const TextFile file("f", bytes, Punctuation::kKept);
  may_refuse([&] { read_json(file, {}); });
  read_toml(file);
}

void models(Input bytes) {
  const TextFile file("f", bytes);
  Warnings warnings;
  may_refuse([&] { read_nccl_log(file, {}, warnings); });
  require(parse_model(file, warnings).parameters() > 0, "the model has no parameters");
}

void values(Input text) {
  for (const Dimension dimension :
       {Dimension::kSize, Dimension::kTime, Dimension::kRate, Dimension::kFrequency}) {
    may_refuse([&] {
      const std::uint64_t value = parse_quantity("v", text, dimension);
      require_read_back([&] {
        return parse_quantity("v", format_quantity(value, dimension), dimension) == value;
      });
    });
  }
  may_refuse([&] { parse_real("v", text, -1e300, 1e300); });
  may_refuse([&] { parse_word("v", text, 64); });
  may_refuse([&] { parse_function("v", text, 4); });
  const ExactTime time = parse_exact_time("v", text);
  require_read_back(
      [&] { return parse_exact_time("v", format_exact_time(time)).value == time.value; });
}

void (*chosen_target())(Input) {
  const std::map<std::string, void (*)(Input)> targets{
      {"matrix", matrix}, {"tables", tables}, {"chakra", chakra}, {"scenario", scenario},
      {"values", values}, {"msccl", msccl},   {"models", models}};
  const char* name = std::getenv("WEFT_FUZZ_TARGET");
  return targets.at(name == nullptr ? "" : name);
}

}  // namespace
}  // namespace weft::formats

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target = weft::formats::chosen_target();
  weft::formats::may_refuse([&] { target(std::string(data, data + size)); });
  return 0;
}
