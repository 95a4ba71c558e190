#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <tuple>

#include "templates/templates.hpp"

namespace {

class FixedLookups final : public templates::Lookups {
 public:
  std::optional<std::string> env(const std::string& name) override { return name; }
  std::optional<std::string> file(const std::string&) override { return std::nullopt; }

  std::optional<model::Variable> variable(const std::string& path) override {
    if (path.size() == 1) return std::nullopt;
    return model::Variable{.path = path, .items = {{"user", "ann"}, {"value", "1"}}};
  }
  std::vector<model::Variable> variables(const std::string& prefix) override {
    return {{.path = prefix + "a/b", .items = {{"value", "1"}}}};
  }
  std::vector<model::ServiceInstance> services() override {
    return {{.id = "1", .name = "db", .port = 1, .tags = {"primary"}, .meta = {{"v", "7"}}}};
  }
};

// Only std::runtime_error may report bad input: anything else ends the run.
template <class Action>
bool succeeds(const Action& action) {
  try {
    std::ignore = action();
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view source(reinterpret_cast<const char*>(bytes), size);
  FixedLookups lookups;
  const bool renders = succeeds([&] { return templates::render(source, {}, lookups); });
  if (renders && templates::find_mistake(source, {})) std::abort();
  succeeds([&] { return templates::parse_env_file(source); });
  return 0;
}
