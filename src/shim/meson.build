parts += {'shim': files(
  'journal.cpp',
  'line_matcher.cpp',
  'link.cpp',
  'log_writer.cpp',
  'messages.cpp',
  'output.cpp',
  'shim.cpp',
)}
