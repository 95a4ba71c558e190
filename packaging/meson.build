prefix = get_option('prefix')
datadir = get_option('datadir')

configure_file(
  input: 'runner.service.in',
  output: 'runner.service',
  configuration: {'bindir': prefix / get_option('bindir')},
  # systemd looks in lib/ only under these two, and in share/ under ~/.local.
  install_dir: (prefix in ['/usr', '/usr/local'] ? 'lib' : datadir) / 'systemd/user',
)

install_data('../LICENSE', install_dir: datadir / 'doc/runner')

install_data(
  'completions/runner.bash',
  rename: 'runner',
  install_dir: datadir / 'bash-completion/completions',
)
install_data(
  'completions/runner.zsh',
  rename: '_runner',
  # Debian's zsh looks only there under /usr.
  install_dir: datadir / (prefix == '/usr' ? 'zsh/vendor-completions' : 'zsh/site-functions'),
)
install_data('completions/runner.fish', install_dir: datadir / 'fish/vendor_completions.d')

find_program('scdoc')
# Every man/NAME.SECTION.scd. A new page is seen when Meson next reconfigures.
listing = run_command('find', '../man', '-name', '*.scd', check: false)
foreach source : listing.stdout().split()
  page = import('fs').stem(source)
  if page == 'runner.1'
    # Its commands come from the rows that also give -help.
    source = custom_target(
      input: source,
      output: 'runner.1.scd',
      command: [runner, '__manual', '@INPUT@'],
      capture: true,
    )
  endif
  custom_target(
    input: source,
    output: page,
    command: find_program('scdoc-tidy'),
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
  )
endforeach
