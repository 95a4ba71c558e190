# libFuzzer is clang's. scripts/fuzz sets up the build that these need.
if cpp.get_id() != 'clang'
  subdir_done()
endif

foreach name : ['expression', 'hcl', 'json', 'template', 'toml']
  executable(
    'fuzz-' + name,
    name + '.cpp',
    include_directories: includes,
    link_with: parser_archives,
    dependencies: libraries,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endforeach
