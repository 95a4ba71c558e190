parts += {'lifecycle': files(
  'allocation.cpp',
  'checks.cpp',
  'health.cpp',
  'lifecycle.cpp',
  'phases.cpp',
  'reboot.cpp',
  'reports.cpp',
  'restarts.cpp',
  'runs.cpp',
  'wind_down.cpp',
)}
