suites += {'support': files(
  'support_test.cpp',
)}
