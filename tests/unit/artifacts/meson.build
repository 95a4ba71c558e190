suites += {'artifacts': files(
  'fetch_test.cpp',
  'source_test.cpp',
)}
