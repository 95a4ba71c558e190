#include "drivers/docker/docker.hpp"

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "drivers/docker/command.hpp"
#include "drivers/docker/container.hpp"
#include "drivers/docker/group_network.hpp"
#include "drivers/docker/image.hpp"
#include "drivers/docker/network.hpp"
#include "drivers/docker/run.hpp"
#include "drivers/docker/spec.hpp"
#include "os/cgroup.hpp"

namespace drivers::docker {
namespace {

// The engine of whoever submitted the job, where that is still known.
Engine engine_for(const Sandbox& sandbox) {
  const os::Environment& caller = sandbox.caller_environment;
  return Engine(caller.empty() ? os::current_environment() : caller);
}

// Under cgroup v1, and then under v2.
std::optional<std::uint64_t> memory_figure(const Json& stats, const std::string& old_name,
                                           const std::string& new_name) {
  const auto figure = number_at(stats, "/memory_stats/stats/" + old_name);
  return figure ? figure : number_at(stats, "/memory_stats/stats/" + new_name);
}

std::optional<Usage> usage_in(const Json& stats) {
  const auto whole = number_at(stats, "/memory_stats/usage");
  if (!whole) return std::nullopt;  // It has ended, or has no cgroup.
  const auto time = [&](const std::string& name) {
    return std::chrono::nanoseconds(number_at(stats, "/cpu_stats/cpu_usage/" + name).value_or(0));
  };
  return Usage{.totals = {.cpu_time = time("total_usage"),
                          .system_time = time("usage_in_kernelmode"),
                          .memory_bytes = memory_figure(stats, "rss", "anon").value_or(*whole)},
               .cache_bytes = memory_figure(stats, "cache", "file"),
               .swap_bytes = number_at(stats, "/memory_stats/stats/swap")};
}

// The engine takes up to a second to answer, so it is asked only if this finds nothing.
std::optional<Usage> usage_seen_from_host(const model::RunHandle& run) {
  const std::optional<int> pid = os::pid_of(run.process);
  const std::optional<os::CgroupUsage> used = pid ? os::cgroup_usage(*pid) : std::nullopt;
  if (!used) return std::nullopt;
  return Usage{.totals = {used->cpu_time, used->system_time, used->memory_bytes},
               .cache_bytes = used->cache_bytes,
               .swap_bytes = used->swap_bytes};
}

class Docker final : public Driver {
 public:
  [[nodiscard]] Traits traits() const override {
    return {.kill_signal = SIGTERM, .is_isolated = true, .has_own_network = true};
  }

  [[nodiscard]] std::unique_ptr<Workload> start(const Launch& launch,
                                                const StartContext& context) const override {
    const Json config = parse_json(launch.config_json);
    const Json spec = container_spec(launch, config);
    const Engine engine = engine_for(launch.sandbox);
    try {
      ensure_image(engine, launch, config, context);
      if (has_group_network(launch.sandbox)) ensure_group_network(engine, launch.sandbox);
      return run_container(engine, launch, spec, context);
    } catch (const Refusal& refusal) {
      // As in Nomad, the restart policy decides: the engine or the image may yet change.
      throw std::runtime_error(std::string("Failed to start container: ") + refusal.what());
    }
  }

  [[nodiscard]] int exec(const Launch& launch, const model::RunHandle& run,
                         const Exec& exec) const override {
    return run_command_in(engine_for(launch.sandbox), run.container, exec);
  }

  [[nodiscard]] std::optional<Usage> usage(const model::RunHandle& run) const override {
    try {
      if (const std::optional<Usage> seen = usage_seen_from_host(run)) return seen;
      const Engine engine(os::current_environment());
      const Container container(engine, run.container);
      return usage_in(engine.find(container.path("/stats?stream=0&one-shot=1")));
    } catch (const std::exception&) {
      return std::nullopt;
    }
  }

  void sweep(const Launch& launch, const model::RunHandle& run) const override {
    const Engine engine = engine_for(launch.sandbox);
    // The engine may still be making it, and until that is done it knows no such container.
    if (run.container.empty()) std::this_thread::sleep_for(std::chrono::seconds(1));
    Container(engine, name_for_run(launch)).remove();
  }

  [[nodiscard]] std::string prepare(const Sandbox& sandbox) const override {
    const Engine engine = engine_for(sandbox);
    Sandbox prepared = sandbox;
    prepared.network.container_gateway = bridge_gateway(engine);
    if (has_group_network(prepared)) ensure_group_network(engine, prepared);
    return prepared.network.container_gateway;
  }

  void release(const Sandbox& sandbox) const override {
    if (has_group_network(sandbox)) remove_group_network(engine_for(sandbox), sandbox);
  }

  [[nodiscard]] std::optional<std::string> why_unusable() const override {
    try {
      const Engine engine(os::current_environment());
      return std::nullopt;
    } catch (const std::exception& error) {
      return error.what();
    }
  }
};

}  // namespace

const Driver& driver() {
  static const Docker docker;
  return docker;
}

}  // namespace drivers::docker
