#include "supervisor/owners.hpp"

#include <algorithm>

#include "os/processes.hpp"

namespace supervisor {

void Owners::follow_state() {
  const std::vector<std::string>& owners = context_.job.owners;
  std::erase_if(watches_,
                [&](const auto& watch) { return std::ranges::count(owners, watch.first) == 0; });
  for (const std::string& owner : owners) {
    if (watches_.contains(owner)) continue;
    const auto report_gone = [this, owner] {
      context_.inbox.emplace_back(model::input::OwnerGone{owner});
      watches_[owner].reset();
    };
    try {
      if (os::Fd exit = os::watch_process(owner)) {
        watches_[owner] =
            std::make_unique<os::FdWatch>(context_.loop, std::move(exit), report_gone);
      } else {
        report_gone();
      }
    } catch (const std::exception& error) {
      log_line(error.what());  // Out of descriptors. The next turn tries again.
    }
  }
}

}  // namespace supervisor
