# runner itself knows the commands, the flags, the jobs and the allocations.

function __runner_candidates
    set -l words (commandline -opc)
    set -l current (commandline -ct | string unescape)
    set -l lines (command $words[1] __complete -- $words[2..] "$current" 2>/dev/null)
    if test "$lines[1]" = :files
        set -l flag (string match -r -- '^-[^=]*=' "$current")
        printf '%s\n' "$flag"(__fish_complete_path (string replace -r -- '^-[^=]*=' '' "$current"))
    else
        string join \n -- $lines
    end
end

complete -c runner -f -a '(__runner_candidates)'
