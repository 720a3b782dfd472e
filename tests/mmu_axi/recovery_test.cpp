#include <gmock/gmock.h>

#include <string>

#include "tests/mmu_axi/traffic.hpp"
#include "tests/seeds.hpp"

namespace weft::mmu_axi {
namespace {

/// The managers go on offering, and the memories keep what they hold.
void quiesce_and_reset(Rig& rig) {
  rig.mmu().quiesce();
  rig.run(rig.rng.below(3));
  ASSERT_TRUE(rig.memories_are_empty());
  rig.reset();
}

TEST(MmuAxiQuiesce, AResetAfterItIsCleanAtAnyMoment) {
  for (const Size& size : {kSmall, kWide}) {
    Rig rig(size);
    Traffic traffic(rig);
    for (unsigned round = 0; round < 40; ++round) {
      traffic.change_habits();
      traffic.run(1);
      quiesce_and_reset(rig);
    }
    const std::size_t before = rig.scoreboard.outcomes.size();
    traffic.run(2'000);
    traffic.finish();
    EXPECT_TRUE(std::any_of(rig.scoreboard.outcomes.begin() + static_cast<std::ptrdiff_t>(before),
                            rig.scoreboard.outcomes.end(), std::mem_fn(&Outcome::reached_memory)));
  }
}

TEST(MmuAxiQuiesce, TakesNoBurstUntilItIsResumed) {
  Rig rig(kSmall);
  Traffic traffic(rig);
  traffic.run(2'000);
  rig.mmu().quiesce();
  const std::size_t answered = rig.scoreboard.outcomes.size();
  rig.run(300);
  EXPECT_EQ(rig.scoreboard.open(), 0);
  EXPECT_EQ(rig.scoreboard.outcomes.size(), answered);

  rig.mmu().resume();
  traffic.finish();
  EXPECT_GT(rig.scoreboard.outcomes.size(), answered);
  rig.run(3'000);
  EXPECT_TRUE(rig.wires().idle);
}

bool is_in_a_tlb(const Ram& ram) {
  return std::ranges::any_of(
      std::array{".u_l1.", ".u_l2.", ".u_entries.", ".u_walk_caches."},
      [&](const char* part) { return ram.name.find(part) != std::string::npos; });
}

/// Flips one bit in one word, or in each word, and runs on. Returns whether the top reported it.
bool flip_and_recover(Rig& rig, Traffic& traffic, const Ram& ram, bool in_each_word) {
  traffic.change_habits();
  traffic.run(200);
  rig.run(rig.rng.between(1, 150));
  const unsigned only = rig.rng.below(ram.words);
  for (unsigned word = 0; word < ram.words; ++word) {
    if (in_each_word || word == only) {
      ram.flip(word, rig.rng.below(ram.bits));
    }
  }
  if (!is_in_a_tlb(ram)) {
    enable_assertions(false);
    rig.scoreboard.expect_ram_error();
  }

  rig.scoreboard.spoiled = 0;
  try {
    rig.run(200);
    traffic.run(400);
  } catch (const CheckFailed& failure) {
    // The driver gives up on a block that has stopped. The scoreboard must not.
    if (std::string(failure.what()).starts_with("the top broke") || !rig.mmu().has_ram_error()) {
      throw;
    }
  }
  rig.run(100);
  rig.mmu().quiesce();
  const bool reported = rig.mmu().has_ram_error();
  EXPECT_EQ(rig.wires().interrupt, reported);
  EXPECT_TRUE(reported || rig.scoreboard.spoiled == 0);
  quiesce_and_reset(rig);
  rig.scoreboard.invalidated();
  EXPECT_FALSE(rig.mmu().has_ram_error());
  return reported;
}

void flip_each_ram(std::uint64_t seed) {
  Rig rig(kSmall, seed);
  Traffic traffic(rig);
  traffic.most_beats = 16;
  const std::vector<Ram> rams = find_rams();
  ASSERT_GT(rams.size(), 40);
  for (const Ram& ram : rams) {
    SCOPED_TRACE(ram.name);
    bool reported = flip_and_recover(rig, traffic, ram, false);
    // Outside a TLB, go on until a flip lands in a word that is in use. Some are for a few cycles.
    for (unsigned round = 0; is_in_a_tlb(ram) ? round < 3 : !reported && round < 999; ++round) {
      reported |= flip_and_recover(rig, traffic, ram, true);
    }
    EXPECT_NE(reported, is_in_a_tlb(ram));
  }
  traffic.finish();
  ::testing::Test::RecordProperty("rams", static_cast<int>(rams.size()));
}

TEST(MmuAxiParity, AFlippedBitIsAMissInATlbAndElsewhereHarmlessOrReported) {
  for (const std::uint64_t seed : seeds(1)) {
    SCOPED_TRACE(seed);
    flip_each_ram(seed);
  }
}

}  // namespace
}  // namespace weft::mmu_axi
