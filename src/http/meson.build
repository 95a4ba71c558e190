parts += {'http': files(
  'transfer.cpp',
  'upgrade.cpp',
  'url.cpp',
)}
