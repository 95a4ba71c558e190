#include "cli/views/usage.hpp"

#include <algorithm>
#include <thread>

#include "drivers/driver.hpp"
#include "os/host.hpp"

namespace cli {
namespace {

constexpr std::chrono::milliseconds sampling_pause(250);

struct Sample {
  model::Wall time;
  drivers::Usage usage;
};

std::optional<Sample> take_sample(const AllocRecord& record, const model::TaskState& task) {
  if (task.stage != model::Stage::running) return std::nullopt;
  try {
    const std::string& driver = record.group().find_task(task.name)->driver;
    const std::optional<drivers::Usage> usage = drivers::driver_named(driver).usage(task.handle);
    if (usage) return Sample{std::chrono::system_clock::now(), *usage};
  } catch (const std::exception&) {
    // The rest of the screen is wanted most of all when Docker is down.
    return std::nullopt;
  }
  return std::nullopt;
}

UsageView usage_between(const Sample& first, const Sample& last) {
  const auto share = [&](std::chrono::nanoseconds os::ProcessUsage::* time) {
    const std::chrono::duration<double> used = last.usage.totals.*time - first.usage.totals.*time;
    return last.time > first.time ? std::max(used / (last.time - first.time), 0.0) : 0.0;
  };
  const double cores = share(&os::ProcessUsage::cpu_time);
  return {.cpu_mhz = cores > 0 ? cores * os::cpu_mhz() : 0,
          .cpu_percent = 100 * cores,
          .system_percent = 100 * share(&os::ProcessUsage::system_time),
          .memory_bytes = last.usage.totals.memory_bytes,
          .cache_bytes = last.usage.cache_bytes,
          .swap_bytes = last.usage.swap_bytes};
}

}  // namespace

void add_usage(AllocView& view, const AllocRecord& record, CpuPeriod period) {
  if (record.alloc.progress != model::Progress::live) return;
  std::map<std::string, Sample> earlier;
  if (period == CpuPeriod::just_now) {
    for (const model::TaskState& task : record.alloc.tasks) {
      if (const auto sample = take_sample(record, task)) earlier.emplace(task.name, *sample);
    }
    if (!earlier.empty()) std::this_thread::sleep_for(sampling_pause);
  }
  for (TaskView& shown : view.tasks) {
    const model::TaskState& task = *record.alloc.find_task(shown.name);
    if (!task.started_at) continue;
    if (task.stage != model::Stage::running) {
      shown.usage.emplace();
    } else if (const std::optional<Sample> sample = take_sample(record, task)) {
      const Sample& first = earlier.try_emplace(task.name, Sample{*task.started_at}).first->second;
      shown.usage = usage_between(first, *sample);
    }
  }
}

}  // namespace cli
