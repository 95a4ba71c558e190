#include "cli/screens/json.hpp"

#include <nlohmann/json.hpp>

#include "cli/screens/format.hpp"

namespace cli {
namespace {

using nlohmann::json;

json details_of(const model::Event& event) {
  json details = json::object();
  if (event.fails_task) details["fails_task"] = "true";
  if (!event.exit) return details;
  details["exit_code"] = std::to_string(event.exit->code);
  details["signal"] = std::to_string(event.exit->signal);
  details["oom_killed"] = format_bool(event.exit->oom_killed);
  if (!event.exit->message.empty()) details["exit_message"] = event.exit->message;
  return details;
}

}  // namespace

std::string format_json(const json& value) {
  return value.dump(4, ' ', false, json::error_handler_t::replace) + '\n';
}

json event_json(const model::Event& event) {
  using enum model::EventType;
  const auto message_if = [&](model::EventType type) {
    return event.type == type ? event.message : "";
  };
  json fields;
  fields["Type"] = model::name_of(event.type);
  fields["Time"] = event.time.time_since_epoch().count();
  fields["DisplayMessage"] = event.message;
  fields["Details"] = details_of(event);
  fields["FailsTask"] = event.fails_task;
  fields["ExitCode"] = event.exit ? event.exit->code : 0;
  fields["Signal"] = event.exit ? event.exit->signal : 0;
  fields["Message"] = event.exit ? event.exit->message : message_if(task_setup);
  fields["DownloadError"] = message_if(artifact_download_failed);
  fields["DriverError"] = message_if(driver_failure);
  fields["DriverMessage"] = message_if(driver);
  fields["SetupError"] = message_if(setup_failure);
  return fields;
}

}  // namespace cli
