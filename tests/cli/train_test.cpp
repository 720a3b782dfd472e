// `weft train`, and models as a pod's jobs.

#include <fmt/format.h>

#include <boost/json.hpp>

#include "model/core/draws.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;
using testing::HasSubstr;

const std::string kTinyStep =
    "weft train examples/tiny_model.json --gpus 16 --gpus-per-rack 4 --batch 16 --sequence 128 ";
const std::string kVastMemory = " --set gpu.memory=1000TB ";

class Train : public Shell {
 protected:
  js::value step(const std::string& flags) const {
    return run_json("weft train " + flags + kVastMemory).at("result");
  }
  static double at(const js::value& result, std::string_view pointer) {
    return result.at_pointer(pointer).to_number<double>();
  }
  double parameters(const std::string& model) const {
    return at(step(model + " --gpus 1 --batch 1 --sequence 16"), "/parameters");
  }
};

TEST_F(Train, ParametersAreThePublishedOnes) {
  for (const auto& [model, published] : {std::pair("llama3-8b", 8.03e9),
                                         {"llama3-70b", 70.55e9},
                                         {"llama3-405b", 405.85e9},
                                         {"mixtral-8x7b", 46.7e9},
                                         {"deepseek-v3", 671e9},
                                         {"gpt3-175b", 175e9}}) {
    EXPECT_NEAR(parameters(model) / published, 1, 0.005) << model;
  }
}

TEST_F(Train, PublishedConfigsAreTheBuiltInModels) {
  const std::filesystem::path folder = test_data("models");
  if (folder.empty()) {
    GTEST_SKIP() << "WEFT_TEST_DATA is not set";
  }
  for (const auto& [file, model] : {std::pair("Meta-Llama-3.1-8B", "llama3-8b"),
                                    {"Meta-Llama-3.1-70B", "llama3-70b"},
                                    {"Meta-Llama-3.1-405B", "llama3-405b"},
                                    {"Mixtral-8x7B-v0.1", "mixtral-8x7b"},
                                    {"DeepSeek-V3", "deepseek-v3"}}) {
    const std::string layout = " --gpus 2 --tp 2 --batch 1 --sequence 512";
    EXPECT_EQ(step(fmt::format("'{}/{}.json'{}", folder.string(), file, layout)),
              step(model + layout))
        << file;
  }
  for (const auto& [file, published] : {std::pair("Qwen3-235B-A22B", 235e9),
                                        {"gpt-22b", 22e9},
                                        {"gpt-530b", 530e9},
                                        {"gpt-1t", 1008e9}}) {
    EXPECT_NEAR(parameters(fmt::format("'{}/{}.json'", folder.string(), file)) / published, 1,
                0.005)
        << file;
  }
}

TEST_F(Train, AFolderAndGpt2sKeysAreRead) {
  ASSERT_EQ(run("mkdir m").status, 0);
  write("m/config.json",
        "\xef\xbb\xbf{\"n_embd\": 768, \"n_layer\": 12, \"n_head\": 12, \"n_inner\": null,\r\n"
        "\"n_positions\": 1024, \"vocab_size\": 50257, \"add_cross_attention\": false}");
  EXPECT_EQ(parameters("m"), 124'439'808);
}

TEST_F(Train, WhatMayMisleadGetsAWarning) {
  write(
      "m.json",
      R"({"model_type": "novel", "hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 10000})");
  for (const auto& [command, warning] : std::vector<std::pair<std::string, std::string>>{
           {"train m.json --gpus 1 --batch 1 --sequence 8",
            "'novel' is new to Weft; by its keys it has 0.00069"},
           {"decode llama3-8b --gpus 1 --batch 1 --machine dgx-a100 --precision fp8",
            "no faster than bf16"},
           {"collective allreduce --machine dgx-h100 --gpus 22", "fills its racks unequally"},
           {"collective allreduce --machine dgx-h100 --warm prefetch",
            "warm.kind has no effect"}}) {
    EXPECT_THAT(run("weft " + command).err, HasSubstr(warning));
  }
}

