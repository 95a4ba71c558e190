parts += {'commands': files(
  'alloc_fs.cpp',
  'commands.cpp',
  'common.cpp',
  'job_run.cpp',
  'job_stop.cpp',
  'jobspec_commands.cpp',
  'logs.cpp',
  'status.cpp',
)}
