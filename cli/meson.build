release = configure_file(
  output: 'release.hpp',
  configuration: {'RUNNER_RELEASE': '"@0@"'.format(meson.project_version())},
)

parts += {'cli': files(
  'command.cpp',
  'dispatch.cpp',
  'help.cpp',
  'job_file.cpp',
  'lookup.cpp',
  'output.cpp',
  'parser.cpp',
)}

subdir('commands')
subdir('screens')
subdir('views')
subdir('attach')
subdir('logs')
subdir('reports')
subdir('remote')
