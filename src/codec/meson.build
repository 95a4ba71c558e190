parts += {'codec': files(
  'channel.cpp',
  'model.cpp',
  'reader.cpp',
  'reports.cpp',
  'writer.cpp',
)}
