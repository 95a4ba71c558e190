#pragma once

#include <initializer_list>

#include "jobspec/job.hpp"
#include "model/ids.hpp"

namespace simulator {

struct Dice : model::Random {
  using Random::Random;

  bool one_in(std::uint64_t odds) { return below(odds) == 0; }
  int up_to(int most) { return static_cast<int>(below(static_cast<std::uint64_t>(most) + 1)); }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  // From nothing to about `most`, with short ones as likely as long ones.
  jobspec::Duration time(jobspec::Duration most) {
    return jobspec::Duration(below(static_cast<std::uint64_t>(most.count()) >> below(12)));
  }
};

// Any job that validation would let through.
jobspec::Job random_job(Dice& dice);
jobspec::Job random_edit(jobspec::Job job, Dice& dice);

}  // namespace simulator
