parts += {'setup': files(
  'config.cpp',
  'container_address.cpp',
  'fetch.cpp',
  'folders.cpp',
  'node.cpp',
  'ports.cpp',
  'render.cpp',
  'sandbox.cpp',
  'services.cpp',
  'task_context.cpp',
)}
