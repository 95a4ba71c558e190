suites += {'drivers': files(
  'docker_spec_test.cpp',
  'docker_wire_test.cpp',
)}
