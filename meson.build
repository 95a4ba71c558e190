project(
  'runner',
  'cpp',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20',
    'warning_level=2',
    'buildtype=release',
    'b_staticpic=false',
    'unity_size=1000',
  ],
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

libraries = [dependency('threads'), dependency('nlohmann_json')]
linked = {
  # The name that pkg-config knows, and that of the static library.
  'libuv': 'uv_a',
  'sqlite3': 'sqlite3',
  'yaml-0.1': 'yaml',
  'libutf8proc': 'utf8proc',
}
fmt = dependency('fmt')
toml = dependency('tomlplusplus')
link_args = []

# Every command, supervisor and shim pays for each shared library and each relocation, in start-up
# time and in private pages. So an optimised build holds all that it can, at a fixed address.
lean = get_option('optimization') in ['2', '3', 's']
if lean
  add_project_arguments('-DFMT_HEADER_ONLY', language: 'cpp')
  # When it optimises, g++ 12 sees uninitialised members in aggregates that have none.
  add_project_arguments(cpp.get_supported_arguments('-Wno-maybe-uninitialized'), language: 'cpp')
  fmt = fmt.partial_dependency(includes: true)
  toml = toml.partial_dependency(includes: true)
  libraries += cpp.find_library('m')
  # Binding a symbol on first use would be done again, on a private page, in every shim.
  link_args += ['-Wl,--gc-sections', '-Wl,-z,now']
  if cpp.has_multi_link_arguments('-static-libstdc++', '-static-libgcc')
    link_args += ['-static-libstdc++', '-static-libgcc']
  endif
  if not get_option('b_pie')
    add_project_arguments('-fno-pie', language: 'cpp')
    add_project_link_arguments('-no-pie', language: 'cpp')
  endif
endif

libraries += [fmt, toml]
libraries += dependency('re2', static: lean).partial_dependency(links: true, link_args: true)
foreach name, archive_name : linked
  library = dependency(name, version: name == 'sqlite3' ? '>=3.35' : [])
  if lean
    archive = cpp.find_library(archive_name, static: true, required: false)
    if archive.found()
      library = [library.partial_dependency(compile_args: true, includes: true), archive]
    endif
  endif
  libraries += library
endforeach
# These are loaded on first use, so only their headers are needed here.
foreach name : ['libcurl', 'libarchive', 'libcrypto']
  libraries += dependency(name).partial_dependency(compile_args: true, includes: true)
endforeach

# Each folder adds its sources under its own name, and becomes one static library.
parts = {}
subdir('jobspec')
jobspec_parts = parts.keys()
subdir('src')
subdir('cli')

archive_of = {}
archives = []
parser_archives = []
foreach name, sources : parts
  archive = static_library(name, sources, include_directories: includes, dependencies: libraries)
  archive_of += {name: archive}
  archives += archive
  if name in jobspec_parts + ['templates', 'model', 'os']
    parser_archives += archive
  endif
endforeach
product = declare_dependency(
  link_with: archives,
  include_directories: includes,
  dependencies: libraries,
)

# The code that shims and supervisors run lies side by side, so that they touch fewer pages.
resident = []
foreach name : [
  'shim', 'codec', 'os', 'drivers', 'supervisor', 'control', 'store', 'model', 'lifecycle',
  'scheduler', 'setup', 'housekeeping', 'support', 'jobspec',
]
  resident += archive_of[name]
endforeach

runner = executable(
  'runner',
  'cli/main.cpp',
  link_whole: resident,
  dependencies: product,
  link_args: link_args,
  install: true,
)

subdir('packaging')
subdir('tests')
