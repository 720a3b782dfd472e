#include "sw/formats/quantity.hpp"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "sw/formats/names.hpp"
#include "tests/refusal.hpp"

namespace weft::formats {
namespace {

using testing::HasSubstr;
using Spellings = std::initializer_list<std::string_view>;

void expect_all(Dimension dimension, std::uint64_t value, Spellings spellings) {
  for (const std::string_view text : spellings) {
    EXPECT_EQ(parse_quantity("x", text, dimension), value) << text;
  }
}

void expect_refused(Dimension dimension, const std::string& cause, Spellings spellings) {
  for (const std::string_view text : spellings) {
    EXPECT_THAT(refusal([&] { parse_quantity("x", text, dimension); }), HasSubstr(cause)) << text;
  }
}

TEST(Quantity, ReadsSizesInEverySpelling) {
  expect_all(Dimension::kSize, 1048576,
             {"1MiB", "1 MiB", "1mib", "1Mi", "1024KiB", "1048576", "1,048,576", "1 048 576 bytes",
              "1_048_576", "0x100000", "1.048576e6", "1.048576MB", "1 mebibyte", " +1.0 MiB ",
              "1\u00a0MiB", "１ＭｉＢ"});
  expect_all(Dimension::kSize, 1500000,
             {"1.5MB", "1.5mb", "1,5 MB", "1500kB", "1500KB", "1.5 megabytes"});
  expect_all(Dimension::kSize, 68719476736, {"64GiB", "0.0625TiB"});
}

TEST(Quantity, ReadsTimesRatesAndFrequencies) {
  expect_all(Dimension::kTime, 10'000'000,
             {"10us", "10µs", "10μs", "10 usec", "1e-5s", "0.01ms", "10000 NS", "10 microseconds"});
  expect_all(Dimension::kRate, 400'000'000'000,
             {"400Gbps", "400 Gb/s", "400gbps", "400gb/s", "50gB/s", "400Gbit/s", "50GB/s",
              "50GBps", "0.4Tbps", "4e11bps", "50 gigabytes per second"});
  expect_all(Dimension::kFrequency, 250'000'000, {"250MHz", "0.25 GHz", "250mhz"});
}

TEST(Quantity, RefusesATimeOrRateWithoutAUnit) {
  expect_refused(Dimension::kTime, "with its unit", {"10", "0", "10MB"});
  expect_refused(Dimension::kRate, "with its unit", {"400", "400G", "400Gb", "10ps"});
}

TEST(Quantity, NeverRoundsClampsOrWraps) {
  expect_refused(
      Dimension::kSize, "a whole number of bytes",
      {"-1", "−1MiB", "nan", "inf", "", "MiB", "1.5", "0.1MiB", "1e30", "1e-30", "1e99999",
       "18446744073709551616", "16777216TiB", "1 2", "1..0", "1MiB2", "1-", "0x10MB"});
  expect_refused(Dimension::kTime, "in whole ps", {"0.1ps", "1e9s"});
}

TEST(Quantity, NamesTheCauseOfAnAmbiguity) {
  expect_refused(Dimension::kSize, "1000 or of 1024", {"1M", "4k"});
  expect_refused(Dimension::kSize, "bits or bytes", {"1Mb", "1Mib"});
  expect_refused(Dimension::kRate, "bits or bytes", {"400GBPS"});
  expect_refused(Dimension::kSize, "decimals or thousands", {"1,500MB"});
}

TEST(Quantity, ReadsBackWhatItFormats) {
  EXPECT_EQ(format_quantity(5'000'000, Dimension::kTime), "5us");
  EXPECT_EQ(format_quantity(2U << 20U, Dimension::kSize), "2MiB");
  std::seed_seq seed{1};
  std::mt19937_64 random(seed);
  for (int i = 0; i < 4000; ++i) {
    const auto dimension = static_cast<Dimension>(i % 4);
    std::uint64_t value = random() % 5000;
    for (std::uint64_t scale = random() % 6; scale > 0; --scale) {
      value *= dimension == Dimension::kSize ? 1024 : 1000;
    }
    ASSERT_EQ(parse_quantity("x", format_quantity(value, dimension), dimension), value);
  }
}

TEST(Number, TakesTheMeaningOfAMarkFromTheTable) {
  EXPECT_EQ(parse_count("x", "4,000", 0, 9999, Notation::kDecimalPoint), 4000);
  EXPECT_EQ(parse_count("x", "4,000", 0, 9999, Notation::kDecimalComma), 4);
  EXPECT_EQ(parse_count("x", "4.000,0", 0, 9999, Notation::kDecimalComma), 4000);
  EXPECT_THAT(refusal([] { parse_count("x", "4.000", 0, 9999, Notation::kDecimalComma); }),
              HasSubstr("decimals or thousands"));
}

TEST(Number, KeepsEveryDigitOfAWord) {
  EXPECT_EQ(parse_word("x", "18446744073709551615", 64), ~std::uint64_t{0});
  EXPECT_EQ(parse_word("x", "0xFFFF_FFFF_FFFF_FFFF", 64), ~std::uint64_t{0});
  EXPECT_EQ(parse_word("x", "1.234567890123000000e+12", 64), 1234567890123);
  EXPECT_THAT(refusal([] { parse_word("x", "1.23457E+14", 64); }), HasSubstr("rounded"));
  EXPECT_THAT(refusal([] { parse_word("x", "9.007199254740994e+15", 64); }), HasSubstr("rounded"));
  EXPECT_THAT(refusal([] { parse_word("x", "00001000", 64); }), HasSubstr("or hexadecimal"));
  EXPECT_THAT(refusal([] { parse_word("x", "0x10000000000000000", 64); }), HasSubstr("2^64 - 1"));
}

TEST(Names, SuggestsOnlyANameThatIsClose) {
  constexpr std::array<std::string_view, 3> kNames{"mmu.l1_entries", "mmu.l2_entries", "seed"};
  EXPECT_EQ(nearest_name("mmu.l2_entires", kNames), "mmu.l2_entries");
  EXPECT_EQ(nearest_name("l2_entries", kNames), "mmu.l2_entries");
  EXPECT_EQ(nearest_name("sede", kNames), "seed");
  EXPECT_EQ(nearest_name("colour", kNames), std::nullopt);
}

TEST(Names, ShowsAUsersTextOnOneShortLine) {
  EXPECT_EQ(shown("a\nb\x1b[0m"), "'a\\x0ab\\x1b[0m'");
  EXPECT_EQ(shown(std::string(59, 'a') + "µs"), "'" + std::string(59, 'a') + "...'");
}

}  // namespace
}  // namespace weft::formats
