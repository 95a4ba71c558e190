#include <fmt/core.h>

#include <algorithm>

#include "jobspec/resolve/resolve.hpp"
#include "jobspec/support/text.hpp"
#include "jobspec/validate/rules.hpp"

// The order of a group's tasks: hooks, `after` and the leader.
namespace jobspec {
namespace {

struct Stage {
  const Block* task = nullptr;
  Lifecycle lifecycle;
  bool is_readable = true;  // Otherwise its hook may not be the one that was meant.
  std::vector<std::pair<std::size_t, Span>> awaited;
};

Stage stage_of(const Settings& task) {
  const Block& written = task.child("lifecycle").block();
  Stage stage{.task = &task.block(), .lifecycle = resolve_lifecycle(task)};
  stage.is_readable = !task.block().is_damaged && is_intact(written) &&
                      written.has("hook") == (stage.lifecycle.hook != Hook::main);
  return stage;
}

void check_lifecycle(const Stage& stage, Findings& findings) {
  const Block* written = stage.task->child("lifecycle");
  if (written == nullptr || !stage.is_readable) return;
  const Lifecycle& lifecycle = stage.lifecycle;
  if (lifecycle.hook == Hook::main && (lifecycle.after.empty() || lifecycle.sidecar)) {
    return findings.error(written->span, "this lifecycle has no hook",
                          "one of prestart, poststart, poststop");
  }
  if (lifecycle.hook == Hook::poststop) findings.note_idle(*written, {"sidecar"}, "with poststop");
  if (lifecycle.until_poststop && (!lifecycle.sidecar || lifecycle.hook == Hook::poststop)) {
    findings.error(written->span_of("until"), "until is for a prestart or poststart sidecar",
                   lifecycle.sidecar ? "" : "set sidecar = true");
  }
  if (lifecycle.rerun && (lifecycle.hook != Hook::prestart || lifecycle.sidecar)) {
    findings.error(written->span_of("rerun"), "rerun is for a prestart task that is no sidecar");
  }
}

void link_stages(std::vector<Stage>& stages, const Declared& tasks, Findings& findings) {
  std::map<std::string_view, std::size_t> places;
  for (const Stage& stage : stages) places.try_emplace(stage.task->name(), &stage - stages.data());
  for (Stage& stage : stages) {
    if (stage.lifecycle.after.empty()) continue;
    for (const Node& name : stage.task->child("lifecycle")->find("after")->value.items) {
      const auto place = places.find(name.text);
      if (place == places.end()) {
        if (!tasks.is_complete) continue;
        findings.error(name.span,
                       fmt::format("this group has no task \"{}\" to wait for", name.text),
                       findings.suggest(name.text, tasks.names));
      } else if (const Stage& other = stages[place->second];
                 other.lifecycle.hook <= stage.lifecycle.hook) {
        stage.awaited.emplace_back(place->second, name.span);
      } else if (stage.is_readable && other.is_readable) {
        findings.error(
            name.span,
            fmt::format("a {} task cannot wait for \"{}\", which is a {} task",
                        name_of(stage.lifecycle.hook), name.text, name_of(other.lifecycle.hook)),
            "after names tasks of the same or an earlier phase");
      }
    }
  }
}

// A task on the way from a search's root, and how many of those that it awaits have been seen.
struct Visit {
  std::size_t stage = 0;
  std::size_t next = 0;
};

std::string describe_cycle(const std::vector<Stage>& stages, std::span<const Visit> cycle) {
  constexpr std::size_t most_named = 12;
  Strings names;
  for (const Visit& visit : cycle.first(std::min(cycle.size(), most_named))) {
    names.emplace_back(stages[visit.stage].task->name());
  }
  if (cycle.size() > most_named) names.emplace_back("...");
  names.push_back(names.front());
  return "after makes a cycle, so none of these could start: " + join(names, " -> ");
}

// Not recursive, since a chain may be as long as the group.
void check_cycles(const std::vector<Stage>& stages, Findings& findings) {
  constexpr std::size_t unseen = -1;
  constexpr std::size_t finished = -2;
  std::vector<std::size_t> depths(stages.size(), unseen);
  std::vector<Visit> path;
  const auto enter = [&](std::size_t stage) {
    depths[stage] = path.size();
    path.push_back({stage});
  };
  for (std::size_t root = 0; root < stages.size(); ++root) {
    if (depths[root] == unseen) enter(root);
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.next == stages[visit.stage].awaited.size()) {
        depths[visit.stage] = finished;
        path.pop_back();
      } else if (const auto& [other, span] = stages[visit.stage].awaited[visit.next++];
                 depths[other] == unseen) {
        enter(other);
      } else if (depths[other] != finished) {
        findings.error(span, describe_cycle(stages, std::span(path).subspan(depths[other])));
      }
    }
  }
}

void check_leader(const std::vector<Stage>& stages, Findings& findings) {
  const Block* leader = nullptr;
  for (const Stage& stage : stages) {
    if (stage.task->text("leader") != "true") continue;
    if (leader == nullptr) {
      leader = stage.task;
    } else {
      findings.error(stage.task->span_of("leader"),
                     fmt::format("a group has at most one leader, and task \"{}\" is this one's",
                                 leader->name()));
    }
  }
}

void check_main_task(const Block& group, const std::vector<Stage>& stages, Findings& findings) {
  const auto is_main = [](const Stage& stage) { return stage.lifecycle.hook == Hook::main; };
  // Connect, which is refused, would bring a gateway's task.
  const auto has_connect = [](const Block& service) { return service.has("connect"); };
  if (group.is_damaged || std::ranges::any_of(stages, is_main) ||
      std::ranges::any_of(group.children("service"), has_connect)) {
    return;
  }
  findings.error(
      group.span,
      fmt::format("group \"{}\" has no {}task", group.name(), stages.empty() ? "" : "main "),
      stages.empty() ? "" : "hooks run around the tasks that have no lifecycle hook");
}

}  // namespace

void check_order(const GroupScope& scope, Findings& findings) {
  std::vector<Stage> stages;
  for (const Settings& task : scope.group.children("task")) {
    check_lifecycle(stages.emplace_back(stage_of(task)), findings);
  }
  check_main_task(scope.group.block(), stages, findings);
  check_leader(stages, findings);
  link_stages(stages, scope.tasks, findings);
  check_cycles(stages, findings);
}

}  // namespace jobspec
