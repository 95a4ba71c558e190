#include "supervisor/template_watch.hpp"

#include <fmt/core.h>

#include <utility>

#include "jobspec/support/text.hpp"

namespace supervisor {

namespace report = model::report;

TemplateWatch::TemplateWatch(Context& context, model::RunRef run)
    : context_(context), run_(std::move(run)), retry_timer_(context.loop, [this] { refresh(); }) {}

void TemplateWatch::tell(const report::Any& report) {
  context_.inbox.emplace_back(model::input::RunReport{run_, report});
}

void TemplateWatch::render_first(os::Callback on_rendered) {
  on_rendered_ = std::move(on_rendered);
  stage_ = Stage::first_render;
  render();
}

void TemplateWatch::follow() {
  stage_ = Stage::following;
  if (is_stale_) refresh();
}

void TemplateWatch::refresh() {
  is_stale_ = true;
  if (!worker_ && follows_catalog_ && stage_ != Stage::starting) render();
}

void TemplateWatch::render() {
  is_stale_ = false;
  worker_.emplace(context_,
                  errand::RenderTemplates{context_.subject(run_.alloc_id, run_.task),
                                          stage_ == Stage::following},
                  Worker::Callbacks{
                      .on_report = [this](const report::Any& report) { tell(report); },
                      .on_done = [this](const news::Done& done) { finish(done); },
                      .on_failure = [this](const report::StartFailed& failure) { fail(failure); }});
}

// A full disk or a lack of processes is no reason to end a task that runs.
void TemplateWatch::fail(const report::StartFailed& failure) {
  if (failure.is_permanent || stage_ != Stage::following) {
    return tell(report::TemplateFailed{failure.reason});
  }
  if (std::exchange(last_failure_, failure.reason) != failure.reason) {
    tell(report::Notice{model::EventType::template_notice,
                        "Cannot re-render yet, and will keep trying: " + failure.reason});
  }
  retry_timer_.start(std::chrono::seconds(1));
  worker_.reset();
}

void TemplateWatch::finish(const news::Done& done) {
  worker_.reset();
  last_failure_.clear();
  follows_catalog_ = done.follows_catalog || !done.missing_variables.empty();
  if (is_stale_ && follows_catalog_) return render();
  wait_for(done.missing_variables);
  if (stage_ != Stage::first_render || !missing_.empty()) return;
  stage_ = Stage::starting;
  os::Callback(std::move(on_rendered_))();  // That may destroy this.
}

void TemplateWatch::wait_for(const jobspec::Strings& variables) {
  if (variables == missing_) return;
  missing_ = variables;
  if (variables.empty()) return;
  const std::string lack =
      fmt::format("Missing: variable {}. Set it with `runner var put {} KEY=VALUE`",
                  jobspec::join(variables, ", "), variables.front());
  // Nobody is there to set it.
  if (context_.job.options.ci && stage_ == Stage::first_render)
    return tell(report::TemplateFailed{lack});
  tell(report::Notice{model::EventType::template_notice, lack});
  tell(report::Waiting{lack});
}

}  // namespace supervisor
