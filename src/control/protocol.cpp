#include "control/protocol.hpp"

#include <stdexcept>

#include "codec/model.hpp"

namespace model::request {

void describe(codec::Archive& field, Submit& submit) {
  field("job", submit.job);
  field("options", submit.options);
  field("keeps_options", submit.keeps_options);
  field("environment", submit.environment);
  field("payload", submit.payload);
  field("owner", submit.owner);
  field("in_place", submit.in_place);
  field("is_renamed", submit.is_renamed);
  field("only_if_new", submit.only_if_new);
  field("expected_index", submit.expected_index);
}

void describe(codec::Archive& field, Stop& stop) {
  field("reason", stop.reason);
  field("purge", stop.purge);
  field("no_shutdown_delay", stop.no_shutdown_delay);
  field("force", stop.force);
}

void describe(codec::Archive& field, Attach& attach) { field("owner", attach.owner); }
void describe(codec::Archive& field, Disown& disown) { field("owner", disown.owner); }

void describe(codec::Archive& field, Restart& restart) {
  field("alloc_id", restart.alloc_id);
  field("group", restart.group);
  field("tasks", restart.tasks);
  field("all_tasks", restart.all_tasks);
  field("reruns_finished", restart.reruns_finished);
  field("no_shutdown_delay", restart.no_shutdown_delay);
}

void describe(codec::Archive& field, Signal& signal) {
  field("alloc_id", signal.alloc_id);
  field("task", signal.task);
  field("signal", signal.signal);
}

void describe(codec::Archive& field, StopAlloc& stop) {
  field("alloc_id", stop.alloc_id);
  field("no_shutdown_delay", stop.no_shutdown_delay);
}

void describe(codec::Archive& field, Promote& promote) { field("groups", promote.groups); }

}  // namespace model::request

namespace control {

void describe(codec::Archive& field, Request& request) {
  field("version", request.version);
  if (request.version > protocol_version) {
    throw std::runtime_error(
        "this job's supervisor is an older runner than this command: stop the job with that one");
  }
  field("id", request.id);
  field("body", request.body);
}

void describe(codec::Archive& field, Accepted& accepted) {
  field("eval_id", accepted.eval_id);
  field("job_version", accepted.job_version);
  field("began_life", accepted.began_life);
  field("changed", accepted.changed);
  field("notes", accepted.notes);
}

void describe(codec::Archive& field, Refused& refused) { field("reason", refused.reason); }

void describe(codec::Archive& field, Progress& progress) {
  field("job_version", progress.job_version);
  field("is_up", progress.is_up);
  field("awaits_promotion", progress.awaits_promotion);
  field("is_stopping", progress.is_stopping);
  field("is_dormant", progress.is_dormant);
  field("setback", progress.setback);
  field("verdict", progress.verdict);
  field("fault", progress.fault);
}

std::string encode(const Request& request) { return codec::encode(request); }
std::string encode(const Reply& reply) { return codec::encode(reply); }
Request decode_request(std::string_view line) { return codec::decode<Request>(line); }
Reply decode_reply(std::string_view line) { return codec::decode<Reply>(line); }

}  // namespace control
