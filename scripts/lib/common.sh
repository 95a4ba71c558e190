# shellcheck shell=bash
# What the scripts share. All that it prints goes to stderr, and it leaves stdin alone.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_dir=$(realpath -m "${RUNNER_BUILD_DIR:-$root/build}")

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "$@"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# packages_for PURPOSE...: their lines of packages.txt, one package a line.
packages_for() {
  awk -v wanted=" $* " 'index(wanted, " " $1 " ") && NF { for (i = 2; i <= NF; i++) print $i }' \
    "$root/scripts/packages.txt" | sort -u
}

# Counts a package as there when another provides it.
installed_packages() {
  dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' |
    sed -n 's/^installed //p' | tr -s ' ,' '\n' | sort -u
}

# need PURPOSE...: installs the packages that are missing. Where there is no apt, it cannot tell
# which those are, so `explain_failure` lists them all if the script goes on to fail.
need() {
  purposes+=("$@")
  have apt-get && have dpkg-query || return 0

  local missing sudo=()
  mapfile -t missing < <(comm -23 <(packages_for "$@") <(installed_packages))
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    have sudo || die "run this as root, then try again: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  say "installing ${missing[*]}"
  local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One unreachable source need not stop us: the install says if it matters.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
    die "cannot install ${missing[*]}"
}
purposes=()

explain_failure() {
  have apt-get ||
    say "this needs what Debian calls: $(packages_for "${purposes[@]}" | xargs)"
  die "$@"
}

# configure DIR OPTION...: sets up a build folder. One that exists keeps its options.
configure() {
  local dir=$1 log
  shift
  [[ -e $dir/build.ninja ]] && return
  log=$(meson setup "$dir" "$root" "$@" 2>&1 </dev/null) && return
  printf '%s\n' "$log" >&2
  explain_failure "cannot set up $dir"
}

# The options of the build that users get. With one translation unit for each folder, it is built
# several times sooner.
release_options=(--unity=on -Doptimization=2)

# build TARGET...: brings them up to date in the build folder, silently if they are.
build() {
  [[ $(uname) == Linux ]] || die "runner works on Linux only"
  mkdir -p "$build_dir"
  (
    # Two ninjas in one folder would overwrite each other's files.
    flock 9
    configure "$build_dir" "${release_options[@]}" 9>&-
    [[ $(ninja -C "$build_dir" -n "$@" 2>&1) == *"no work to do"* ]] && exit
    say "building in $build_dir"
    ninja -C "$build_dir" "$@" </dev/null >&2 9>&- || explain_failure "the build failed"
  ) 9>"$build_dir/.lock"
}
