#include "sw/formats/model_config.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/json.hpp>

#include "model/core/errors.hpp"

namespace weft::formats {
namespace {

namespace js = boost::json;
using Keys = std::initializer_list<std::string_view>;

constexpr std::array<std::string_view, 6> kModelNames{"llama3-8b",    "llama3-70b",  "llama3-405b",
                                                      "mixtral-8x7b", "deepseek-v3", "gpt3-175b"};

/// As their publishers give them. GPT-3's is that of "Language Models are Few-Shot Learners".
constexpr std::array<std::string_view, kModelNames.size()> kModelShapes{
    R"({"hidden_size": 4096, "num_hidden_layers": 32, "num_attention_heads": 32, "num_key_value_heads": 8,
        "intermediate_size": 14336, "vocab_size": 128256, "hidden_act": "silu"})",
    R"({"hidden_size": 8192, "num_hidden_layers": 80, "num_attention_heads": 64, "num_key_value_heads": 8,
        "intermediate_size": 28672, "vocab_size": 128256, "hidden_act": "silu"})",
    R"({"hidden_size": 16384, "num_hidden_layers": 126, "num_attention_heads": 128, "num_key_value_heads": 8,
        "intermediate_size": 53248, "vocab_size": 128256, "hidden_act": "silu"})",
    R"({"hidden_size": 4096, "num_hidden_layers": 32, "num_attention_heads": 32, "num_key_value_heads": 8,
        "intermediate_size": 14336, "vocab_size": 32000, "hidden_act": "silu", "num_local_experts": 8,
        "num_experts_per_tok": 2})",
    R"({"hidden_size": 7168, "num_hidden_layers": 61, "num_attention_heads": 128, "vocab_size": 129280,
        "intermediate_size": 18432, "hidden_act": "silu", "kv_lora_rank": 512, "q_lora_rank": 1536,
        "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128, "n_routed_experts": 256,
        "n_shared_experts": 1, "num_experts_per_tok": 8, "moe_intermediate_size": 2048,
        "first_k_dense_replace": 3})",
    R"({"n_embd": 12288, "n_layer": 96, "n_head": 96, "n_positions": 2048, "vocab_size": 50257})"};

/// A key that holds the first of these belongs to the second.
constexpr auto kForeign = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"mamba", "a state-space layer"},
    {"ssm", "a state-space layer"},
    {"state_size", "a state-space layer"},
    {"d_state", "a state-space layer"},
    {"conv_", "a state-space or convolution layer"},
    {"hybrid", "a mix of layers"},
    {"block_types", "a mix of layers"},
    {"block_configs", "a mix of layers"},
    {"attn_type_list", "a mix of layers"},
    {"linear_", "linear attention"},
    {"lru_", "a recurrent layer"},
    {"index_topk", "sparse attention"},
    {"chunk_size", "chunked attention"},
    {"vision", "a vision encoder"},
    {"audio", "an audio encoder"},
    {"text_config", "a model with several parts"},
    {"encoder", "an encoder"},
    {"type_vocab_size", "an encoder"},
    {"cross_attention", "cross-attention"},
    {"expert", "a kind of mixture of experts"},
    {"moe", "a kind of mixture of experts"},
});

/// These are read, or do not change the shape.
constexpr auto kOfExperts = std::to_array<std::string_view>(
    {"num_local_experts", "num_experts", "n_routed_experts", "num_experts_per_tok",
     "experts_per_token", "moe_intermediate_size", "n_shared_experts",
     "shared_expert_intermediate_size", "moe_layer_freq", "chunk_size_feed_forward"});

/// Starts of a `model_type`. A config leaves out that its embeddings are tied, unless it is of the
/// first kind. Their counts of parameters have been checked, and so have those of the second.
constexpr auto kUntied = std::to_array<std::string_view>(
    {"llama", "mistral", "mixtral", "qwen2", "qwen3", "deepseek", "phi3", "gpt_neox", "gpt_oss"});
constexpr auto kTied = std::to_array<std::string_view>({"gpt2", "gemma"});

constexpr std::uint32_t kMostLayers = 4096;
constexpr std::uint32_t kMostHeads = 4096;
constexpr std::uint32_t kWidest = 1U << 22U;

class ModelConfig {
 public:
  ModelConfig(const TextFile& file, Warnings& warnings) : file_(file), warnings_(warnings) {
    js::parser parser({}, {.allow_comments = true, .allow_trailing_commas = true});
    boost::system::error_code error;
    // Python writes an infinity, which JSON lacks. No shape has one.
    std::string text(file.text());
    for (std::size_t at = 0; (at = text.find("Infinity", at)) != std::string::npos;) {
      text.replace(at, std::string_view("Infinity").size(), "1e100000");
    }
    const std::size_t read = parser.write(text, error);
    js::value whole = error ? js::value() : parser.release();
    if (!whole.is_object()) {
      file.fail_at(error ? read : 0, "this is no JSON object; allowed: a Hugging Face config.json");
    }
    keys_ = std::move(whole.as_object());
  }

