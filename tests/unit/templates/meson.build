suites += {'templates': files(
  'helpers_test.cpp',
  'language_test.cpp',
  'lookups_test.cpp',
)}