TEST_F(Train, ASweepShowsTheStep) {
  ASSERT_EQ(run(kTinyStep + "--json >t.json").status, 0);
  EXPECT_THAT(run("weft sweep t.json --vary zero=0,1 --out s").out, HasSubstr("step_ns"));
}

TEST_F(Train, BytesMatchTheirClosedForms) {
  // Llama-3 8B has 32 layers of width 4,096, whose keys and values are 2,048 wide.
  const std::string job = "llama3-8b --gpus 64 --batch 32 --sequence 2048 ";
  const double activation = 2048.0 * 4096 * 2;
  const double weights = 2 * parameters("llama3-8b");
  const js::value tensor = step(job + "--tp 8");
  EXPECT_EQ(at(tensor, "/bytes/tp"), 4 * 32 * 4 * (2 * 7.0 / 8) * activation);
  EXPECT_NEAR(at(tensor, "/bytes/dp"), 2 * 7.0 / 8 * weights / 8, weights / 10'000);
  EXPECT_EQ(at(step(job + "--tp 8 --sequence-parallel"), "/bytes/tp"), at(tensor, "/bytes/tp"));
  EXPECT_EQ(at(step(job + "--tp 8 --recompute full"), "/bytes/tp"), 1.5 * at(tensor, "/bytes/tp"));
  EXPECT_EQ(at(step(job + "--tp 8 --zero 1"), "/bytes/dp"), at(tensor, "/bytes/dp"));
  EXPECT_EQ(at(step(job + "--tp 8 --zero 3"), "/bytes/dp"), 4 * 1.5 * at(tensor, "/bytes/dp"));
  EXPECT_EQ(at(step(job + "--pp 4 --interleave 2"), "/bytes/pp"), 2 * 2 * 7 * activation / 4);
  EXPECT_EQ(at(step(job + "--cp 4"), "/bytes/cp"), 2 * 32 * 3 * (3.0 / 4) * activation / 2);
  EXPECT_EQ(at(step("mixtral-8x7b --gpus 8 --batch 8 --sequence 2048 --ep 8"), "/bytes/ep"),
            32 * 4 * (7.0 / 8) * 2 * activation);
}

TEST_F(Train, TheBubbleMatchesItsClosedForm) {
  // Its ends cost next to nothing, so all stages are equal.
  write("m.json", R"({"n_embd": 8192, "n_layer": 48, "n_head": 64, "vocab_size": 8})");
  for (const auto& [stages, chunks, batches] :
       {std::tuple(4, 1, 4), {8, 1, 24}, {4, 3, 8}, {8, 2, 16}}) {
    const js::value result =
        step(fmt::format("m.json --gpus {0} --pp {0} --interleave {1} --batch {2} --sequence 8192",
                         stages, chunks, batches));
    const double expected = (stages - 1.0) / (chunks * batches);
    EXPECT_NEAR(at(result, "/bubble_ns") / at(result, "/compute_ns"), expected, 0.04 * expected)
        << stages;
  }
}

TEST_F(Train, MemoryIsSixteenBytesAParameterUntilZeroSharesIt) {
  const double count = parameters("llama3-8b");
  const auto state = [&](const char* zero) {
    const js::value result =
        step(fmt::format("llama3-8b --gpus 64 --batch 64 --sequence 16 --zero {}", zero));
    return (at(result, "/memory_bytes") - at(result, "/memory/activations_bytes")) / count;
  };
  EXPECT_NEAR(state("0"), 16, 1e-3);
  EXPECT_NEAR(state("1"), 4 + 12.0 / 64, 1e-3);
  EXPECT_NEAR(state("3"), 16.0 / 64 + 6 * 128256.0 * 4096 / count, 1e-3);
  const js::value whole =
      run_json("weft train llama3-8b --gpus 1 --batch 1 --sequence 16", "does not fit");
  EXPECT_EQ(whole.at_pointer("/result/fits"), false);
}

TEST_F(Train, RandomLayoutsEndAccountForTheirTimeAndReplayInIt) {
  unsigned ran = 0;
  for (std::uint64_t seed = 0; ran < 16; ++seed) {
    Draws draws(seed, 0);
    const auto power = [&](std::uint32_t count) { return 1U << draws.below(count); };
    const std::uint32_t pp = 1 + draws.below(3);
    const std::string where = fmt::format("--machine dgx-h100 --gpus-per-rack {}", 2 * power(3));
    const std::string command = fmt::format(
        "weft train examples/tiny_model.json {} --gpus {} --pp {} --sequence 4096 --tp {} --cp {} "
        "--ep {} "
        "--interleave {} --zero {} --recompute {} --set sequence_parallel={} --batch {} "
        "--chakra-out t{}",
        where, 8 * pp, pp, power(3), power(2), power(3), 1 + draws.below(2), "013"[draws.below(3)],
        draws.below(2) == 0 ? "none" : "full", draws.below(2), 4 * (1 + draws.below(3)), seed);
    const Outcome outcome = run(command + " --json");
    if (outcome.status != 0) {
      ASSERT_THAT(outcome.err, HasSubstr("the nearest layout that works")) << command;
      continue;
    }
    ++ran;
    const js::value result = js::parse(outcome.out).at("result");
    double sum = at(result, "/compute_ns") + at(result, "/bubble_ns");
    for (const auto& [kind, exposed] : result.at("exposed_ns").as_object()) {
      sum += exposed.to_number<double>();
    }
    EXPECT_NEAR(sum, at(result, "/step_ns"), 0.01) << command;
    EXPECT_LE(at(result, "/bubble_ns"), pp > 1 ? sum : 0.01) << command;
    EXPECT_NEAR(at(run_json(fmt::format("weft replay t{} {}", seed, where)), "/result/time_ns"),
                sum, 1e-4 * sum)
        << command;
  }
}

TEST_F(Train, EveryCountOfMicroBatchesEndsWhenInterleaved) {
  for (std::uint32_t batch = 1; batch <= 11; ++batch) {
    EXPECT_GT(at(step(fmt::format(
                     "llama3-8b --gpus 4 --pp 4 --interleave 3 --sequence 64 --batch {}", batch)),
                 "/step_ns"),
              0);
  }
}

TEST_F(Train, PacketsVerifyAStepAndAZoomRunsInLockstep) {
  const std::string command = kTinyStep + "--tp 2 --pp 2 --ep 4 --zero 1";
  EXPECT_THAT(run(command + " --fidelity packet").out,
              testing::ContainsRegex("by comparing the data +yes"));
  if (rtl_is_built("fpga") && nic_rtl_is_built("fpga")) {
    const js::value whole = run_json(
        command + " --zoom ep.dispatch --config fpga --engine lockstep --set nic.clock=200MHz");
    EXPECT_EQ(whole.at_pointer("/result/zoom/verified"), true);
    EXPECT_EQ(whole.at_pointer("/result/zoom/gpus"), 4);
    EXPECT_GT(at(whole, "/run/cycles_compared"), 0);
  }
}

TEST_F(Train, EachHindranceSlowsAStep) {
  const std::string job =
      "mixtral-8x7b --gpus 32 --batch 64 --sequence 4096 --ep 8 --pp 2 --zero 1 ";
  const double plain = at(step(job), "/step_ns");
  ASSERT_EQ(run("for row in 1 2 3 4 5 6 7 8; do echo 9,1,1,1,1,1,1,1; done >m.csv").status, 0);
  for (const char* change : {"--set straggler=1.5", "--set skew=1", "--set routing=m.csv",
                             "--recompute full", "--machine dgx-a100", "--fabric ocs"}) {
    EXPECT_GT(at(step(job + change), "/step_ns"), 1.05 * plain) << change;
  }
  EXPECT_LT(at(step(job + "--precision fp8"), "/step_ns"), plain);
}

TEST_F(Train, CircuitsThatServeAWholeStepAreLitBeforeItWhateverDelta) {
  const std::string job =
      "llama3-8b --gpus 128 --batch 64 --sequence 8192 --tp 8 --pp 4 --zero 1 --fabric ocs "
      "--switches 8 --delta ";
  const js::value slow = step(job + "25ms");
  EXPECT_EQ(at(slow, "/ocs/reconfigurations"), 8);
  EXPECT_EQ(at(slow, "/circuits/dark_ns"), 0);
  EXPECT_EQ(at(step(job + "80ms"), "/step_ns"), at(slow, "/step_ns"));
  const js::value quick = step(job + "1us");
  EXPECT_GT(at(quick, "/ocs/replays"), at(quick, "/ocs/schedules"));
  EXPECT_LT(at(quick, "/step_ns"), at(slow, "/step_ns"));
  EXPECT_LT(at(quick, "/circuits/solver_wait_ns"), 0.01 * at(quick, "/step_ns"));
}

TEST_F(Train, ExpertsKeepTheirCircuitsWhileOneSlowSwitchTurnsForThePipeline) {
  const std::string job =
      "mixtral-8x7b --gpus 32 --gpus-per-rack 2 --batch 64 --sequence 4096 --ep 8 --pp 4 "
      "--fabric ocs --switches 4 --delta 25ms";
  const js::value result = step(job);
  // All four switches are lit once, and after that each schedule turns only the first.
  EXPECT_GT(at(result, "/ocs/plays"), 8);
  EXPECT_LE(at(result, "/ocs/reconfigurations"), 4 + 2 * at(result, "/ocs/plays"));
  EXPECT_LT(at(result, "/circuits/dark_ns"), at(result, "/step_ns"));
}

TEST_F(Train, ASearchRanksLayoutsThatFitAndEachRepeats) {
  const std::string command = "weft train llama3-8b --gpus 16 --batch 32 --sequence 8192";
  const js::value found = run_json(command + " --search").at("result");
  EXPECT_EQ(found.at("step_ns"), found.at_pointer("/layouts/0/step_ns"));
  double before = 0;
  for (const js::value& layout : found.at("layouts").as_array()) {
    EXPECT_GE(at(layout, "/step_ns"), std::exchange(before, at(layout, "/step_ns")));
    std::string settings;
    for (const char* name : {"tp", "pp", "cp", "ep", "interleave", "micro_batch", "zero",
                             "recompute", "sequence_parallel"}) {
      settings += fmt::format(" --set {}={}", name, js::serialize(layout.at(name)));
    }
    EXPECT_EQ(run_json(command + settings).at_pointer("/result/step_ns"), layout.at("step_ns"));
  }
  const js::value kept = run_json(command + " --search --tp 4");
  for (const js::value& layout : kept.at_pointer("/result/layouts").as_array()) {
    EXPECT_EQ(layout.at("tp"), 4);
  }
  expect_settings_repeat(command + " --search --pp 2");
}

TEST_F(Train, AComparisonHasEachFabricsOwnStepAndItsPorts) {
  const std::string command = kTinyStep + "--tp 2 --ep 4";
  const js::value compared = run_json(command + " --compare").at_pointer("/result/compared");
  // Rails: 16 ports to GPUs, and 16 cables between four leaves and the spines.
  for (const auto& [fabric, ports] :
       {std::pair("rail", 48), {"fat-tree", 48}, {"ocs", 16 + 2 * 4 * 2}}) {
    EXPECT_EQ(compared.at(fabric).at("step_ns"),
              run_json(command + " --fabric " + fabric).at_pointer("/result/step_ns"));
    EXPECT_EQ(compared.at(fabric).at("switch_ports"), ports);
  }
}

TEST_F(Train, ALayoutThatDoesNotDivideNamesTheNearestThatDoes) {
  const std::string job = "weft train llama3-70b --gpus 64 --batch 64 --sequence 8192 ";
  for (const auto& [flags, cause, nearest] : std::vector<std::array<std::string, 3>>{
           {"--tp 7 --pp 3", "is 21, which does not divide the 64 GPUs", "--tp 8 --pp 4"},
           {"--tp 8 --ep 2", "the model has no experts", "--tp 8 --ep 1"},
           {"--pp 16 --interleave 8", "the model has 80 layers", "--pp 16 --interleave 5"},
           {"--tp 2 --micro-batch 4", "not a multiple of 128", "--tp 2 --micro-batch 2"},
           {"--interleave 2", "there is one stage", "--interleave 1"}}) {
    expect_refusal(job + flags, cause);
    expect_refusal(job + flags, "the nearest layout that works is " + nearest + "\n");
    EXPECT_EQ(run(job + nearest).status, 0);
  }
}

TEST_F(Train, WhatCannotRunGetsOneErrorAndLeavesNothing) {
  const std::string layout = " --gpus 8 --batch 8 --sequence 128";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"{\"hidden_size\": 8,\n\"mamba_d_state\": 16, \"limit\": Infinity}",
            "m.json:2: 'mamba_d_state' is of a state-space layer"},
           {R"({"layer_types": ["linear_attention"]})", "linear_attention"},
           {R"({"moe_k": 2})", "a kind of mixture of experts"},
           {R"({"hidden_size": 8})", "vocab_size is missing"},
           {R"({"hidden_size": "wide"})", "hidden_size is '\"wide\"'; allowed: a whole number"},
           {"{\n\"hidden_size\" 8}", "m.json:2: this is no JSON object"}}) {
    write("m.json", text);
    expect_refusal("weft train m.json" + layout, message);
  }
  expect_refusal("weft train lama3-8b" + layout, "did you mean 'llama3-8b'");
  expect_refusal("weft train llama3-405b --search" + layout, "no layout fits");
  expect_refusal("weft train llama3-8b --zero 2" + layout, "allowed: 0, 1, 3");
  expect_refusal("weft train llama3-8b --gpus 8 --tp 8 --batch 1000000 --sequence 128",
                 "lower the batch");
  expect_refusal("weft train llama3-8b --gpus 2048 --batch 2048 --sequence 128 --chakra-out t",
                 "1024 GPUs");
  expect_refusal(kTinyStep + "--ep 4 --set skew=1 --chakra-out t", "balanced routing");
  EXPECT_THAT(files(), testing::ElementsAre("m.json"));
}