  [[nodiscard]] workload::Transformer read() const {
    refuse_foreign_keys();
    const bool is_like_gpt2 = find("n_embd") != nullptr;
    workload::Transformer model{.hidden = required({"hidden_size", "n_embd", "n_embed"}),
                                .vocabulary = required({"vocab_size"})};
    model.sparse.resize(required({"num_hidden_layers", "n_layer"}, kMostLayers));
    model.learned_positions =
        find("rotary_dim") == nullptr ? count({"n_positions"}).value_or(0) : 0;
    const std::string activation = word("hidden_act") + word("hidden_activation");
    model.gated =
        find("rms_norm_eps") != nullptr || activation == "silu" || activation.ends_with("glu");
    model.biased = !model.gated;
    model.tied = truth("tie_word_embeddings").value_or(is_like_gpt2 || !is_of(kUntied));
    const js::value* dropout = find(is_like_gpt2 ? "attn_pdrop" : "attention_dropout");
    model.drops_scores = dropout != nullptr ? *dropout != 0 && *dropout != 0.0 : is_like_gpt2;
    read_attention(model);
    read_experts(model);
    if (std::ranges::count(model.sparse, false) > 0) {
      model.mlp_width = model.gated
                            ? required({"intermediate_size"})
                            : count({"intermediate_size", "n_inner", "ffn_dim", "ffn_hidden_size"})
                                  .value_or(4 * model.hidden);
    }
    if (!is_of(kUntied) && !is_of(kTied)) {
      warnings_.add(
          fmt::format("{}: the model_type {} is new to Weft; by its keys it has {:.4g} billion "
                      "parameters, so check that",
                      file_.name(), shown(word("model_type")), model.parameters() / 1e9));
    }
    return model;
  }

 private:
  /// A null counts as absent.
  [[nodiscard]] const js::value* find(std::string_view key) const {
    const js::value* value = keys_.if_contains(key);
    return value != nullptr && !value->is_null() ? value : nullptr;
  }

  [[noreturn]] void fail(std::string_view key, std::string_view problem) const {
    const std::size_t at = file_.text().find(fmt::format("\"{}\"", key));
    file_.fail_at(at == std::string_view::npos ? 0 : at, problem);
  }
  [[noreturn]] void refuse_value(std::string_view key, std::string_view allowed) const {
    fail(key,
         fmt::format("{} is {}; allowed: {}", key, shown(js::serialize(keys_.at(key))), allowed));
  }

  /// Of the first of these keys that it has.
  [[nodiscard]] std::optional<std::uint32_t> count(Keys keys, std::uint32_t least = 1,
                                                   std::uint32_t most = kWidest) const {
    for (const std::string_view key : keys) {
      if (const js::value* value = find(key)) {
        boost::system::error_code error;
        const auto number = value->to_number<std::uint32_t>(error);
        if (error || number < least || number > most) {
          refuse_value(key, fmt::format("a whole number from {} to {}", least, most));
        }
        return number;
      }
    }
    return std::nullopt;
  }
  [[nodiscard]] std::uint32_t required(Keys keys, std::uint32_t most = kWidest) const {
    if (const std::optional<std::uint32_t> number = count(keys, 1, most)) {
      return *number;
    }
    throw BadInput(
        fmt::format("{}: {} is missing; allowed: the config.json of a decoder-only transformer",
                    file_.name(), fmt::join(keys, " or ")));
  }
  [[nodiscard]] std::optional<bool> truth(std::string_view key) const {
    const js::value* value = find(key);
    if (value != nullptr && !value->is_bool()) {
      refuse_value(key, "true, false");
    }
    return value != nullptr ? std::optional(value->get_bool()) : std::nullopt;
  }
  [[nodiscard]] std::string word(std::string_view key) const {
    const js::value* value = find(key);
    return value != nullptr && value->is_string() ? std::string(value->get_string()) : "";
  }
  [[nodiscard]] js::array list(std::string_view key) const {
    const js::value* value = find(key);
    if (value != nullptr && !value->is_array()) {
      refuse_value(key, "a list");
    }
    return value != nullptr ? value->get_array() : js::array();
  }

  /// A config that names no type is of any.
  [[nodiscard]] bool is_of(Names types) const {
    const std::string type = word("model_type");
    return type.empty() || std::ranges::any_of(types, [&](std::string_view start) {
             return type.starts_with(start);
           });
  }

