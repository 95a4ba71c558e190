parts += {'logs': files(
  'change_watch.cpp',
  'feed.cpp',
  'log.cpp',
  'roster.cpp',
)}
