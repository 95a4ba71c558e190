runner(1)

# NAME

runner - run a Nomad-style job on one Linux host

# SYNOPSIS

*runner* _COMMAND_ [flags] [arguments]

# DESCRIPTION

*runner* runs the tasks of a job, as host processes or in Docker
containers, in the order that their lifecycle hooks give. It needs no
agent and no root. A job is written in TOML, HCL or Nomad's JSON: see
*runner-jobspec*(5).

Each live job has one supervisor process, which ends with it. Commands
that only look read the data dir and start nothing. They work when all
else is dead, and say so when a job that is wanted has no supervisor.

A job or an allocation may be named by any prefix of its id that no
other shares. Flags take one dash or two, and may follow the arguments.
Status screens and JSON go to standard output, and messages to standard
error.

# OPTIONS

Every command takes these.

*-data-dir* _DIR_
	Where state is kept. Two data dirs never see each other's jobs.

*-help*
	Print the command's help.

# COMMANDS

; The build replaces the next line with each command's help.
; commands

# EXIT STATUS

*0*
	Success. Tasks that runner itself stopped after a leader passed are
	no failure.

*1*
	Bad usage, a bad jobspec or a request that failed. From *job run*, it
	means that nothing was started. *job plan* has codes of its own.

*2*
	The job failed, or was stopped from elsewhere, and no task's exit
	code says why. Or the version that *job start*, *job revert*,
	*job scale* or *job promote* rolled out did not come up.

*124*
	*-timeout* or a task's *timeout* expired.

*128+N*
	An attached command got signal N.

When a task makes an attached job fail, *job run* exits with that task's
code. *alloc exec* exits with its command's.

# ENVIRONMENT

*RUNNER\_DATA\_DIR*
	The data dir, unless *-data-dir* is given. The default is
	_$XDG\_STATE\_HOME/runner_, or else _~/.local/state/runner_.

*NOMAD\_VAR\_*_name_
	Sets a variable of the jobspec, as *-var* does.

*NOMAD\_TOKEN*
	With *-address*, the cluster's ACL token. The other flags for a cluster
	have variables too, but *NOMAD\_ADDR* is never read.

*DOCKER\_HOST*
	The Docker engine. Without it, runner tries the current Docker
	context, the default socket and podman's.

*GITHUB\_ACTIONS*
	If it is *true*, an attached run also writes annotations and the
	step's summary.

*NO\_COLOR*
	Turns off the colours of tasks' labels.

*TZ*
	The time zone in which times are shown.

# FILES

These lie in the data dir.

_state.db_
	Jobs, allocations, events, services and variables, in SQLite.

_alloc/ID/_
	An allocation's files. Its logs are in _alloc/logs/_ there.

_volumes/_
	Host volumes. They outlive their jobs, and are never collected.

_supervisor.log_
	What runner's own background processes have to report.

Once finished allocations number more than 20,000 or hold more than
2 GiB, the oldest are removed, and a finished job goes with its last
ones. The job that has just ended is always kept. A job keeps its latest
100 versions, and a task its latest 1000 events.

# EXAMPLES

Run a batch job to its end, and exit with its result:

```
runner job init smoke.toml
runner job run smoke.toml
```

Look at a service, enter one of its tasks, and stop it:

```
runner job status web
runner alloc exec -job -task server web sh
runner job stop web
```

Give templates a secret that no process list shows:

```
runner var put nomad/jobs/web password=- < password.txt
```

# SEE ALSO

*runner-jobspec*(5), *docker*(1)
