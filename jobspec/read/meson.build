parts += {'read': files(
  'block_fields.cpp',
  'document.cpp',
  'expand.cpp',
  'locals.cpp',
  'parsed_file.cpp',
  'source.cpp',
  'syntax_choice.cpp',
  'toml.cpp',
  'toml_limits.cpp',
  'variables.cpp',
)}
