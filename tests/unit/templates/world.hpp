#pragma once

#include <doctest/doctest.h>

#include <stdexcept>
#include <string>

#include "jobspec/support/text.hpp"
#include "templates/templates.hpp"

// Look-ups that answer from plain data.
struct World final : templates::Lookups {
  jobspec::StringMap names{{"NOMAD_GROUP_NAME", "g"},
                           {"node.unique.name", "here"},
                           {"attr.unique.network.ip-address", "127.0.0.1"}};
  std::map<std::string, jobspec::StringMap> store{
      {"nomad/jobs", {{"user", "ann"}, {"password", "hunter2"}, {"blank", ""}}}};
  std::vector<model::ServiceInstance> instances;
  jobspec::StringMap files;

  static std::optional<std::string> find(const jobspec::StringMap& map, const std::string& key) {
    return map.contains(key) ? std::optional(map.at(key)) : std::nullopt;
  }
  std::optional<std::string> env(const std::string& name) override { return find(names, name); }
  std::optional<std::string> file(const std::string& path) override { return find(files, path); }
  std::vector<model::ServiceInstance> services() override { return instances; }

  std::optional<model::Variable> variable(const std::string& path) override {
    if (!store.contains(path)) return std::nullopt;
    return model::Variable{.path = path, .items = store.at(path)};
  }
  std::vector<model::Variable> variables(const std::string& prefix) override {
    std::vector<model::Variable> found;
    for (const auto& [path, items] : store) {
      if (path.starts_with(prefix)) found.push_back({.path = path, .items = items});
    }
    return found;
  }

  // The text, or "error " and the message, or "missing " and the paths.
  std::string outcome(std::string_view source, const templates::Options& options = {.name = "t"}) {
    try {
      const templates::Rendered rendered = templates::render(source, options, *this);
      if (rendered.missing.empty()) return rendered.text;
      return "missing " + jobspec::join(rendered.missing, " ");
    } catch (const std::runtime_error& error) {
      return std::string("error ") + error.what();
    }
  }

  // Each line is `template => outcome`, with ¶ for a line break.
  void check(std::string_view table) {
    for (const std::string& line : jobspec::split(jobspec::trim(table), "\n")) {
      const auto sides = jobspec::split(jobspec::replace_all(line, "¶", "\n"), " => ");
      INFO(line);
      REQUIRE(sides.size() == 2);
      CHECK(outcome(sides[0]) == sides[1]);
    }
  }
};
