#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "supervisor/sweeper.hpp"
#include "supervisor/template_watch.hpp"

namespace supervisor {

// One run of a task, from its downloads to its exit. All that it learns goes to the inbox.
class Run {
 public:
  Run(Context& context, model::RunRef ref);

  void start(bool needs_artifacts);
  // For a run that an earlier supervisor began.
  void adopt();
  void stop(int signal);
  void signal(int signal);
  // A variable or a service has changed.
  void refresh();

  [[nodiscard]] const model::RunRef& ref() const { return ref_; }
  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  [[nodiscard]] const model::Alloc& alloc() const;
  [[nodiscard]] const jobspec::Task& spec() const;
  [[nodiscard]] std::string journal_path() const;
  void tell(const model::report::Any& report);

  void fetch_artifacts();
  void render_templates();
  void launch_shim();
  void write_task_files(const setup::TaskContext& task) const;
  void connect(os::Fd socket);
  void find_shim();
  void sweep(const shim::JournalContents& journal);
  void send(const shim::command::Any& command);

  Context& context_;
  model::RunRef ref_;
  bool has_shim_ = false;  // One was launched. It may have died since.
  bool has_ended_ = false;
  int launches_ = 0;
  int searches_ = 0;
  std::optional<codec::LoopChannel> shim_;
  // A line can close before the shim has read it, so every new line gets all the stops again.
  std::vector<int> stops_;
  std::vector<int> unsent_signals_;
  std::unique_ptr<Worker> download_;
  std::unique_ptr<TemplateWatch> templates_;
  std::unique_ptr<os::Timer> search_timer_;
  std::unique_ptr<Sweeper> sweeper_;
};

}  // namespace supervisor
