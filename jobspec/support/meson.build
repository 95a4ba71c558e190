parts += {'support': files(
  'duration.cpp',
  'lazy_library.cpp',
  'signals.cpp',
  'text.cpp',
)}
