parts += {'artifacts': files(
  'archive_reader.cpp',
  'artifacts.cpp',
  'checksum.cpp',
  'download.cpp',
  'folder.cpp',
  'git.cpp',
  'install.cpp',
  'source.cpp',
  'unpack.cpp',
)}
