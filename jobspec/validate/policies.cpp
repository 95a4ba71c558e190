#include <fmt/core.h>

#include <algorithm>

#include "jobspec/resolve/resolve.hpp"
#include "jobspec/support/duration.hpp"
#include "jobspec/validate/rules.hpp"

// How many allocations a group has, and how they are restarted, replaced, updated and lost.
namespace jobspec {
namespace {

using namespace std::chrono_literals;

// Such as `delay (15s, the default)`.
std::string quoted_duration(const Settings& policy, std::string_view field) {
  return fmt::format("{} ({}{})", field, tidy_duration(policy.duration(field)),
                     policy.sets(field) ? "" : ", the default");
}

Span span_of_clash(const Settings& policy, std::string_view one, std::string_view other) {
  if (!policy.sets(one) || !policy.sets(other))
    return policy.span_of(policy.sets(one) ? one : other);
  return later_of(policy.span_of(one), policy.span_of(other));
}

bool check_at_least(const Settings& policy, std::string_view field, Duration least,
                    Findings& findings) {
  const Duration value = policy.duration(field);
  if (value >= 0s && value < least) {
    findings.error(policy.span_of(field),
                   fmt::format("{} {} must be at least {}", policy.type().name,
                               quoted_duration(policy, field), tidy_duration(least)));
  }
  return value >= least;
}

void check_shorter(const Settings& policy, std::string_view shorter, std::string_view longer,
                   Findings& findings) {
  if (policy.duration(longer) <= 0s || policy.duration(shorter) < policy.duration(longer)) return;
  findings.error(span_of_clash(policy, shorter, longer),
                 fmt::format("{} must be shorter than {}", quoted_duration(policy, shorter),
                             quoted_duration(policy, longer)));
}

void report_crowded_interval(const Settings& policy, Findings& findings) {
  findings.error(span_of_clash(policy, policy.sets("attempts") ? "attempts" : "delay",
                               policy.sets("interval") ? "interval" : "delay"),
                 fmt::format("{} {} attempts, each after its {}, do not fit in the {}",
                             policy.integer("attempts"), policy.type().name,
                             quoted_duration(policy, "delay"), quoted_duration(policy, "interval")),
                 "lengthen the interval, or lower attempts or delay");
}

void check_restart_policy(const Settings& restart, Findings& findings) {
  if (!restart.is_written() || !is_intact(restart.block())) return;
  if (restart.sets("render_templates") && !restart.boolean("render_templates")) {
    findings.note_idle(restart.span_of("render_templates"),
                       "restart.render_templates = false (they are always rendered again)");
  }
  const int attempts = restart.integer("attempts");
  if (attempts == 0 && restart.text("mode") == "delay") {
    findings.error(span_of_clash(restart, "attempts", "mode"),
                   R"(attempts = 0 with mode = "delay" is ambiguous)",
                   R"(for no restarts, set mode = "fail")");
  }
  if (check_at_least(restart, "interval", 5s, findings) && attempts > 0 &&
      restart.duration("delay") > restart.duration("interval") / attempts) {
    report_crowded_interval(restart, findings);
  }
}

// As in Nomad: with a constant delay all the attempts must fit, and otherwise the last.
bool do_attempts_fit(const Settings& reschedule) {
  const auto growth = reschedule.choice<DelayFunction>("delay_function");
  const int attempts = reschedule.integer("attempts");
  const Duration interval = reschedule.duration("interval");
  Duration delay = reschedule.duration("delay");
  if (growth == DelayFunction::constant) return delay <= interval / attempts;
  const Duration longest = reschedule.duration("max_delay");
  Duration previous{};
  for (int attempt = 1; attempt < attempts && delay < longest; ++attempt) {
    const Duration step = growth == DelayFunction::exponential ? delay : previous;
    previous = delay;
    delay += std::min(step, longest - delay);
  }
  return delay < interval;
}

void check_reschedule(const Settings& reschedule, Findings& findings) {
  if (!reschedule.is_written() || !is_intact(reschedule.block())) return;
  const bool has_attempts = reschedule.integer("attempts") > 0;
  const bool is_unlimited = reschedule.boolean("unlimited");
  if (reschedule.is_system()) {
    findings.error(reschedule.span_of(""),
                   fmt::format("a {} job may not have a reschedule block", reschedule.job_type()));
    return;
  }
  if (!has_attempts && !is_unlimited) return;
  if (has_attempts && is_unlimited) {
    findings.error(span_of_clash(reschedule, "attempts", "unlimited"),
                   fmt::format("reschedule attempts with unlimited = true{} is ambiguous",
                               reschedule.sets("unlimited") ? "" : ", a service's default,"),
                   "set unlimited = false, or attempts = 0");
    return;
  }
  if (!check_at_least(reschedule, "delay", 5s, findings)) return;
  if (reschedule.choice<DelayFunction>("delay_function") != DelayFunction::constant &&
      !check_at_least(reschedule, "max_delay", reschedule.duration("delay"), findings)) {
    return;
  }
  if (!is_unlimited && check_at_least(reschedule, "interval", 15s, findings) &&
      !do_attempts_fit(reschedule)) {
    report_crowded_interval(reschedule, findings);
  }
}

void note_idle_without_deployment(const Settings& update, Findings& findings) {
  for (const std::string_view field : {"canary", "auto_promote", "auto_revert"}) {
    if (const Node* value = update.written(field); value != nullptr && !is_zero(*value)) {
      findings.note_idle(value->span, fmt::format("update.{} (with max_parallel = 0)", field));
    }
  }
}

void check_update(const Settings& update, Findings& findings) {
  if (!update.is_written() || !is_intact(update.block())) return;
  if (update.is_batch()) {
    return findings.error(update.span_of(""),
                          fmt::format("a {} job may not have an update block", update.job_type()));
  }
  check_shorter(update, "min_healthy_time", "healthy_deadline", findings);
  check_shorter(update, "healthy_deadline", "progress_deadline", findings);
  if (update.boolean("auto_promote") && update.integer("canary") == 0) {
    findings.error(update.span_of("auto_promote"), "auto_promote needs a canary to promote",
                   "set canary = 1");
  }
  if (update.is_system()) {
    findings.note_idle(update.span_of(""), "update (in a system job)");
  } else if (update.integer("max_parallel") == 0) {
    note_idle_without_deployment(update, findings);
  } else if (update.text("health_check") == "manual") {
    findings.note_idle(update.span_of("health_check"),
                       R"(update.health_check = "manual" (the checks decide))");
  }
}

void check_disconnect(const Settings& group, Findings& findings) {
  const Settings disconnect = group.child("disconnect");
  const bool is_new = disconnect.sets("stop_on_client_after");
  const bool is_old = group.sets("stop_after_client_disconnect");
  if (!is_new && !is_old) return;
  const std::string_view name = is_new ? "stop_on_client_after" : "stop_after_client_disconnect";
  const Span span = (is_new ? disconnect : group).span_of(name);
  if (group.is_system()) {
    findings.error(span, fmt::format("{} may be set only in a batch or service job", name));
  }
  const auto forbid = [&](const Settings& block, std::string_view other) {
    if (!block.sets(other)) return;
    findings.error(later_of(span, block.span_of(other)),
                   fmt::format("{} and {} may not both be set", name, other));
  };
  if (is_new) forbid(group, "stop_after_client_disconnect");
  forbid(group, "max_client_disconnect");
  forbid(disconnect, "lost_after");
}

void check_count(const Settings& group, Findings& findings) {
  const int count = resolve_count(group);
  if (group.is_system() && group.integer("count") > 1) {
    if (group.is_batch()) return findings.note_idle(group.block(), {"count"}, "in a sysbatch job");
    findings.error(group.span_of("count"),
                   "a system job runs once on each host, so count may not be above 1");
  }
  const Settings scaling = group.child("scaling");
  if (count < 0 || !scaling.sets("max")) return;
  if (count < scaling.integer("min") || count > scaling.integer("max")) {
    findings.error(group.span_of("count"),
                   fmt::format("count ({}) is not between scaling's min ({}) and max ({})", count,
                               scaling.integer("min"), scaling.integer("max")));
  }
}

}  // namespace

void check_policies(const GroupScope& scope, Findings& findings) {
  // Their defaults depend on the type.
  if (!has_known_type(scope.job)) return;
  const Settings& group = scope.group;
  check_count(group, findings);
  check_disconnect(group, findings);
  check_reschedule(group.child("reschedule", &scope.job), findings);
  check_update(group.child("update", &scope.job), findings);
  check_restart_policy(group.child("restart"), findings);
  if (group.sets("migrate") && group.job_type() != "service") {
    findings.error(group.span_of("migrate"), "only a service job may have a migrate block");
  }
  for (const Settings& task : group.children("task")) {
    if (task.sets("restart")) check_restart_policy(task.child("restart", &group), findings);
  }
}

}  // namespace jobspec
