#include <gmock/gmock.h>

#include "model/core/errors.hpp"
#include "sw/formats/entries.hpp"
#include "tests/refusal.hpp"

namespace weft::formats {
namespace {

TEST(Toml, ARefusalHasNoControlCharacterOfTheFile) {
  for (const char* const text : {"a = tru\nb = 1\n", "a = tru\x1b[2J"}) {
    EXPECT_THAT(refusal<BadInput>([&] {
                  read_toml({"f", text, Punctuation::kKept});
                }),
                testing::MatchesRegex("f:1: [[:print:]]* is not TOML [[:print:]]*"));
  }
}

}  // namespace
}  // namespace weft::formats
