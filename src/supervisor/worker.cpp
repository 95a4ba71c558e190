#include "supervisor/worker.hpp"

#include "model/turn.hpp"

namespace supervisor {

using model::report::StartFailed;

Worker::Worker(Context& context, const errand::Any& errand, Callbacks callbacks)
    : callbacks_(std::move(callbacks)) {
  try {
    line_.emplace(
        context.loop, context.spawner.spawn(), [this](const std::string& line) { hear(line); },
        [this] { fail({.reason = "the process that was doing this was killed"}); });
    line_->send(encode_errand(errand));
  } catch (const std::exception& error) {
    failure_timer_.emplace(context.loop,
                           [this, why = std::string(error.what())] { fail({.reason = why}); });
    failure_timer_->start({});
  }
}

// Each callback is copied or moved out first, since it may destroy this worker.
void Worker::hear(const std::string& line) {
  const model::Overloaded cases{
      [this](const news::Report& news) { std::function(callbacks_.on_report)(news.report); },
      [this](const news::Checked& news) { std::function(callbacks_.on_check)(news.result); },
      [this](const news::Done& done) {
        line_.reset();
        std::function(std::move(callbacks_.on_done))(done);
      },
      [this](const StartFailed& failure) { fail(failure); }};
  std::visit(cases, decode_news(line));
}

void Worker::fail(const StartFailed& failure) {
  line_.reset();
  std::function(std::move(callbacks_.on_failure))(failure);
}

}  // namespace supervisor
