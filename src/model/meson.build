parts += {'model': files(
  'alloc.cpp',
  'ids.cpp',
  'job_state.cpp',
  'names.cpp',
  'verdict.cpp',
)}
