#include "cli/remote/retry.hpp"

#include <fmt/core.h>

#include <thread>

#include "cli/output.hpp"

namespace cli::remote {

std::optional<std::string> Outage::bear(const Failure& failure) {
  constexpr std::chrono::seconds longest{60};
  const auto now = std::chrono::steady_clock::now();
  if (!failure.may_pass() || (began_ && now - *began_ > longest)) throw failure;
  if (began_) return std::nullopt;
  began_ = now;
  return fmt::format("{}; trying again for {}s", failure.what(), longest.count());
}

void keep_looking(const Cluster& cluster, const std::string& path,
                  std::chrono::milliseconds longest, const std::function<bool()>& look) {
  Outage outage;
  for (std::int64_t index = 0;;) {
    try {
      index = cluster.await_change(path, index, longest);
      if (look()) return;
      outage.end();
      std::this_thread::sleep_for(shortest_turn);
    } catch (const Failure& failure) {
      if (const auto warning = outage.bear(failure)) report_warning(*warning);
      std::this_thread::sleep_for(Outage::pause);
    }
  }
}

}  // namespace cli::remote
