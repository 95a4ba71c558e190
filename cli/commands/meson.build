parts += {'commands': files(
  'alloc_fs.cpp',
  'commands.cpp',
  'common.cpp',
  'job_stop.cpp',
  'jobspec_commands.cpp',
  'status.cpp',
)}
