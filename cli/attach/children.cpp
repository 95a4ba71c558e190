#include "cli/attach/children.hpp"

#include <algorithm>

#include "os/processes.hpp"
#include "os/self.hpp"

namespace cli {

bool Children::stop(store::Store& store, const std::string& parent_id,
                    const model::request::Stop& request) {
  os::raise_descriptor_limit();  // Each child takes one.
  const os::ProcessId self = os::own_process_id();
  for (const std::string& id : store.awake_jobs()) {
    if (!id.starts_with(parent_id + '/')) continue;
    const std::optional<model::JobState> child = store.job(id);
    if (!child || std::ranges::count(child->owners, self) == 0) continue;
    control::Client client(store.data_dir(), id);
    client.ask(request);
    clients_.push_back(std::move(client));
  }
  return !empty();
}

void Children::tell(const model::request::Stop& request) {
  for (control::Client& client : clients_) client.tell(request);
}

void Children::forget_those_that_ended() {
  clients_.remove_if([](control::Client& client) {
    const std::optional<control::Progress> progress = client.news();
    return progress && progress->verdict;
  });
}

std::vector<os::Awaited> Children::awaited() const {
  std::vector<os::Awaited> all;
  all.reserve(clients_.size());
  for (const control::Client& client : clients_) all.push_back({client.fd()});
  return all;
}

}  // namespace cli
