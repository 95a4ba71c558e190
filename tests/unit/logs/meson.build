suites += {'logs': files(
  'log_test.cpp',
  'text_test.cpp',
)}
