subdir('support')

parts += {'jobspec': files(
  'job.cpp',
)}
