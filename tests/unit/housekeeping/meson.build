suites += {'housekeeping': files(
  'housekeeping_test.cpp',
)}
