// The readers of sw/formats.
#include <cstdint>

#include "sw/formats/chakra.hpp"
#include "sw/formats/chakra_groups.hpp"
#include "sw/formats/exact_number.hpp"
#include "sw/formats/flow_file.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/formats/model_config.hpp"
#include "sw/formats/msccl.hpp"
#include "sw/formats/nccl_log.hpp"
#include "sw/formats/quantity.hpp"
#include "sw/formats/translate_files.hpp"
#include "tests/fuzz/targets.hpp"

namespace weft::fuzz {
namespace {

using namespace formats;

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
  Warnings warnings;
  read_chakra(saved("step.0.et", bytes), Inputs(), {}, warnings);
}

void groups(Input bytes) { parse_groups(bytes); }

void msccl(Input bytes) {
  Warnings warnings;
  try {
    read_msccl_for_gpus({"f", bytes}, warnings);
  } catch (const CheckFailed&) {
    return;  // A verdict on a well-formed program.
  }
}

void models(Input bytes) {
  Warnings warnings;
  require(parse_model({"f", bytes}, warnings).parameters() > 0, "the model has no parameters");
}

void nccl(Input bytes) {
  const TextFile file("f", bytes);
  Warnings warnings;
  may_refuse([&] { read_nccl_log(file, {}, warnings); });
  read_nccl_log(file, collective::Collective{}, warnings);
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

}  // namespace

Targets format_targets() {
  return {{"matrix", matrix}, {"tables", tables}, {"chakra", chakra}, {"groups", groups},
          {"msccl", msccl},   {"models", models}, {"nccl", nccl},     {"values", values}};
}

}  // namespace weft::fuzz
