parts += {'health': files(
  'probe.cpp',
  'watch.cpp',
)}
