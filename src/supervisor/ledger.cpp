#include "supervisor/ledger.hpp"

#include <stdexcept>

#include "housekeeping/housekeeping.hpp"
#include "scheduler/scheduler.hpp"
#include "store/reserve.hpp"

namespace supervisor {

Ledger::Ledger(Context& context, model::JobState& job, model::Turn& turn)
    : context_(context), job_(job), turn_(turn), writer_(context.store, job), registry_(context) {
  if (job.needs_supervisor()) registry_.mark_unknown();
}

bool Ledger::commit() {
  if (!context_.is_data_dir_gone && !is_closed_) {
    try {
      const auto services = registry_.changes();
      has_news_ |= writer_.save(job_, turn_.retired, turn_.events, services, turn_.now.wall);
      has_service_change_ |= services.has_value();
      registry_.mark_stored();
    } catch (const std::exception& error) {
      // Not to admit a new job to a disk that is full already.
      if (writer_.stored().needs_supervisor() && store::spend_reserve(context_.host.data_dir)) {
        return commit();
      }
      const std::string fault = std::string("cannot store the job's state: ") + error.what();
      if (fault != fault_) log_line(fault);
      fault_ = fault;
      // A crash loop must not fill the memory too.
      constexpr std::ptrdiff_t most_held = 100'000;
      if (std::ssize(turn_.events) > most_held) {
        turn_.events.erase(turn_.events.begin(), turn_.events.end() - most_held / 2);
      }
      return false;
    }
  }
  fault_ = context_.is_data_dir_gone
               ? "the data dir " + context_.host.data_dir.root() + " was deleted"
               : "";
  retired_since_collection_ += turn_.retired.size();
  turn_.events.clear();
  turn_.retired.clear();
  scheduler::forget_unused_versions(job_);
  collect_garbage();
  return true;
}

// A job that is rescheduled or edited for days sheds allocations without ever ending.
void Ledger::collect_garbage() {
  constexpr std::size_t batch = 50;
  if (retired_since_collection_ < batch || context_.is_data_dir_gone) return;
  retired_since_collection_ = 0;
  logging_failure([this] { housekeeping::after_job(context_.store, job_.id); });
}

void Ledger::all_or_nothing(const std::function<void()>& change) {
  if (!commit() || context_.is_data_dir_gone) throw std::runtime_error(fault_);
  const std::size_t earlier_effects = turn_.effects.size();
  try {
    change();
    if (!commit()) throw std::runtime_error(fault_);
  } catch (...) {
    roll_back();
    turn_.effects.resize(earlier_effects);
    throw;
  }
}

void Ledger::roll_back() {
  const model::JobHead clock = job_;
  job_ = writer_.stored();
  job_.steady_offset = clock.steady_offset;
  job_.boot_id = clock.boot_id;
  turn_.events.clear();
  turn_.retired.clear();
}

}  // namespace supervisor
