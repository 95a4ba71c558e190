parts += {'screens': files(
  'format.cpp',
  'json.cpp',
)}