  void refuse_foreign_keys() const {
    const std::string type = word("model_type");
    for (const auto& [part, what] : kForeign) {
      for (const auto& [key, value] : keys_) {
        if (key.find(part) != js::string_view::npos && !value.is_null() && value != false &&
            value != 0 && std::ranges::count(kOfExperts, std::string_view(key)) == 0) {
          fail(key,
               fmt::format("{}{} is of {}, which Weft does not understand; allowed: a decoder-only "
                           "transformer, dense or with experts",
                           shown(key), type.empty() ? "" : " in this " + shown(type), what));
        }
      }
    }
    if (type.find("mamba") != std::string::npos || type.starts_with("rwkv")) {
      refuse_value("model_type", "a transformer, without state-space or recurrent layers");
    }
    for (const js::value& kind : list("layer_types")) {
      if (kind != "full_attention" && kind != "sliding_attention") {
        fail("layer_types",
             fmt::format("layer_types has {}; allowed: full_attention, sliding_attention",
                         shown(js::serialize(kind))));
      }
    }
  }

  void read_attention(workload::Transformer& model) const {
    model.heads = required({"num_attention_heads", "n_head"}, kMostHeads);
    model.kv_heads = count({"num_key_value_heads", "num_kv_heads"}, 1, model.heads)
                         .value_or(truth("multi_query").value_or(false) ? 1 : model.heads);
    model.kv_rank = count({"kv_lora_rank"}).value_or(0);
    if (model.kv_rank > 0) {
      model.query_rank = count({"q_lora_rank"}, 0).value_or(0);
      model.rotary_width = required({"qk_rope_head_dim"});
      model.key_width = required({"qk_nope_head_dim"}) + model.rotary_width;
    } else if (model.hidden % model.heads == 0) {
      model.key_width = count({"head_dim"}).value_or(model.hidden / model.heads);
    } else {
      model.key_width = required({"head_dim"});
    }
    model.value_width = count({"v_head_dim"}).value_or(model.key_width);

    if (find("sliding_window") == nullptr || !truth("use_sliding_window").value_or(true)) {
      return;
    }
    if (std::ranges::count(list("layer_types"), js::value("full_attention")) > 0 ||
        word("model_type").starts_with("gemma") || find("max_window_layers") != nullptr) {
      warnings_.add(
          fmt::format("{}: only some layers have the sliding_window, and all are timed without it",
                      file_.name()));
    } else {
      model.window = required({"sliding_window"}, 1U << 30U);
    }
  }

  void read_experts(workload::Transformer& model) const {
    model.experts =
        count({"num_local_experts", "num_experts", "n_routed_experts"}, 0, kMostHeads).value_or(0);
    if (model.experts == 0) {
      return;
    }
    model.chosen_experts = required({"num_experts_per_tok", "experts_per_token"}, model.experts);
    model.expert_width = required({"moe_intermediate_size", "intermediate_size"});
    model.shared_width =
        count({"shared_expert_intermediate_size"}, 0)
            .value_or(count({"n_shared_experts"}, 0, 256).value_or(0) * model.expert_width);
    const std::uint32_t first = count({"first_k_dense_replace"}, 0).value_or(0);
    const std::uint32_t every = count({"moe_layer_freq"}).value_or(1);
    const std::uint32_t step = count({"decoder_sparse_step"}).value_or(1);
    const js::array dense = list("mlp_only_layers");
    for (std::uint32_t layer = 0; layer < model.layers(); ++layer) {
      model.sparse[layer] = layer >= first && layer % every == 0 && (layer + 1) % step == 0 &&
                            std::ranges::count(dense, js::value(layer)) == 0;
    }
  }

  const TextFile& file_;
  Warnings& warnings_;
  js::object keys_;
};

}  // namespace

Names built_in_models() { return kModelNames; }

workload::Transformer parse_model(const TextFile& file, Warnings& warnings) {
  return ModelConfig(file, warnings).read();
}

workload::Transformer read_model(const std::string& name, const Inputs& inputs,
                                 Warnings& warnings) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const bool is_built_in = std::ranges::count(kModelNames, folded(name), folded) > 0;
  if (is_built_in ||
      (name.find_first_of("./") == std::string::npos && !fs::exists(name, ignored))) {
    const std::string shape(kModelShapes.at(parse_choice("the model", name, kModelNames)));
    return parse_model(TextFile(name, shape), warnings);
  }
  return parse_model(inputs.text(fs::is_directory(name, ignored) ? fs::path(name) / "config.json"
                                                                 : fs::path(name)),
                     warnings);
}

}  // namespace weft::formats
