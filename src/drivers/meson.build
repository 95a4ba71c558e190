parts += {'drivers': files(
  'driver.cpp',
  'host_command.cpp',
  'host_process.cpp',
  'launch.cpp',
  'raw_exec.cpp',
)}
