parts += {'codec': files(
  'archive.cpp',
  'channel.cpp',
  'model.cpp',
  'reports.cpp',
)}
