parts += {'cron': files(
  'cron.cpp',
  'parse.cpp',
  'schedule.cpp',
  'zone.cpp',
)}
