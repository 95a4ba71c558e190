suites += {'codec': files(
  'archive_test.cpp',
)}
