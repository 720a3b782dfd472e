#include <gmock/gmock.h>

#include <array>

#include "tb/random/nic_random.hpp"
#include "tests/dpi/rig.hpp"

namespace weft::dpi_test {
namespace {

using testing::HasSubstr;

TEST(DpiModel, TheLinkMmuAtItsPinsIsTheGoldenModel) {
  EXPECT_NO_THROW(run_both("weft_mmu", "tiny", 1, 40'000));
  EXPECT_NO_THROW(run_both("weft_mmu", "paper", 2, 5'000));
}

TEST(DpiModel, TheNicWithOnlyItsTimePinIsTheGoldenModel) {
  bool time_stood_still = false;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    EXPECT_NO_THROW(run_both("weft_nic", seed == 1 ? "fpga" : "tiny", seed, 40'000)) << seed;
    time_stood_still = time_stood_still || tb::random_nic_clock(seed).period < Picoseconds(1000);
  }
  EXPECT_TRUE(time_stood_still);
}

TEST(DpiModel, TheOcsSchedulerAtItsPinsIsTheGoldenModel) {
  EXPECT_NO_THROW(run_both("weft_ocs", "tiny", 1, 40'000));
  EXPECT_NO_THROW(run_both("weft_ocs", "fpga", 2, 3'000));
}

TEST(DpiModel, AParameterOverridesTheConfiguration) {
  const Model model = new_model("weft_mmu", " tiny\nStations=32 ");
  EXPECT_STREQ(weft_model_port(model.get(), 1)->name, "request_valid_i");
  EXPECT_EQ(weft_model_port(model.get(), 1)->elements, 32);
}

TEST(DpiModel, SaysWhatIsWrongWithABlockOrItsParameters) {
  for (const auto& [block, parameters, message] : std::vector<std::array<const char*, 3>>{
           {"mmu", "tiny", "there is no block 'mmu'; allowed: weft_mmu, weft_nic, weft_ocs"},
           {nullptr, "tiny", "block is null"},
           {"weft_nic", nullptr, "parameters is null"},
           {"weft_nic", "", "Flows is missing"},
           {"weft_nic", "Flows=4 Protocols=1", "Jobs is missing"},
           {"weft_nic", "huge", "there is no configuration 'huge'; allowed: tiny, fpga"},
           {"weft_nic", "Jobs=1 tiny", "found 'tiny'; allowed: NAME=NUMBER, for Flows, Jobs"},
           {"weft_nic", "tiny Flow=3", "found 'Flow=3'"},
           {"weft_nic", "tiny Flows=1", "Flows is '1'; allowed: 2 to 65536"},
           {"weft_nic", "tiny Flows=", "Flows is ''"},
           {"weft_nic", "tiny Flows=4k", "Flows is '4k'"},
           {"weft_nic", "tiny Flows=4294967300", "Flows is '4294967300'"},
           {"weft_nic", "tiny Jobs=4", "nic.jobs is 4; allowed: 1 to 3"},
       }) {
    EXPECT_EQ(weft_model_new(block, parameters), nullptr);
    EXPECT_THAT(weft_error(), HasSubstr(message));
    EXPECT_EQ(weft_checker_new(block, parameters), nullptr);
  }
}

TEST(DpiModel, RefusesEachBadCallWithItsReason) {
  const Model owner = new_model("weft_mmu", "tiny");
  weft_model* const model = owner.get();
  const auto refusal = [](int status) { return status == WEFT_BAD_CALL ? weft_error() : "taken"; };
  std::uint64_t value = 0;
  EXPECT_THAT(refusal(weft_model_set(model, "clk_i", 0, 0)),
              testing::MatchesRegex("there is no port 'clk_i'; allowed: rst_i, .*, idle_o"));
  EXPECT_STREQ(refusal(weft_model_set(model, "idle_o", 0, 0)), "idle_o is not an input");
  EXPECT_STREQ(refusal(weft_model_get(model, "rst_i", 0, &value)), "rst_i is not an output");
  EXPECT_STREQ(refusal(weft_model_set(model, "request_tag_i", 2, 0)),
               "the element of request_tag_i is 2; allowed: 0 to 1");
  EXPECT_STREQ(refusal(weft_model_set(model, "request_tag_i", 1, 2048)),
               "request_tag_i[1] is 2048; allowed: 0 to 2047");
  EXPECT_STREQ(refusal(weft_model_set(model, nullptr, 0, 0)), "port is null");
  EXPECT_STREQ(refusal(weft_model_get(model, "idle_o", 0, nullptr)), "value is null");
  EXPECT_STREQ(refusal(weft_model_step(nullptr)), "model is null");
  EXPECT_STREQ(refusal(weft_checker_step(nullptr)), "checker is null");
  EXPECT_EQ(weft_model_port(nullptr, 0), nullptr);
  EXPECT_EQ(weft_model_step(model), WEFT_OK);
}

TEST(DpiModel, AfterABrokenContractOnlyAResetGoesOn) {
  const Model owner = new_model("weft_mmu", "tiny");
  weft_model* const model = owner.get();
  weft_model_set(model, "table_rvalid_i", 0, 1);
  EXPECT_EQ(weft_model_step(model), WEFT_BAD_STIMULUS);
  EXPECT_THAT(weft_error(), HasSubstr("cycle 0: a table reply has ID 0, but no read"));

  weft_model_set(model, "table_rvalid_i", 0, 0);
  EXPECT_EQ(weft_model_step(model), WEFT_BAD_STIMULUS);
  for (const std::uint64_t reset : {1, 0}) {
    weft_model_set(model, "rst_i", 0, reset);
    EXPECT_EQ(weft_model_step(model), WEFT_OK);
  }
}

}  // namespace
}  // namespace weft::dpi_test
