#pragma once

#include <list>
#include <vector>

#include "control/client.hpp"
#include "os/poll.hpp"

namespace cli {

// The jobs that a periodic or parameterized job has launched and this process owns, as they stop.
class Children {
 public:
  // Asks each that is live to stop. False if there is none.
  bool stop(store::Store& store, const std::string& parent_id, const model::request::Stop& request);
  // Tells those that are still stopping.
  void tell(const model::request::Stop& request);
  // Call it before each wait for awaited().
  void forget_those_that_ended();

  [[nodiscard]] bool empty() const { return clients_.empty(); }
  [[nodiscard]] std::vector<os::Awaited> awaited() const;

 private:
  std::list<control::Client> clients_;
};

}  // namespace cli
