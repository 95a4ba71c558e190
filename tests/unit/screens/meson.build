suites += {'screens': files(
  'screens_test.cpp',
)}
