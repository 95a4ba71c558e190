#compdef runner
# runner itself knows the commands, the flags, the jobs and the allocations.

local line
local -a candidates
for line in ${(f)"$(${~words[1]} __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
  if [[ $line == :files ]]; then
    compset -P '-*='
    _files
    return
  fi
  candidates+=("${${line%%$'\t'*}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}")
done
_describe runner candidates
