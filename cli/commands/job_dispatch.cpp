#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "cli/commands/commands.hpp"
#include "cli/commands/common.hpp"
#include "cli/lookup.hpp"
#include "cli/output.hpp"
#include "control/client.hpp"
#include "jobspec/support/text.hpp"
#include "os/host.hpp"

// The commands that launch a child of a parameterized or a periodic job.
namespace cli {
namespace {

constexpr std::size_t largest_payload = 16'384;

jobspec::StringMap dispatch_meta(const jobspec::Parameterized& rules, const Arguments& arguments) {
  jobspec::Strings allowed = rules.meta_required;
  allowed.insert(allowed.end(), rules.meta_optional.begin(), rules.meta_optional.end());
  jobspec::StringMap meta;
  for (const std::string& assignment : arguments.values("meta")) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      throw std::runtime_error(fmt::format("-meta needs KEY=VALUE, not \"{}\"", assignment));
    }
    const std::string key = assignment.substr(0, equals);
    if (std::ranges::count(allowed, key) == 0) {
      throw std::runtime_error("the job takes " + no_such("meta key", key, allowed));
    }
    if (!meta.emplace(key, assignment.substr(equals + 1)).second) {
      throw std::runtime_error(fmt::format("-meta gives \"{}\" more than once", key));
    }
  }
  jobspec::Strings missing;
  for (const std::string& key : rules.meta_required) {
    if (!meta.contains(key)) missing.push_back(fmt::format("-meta {}=VALUE", key));
  }
  if (!missing.empty()) throw std::runtime_error("the job requires " + jobspec::join(missing, " "));
  return meta;
}

std::string dispatch_payload(jobspec::PayloadRule rule, const std::optional<std::string>& file) {
  std::string payload = file ? read_input(*file) : "";
  if (rule == jobspec::PayloadRule::required && payload.empty()) {
    throw std::runtime_error("the job requires a payload: name a file that is not empty, or -");
  }
  if (rule == jobspec::PayloadRule::forbidden && !payload.empty()) {
    throw std::runtime_error("the job forbids a payload");
  }
  if (payload.size() > largest_payload) {
    throw std::runtime_error(fmt::format("the payload has {} bytes, and may have at most {}",
                                         payload.size(), largest_payload));
  }
  return payload;
}

std::string dispatch_id(const std::string& parent_id, const std::optional<std::string>& prefix) {
  const bool is_plain = !prefix || (jobspec::printable(*prefix) == *prefix &&
                                    prefix->find_first_of(" \t") == std::string::npos);
  if (!is_plain)
    throw std::runtime_error("-id-prefix-template may hold no space or control character");
  const auto seconds =
      std::chrono::system_clock::now().time_since_epoch() / std::chrono::seconds(1);
  return fmt::format("{}/dispatch-{}{}-{:08x}", parent_id, prefix ? *prefix + "-" : "", seconds,
                     os::random_seed() & 0xffffffff);
}

void report_launch(store::Store& store, std::string_view label, const std::string& child_id,
                   const control::Accepted& accepted, const Arguments& arguments) {
  const ScreenStyle style = style_for(arguments);
  print(format_pairs(
      {{std::string(label), child_id}, {"Evaluation ID", style.id(accepted.eval_id)}}));
  if (arguments.has("detach")) return;
  for (const model::Alloc& alloc : store.allocs_of(child_id)) {
    say(fmt::format(R"(Allocation "{}" created: group "{}")", style.id(alloc.id), alloc.group));
  }
}

int job_dispatch(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::JobState parent = find_job(store, arguments.operands[0]);
  const std::optional<jobspec::Parameterized>& rules = parent.spec().parameterized;
  if (!rules) throw std::runtime_error(fmt::format("job \"{}\" is not parameterized", parent.id));
  require_live(parent);
  const jobspec::StringMap meta = dispatch_meta(*rules, arguments);
  const std::string payload = dispatch_payload(rules->payload, arguments.operand(1));
  const std::string id = dispatch_id(parent.id, arguments.value("id-prefix-template"));
  const control::Accepted accepted =
      control::launch_child(store.data_dir(), parent, id, meta, payload);
  report_launch(store, "Dispatched Job ID", id, accepted, arguments);
  return 0;
}

int periodic_force(const Arguments& arguments) {
  store::Store store = open_store(arguments);
  const model::JobState parent = find_job(store, arguments.operands[0]);
  if (!parent.spec().periodic) {
    throw std::runtime_error(fmt::format("job \"{}\" is not periodic", parent.id));
  }
  if (parent.spec().parameterized) {
    throw std::runtime_error(fmt::format("job \"{}\" must be dispatched first", parent.id));
  }
  require_live(parent);
  // A launch is named after its second, so if this one is taken it must wait for the next.
  while (true) {
    const auto now = std::chrono::system_clock::now();
    const std::string id = control::periodic_child_id(parent.id, now);
    const control::Accepted accepted = control::launch_child(store.data_dir(), parent, id, {}, "");
    if (accepted.changed) {
      report_launch(store, "Launched Job ID", id, accepted, arguments);
      return 0;
    }
    std::this_thread::sleep_until(std::chrono::ceil<std::chrono::seconds>(now));
  }
}

}  // namespace

void add_dispatch_commands(Commands& commands) {
  const Flag detach{"detach", "", "Print the ids alone, and not the new allocations"};
  const Flag verbose{"verbose", "", "Show whole ids"};
  commands.push_back(
      {.name = "job dispatch",
       .summary = "Launch a parameterized job",
       .description = "It prints the child's id, and returns once that is placed. PAYLOAD is a "
                      "file of at most 16 KiB, or - for standard input.",
       .operands = {job_operand, {"PAYLOAD", Operand::Kind::file, Operand::Count::optional}},
       .flags = {{"meta", "KEY=VALUE", "Set one of the job's parameters", true},
                 {"id-prefix-template", "TEXT", "Put this in the child's id"},
                 detach,
                 verbose},
       .run = job_dispatch});
  commands.push_back({.name = "job periodic force",
                      .summary = "Launch a periodic job now, even if an earlier launch still runs",
                      .operands = {job_operand},
                      .flags = {detach, verbose},
                      .run = periodic_force});
}

}  // namespace cli
