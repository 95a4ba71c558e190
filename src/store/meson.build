parts += {'store': files(
  'data_dir.cpp',
  'job_files.cpp',
  'job_writer.cpp',
  'past_allocs.cpp',
  'reserve.cpp',
  'retention.cpp',
  'schema.cpp',
  'sqlite.cpp',
  'store.cpp',
)}
