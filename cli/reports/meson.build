parts += {'reports': files(
  'event_line.cpp',
  'junit.cpp',
  'output_dir.cpp',
  'record.cpp',
  'reports.cpp',
  'text.cpp',
  'timeline.cpp',
  'timeline_html.cpp',
)}
