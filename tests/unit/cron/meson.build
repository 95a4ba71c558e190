suites += {'cron': files(
  'cron_test.cpp',
)}
