parts += {'views': files(
  'alloc_json.cpp',
  'alloc_view.cpp',
  'job_json.cpp',
  'job_view.cpp',
  'listing_json.cpp',
  'plan.cpp',
  'usage.cpp',
)}
