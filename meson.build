project(
  'runner',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'buildtype=release', 'b_staticpic=false'],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  # Designated initialisers leave out the fields whose defaults are right.
  '-Wno-missing-field-initializers',
  '-ffunction-sections',
  '-fdata-sections',
  language: 'cpp',
)

includes = include_directories('.', 'src')

fmt = dependency('fmt')
libraries = [
  fmt,
  dependency('threads'),
  dependency('CLI11'),
  dependency('libuv'),
  dependency('sqlite3'),
  dependency('tomlplusplus'),
  dependency('nlohmann_json'),
  dependency('re2').partial_dependency(links: true, link_args: true),
  dependency('yaml-0.1'),
  dependency('libutf8proc'),
]
# These are loaded on first use, so only their headers are needed here.
foreach name : ['libcurl', 'libarchive', 'libcrypto']
  libraries += dependency(name).partial_dependency(compile_args: true, includes: true)
endforeach

# Each folder adds its sources under its own name, and becomes one static library.
parts = {}
subdir('jobspec')
subdir('src')
subdir('cli')

archives = []
foreach name, sources : parts
  archives += static_library(name, sources, include_directories: includes, dependencies: libraries)
endforeach
product = declare_dependency(
  link_with: archives,
  include_directories: includes,
  dependencies: libraries,
)

runner = executable('runner', 'cli/main.cpp', dependencies: product, install: true)

subdir('tests')
