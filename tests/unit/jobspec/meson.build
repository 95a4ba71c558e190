suites += {'jobspec': files(
  'job_test.cpp',
  'schema_test.cpp',
  'validate_test.cpp',
)}
