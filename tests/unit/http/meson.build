suites += {'http': files(
  'http_test.cpp',
)}
