#include "codec/model.hpp"

namespace codec {

void describe(Archive& field, model::LogPosition& position) {
  field("out", position.out);
  field("err", position.err);
}

void describe(Archive& field, model::Exit& exit) {
  field("code", exit.code);
  field("signal", exit.signal);
  field("message", exit.message);
  field("oom_killed", exit.oom_killed);
}

void describe(Archive& field, model::Event& event) {
  field("alloc_id", event.alloc_id);
  field("task", event.task);
  field("type", event.type);
  field("time", event.time);
  field("message", event.message);
  field("fails_task", event.fails_task);
  field("exit", event.exit);
  field("logs", event.logs);
}

void describe(Archive& field, model::Cause& cause) {
  field("outcome", cause.outcome);
  field("alloc_id", cause.alloc_id);
  field("task", cause.task);
  field("exit_code", cause.exit_code);
  field("message", cause.message);
  field("time", cause.time);
}

void describe(Archive& field, model::Ending& ending) {
  field("purpose", ending.purpose);
  field("step", ending.step);
  field("deadline", ending.deadline);
}

void describe(Archive& field, model::RunHandle& handle) {
  field("shim", handle.shim);
  field("process", handle.process);
  field("container", handle.container);
  field("logs", handle.logs);
}

void describe(Archive& field, model::TaskState& task) {
  field("name", task.name);
  field("stage", task.stage);
  field("failed", task.failed);
  field("is_set_up", task.is_set_up);
  field("run_id", task.run_id);
  field("handle", task.handle);
  field("ending", task.ending);
  field("ready_by", task.ready_by);
  field("timeout_at", task.timeout_at);
  field("restart_at", task.restart_at);
  field("running_since", task.running_since);
  field("waiting_for", task.waiting_for);
  field("has_been_up", task.has_been_up);
  field("succeeded", task.succeeded);
  field("needed_sigkill", task.needed_sigkill);
  field("last_exit", task.last_exit);
  field("trouble", task.trouble);
  field("restarts", task.restarts);
  field("attempts", task.attempts);
  field("interval_start", task.interval_start);
  field("started_at", task.started_at);
  field("finished_at", task.finished_at);
  field("last_restart", task.last_restart);
}

void describe(Archive& field, model::AssignedPort& port) {
  field("label", port.label);
  field("ip", port.ip);
  field("port", port.port);
  field("to", port.to);
  field("is_static", port.is_static);
}

void describe(Archive& field, model::Network& network) {
  field("ports", network.ports);
  field("container_gateway", network.container_gateway);
}

void describe(Archive& field, model::CheckState& check) {
  field("task", check.task);
  field("service", check.service);
  field("check", check.check);
  field("watch_id", check.watch_id);
  field("status", check.status);
  field("status_code", check.status_code);
  field("output", check.output);
  field("changed_at", check.changed_at);
  field("since", check.since);
  field("restart_at", check.restart_at);
}

void describe(Archive& field, model::WindDown& wind_down) {
  field("outcome", wind_down.outcome);
  field("not_before", wind_down.not_before);
  field("kill_at", wind_down.kill_at);
  field("skips_delays", wind_down.skips_delays);
  field("kills_poststop", wind_down.kills_poststop);
}

void describe(Archive& field, model::AllocStateChange& change) {
  field("field", change.field);
  field("value", change.value);
  field("time", change.time);
}

void describe(Archive& field, model::RescheduleEvent& event) {
  field("previous_alloc_id", event.previous_alloc_id);
  field("time", event.time);
  field("steady", event.steady);
  field("delay", event.delay);
}

void describe(Archive& field, model::FollowUp& follow_up) {
  field("eval_id", follow_up.eval_id);
  field("due", follow_up.due);
  field("due_wall", follow_up.due_wall);
  field("delay", follow_up.delay);
}

void describe(Archive& field, model::Health& health) {
  field("deployment_id", health.deployment_id);
  field("is_canary", health.is_canary);
  field("healthy", health.healthy);
  field("decided_at", health.decided_at);
  field("deadline", health.deadline);
  field("passing_since", health.passing_since);
  field("is_up", health.is_up);
}

void describe(Archive& field, model::AllocHead& alloc) {
  field("id", alloc.id);
  field("eval_id", alloc.eval_id);
  field("job_id", alloc.job_id);
  field("job_version", alloc.job_version);
  field("group", alloc.group);
  field("index", alloc.index);
  field("created_at", alloc.created_at);
  field("desired", alloc.desired);
  field("desired_description", alloc.desired_description);
  field("setup", alloc.setup);
  field("progress", alloc.progress);
  field("wind_down", alloc.wind_down);
  field("suspends", alloc.suspends);
  field("cause", alloc.cause);
  field("network", alloc.network);
  field("checks", alloc.checks);
  field("health", alloc.health);
  field("contact", alloc.contact);
  field("state_changes", alloc.state_changes);
  field("previous_id", alloc.previous_id);
  field("next_id", alloc.next_id);
  field("reschedules", alloc.reschedules);
  field("follow_up", alloc.follow_up);
}

void describe(Archive& field, model::RunOptions& options) {
  field("job_dir", options.job_dir);
  field("output_dir", options.output_dir);
  field("ci", options.ci);
  field("timeout", options.timeout);
  field("stop_timeout", options.stop_timeout);
  field("volumes", options.volumes);
  field("publish_ip", options.publish_ip);
}

void describe(Archive& field, model::DeployedGroup& group) {
  field("name", group.name);
  field("desired", group.desired);
  field("desired_canaries", group.desired_canaries);
  field("placed", group.placed);
  field("healthy", group.healthy);
  field("unhealthy", group.unhealthy);
  field("is_promoted", group.is_promoted);
  field("auto_revert", group.auto_revert);
  field("progress_by", group.progress_by);
  field("progress_deadline", group.progress_deadline);
}

void describe(Archive& field, model::Deployment& deployment) {
  field("id", deployment.id);
  field("job_version", deployment.job_version);
  field("status", deployment.status);
  field("description", deployment.description);
  field("groups", deployment.groups);
}

void describe(Archive& field, model::Verdict& verdict) {
  field("outcome", verdict.outcome);
  field("exit_code", verdict.exit_code);
  field("cause", verdict.cause);
}

void describe(Archive& field, model::Stop& stop) {
  field("outcome", stop.outcome);
  field("reason", stop.reason);
  field("time", stop.time);
  field("purges", stop.purges);
}

void describe(Archive& field, model::JobHead& job) {
  field("id", job.id);
  field("version", job.version);
  field("eval_id", job.eval_id);
  field("options", job.options);
  field("life_began_at", job.life_began_at);
  field("steady_offset", job.steady_offset);
  field("boot_id", job.boot_id);
  field("timeout_at", job.timeout_at);
  field("stop", job.stop);
  field("is_suspending", job.is_suspending);
  field("verdict", job.verdict);
  field("ended_at", job.ended_at);
  field("is_wrapped_up", job.is_wrapped_up);
  field("owners", job.owners);
  field("contact_lost_at", job.contact_lost_at);
  field("deployment", job.deployment);
  field("setback", job.setback);
  field("next_launch", job.next_launch);
  field("recent_requests", job.recent_requests);
}

void describe(Archive& field, model::ServiceInstance& service) {
  field("id", service.id);
  field("name", service.name);
  field("job_id", service.job_id);
  field("alloc_id", service.alloc_id);
  field("name_space", service.name_space);
  field("scope", service.scope);
  field("address", service.address);
  field("port", service.port);
  field("is_on_this_host", service.is_on_this_host);
  field("tags", service.tags);
  field("meta", service.meta);
  field("is_passing", service.is_passing);
}

void describe(Archive& field, model::Variable& variable) {
  field("path", variable.path);
  field("items", variable.items);
  field("created_at", variable.created_at);
  field("modified_at", variable.modified_at);
}

}  // namespace codec
