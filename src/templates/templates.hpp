#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobspec/job.hpp"
#include "model/catalog.hpp"

// Go's text/template language, with the functions that a Nomad `template` block can call.
namespace templates {

// All that a template can learn about the world.
class Lookups {
 public:
  // The task's environment, and node.*, attr.* and meta.*.
  virtual std::optional<std::string> env(const std::string& name) = 0;
  virtual std::optional<model::Variable> variable(const std::string& path) = 0;
  // Those whose paths begin with `prefix`.
  virtual std::vector<model::Variable> variables(const std::string& prefix) = 0;
  // All that this task may see, passing or not, with addresses that work for it.
  virtual std::vector<model::ServiceInstance> services() = 0;
  virtual std::optional<std::string> file(const std::string& path) = 0;

 protected:
  ~Lookups() = default;
};

struct Options {
  std::string name;  // For messages.
  std::string left_delimiter = "{{";
  std::string right_delimiter = "}}";
  bool error_on_missing_key = false;
};

struct Rendered {
  std::string text;
  jobspec::Strings missing;  // Paths of variables to wait for. If there are any, `text` is void.
};

// Throws std::runtime_error: "name:line:column: cause". No message holds a variable's value.
[[nodiscard]] Rendered render(std::string_view source, const Options& options, Lookups& lookups);

// The first syntax error or unknown function, found without rendering.
[[nodiscard]] std::optional<std::string> find_mistake(std::string_view source,
                                                      const Options& options);

// The KEY=value lines of a template with `env = true`. Throws std::runtime_error naming the line.
[[nodiscard]] jobspec::StringMap parse_env_file(std::string_view text);

}  // namespace templates
