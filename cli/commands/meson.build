parts += {'commands': files(
  'commands.cpp',
)}
