// Reads a model's shape from a Hugging Face config.json.
#pragma once

#include "model/core/warnings.hpp"
#include "model/workload/transformer/model.hpp"
#include "sw/formats/inputs.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {

Names built_in_models();

/// Throws `BadInput`, naming the key, for what is missing, out of range or not understood.
workload::Transformer parse_model(const TextFile& file, Warnings& warnings);

/// Takes one of the built-in names, a file, or a folder that holds a config.json.
workload::Transformer read_model(const std::string& name, const Inputs& inputs, Warnings& warnings);

}  // namespace weft::formats
