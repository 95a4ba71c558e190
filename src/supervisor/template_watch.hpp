#pragma once

#include <optional>

#include "supervisor/worker.hpp"

namespace supervisor {

// Keeps one run's templates in step with the variables and services that they read.
class TemplateWatch {
 public:
  TemplateWatch(Context& context, model::RunRef run);

  // Calls back once every template has been written, which may mean waiting for a variable.
  void render_first(os::Callback on_rendered);
  // The task has started. From now on a change is acted on by its change_mode.
  void follow();
  // A variable or a service has changed.
  void refresh();

 private:
  enum class Stage { first_render, starting, following };

  void render();
  void finish(const news::Done& done);
  void fail(const model::report::StartFailed& failure);
  void wait_for(const jobspec::Strings& variables);
  void tell(const model::report::Any& report);

  Context& context_;
  model::RunRef run_;
  os::Callback on_rendered_;
  // As an adopted run needs them: it may have missed a change.
  Stage stage_ = Stage::starting;
  bool follows_catalog_ = true;
  bool is_stale_ = true;
  jobspec::Strings missing_;
  std::string last_failure_;
  os::Timer retry_timer_;
  std::optional<Worker> worker_;
};

}  // namespace supervisor
