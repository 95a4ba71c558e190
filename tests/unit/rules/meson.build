suites += {'rules': files(
  'rules_test.cpp',
)}
