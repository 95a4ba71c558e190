suites += {'store': files(
  'schema_test.cpp',
)}