TEST_F(Train, AJobAloneInAPodTakesTheStepOfTrainAndThenItsCheckpoint) {
  const double alone =
      at(step("llama3-8b --gpus 16 --batch 16 --sequence 2048 --tp 2 --pp 2"), "/step_ns");
  const js::value job = run_json(
                            "weft pod --set job.a.model=llama3-8b --set job.a.gpus=16 --set "
                            "job.a.batch=16 --set job.a.sequence=2048 "
                            "--set job.a.tp=2 --set job.a.pp=2 --set job.a.checkpoint_size=1GB "
                            "--set job.a.checkpoint_every=3")
                            .at_pointer("/result/jobs/0");
  EXPECT_NEAR(at(job, "/iteration_ns/1"), alone, 1);
  EXPECT_NEAR(at(job, "/iteration_ns/2") - alone, 16 / 50.0 * 1e9, 1e5);
  EXPECT_EQ(job.at("slowdown"), 1);
}

TEST_F(Train, JobsSlowEachOtherOnlyWhereTheyShareLinks) {
  const auto slowdown = [&](const std::string& flags) {
    return at(run_json("weft run examples/models.toml " + flags), "/result/jobs/0/slowdown");
  };
  EXPECT_GT(slowdown(""), 1.1);
  EXPECT_NEAR(slowdown("--set network.oversubscription=1"), 1, 1e-4);
  EXPECT_NEAR(slowdown("--set job.experts.start=100s"), 1, 1e-4);
  expect_refusal("weft run examples/models.toml --racks 7",
                 "job.dense.gpus is 32, and at 4 in each its racks have room for 28");
  expect_refusal("weft run examples/models.toml --set job.dense.tp=3",
                 "job dense: tp times pp times cp is 3");
  expect_refusal("weft pod --set job.a.tp=2", "job.a.tp has no effect without job.a.model");
}

