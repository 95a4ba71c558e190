#pragma once

#include <vector>

#include "setup/task_context.hpp"
#include "store/store.hpp"

namespace setup {

struct Rendering {
  std::vector<const jobspec::Template*> changed;  // Those whose files were written.
  jobspec::Strings missing;                       // Variables that must be set first.
  bool follows_catalog = false;  // A change of a variable or a service may change the result.
};

enum class RenderFor { start, refresh };

// Writes each of the task's templates whose text differs from its file. Throws with the cause.
[[nodiscard]] Rendering render_templates(store::Store& store, const Host& host,
                                         const model::JobState& job, const model::Alloc& alloc,
                                         const jobspec::Task& task, RenderFor occasion);

}  // namespace setup
