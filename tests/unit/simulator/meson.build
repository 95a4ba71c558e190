suites += {'simulator': files(
  'processes.cpp',
  'random_job.cpp',
  'simulator_test.cpp',
  'user.cpp',
  'witness.cpp',
  'world.cpp',
)}
