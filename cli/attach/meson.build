parts += {'attach': files(
  'children.cpp',
  'console.cpp',
  'github.cpp',
  'printer.cpp',
  'save_watch.cpp',
  'session.cpp',
  'submission.cpp',
  'summary.cpp',
  'tether.cpp',
)}
