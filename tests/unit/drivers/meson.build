suites += {'drivers': files(
  'docker_engine_test.cpp',
  'docker_spec_test.cpp',
  'docker_wire_test.cpp',
)}
