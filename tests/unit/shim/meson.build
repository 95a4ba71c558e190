suites += {'shim': files(
  'journal_test.cpp',
  'log_writer_test.cpp',
)}
