parts += {'control': files(
  'client.cpp',
  'launch.cpp',
  'protocol.cpp',
)}
