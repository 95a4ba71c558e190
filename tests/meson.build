subdir('fuzz')

# Each folder of unit tests adds its sources under its own name, and becomes the program unit-NAME.
# doctest is not looked for here: it may be installed after the build folder is set up.
suites = {}
subdir('unit')

test_main = static_library(
  'test-main',
  'unit/main.cpp',
  override_options: ['optimization=0', 'unity=off'],
  build_by_default: false,
)
unit_tests = []
foreach name, sources : suites
  unit_tests += executable(
    'unit-' + name,
    sources,
    link_whole: test_main,
    dependencies: product,
    cpp_args: '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
    override_options: ['optimization=0', 'unity=off'],
    build_by_default: false,
  )
endforeach
alias_target('unit-tests', unit_tests)