class Decode : public Train {
 protected:
  /// What translation adds to the first token, and to the last.
  std::pair<double, double> costs(const std::string& flags) const {
    const js::value result = run_json(
                                 "weft decode examples/tiny_model.json --gpus 4 --ep 4 --batch 256 "
                                 "--tokens 5 --set tables.page_size=4KiB " +
                                 flags)
                                 .at("result");
    return {at(result, "/token_ns/0") - at(result, "/ideal_token_ns/0"),
            at(result, "/token_ns/4") - at(result, "/ideal_token_ns/4")};
  }
};

TEST_F(Decode, ReusedBuffersLeaveOnlyTheHitsOfEachCall) {
  const auto [first, last] = costs("--set mmu.l1_entries=128");
  EXPECT_NEAR(last, 8 * 51, 16);  // Four layers each dispatch and combine.
  EXPECT_GT(first, last + 1000);
}

TEST_F(Decode, TlbsBuffersTenantsAndWarmUpsAllShow) {
  const double plain = costs("").second;
  const std::string small = "--set mmu.l1_entries=2 --set mmu.l2_entries=8 ";
  const double thrashing = costs(small).second;
  EXPECT_GT(thrashing, 2 * plain);
  EXPECT_GT(costs("--set tenants.pages=4096").second, 1.5 * plain);
  EXPECT_GT(costs("--set mmu.l1_entries=2 --set mmu.l2_entries=128 --set buffers.pool=8").second,
            1.5 * costs("--set mmu.l1_entries=2 --set mmu.l2_entries=128").second);
  const std::string many = "--set mmu.l1_entries=2 --set mmu.l2_entries=32 --set buffers.pool=8 ";
  for (const char* kind : {"pretranslate", "prefetch"}) {
    EXPECT_LT(costs(many + "--set warm.pages=8 --warm " + kind).second, costs(many).second / 2)
        << kind;
    EXPECT_LT(costs(fmt::format("--warm {} --set warm.pages=8", kind)).first, costs("").first / 2)
        << kind;
  }
}

