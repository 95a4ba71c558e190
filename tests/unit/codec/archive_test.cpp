#include <doctest/doctest.h>

#include "codec/model.hpp"
#include "codec/reports.hpp"
#include "model/ids.hpp"

TEST_CASE("any bytes survive, on one line") {
  model::Random random(7);
  for (int round = 0; round < 500; ++round) {
    std::string text = round % 2 == 0 ? "é\"\\\n" : "";
    const std::uint64_t range = round % 3 == 0 ? 256 : 128;
    for (std::uint64_t left = random.below(12); left > 0; --left)
      text += static_cast<char>(random.below(range));
    const std::map<std::string, jobspec::Strings> value{
        {"a\n\"", {text, ""}}, {"b", {}}, {"c", {text}}};
    const std::string line = codec::encode(value);
    CHECK(line.find('\n') == std::string::npos);
    CHECK(codec::decode<std::map<std::string, jobspec::Strings>>(line) == value);
  }
}

TEST_CASE("a nested record comes back whole") {
  const model::AllocHead alloc{
      .id = "a",
      .index = -3,
      .wind_down = model::WindDown{.kill_at = model::Steady::max()},
      .network = {.ports = {{"http", "::1", 80}, {"db", "", 5432, 1, true}}},
      .checks = {{.output = "down"}}};
  CHECK(codec::decode<model::AllocHead>(codec::encode(alloc)) == alloc);
}

TEST_CASE("a missing key keeps its default, and an unknown one is passed over") {
  const auto exit = codec::decode<model::Exit>(R"({"later": {"code": [1.5, null]}, "signal": 9})");
  CHECK(exit == model::Exit{.signal = 9});
}

TEST_CASE("damaged and newer records are told apart, and never quoted") {
  for (const char* text :
       {"", "[]", R"({"code": "secret"})", R"({"code": 1)", R"({"message": 1})"}) {
    CHECK_THROWS_WITH((void)codec::decode<model::Exit>(text), "a record is damaged");
  }
  const char* newer = "a record is from a newer release of runner";
  CHECK_THROWS_WITH((void)codec::decode_report(R"({"teleported": {}})"), newer);
  CHECK_THROWS_WITH((void)codec::decode<model::Event>(R"({"type": "Teleported"})"), newer);
}
