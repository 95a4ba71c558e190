# shellcheck shell=bash
# runner itself knows the commands, the flags, the jobs and the allocations.

_runner() {
  local words line
  # Bash's own words are also split at = and :, which belong to ours. Without -r, read unescapes.
  # shellcheck disable=SC2162
  read -a words <<<"${COMP_LINE:0:COMP_POINT}."
  words[-1]=${words[-1]%.} # The dot kept a last word that is empty.
  local current=${words[-1]}
  local settled=${current%"${current##*[=:]}"}

  COMPREPLY=()
  while IFS= read -r line; do
    if [[ $line == :files ]]; then
      compopt -o default 2>/dev/null
      return 0
    fi
    line=${line%%$'\t'*}
    COMPREPLY+=("$(printf %q "${line#"$settled"}")")
  done < <("${words[0]/#\~/$HOME}" __complete -- "${words[@]:1}" 2>/dev/null)
}

complete -F _runner runner
