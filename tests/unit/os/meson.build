suites += {'os': files(
  'os_test.cpp',
)}
