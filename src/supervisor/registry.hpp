#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/catalog.hpp"
#include "supervisor/context.hpp"

namespace supervisor {

// The job's entries in the service registry, which follow from its state.
class Registry {
 public:
  explicit Registry(Context& context) : context_(context) {}

  // All of them, if they may differ from those that were last stored.
  [[nodiscard]] std::optional<std::vector<model::ServiceInstance>> changes();
  void mark_stored() { is_stored_ = true; }
  // What an earlier supervisor stored is not known.
  void mark_unknown() { is_stored_ = false; }

 private:
  Context& context_;
  // By all that they depend on, so that only new ones need working out.
  std::map<std::string, std::vector<model::ServiceInstance>> offers_;
  bool is_stored_ = true;
};

}  // namespace supervisor
