subdir('cron')
subdir('support')

parts += {'jobspec': files(
  'job.cpp',
)}
