parts += {'http': files(
  'exchange.cpp',
  'plain.cpp',
  'send.cpp',
  'transfer.cpp',
  'url.cpp',
)}
