parts += {'support': files(
  'diagnostic.cpp',
  'digest.cpp',
  'duration.cpp',
  'encoding.cpp',
  'file_bytes.cpp',
  'lazy_library.cpp',
  'signals.cpp',
  'text.cpp',
  'unicode.cpp',
)}
