parts += {'screens': files(
  'alloc_screens.cpp',
  'catalog_screens.cpp',
  'diff_screen.cpp',
  'file_screens.cpp',
  'format.cpp',
  'job_screens.cpp',
  'json.cpp',
)}
