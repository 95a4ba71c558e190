parts += {'housekeeping': files(
  'folders.cpp',
  'housekeeping.cpp',
)}