TEST_F(Decode, OneGpusBlockIsNearThePacketsOfAll) {
  for (const char* tlbs : {"", "--set mmu.l1_entries=2 --set mmu.l2_entries=8 "}) {
    const auto [first, last] = costs(std::string(tlbs) + "--fidelity packet");
    EXPECT_NEAR(costs(tlbs).first, first, 0.25 * first) << tlbs;
    EXPECT_NEAR(costs(tlbs).second, last, 0.25 * last) << tlbs;
  }
}

TEST_F(Decode, TheRtlGivesTheSameTokens) {
  if (!rtl_is_built("fpga")) {
    GTEST_SKIP() << "the fpga RTL was not built";
  }
  const std::string command =
      "weft decode examples/tiny_model.json --gpus 4 --tp 2 --ep 4 --batch 7 --config fpga";
  EXPECT_EQ(run_json(command + " --engine lockstep").at("result"), run_json(command).at("result"));
  expect_settings_repeat(command);
}

TEST_F(Train, TheBestIntervalIsInTheUnitOfItsTimes) {
  const std::string command = "weft checkpoint --write 1min --mtbf 24h --restart 10min --plan";
  EXPECT_NEAR(at(run_json(command), "/result/best_interval"), 3180, 1);
  expect_settings_repeat(command + " --jobs 8 --compute 1h");
  expect_refusal("weft checkpoint --write 1 --mtbf 24h --plan", "a unit on every time");
  expect_refusal("weft checkpoint --write 1 --mtbf 0 --plan", "a time above 0");
  expect_refusal("weft checkpoint --write 1 --mtbf 9", "allowed with it: --plan");
  expect_refusal(command + " --jitter 1s", "jitter has no effect");
}

}  // namespace
}  // namespace weft::cli
