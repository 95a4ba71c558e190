#include "supervisor/errand.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <thread>

#include "artifacts/artifacts.hpp"
#include "drivers/driver.hpp"
#include "drivers/task_folders.hpp"
#include "health/watch.hpp"
#include "lifecycle/lifecycle.hpp"
#include "os/fork.hpp"
#include "os/host.hpp"
#include "os/self.hpp"
#include "setup/fetch.hpp"
#include "setup/render.hpp"
#include "supervisor/assignment.hpp"

namespace supervisor {
namespace {

namespace report = model::report;

class WorkerProcess {
 public:
  explicit WorkerProcess(codec::Channel& line) : line_(line) {}

  news::Done operator()(const shim::Order& /*order*/) {
    throw std::logic_error("a run needs a journal");
  }

  news::Done operator()(const errand::FetchArtifacts& errand) {
    const Assignment work(errand.subject);
    const jobspec::Task& task = work.task(errand.subject.task);
    drivers::make_task_folders(work.context(&task).task_folder());
    setup::fetch_artifacts(work.host, work.job, work.alloc(), task,
                           [this](const std::string& text) {
                             tell(report::Notice{model::EventType::downloading_artifacts, text});
                           });
    return {};
  }

  news::Done operator()(const errand::RenderTemplates& errand) {
    const Assignment work(errand.subject);
    const jobspec::Task& task = work.task(errand.subject.task);
    drivers::make_task_folders(work.host.data_dir.alloc_folder(work.alloc().id) + "/" + task.name);
    if (errand.is_running) {
      std::this_thread::sleep_for(
          std::ranges::max(task.templates, {}, &jobspec::Template::min_wait).min_wait);
    }
    std::optional<store::Store> store = store::Store::open_for_reading(work.host.data_dir);
    if (!store) throw std::runtime_error("the data dir was deleted");
    const setup::Rendering rendering = setup::render_templates(
        *store, work.host, work.job, work.alloc(), task,
        errand.is_running ? setup::RenderFor::refresh : setup::RenderFor::start);
    if (errand.is_running) act_on_changes(work, task, rendering.changed);
    return {.missing_variables = rendering.missing, .follows_catalog = rendering.follows_catalog};
  }

  news::Done operator()(const errand::AwaitReadiness& errand) {
    const Assignment work(errand.subject);
    health::await_readiness(
        readiness_probe(work, work.task(errand.subject.task)),
        [this](const model::CheckResult& result) { tell(report::Waiting{result.output}); });
    tell(report::Ready{});
    return {};
  }

  news::Done operator()(const errand::WatchCheck& errand) {
    const Assignment work(errand.subject);
    const auto& checks = work.alloc().checks;
    const auto check = std::ranges::find(checks, errand.watch_id, &model::CheckState::watch_id);
    if (check == checks.end()) return {};
    health::watch_check(check_probe(work, *check),
                        lifecycle::service_of(work.group(), *check).checks.at(check->check),
                        check->status, [this](const model::CheckResult& result) {
                          line_.send(encode_news(news::Checked{result}));
                        });
  }

  news::Done operator()(const errand::Sweep& errand) {
    drivers::driver_named(errand.launch.driver).sweep(errand.launch, errand.handle);
    return {};
  }

  news::Done operator()(const errand::OpenNetwork& errand) {
    return {.gateway = drivers::driver_named("docker").prepare(errand.sandbox)};
  }

  news::Done operator()(const errand::CloseNetwork& errand) {
    drivers::driver_named("docker").release(errand.sandbox);
    return {};
  }

 private:
  void tell(const report::Any& report) { line_.send(encode_news(news::Report{report})); }

  void act_on_changes(const Assignment& work, const jobspec::Task& task,
                      const std::vector<const jobspec::Template*>& changed) {
    report::TemplatesChanged change;
    model::Duration splay{};
    for (const jobspec::Template* block : changed) {
      splay = std::max(splay, block->splay);
      change.restarts |= block->change_mode == jobspec::ChangeMode::restart;
      const bool is_new_signal = std::ranges::count(change.signals, block->change_signal) == 0;
      if (block->change_mode == jobspec::ChangeMode::signal && is_new_signal) {
        change.signals.push_back(block->change_signal);
      }
    }
    std::this_thread::sleep_for(
        model::Duration(model::Random(os::random_seed()).below(splay.count())));
    if (change.restarts || !change.signals.empty()) tell(change);
    for (const jobspec::Template* block : changed) {
      const bool has_script = block->change_mode == jobspec::ChangeMode::script;
      if (has_script && !change.restarts) run_script(work, task, block->change_script);
    }
  }

  void run_script(const Assignment& work, const jobspec::Task& task,
                  const jobspec::ChangeScript& script) {
    jobspec::Strings command = script.args;
    command.insert(command.begin(), script.command);
    const model::CheckResult result = work.command_probe(task, command, script.timeout)();
    if (result.status == model::CheckStatus::success) {
      return tell(report::Notice{model::EventType::template_notice,
                                 fmt::format("Template re-rendered; ran {}", script.command)});
    }
    // Not its output, which may show what the template holds.
    const std::string why = result.status_code == 0
                                ? fmt::format("change_script {}: {}", script.command, result.output)
                                : fmt::format("change_script {} exited with code {}",
                                              script.command, result.status_code);
    if (script.fail_on_error) throw std::runtime_error(why);
    tell(report::Notice{model::EventType::hook_failed, why});
  }

  codec::Channel& line_;
};

news::Any see_through(const errand::Any& errand, codec::Channel& line) {
  try {
    return std::visit(WorkerProcess(line), errand);
  } catch (const artifacts::Permanent& error) {
    return report::StartFailed{.reason = error.what(), .is_permanent = true};
  } catch (const std::exception& error) {
    const bool is_rendering = std::holds_alternative<errand::RenderTemplates>(errand);
    return report::StartFailed{.reason = error.what(),
                               .is_permanent = is_rendering && !os::is_shortage(error)};
  }
}

std::optional<errand::Any> receive_errand(codec::Channel& line) {
  const std::optional<std::string> text = line.await();
  return text ? std::optional(decode_errand(*text)) : std::nullopt;
}

}  // namespace

void run_errand(os::Fd line, os::Fd journal) {
  codec::Channel channel(std::move(line));
  std::optional<errand::Any> errand = receive_errand(channel);
  if (!errand) return;
  if (auto* order = std::get_if<shim::Order>(&*errand)) {
    return shim::run(std::move(*order), std::move(channel), std::move(journal));
  }
  os::set_title(fmt::format("runner worker {}",
                            std::visit([](const auto& any) { return any.tag; }, *errand)));
  os::die_with_socket(channel.fd());
  channel.send(encode_news(see_through(*errand, channel)));
  os::exit_at_once(0);
}

}  // namespace supervisor
