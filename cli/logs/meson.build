parts += {'logs': files(
  'change_watch.cpp',
  'feed.cpp',
  'labels.cpp',
  'log.cpp',
  'request.cpp',
  'roster.cpp',
)}
