#include <doctest/doctest.h>

#include <csignal>

#include "jobspec/support/duration.hpp"
#include "jobspec/support/signals.hpp"
#include "jobspec/support/text.hpp"

using namespace std::chrono_literals;

TEST_CASE("durations read and print as in Go") {
  const std::pair<std::string, std::chrono::nanoseconds> cases[] = {
      {"0s", 0s},       {"999ns", 999ns},   {"1.5µs", 1500ns},
      {"100ms", 100ms}, {"10m0s", 10min},   {"1.086776767s", 1086776767ns},
      {"-2s", -2s},     {"1h0m1s", 1h + 1s}};
  for (const auto& [text, duration] : cases) {
    CHECK(jobspec::format_duration(duration) == text);
    CHECK(jobspec::parse_duration(text) == duration);
  }
  CHECK(jobspec::parse_duration(".5h") == 30min);
}

TEST_CASE("text that is no duration is refused") {
  for (const char* text : {"", "5", "s", "1d", "1 s", ".s", "1..5s", "9999999h"}) {
    CHECK_FALSE(jobspec::parse_duration(text));
  }
}

TEST_CASE("printable text cannot steer a terminal") {
  CHECK(jobspec::printable("é\t\x1b[2J\n\xff\xc2\x9b") == "é\t\\x1b[2J\\x0a\\xff\\xc2\\x9b");
}

TEST_CASE("only a near word is suggested") {
  const std::vector<std::string> words = {"kill_signal", "kill_timeout", "http"};
  CHECK(jobspec::did_you_mean("kill_timout", words) == "did you mean \"kill_timeout\"?");
  CHECK(jobspec::did_you_mean("htpt", words) == "did you mean \"http\"?");
  CHECK(jobspec::did_you_mean("driver", words).empty());
}

TEST_CASE("a signal is known with or without its prefix") {
  CHECK(jobspec::signal_number("SIGUSR1") == SIGUSR1);
  CHECK(jobspec::signal_number("term") == SIGTERM);
  CHECK_FALSE(jobspec::signal_number("SIGNAL"));
  CHECK(jobspec::signal_name(SIGKILL) == "SIGKILL");
}
