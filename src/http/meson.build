parts += {'http': files(
  'send.cpp',
  'transfer.cpp',
  'upgrade.cpp',
  'url.cpp',
)}
