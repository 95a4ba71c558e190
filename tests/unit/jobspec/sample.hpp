#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <string>

#include "jobspec/parse.hpp"
#include "jobspec/support/text.hpp"

// A job "j" with one group "g" and one task "t", and more TOML for each. A ";" ends a line.
struct Sample {
  std::string job;
  std::string group;
  std::string task;
  std::string driver = "raw_exec";

  [[nodiscard]] jobspec::Loaded load() const {
    const std::string text =
        fmt::format("[job];name = 'j';{};[job.group.g];{};[job.group.g.task.t];driver = '{}';{};",
                    job, group, driver, task);
    return jobspec::load_text("j.toml", jobspec::replace_all(text, ";", "\n"));
  }

  [[nodiscard]] jobspec::Job valid() const {
    const jobspec::Loaded loaded = load();
    REQUIRE_MESSAGE(loaded.job.has_value(), jobspec::render(loaded.diagnostics));
    return loaded.job.value_or(jobspec::Job{});
  }
};
