parts += {'support': files(
  'diagnostic.cpp',
  'digest.cpp',
  'duration.cpp',
  'encoding.cpp',
  'lazy_library.cpp',
  'signals.cpp',
  'text.cpp',
)}
