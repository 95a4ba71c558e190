#include "cli/reports/event_line.hpp"

#include <nlohmann/json.hpp>

#include "cli/screens/json.hpp"

namespace cli {
namespace {

std::string on_one_line(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string event_line(const Member& member, const model::Event& event) {
  nlohmann::json fields = event_json(event);
  fields["JobID"] = member.job_id;
  fields["AllocID"] = member.alloc_id;
  fields["AllocName"] = member.alloc_name;
  fields["Task"] = event.task;
  return on_one_line(fields);
}

std::string registration_line(const std::string& job_id, const control::Accepted& accepted) {
  nlohmann::json fields;
  fields["JobID"] = job_id;
  fields["EvalID"] = accepted.eval_id;
  fields["JobVersion"] = accepted.job_version;
  return on_one_line(fields);
}

}  // namespace cli
