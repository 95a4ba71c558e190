#include "supervisor/run.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "codec/reports.hpp"
#include "drivers/driver.hpp"
#include "drivers/task_folders.hpp"
#include "os/files.hpp"
#include "os/socket.hpp"
#include "setup/folders.hpp"
#include "store/reserve.hpp"

namespace supervisor {

namespace report = model::report;

Run::Run(Context& context, model::RunRef ref) : context_(context), ref_(std::move(ref)) {}

const model::Alloc& Run::alloc() const { return *context_.job.find_alloc(ref_.alloc_id); }

const jobspec::Task& Run::spec() const {
  return *context_.job.group_of(alloc()).find_task(ref_.task);
}

std::string Run::journal_path() const {
  return context_.host.data_dir.run_journal(context_.job.id, ref_.run_id);
}

void Run::tell(const report::Any& report) {
  if (has_ended_) return;
  context_.inbox.emplace_back(model::input::RunReport{ref_, report});
  if (templates_ && std::holds_alternative<report::Started>(report)) templates_->follow();
  has_ended_ = shim::is_final(report);
  if (!has_ended_) return;
  download_.reset();
  templates_.reset();
}

void Run::start(bool needs_artifacts) {
  if (context_.is_data_dir_gone) {
    return tell(report::StartFailed{.reason = "the data dir was deleted", .is_permanent = true});
  }
  const store::DataDir& data_dir = context_.host.data_dir;
  if (spec().lifecycle.hook == jobspec::Hook::poststop && store::is_short_of_room(data_dir)) {
    store::spend_reserve(data_dir);
  }
  needs_artifacts ? fetch_artifacts() : render_templates();
}

void Run::fetch_artifacts() {
  tell(report::Notice{model::EventType::downloading_artifacts, "Client is downloading artifacts"});
  download_ = std::make_unique<Worker>(
      context_, errand::FetchArtifacts{context_.subject(ref_.alloc_id, ref_.task)},
      Worker::Callbacks{.on_report = [this](const report::Any& report) { tell(report); },
                        .on_done = [this](const news::Done&) { render_templates(); },
                        .on_failure =
                            [this](report::StartFailed failure) {
                              failure.step = report::StartFailed::Step::artifacts;
                              tell(failure);
                            }});
}

void Run::render_templates() {
  if (spec().templates.empty()) return launch_shim();
  templates_ = std::make_unique<TemplateWatch>(context_, ref_);
  templates_->render_first([this] { launch_shim(); });
}

void Run::write_task_files(const setup::TaskContext& task) const {
  const store::DataDir& data_dir = context_.host.data_dir;
  const jobspec::Task& own = spec();
  if (!own.dispatch_payload_file.empty()) {
    const std::string file = task.host_path("local/" + own.dispatch_payload_file);
    drivers::make_task_folders(task.task_folder());
    os::make_folder(os::parent_path(file));
    os::write_file(file, os::read_file_if_exists(data_dir.payload(context_.job.id)).value_or(""));
  }
  if (own.lifecycle.hook != jobspec::Hook::poststop) return;
  try {
    os::write_file(data_dir.alloc_folder(ref_.alloc_id) + "/alloc/" + setup::task_states_file,
                   context_.writers.task_states_json(context_.store, alloc()));
  } catch (const std::exception& error) {
    log_line(error.what());  // Poststop may be what frees the disk.
  }
}

void Run::launch_shim() {
  try {
    const jobspec::Task& own = spec();
    const setup::TaskContext task(context_.host, context_.job, alloc(), &own);
    write_task_files(task);
    const std::string order =
        encode_errand(shim::Order{.data_dir = context_.host.data_dir.root(),
                                  .launch = task.launch(),
                                  .logs = own.logs,
                                  .is_first_run = !alloc().find_task(ref_.task)->started_at,
                                  .ready_log = own.ready ? own.ready->log : ""});
    const os::Fd journal = shim::create_journal(journal_path());
    connect(context_.spawner.spawn(journal.get()));
    if (shim_) shim_->send(order);
    has_shim_ = true;
    launches_ += 1;
  } catch (const drivers::Unrecoverable& error) {
    tell(report::StartFailed{.reason = error.what(), .is_permanent = true});
  } catch (const std::exception& error) {
    tell(report::StartFailed{.reason = error.what()});
  }
}

void Run::connect(os::Fd socket) {
  shim_.emplace(
      context_.loop, std::move(socket),
      [this](const std::string& line) {
        try {
          tell(codec::decode_report(line));
        } catch (const std::exception& error) {
          log_line(error.what());  // News of a kind that only a later release knows.
        }
      },
      [this] {
        shim_.reset();
        if (!has_ended_) find_shim();
      });
}

void Run::adopt() {
  has_shim_ = true;
  if (!spec().templates.empty()) templates_ = std::make_unique<TemplateWatch>(context_, ref_);
  find_shim();
}

void Run::find_shim() {
  try {
    const shim::JournalContents journal = shim::read_journal(journal_path());
    if (!journal.is_locked) return sweep(journal);
    if (os::Fd socket = os::connect_to(shim::socket_beside(journal_path()))) {
      connect(std::move(socket));
      for (const int number : std::exchange(unsent_signals_, {})) signal(number);
      for (const int number : stops_) send(shim::command::Stop{number});
      return;
    }
  } catch (const std::exception& error) {
    if (searches_ == 0) log_line(error.what());
  }
  // It lives, but has yet to notice that its supervisor is gone; or it is just dying.
  if (!search_timer_)
    search_timer_ = std::make_unique<os::Timer>(context_.loop, [this] { find_shim(); });
  search_timer_->start(std::chrono::milliseconds(1 << std::min(searches_++, 8)));
}

// The shim is gone, so its journal tells all that will ever be known.
void Run::sweep(const shim::JournalContents& journal) {
  for (const report::Any& report : journal.reports) tell(report);
  if (has_ended_) return;
  const model::TaskState& state = *alloc().find_task(ref_.task);
  if (!journal.claim && state.stage == model::Stage::starting && !context_.is_data_dir_gone) {
    constexpr int most_launches = 3;
    has_shim_ = false;
    if (state.ending || launches_ >= most_launches) return tell(report::Abandoned{});
    return launches_ > 0 ? launch_shim() : start(!spec().artifacts.empty());
  }
  const model::RunHandle handle =
      state.stage == model::Stage::running ? state.handle : journal.handle();
  sweeper_ = std::make_unique<Sweeper>(
      context_, ref_.run_id,
      shim::Claim{.alloc_id = ref_.alloc_id, .task = ref_.task, .driver = spec().driver}, handle,
      [this](const std::optional<std::string>& failure) {
        if (!failure) return tell(report::Exited{.exit = {.code = -1, .message = "its shim died"}});
        // It may still be running, so it must not be started again.
        tell(report::StartFailed{.reason = "cannot remove what is left of a lost run: " + *failure,
                                 .is_permanent = true});
      });
}

void Run::send(const shim::command::Any& command) {
  if (shim_) shim_->send(shim::encode(command));
}

void Run::stop(int signal) {
  if (!has_shim_) return tell(report::Abandoned{});
  templates_.reset();
  stops_.push_back(signal);
  send(shim::command::Stop{signal});
}

void Run::signal(int signal) {
  if (!shim_) unsent_signals_.push_back(signal);
  send(shim::command::Signal{signal});
}

void Run::refresh() {
  if (templates_) templates_->refresh();
}

}  // namespace supervisor
