suites += {'read': files(
  'read_test.cpp',
)}
