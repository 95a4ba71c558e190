runner-jobspec(5)

# NAME

runner-jobspec - the file that describes a job

# DESCRIPTION

A jobspec holds one job, in TOML, HCL or Nomad's JSON. All three have the fields
of Nomad 1.11 and runner's additions. *runner job init* writes one to start
from, *runner job validate* reports its mistakes, *runner job convert* prints it
in another syntax, and *runner job schema* prints a JSON Schema for editors.

TOML has the same names as HCL. A block with a label is a table keyed by that
label, in file order, or an array of tables that each have a *name*. Any other
block is a table, or an array of tables when it is repeated.

```
[job]
name = "smoke"
type = "batch"

[job.group.ci]
network.port.app = {}

[job.group.ci.task.app]
driver = "raw_exec"
config = { command = "./app", work_dir = "." }
ready = { port = "app", path = "/health" }

[job.group.ci.task.test]
driver = "raw_exec"
leader = true
lifecycle = { hook = "poststart" }
config = { command = "pytest", work_dir = "." }
```

Strings, numbers and bools convert as the field needs. A duration is a string
such as "90s" or "1h30m"; a bare number is nanoseconds.

Names such as *${NOMAD_PORT_app}* get their values when a task starts. An
unknown one that begins with NOMAD\_, RUNNER\_, node., attr. or meta. is an
error in *config* and a warning elsewhere. Any other name that the task's
environment lacks stays as written.

# SEE ALSO

*runner*(1)

# FIELDS

"Blocks" may be repeated, and a "label" is the block's name. A default may
depend on the job's type. On one host, a field does one of these:

*acts*
	It works as described. "Added" marks one that Nomad does not have.

*nothing*
	It is read and kept. One warning names all such fields of a job.

*refused*
	A task cannot work without it, so it is an error before anything starts.
; scripts/lib/reference.py writes the rest of this file from the schema.

## job

*region* (string; default global)
	Shown, and given to tasks. On one host: acts.

*namespace* (string; default default)
	Shown, and given to tasks. On one host: acts.

*id* (string)
	What commands call the job. The label, unless set. On one host: acts.

*name* (string)
	The label, unless set. On one host: acts.

*type* (string; default service)
	A service stays up; a batch job ends. One of *service*, *batch*,
	*system*, *sysbatch*. On one host: acts.

*priority* (number; default 50)
	Shown only. From 0 to 100. On one host: acts.

*all\_at\_once* (bool; default false)
	Place all or none. On one host: nothing.

*datacenters* (list of strings; default \*)
	Shown only: this host is in all of them. On one host: acts.

*node\_pool* (string; default default)
	Shown only. On one host: acts.

*constraint* (blocks)
	Limits the nodes. On one host: nothing.

*affinity* (blocks)
	Prefers some nodes. On one host: nothing.

*group* (blocks)
	Tasks that run together. On one host: acts.

*task* (blocks)
	A task in a group of its own. On one host: acts.

*update* (block)
	How a new version replaces the old. On one host: acts.

*multiregion* (block)
	Runs in several regions. On one host: nothing.

*spread* (blocks)
	Spreads over nodes. On one host: nothing.

*periodic* (block)
	Launches the job on a schedule. On one host: acts.

*parameterized* (block)
	Launches it on *job dispatch*. On one host: acts.

*reschedule* (block)
	Replaces a failed allocation. On one host: acts.

*migrate* (block)
	Drains a node. On one host: nothing.

*meta* (map of strings)
	Given to tasks as *NOMAD\_META\_\**. On one host: acts.

*ui* (block)
	For Nomad's web pages. On one host: nothing.

*vault* (block)
	For tasks without their own. On one host: nothing.

*secret* (blocks)
	Needs a secrets provider: use a template. On one host: refused.

## group

In job.

*name* (label; required)
	On one host: acts.

*count* (number; default 1)
	How many allocations run. Unless it is set, *scaling.min* stands in.
	From 0 to 50000. On one host: acts.

*constraint* (blocks)
	Limits the nodes. On one host: nothing.

*affinity* (blocks)
	Prefers some nodes. On one host: nothing.

*task* (blocks)
	A process or a container. On one host: acts.

*spread* (blocks)
	Spreads over nodes. On one host: nothing.

*volume* (blocks)
	A folder that tasks may mount. On one host: acts.

*restart* (block)
	Restarts of its tasks. On one host: acts.

*disconnect* (block)
	When contact is lost. On one host: acts.

*reschedule* (block)
	Laid over the job's. On one host: acts.

*ephemeral\_disk* (block)
	The allocation's folder. On one host: acts.

*update* (block)
	Laid over the job's. On one host: acts.

*migrate* (block)
	Drains a node. On one host: nothing.

*network* (blocks)
	Ports and network mode. On one host: acts.

*meta* (map of strings)
	Laid over the job's. On one host: acts.

*service* (blocks)
	A service to register and check. On one host: acts.

*shutdown\_delay* (duration)
	Wait between deregistering and stopping tasks. On one host: acts.

*stop\_after\_client\_disconnect* (duration)
	Older spelling of *disconnect.stop\_on\_client\_after*. On one host:
	acts.

*max\_client\_disconnect* (duration)
	Older spelling of *disconnect.lost\_after*. On one host: nothing.

*scaling* (block)
	For an autoscaler. On one host: nothing.

*consul* (block)
	Which Consul to use. On one host: nothing.

*prevent\_reschedule\_on\_lost* (bool)
	Older opposite of *disconnect.replace*. On one host: nothing.

*vault* (block)
	For tasks without their own. On one host: nothing.

*secret* (blocks)
	Needs a secrets provider: use a template. On one host: refused.

## task

In group, job.

*name* (label; required)
	On one host: acts.

*driver* (string; required)
	*raw\_exec*, *exec* or *docker*. On one host: acts.

*user* (string)
	Whom it runs as. On one host: acts.

*lifecycle* (block)
	Its place in the order of tasks. On one host: acts.

*config* (map)
	The driver's own keys. On one host: acts.

*constraint* (blocks)
	Limits the nodes. On one host: nothing.

*affinity* (blocks)
	Prefers some nodes. On one host: nothing.

*env* (map of strings)
	Environment variables. On one host: acts.

*service* (blocks)
	A service to register and check. On one host: acts.

*resources* (block)
	CPU and memory. On one host: acts.

*restart* (block)
	Laid over the group's. On one host: acts.

*meta* (map of strings)
	Laid over the group's. On one host: acts.

*kill\_timeout* (duration; default 5s)
	Wait between the kill signal and SIGKILL. On one host: acts.

*logs* (block)
	Log rotation. On one host: acts.

*artifact* (blocks)
	A download. On one host: acts.

*vault* (block)
	A Vault token. Templates read *runner var* instead. On one host:
	nothing.

*consul* (block)
	Which Consul to use. On one host: nothing.

*template* (blocks)
	A file to render. On one host: acts.

*dispatch\_payload* (block)
	Where a dispatch's payload goes. On one host: acts.

*volume\_mount* (blocks)
	Mounts a volume. On one host: acts.

*csi\_plugin* (block)
	Serves a cluster's storage. On one host: refused.

*leader* (bool)
	When it ends, the other tasks are stopped. On one host: acts.

*shutdown\_delay* (duration)
	Wait between deregistering and the kill signal. On one host: acts.

*kill\_signal* (string)
	Asks it to stop. The driver's usual one, unless set. On one host: acts.

*kind* (string)
	Marks a Connect proxy. On one host: nothing.

*scaling* (blocks)
	For an autoscaler. On one host: nothing.

*secret* (blocks)
	Needs a secrets provider: use a template. On one host: refused.

*identity* (blocks)
	A signed workload identity. On one host: nothing.

*action* (blocks)
	A named command: use *alloc exec*. On one host: nothing.

*schedule* (block)
	Pauses it by the clock. On one host: nothing.

*ready* (block)
	When what waits for it may go on. On one host: acts (added).

*timeout* (duration)
	The longest that one run may take. On one host: acts (added).

## update

In group, job.

*stagger* (duration; default 30s)
	Pause between nodes. On one host: nothing.

*max\_parallel* (number; default 1)
	Allocations replaced at once; 0 replaces all. On one host: acts.

*health\_check* (string; default checks)
	What makes an allocation healthy. *manual* acts as *checks*. One of
	*checks*, *task\_states*, *manual*. On one host: acts.

*min\_healthy\_time* (duration; default 10s)
	How long it must stay healthy. On one host: acts.

*healthy\_deadline* (duration; default 5m)
	Past this it is unhealthy. On one host: acts.

*progress\_deadline* (duration; default 10m)
	Past this without progress, the deployment fails. On one host: acts.

*canary* (number; default 0)
	New allocations to try beside the old. On one host: acts.

*auto\_revert* (bool; default false)
	Return to the last stable version on failure. On one host: acts.

*auto\_promote* (bool; default false)
	Promote the canaries once healthy. On one host: acts.

## periodic

In job.

*enabled* (bool; default true)
	Whether it launches at all. On one host: acts.

*cron* (string)
	Older spelling of one entry of *crons*. On one host: acts.

*crons* (list of strings)
	Cron expressions; the earliest next time wins. On one host: acts.

*prohibit\_overlap* (bool; default false)
	Launch only when the last child is over. On one host: acts.

*time\_zone* (string; default UTC)
	The zone in which the expressions are read. On one host: acts.

## parameterized

In job.

*payload* (string; default optional)
	Whether a dispatch brings a payload. One of *optional*, *required*,
	*forbidden*. On one host: acts.

*meta\_required* (list of strings)
	Meta keys that a dispatch must give. On one host: acts.

*meta\_optional* (list of strings)
	Meta keys that a dispatch may give. On one host: acts.

## reschedule

In group, job.

*attempts* (number; default 0; batch 1)
	Replacements allowed in an interval. On one host: acts.

*interval* (duration; default 0s; batch 24h)
	The window in which attempts count. On one host: acts.

*delay* (duration; default 0s; service 30s; batch 5s)
	Wait before the first replacement. On one host: acts.

*delay\_function* (string; default constant; service exponential)
	How the wait grows. One of *constant*, *exponential*, *fibonacci*. On
	one host: acts.

*max\_delay* (duration; default 0s; service 1h)
	The longest wait. On one host: acts.

*unlimited* (bool; default false; service true)
	Never give up. On one host: acts.

## volume

In group.

*name* (label; required)
	On one host: acts.

*type* (string; default host)
	Either kind is a folder that outlives the job. One of *host*, *csi*. On
	one host: acts.

*source* (string; required)
	The folder's name; *-volume SOURCE=PATH* chooses its place. On one host:
	acts.

*read\_only* (bool)
	No task may write to it. On one host: acts.

*sticky* (bool)
	Keep to one node's volume. On one host: nothing.

*access\_mode* (string)
	How nodes share it. On one host: nothing.

*attachment\_mode* (string)
	File system or block device. On one host: nothing.

*mount\_options* (block)
	For a CSI plugin. On one host: nothing.

*per\_alloc* (bool)
	One folder for each allocation index. On one host: acts.

## restart

In task, group.

*interval* (duration; default 30m; batch 24h; sysbatch 24h)
	The window in which attempts count. On one host: acts.

*attempts* (number; default 2; batch 3; sysbatch 3)
	Restarts allowed in an interval. On one host: acts.

*delay* (duration; default 15s)
	Wait before a restart, plus up to 25%. On one host: acts.

*mode* (string; default fail)
	Out of attempts: fail, or wait for the next interval. One of *fail*,
	*delay*. On one host: acts.

*render\_templates* (bool; default false)
	Templates are rendered again on every restart, so *false* does nothing.
	On one host: acts.

## disconnect

In group.

*lost\_after* (duration)
	When a silent node's allocation is lost. On one host: nothing.

*stop\_on\_client\_after* (duration)
	How long tasks outlive the job's owner. On one host: acts.

*replace* (bool; default true)
	Replace it on another node. On one host: nothing.

*reconcile* (string; default best\_score)
	Which copy stays. One of *keep\_original*, *keep\_replacement*,
	*best\_score*, *longest\_running*. On one host: nothing.

## ephemeral_disk

In group.

*sticky* (bool; default false)
	Hand *alloc/data* and *local* to a replacement. On one host: acts.

*migrate* (bool; default false)
	As *sticky*. On one host: acts.

*size* (number; default 300)
	Megabytes; shown, not enforced. At least 10. On one host: nothing.

## network

In resources, group.

*mode* (string; default host)
	*host*; *bridge* gives containers one localhost, and *none* no network.
	On one host: acts.

*device* (string)
	Set by a cluster. On one host: nothing.

*cidr* (string)
	Set by a cluster. On one host: nothing.

*ip* (string)
	Set by a cluster. On one host: nothing.

*dns* (block)
	Name resolution in containers. On one host: acts.

*port* (blocks)
	A port, known to tasks by its label. On one host: acts.

*reserved\_ports* (blocks)
	Nomad ignores it too: use *static*. On one host: nothing.

*hostname* (string)
	The host name in bridge mode. On one host: acts.

*mbits* (number)
	Bandwidth. On one host: nothing.

*cni* (block)
	Arguments for CNI plugins. On one host: nothing.

## service

In task, group.

*name* (string)
	JOB-GROUP or JOB-GROUP-TASK, unless set. On one host: acts.

*tags* (list of strings)
	For look-ups. On one host: acts.

*canary\_tags* (list of strings)
	Instead of *tags*, while a canary. On one host: acts.

*enable\_tag\_override* (bool)
	Lets Consul change tags. On one host: nothing.

*port* (string)
	A port's label, or a number. On one host: acts.

*address\_mode* (string; default auto)
	*driver* registers the container's own address. One of *auto*, *host*,
	*driver*, *alloc*, *alloc\_ipv6*. On one host: acts.

*address* (string)
	An address to register instead. On one host: acts.

*check* (blocks)
	A health check. On one host: acts.

*check\_restart* (block)
	Restarts a task whose checks fail. On one host: acts.

*connect* (block)
	Needs Consul's service mesh. On one host: refused.

*meta* (map of strings)
	For look-ups. On one host: acts.

*canary\_meta* (map of strings)
	Instead of *meta*, while a canary. On one host: acts.

*tagged\_addresses* (map of strings)
	For Consul. On one host: nothing.

*task* (string)
	The task of a group service's checks. On one host: acts.

*on\_update* (string; default require\_healthy)
	How checks count in a deployment. One of *require\_healthy*,
	*ignore\_warnings*, *ignore*. On one host: acts.

*identity* (block)
	A signed workload identity. On one host: nothing.

*weights* (block)
	For Consul's DNS. On one host: nothing.

*provider* (string; default consul)
	Both register in the data dir. One of *consul*, *nomad*. On one host:
	acts.

*cluster* (string; default default)
	Which Consul to use. On one host: nothing.

*kind* (string)
	Marks a Consul gateway. On one host: nothing.

## lifecycle

In task.

*hook* (string)
	When it runs, if it is no main task. One of *prestart*, *poststart*,
	*poststop*. On one host: acts.

*sidecar* (bool)
	It stays up beside the main tasks. On one host: acts.

*after* (list of strings)
	Tasks to wait for: until ready, started or succeeded. On one host: acts
	(added).

*until* (string)
	This sidecar stays up until poststop is over. One of *poststop*. On one
	host: acts (added).

*rerun* (bool)
	This prestart task runs again before a main task restarts. On one host:
	acts (added).

## resources

In service.connect.sidecar\_task, task.

*cpu* (number; default 100)
	MHz. A limit for exec and docker only if set. On one host: acts.

*cores* (number; default 0)
	Whole cores, instead of *cpu*. A limit for exec and docker. On one host:
	acts.

*memory* (number; default 300)
	Megabytes. A limit for exec and docker only if set. At least 10. On one
	host: acts.

*memory\_max* (number; default 0)
	A higher hard limit for exec and docker; -1 for none. On one host: acts.

*disk* (number; default 0)
	Nomad ignores it too. On one host: nothing.

*network* (blocks)
	Older place for the group's ports. On one host: acts.

*device* (blocks)
	Needs a device plugin. On one host: refused.

*numa* (block)
	Pins to NUMA nodes. On one host: nothing.

*secrets* (number; default 0)
	Size of the secrets folder. On one host: nothing.

*iops* (number; default 0)
	Nomad ignores it too. On one host: nothing.

## logs

In service.connect.sidecar\_task, task.

*max\_files* (number; default 10)
	Files kept for each stream. At least 1. On one host: acts.

*max\_file\_size* (number; default 10)
	Megabytes in a file. At least 1. On one host: acts.

*enabled* (bool)
	Nomad ignores it too: use *disabled*. On one host: nothing.

*disabled* (bool; default false)
	Discard the output. On one host: acts.

## artifact

In task.

*source* (string; required)
	An http(s) or git address. On one host: acts.

*options* (map of strings)
	Such as *checksum*, *archive* and *ref*. On one host: acts.

*headers* (map of strings)
	HTTP headers to send. On one host: acts.

*mode* (string; default any)
	What the destination is. One of *any*, *file*, *dir*. On one host: acts.

*insecure* (bool; default false)
	Skip the TLS check. On one host: acts.

*destination* (string; default local/)
	From the task's folder. On one host: acts.

*chown* (bool)
	Give the files to the task's user. On one host: acts.

## template

In task.

*source* (string)
	A file that holds the template. On one host: acts.

*destination* (string; required)
	The file to write, from the task's folder. On one host: acts.

*data* (string)
	The template itself. On one host: acts.

*change\_mode* (string; default restart)
	What a changed result does to the task. One of *noop*, *restart*,
	*signal*, *script*. On one host: acts.

*change\_script* (block)
	For mode *script*. On one host: acts.

*change\_signal* (string; default SIGHUP)
	For mode *signal*. On one host: acts.

*once* (bool; default false)
	Do not render again while the task runs. On one host: acts.

*splay* (duration; default 5s)
	The longest random wait before acting on a change. Unless it is set,
	there is none. On one host: acts.

*perms* (string; default 0644)
	The file's mode, in octal. On one host: acts.

*uid* (number)
	The file's owner. On one host: acts.

*gid* (number)
	The file's group. On one host: acts.

*left\_delimiter* (string; default {{)
	Opens an action. On one host: acts.

*right\_delimiter* (string; default }})
	Closes an action. On one host: acts.

*env* (bool; default false)
	Read the result as environment variables. On one host: acts.

*vault\_grace* (duration)
	Nomad ignores it too. On one host: nothing.

*wait* (block)
	Gathers changes. On one host: acts.

*error\_on\_missing\_key* (bool; default false)
	A missing map key is an error. On one host: acts.

## dispatch_payload

In task.

*file* (string)
	The file to write, from *local/*. On one host: acts.

## volume_mount

In service.connect.sidecar\_task, task.

*volume* (string; required)
	The label of one of the group's volumes. On one host: acts.

*destination* (string; required)
	Where the task sees it. On one host: acts.

*read\_only* (bool; default false)
	The task may not write to it. On one host: acts.

*propagation\_mode* (string; default private)
	How mounts below it spread. One of *private*, *host-to-task*,
	*bidirectional*. On one host: acts.

*selinux\_label* (string)
	Relabels it for a container. One of *z*, *Z*. On one host: acts.

## ready

In task.

*port* (string)
	Ready once this port, a label or a number, accepts a connection. On one
	host: acts (added).

*path* (string)
	With *port*: ready once this HTTP path gives 2xx. On one host: acts
	(added).

*command* (list of strings)
	Ready once this command, run where the task runs, succeeds. On one host:
	acts (added).

*log* (string)
	Ready once a line of output matches this RE2 expression. On one host:
	acts (added).

*timeout* (duration; default 60s)
	Past this the run fails. On one host: acts (added).

## network.dns

In network.

*servers* (list of strings)
	Name servers for containers. On one host: acts.

*searches* (list of strings)
	Search domains. On one host: acts.

*options* (list of strings)
	Resolver options. On one host: acts.

## network.port

In network.

*name* (label; required)
	On one host: acts.

*static* (number)
	A fixed port; otherwise a free one is picked. From 0 to 65535. On one
	host: acts.

*to* (number)
	The port inside a container. From -1 to 65535. On one host: acts.

*host\_network* (string)
	A network that a cluster's node names. On one host: nothing.

*ignore\_collision* (bool)
	Let allocations share a static port. On one host: nothing.

## service.check

In service.

*name* (string)
	Made from the service's, unless set. On one host: acts.

*type* (string; required)
	How to probe. *grpc* is probed as *tcp*. One of *tcp*, *http*, *script*,
	*grpc*. On one host: acts.

*command* (string)
	For *script*. On one host: acts.

*args* (list of strings)
	For *script*. On one host: acts.

*path* (string)
	For *http*. On one host: acts.

*protocol* (string)
	For *http*: *http* unless set to *https*. On one host: acts.

*port* (string)
	The service's, unless set. On one host: acts.

*expose* (bool)
	Through a Connect proxy. On one host: nothing.

*address\_mode* (string)
	*driver* probes the container's own address. One of *host*, *driver*,
	*alloc*, *alloc\_ipv6*. On one host: acts.

*advertise* (string)
	Nomad ignores it too. On one host: nothing.

*interval* (duration; required)
	Time between probes. On one host: acts.

*timeout* (duration; required)
	The longest that a probe may take. On one host: acts.

*initial\_status* (string)
	Before the first probe. One of *passing*, *warning*, *critical*. On one
	host: acts.

*notes* (string)
	For Consul's pages. On one host: nothing.

*tls\_server\_name* (string)
	The name that the certificate must have. On one host: acts.

*tls\_skip\_verify* (bool)
	Accept any certificate. On one host: acts.

*header* (map of lists)
	HTTP headers to send. On one host: acts.

*method* (string)
	For *http*: *GET* unless set. On one host: acts.

*check\_restart* (block)
	Laid over the service's. On one host: acts.

*grpc\_service* (string)
	For *grpc*. On one host: nothing.

*grpc\_use\_tls* (bool)
	For *grpc*. On one host: nothing.

*task* (string)
	Where a script runs, and what is restarted. On one host: acts.

*success\_before\_passing* (number)
	Successes in a row to pass. On one host: acts.

*failures\_before\_critical* (number)
	Failures in a row to fail. On one host: acts.

*failures\_before\_warning* (number)
	Failures in a row to warn. On one host: nothing.

*body* (string)
	For *http*. On one host: acts.

*on\_update* (string)
	The service's, unless set. One of *require\_healthy*,
	*ignore\_warnings*, *ignore*. On one host: acts.

## service.check_restart

In service.check, service.

*limit* (number)
	Failures in a row that restart the task; 0 never does. On one host:
	acts.

*grace* (duration; default 1s)
	Time after a start in which failures do not count. On one host: acts.

*ignore\_warnings* (bool)
	A warning is no failure. On one host: acts.

## template.change_script

In template.

*command* (string; required)
	Runs where the task runs. On one host: acts.

*args* (list of strings)
	Its arguments. On one host: acts.

*timeout* (duration; default 5s)
	The longest it may take. On one host: acts.

*fail\_on\_error* (bool; default false)
	Its failure fails the task. On one host: acts.

## template.wait

In template.

*min* (duration)
	How long changes are gathered before rendering again. On one host: acts.

*max* (duration)
	No change waits for longer than *min*. On one host: nothing.

## config.docker

*image* (string)
	The image to run. On one host: acts.

*command* (string)
	The program to run. On one host: acts.

*args* (list of strings)
	Its arguments. On one host: acts.

*entrypoint* (list of strings)
	Instead of the image's. On one host: acts.

*work\_dir* (string)
	Its working folder. On one host: acts.

*tty* (bool)
	Give it a terminal. On one host: acts.

*interactive* (bool)
	Keep its stdin open. On one host: acts.

*init* (bool)
	Run an init process as pid 1. On one host: acts.

*hostname* (string)
	Its host name. On one host: acts.

*labels* (map of strings)
	Container labels. On one host: acts.

*force\_pull* (bool)
	Pull even if the image is here. On one host: acts.

*image\_pull\_timeout* (string; default 5m)
	The longest that a pull may take. On one host: acts.

*load* (string)
	An image archive, from *local/*. On one host: acts.

*auth* (block)
	Registry credentials. On one host: acts.

*auth\_soft\_fail* (bool)
	Pull anonymously if credentials cannot be had. On one host: acts.

*ports* (list of strings)
	Labels of the ports to publish. On one host: acts.

*port\_map* (map of numbers)
	Older spelling of *ports* with *to*. On one host: acts.

*network\_mode* (string)
	Docker's network. On one host: acts.

*network\_aliases* (list of strings)
	Its names on that network. On one host: acts.

*ipv4\_address* (string)
	Its address on that network. On one host: acts.

*ipv6\_address* (string)
	Its address on that network. On one host: acts.

*advertise\_ipv6\_address* (bool)
	Register services at that address. On one host: nothing.

*mac\_address* (string)
	Its hardware address. On one host: acts.

*dns\_servers* (list of strings)
	Name servers. On one host: acts.

*dns\_search\_domains* (list of strings)
	Search domains. On one host: acts.

*dns\_options* (list of strings)
	Resolver options. On one host: acts.

*extra\_hosts* (list of strings)
	*host:address* lines for /etc/hosts. On one host: acts.

*volumes* (list of strings)
	*source:target[:mode]* mounts. On one host: acts.

*volume\_driver* (string)
	The driver of named volumes. On one host: acts.

*mount* (blocks)
	A volume, bind or tmpfs mount. On one host: acts.

*mounts* (blocks)
	Older spelling of *mount*. On one host: acts.

*devices* (blocks)
	A host device to pass in. On one host: acts.

*readonly\_rootfs* (bool)
	Make its root read-only. On one host: acts.

*storage\_opt* (map of strings)
	Storage driver options. On one host: acts.

*privileged* (bool)
	Give it the host's devices and capabilities. On one host: acts.

*cap\_add* (list of strings)
	Capabilities to add. On one host: acts.

*cap\_drop* (list of strings)
	Capabilities to drop. On one host: acts.

*security\_opt* (list of strings)
	Security options. On one host: acts.

*group\_add* (list of strings)
	More groups for its user. On one host: acts.

*pid\_mode* (string)
	Its pid namespace. On one host: acts.

*ipc\_mode* (string)
	Its IPC namespace. On one host: acts.

*uts\_mode* (string)
	Its host name namespace. On one host: acts.

*userns\_mode* (string)
	Its user namespace. On one host: acts.

*cgroupns* (string)
	Its cgroup namespace. On one host: acts.

*runtime* (string)
	The OCI runtime. On one host: acts.

*isolation* (string)
	For Windows. On one host: nothing.

*sysctl* (map of strings)
	Kernel settings. On one host: acts.

*ulimit* (map of strings)
	*soft:hard* limits. On one host: acts.

*shm\_size* (number)
	Bytes of /dev/shm. On one host: acts.

*pids\_limit* (number)
	The most processes. On one host: acts.

*oom\_score\_adj* (number)
	Its rank for the out-of-memory killer. From -1000 to 1000. On one host:
	acts.

*memory\_hard\_limit* (number)
	Megabytes; makes *memory* a soft limit. On one host: acts.

*cpu\_hard\_limit* (bool)
	Make *cpu* a hard limit. On one host: acts.

*cpu\_cfs\_period* (number)
	Microseconds over which that is measured. From 0 to 1000000. On one
	host: acts.

*cpuset\_cpus* (string)
	The cores that it may use. On one host: acts.

*logging* (block)
	Docker's log driver. On one host: acts.

*healthchecks* (block)
	The image's own checks. On one host: acts.

*container\_exists\_attempts* (number)
	Retries on a name clash; none can occur. On one host: nothing.

## config.docker.auth

In config.docker.

*username* (string)
	On one host: acts.

*password* (string)
	On one host: acts.

*email* (string)
	On one host: acts.

*server\_address* (string)
	On one host: acts.

## config.docker.devices

In config.docker.

*host\_path* (string; required)
	On one host: acts.

*container\_path* (string)
	On one host: acts.

*cgroup\_permissions* (string)
	On one host: acts.

## config.docker.healthchecks

In config.docker.

*disable* (bool)
	On one host: acts.

## config.docker.logging

In config.docker.

*type* (string)
	On one host: acts.

*driver* (string)
	On one host: acts.

*config* (map of strings)
	On one host: acts.

## config.docker.mount

In config.docker.

*type* (string; default volume)
	One of *volume*, *bind*, *tmpfs*. On one host: acts.

*target* (string)
	On one host: acts.

*source* (string)
	On one host: acts.

*readonly* (bool)
	On one host: acts.

*bind\_options* (block)
	On one host: acts.

*tmpfs\_options* (block)
	On one host: acts.

*volume\_options* (block)
	On one host: acts.

## config.docker.mount.bind_options

In config.docker.mount.

*propagation* (string)
	On one host: acts.

## config.docker.mount.tmpfs_options

In config.docker.mount.

*size* (number)
	On one host: acts.

*mode* (number)
	On one host: acts.

## config.docker.mount.volume_options

In config.docker.mount.

*no\_copy* (bool)
	On one host: acts.

*labels* (map of strings)
	On one host: acts.

*driver\_config* (block)
	On one host: acts.

## config.docker.mount.volume_options.driver_config

In config.docker.mount.volume\_options.

*name* (string)
	On one host: acts.

*options* (map of strings)
	On one host: acts.

## config.exec

*command* (string)
	The program to run. On one host: acts.

*args* (list of strings)
	Its arguments. On one host: acts.

*work\_dir* (string)
	Its working folder. A relative one starts at the jobspec's. On one host:
	acts.

*tty* (bool)
	Give it a terminal. On one host: acts (added).

*interactive* (bool)
	Keep its stdin open. On one host: acts (added).

*pid\_mode* (string)
	Its pid namespace. One of *private*, *host*. On one host: nothing.

*ipc\_mode* (string)
	Its IPC namespace. One of *private*, *host*. On one host: nothing.

*cap\_add* (list of strings)
	Capabilities to add. On one host: nothing.

*cap\_drop* (list of strings)
	Capabilities to drop. On one host: nothing.

## config.raw_exec

*command* (string)
	The program to run. On one host: acts.

*args* (list of strings)
	Its arguments. On one host: acts.

*work\_dir* (string)
	Its working folder. A relative one starts at the jobspec's. On one host:
	acts.

*tty* (bool)
	Give it a terminal. On one host: acts (added).

*interactive* (bool)
	Keep its stdin open. On one host: acts (added).

*oom\_score\_adj* (number)
	Its rank for the out-of-memory killer. On one host: nothing.

*cgroup\_v2\_override* (string)
	A cgroup to join. On one host: nothing.

*cgroup\_v1\_override* (map of strings)
	Cgroups to join. On one host: nothing.

*denied\_envvars* (list of strings)
	Variables to withhold. On one host: refused.

## constraint

In job, group, task, resources.device.

*attribute* (string)
	On one host: nothing.

*value* (string)
	On one host: nothing.

*operator* (string; default =)
	On one host: nothing.

*distinct\_hosts* (bool)
	On one host: nothing.

*distinct\_property* (string)
	On one host: nothing.

*regexp* (string)
	On one host: nothing.

*version* (string)
	On one host: nothing.

*semver* (string)
	On one host: nothing.

*set\_contains* (string)
	On one host: nothing.

*set\_contains\_all* (string)
	On one host: nothing.

*set\_contains\_any* (string)
	On one host: nothing.

*is\_set* (string)
	On one host: nothing.

*is\_not\_set* (string)
	On one host: nothing.

## affinity

In job, group, task, resources.device.

*attribute* (string)
	On one host: nothing.

*value* (string)
	On one host: nothing.

*operator* (string; default =)
	On one host: nothing.

*weight* (number; default 50)
	From -100 to 100. On one host: nothing.

*regexp* (string)
	On one host: nothing.

*version* (string)
	On one host: nothing.

*semver* (string)
	On one host: nothing.

*set\_contains* (string)
	On one host: nothing.

*set\_contains\_all* (string)
	On one host: nothing.

*set\_contains\_any* (string)
	On one host: nothing.

## multiregion

In job.

*strategy* (block)
	On one host: nothing.

*region* (blocks)
	On one host: nothing.

## spread

In group, job.

*attribute* (string; required)
	On one host: nothing.

*weight* (number; default 50)
	From 1 to 100. On one host: nothing.

*target* (blocks)
	On one host: nothing.

## migrate

In group, job.

*max\_parallel* (number; default 1)
	On one host: nothing.

*health\_check* (string; default checks)
	One of *checks*, *task\_states*. On one host: nothing.

*min\_healthy\_time* (duration; default 10s)
	On one host: nothing.

*healthy\_deadline* (duration; default 5m)
	On one host: nothing.

## ui

In job.

*description* (string)
	On one host: nothing.

*link* (blocks)
	On one host: nothing.

## vault

In task, group, job.

*policies* (list of strings)
	On one host: nothing.

*role* (string)
	On one host: nothing.

*namespace* (string)
	On one host: nothing.

*cluster* (string; default default)
	On one host: nothing.

*env* (bool; default true)
	On one host: nothing.

*disable\_file* (bool; default false)
	On one host: nothing.

*change\_mode* (string; default restart)
	One of *noop*, *restart*, *signal*. On one host: nothing.

*change\_signal* (string; default SIGHUP)
	On one host: nothing.

*allow\_token\_expiration* (bool)
	On one host: nothing.

## secret

In task, group, job.

*name* (label; required)
	On one host: refused.

*provider* (string)
	On one host: refused.

*path* (string)
	On one host: refused.

*config* (map)
	On one host: refused.

*env* (map of strings)
	On one host: refused.

## scaling

In group.

*min* (number)
	On one host: nothing.

*max* (number)
	On one host: nothing.

*policy* (map)
	On one host: nothing.

*enabled* (bool; default true)
	On one host: nothing.

*type* (string; default horizontal)
	One of *horizontal*. On one host: nothing.

## consul

In task, group.

*namespace* (string)
	On one host: nothing.

*cluster* (string; default default)
	On one host: nothing.

*partition* (string)
	On one host: nothing.

## csi_plugin

In task.

*id* (string)
	On one host: refused.

*type* (string)
	One of *node*, *controller*, *monolith*. On one host: refused.

*mount\_dir* (string)
	On one host: refused.

*stage\_publish\_base\_dir* (string)
	On one host: refused.

*health\_timeout* (duration)
	On one host: refused.

## task.scaling

In task.

*min* (number)
	On one host: nothing.

*max* (number)
	On one host: nothing.

*policy* (map)
	On one host: nothing.

*enabled* (bool; default true)
	On one host: nothing.

*name* (label; required)
	One of *cpu*, *mem*. On one host: nothing.

## identity

In service.connect.sidecar\_task, service, task.

*name* (string)
	On one host: nothing.

*aud* (list of strings)
	On one host: nothing.

*change\_mode* (string)
	One of *noop*, *restart*, *signal*. On one host: nothing.

*change\_signal* (string)
	On one host: nothing.

*env* (bool)
	On one host: nothing.

*file* (bool)
	On one host: nothing.

*filepath* (string)
	On one host: nothing.

*service\_name* (string)
	On one host: nothing.

*ttl* (duration)
	On one host: nothing.

## action

In task.

*name* (label; required)
	On one host: nothing.

*command* (string; required)
	On one host: nothing.

*args* (list of strings)
	On one host: nothing.

## schedule

In task.

*cron* (block)
	On one host: nothing.

## multiregion.strategy

In multiregion.

*max\_parallel* (number)
	On one host: nothing.

*on\_failure* (string)
	On one host: nothing.

## multiregion.region

In multiregion.

*name* (label; required)
	On one host: nothing.

*count* (number)
	On one host: nothing.

*datacenters* (list of strings)
	On one host: nothing.

*node\_pool* (string)
	On one host: nothing.

*meta* (map of strings)
	On one host: nothing.

## spread.target

In spread.

*name* (label; required)
	On one host: nothing.

*percent* (number)
	From 0 to 100. On one host: nothing.

## ui.link

In ui.

*label* (string)
	On one host: nothing.

*url* (string)
	On one host: nothing.

## volume.mount_options

In volume.

*fs\_type* (string)
	On one host: nothing.

*mount\_flags* (list of strings)
	On one host: nothing.

## network.cni

In network.

*args* (map of strings)
	On one host: nothing.

## service.connect

In service.

*native* (bool)
	On one host: refused.

*gateway* (block)
	On one host: refused.

*sidecar\_service* (block)
	On one host: refused.

*sidecar\_task* (block)
	On one host: refused.

## service.weights

In service.

*passing* (number)
	On one host: nothing.

*warning* (number)
	On one host: nothing.

## resources.device

In resources.

*name* (label; required)
	On one host: refused.

*count* (number; default 1)
	On one host: refused.

*constraint* (blocks)
	On one host: refused.

*affinity* (blocks)
	On one host: refused.

## resources.numa

In resources.

*affinity* (string)
	One of *none*, *prefer*, *require*. On one host: nothing.

*devices* (list of strings)
	On one host: nothing.

## schedule.cron

In schedule.

*start* (string)
	On one host: nothing.

*end* (string)
	On one host: nothing.

*timezone* (string)
	On one host: nothing.

## service.connect.gateway

In service.connect.

*proxy* (block)
	On one host: refused.

*ingress* (block)
	On one host: refused.

*terminating* (block)
	On one host: refused.

*mesh* (block)
	On one host: refused.

## service.connect.sidecar_service

In service.connect.

*tags* (list of strings)
	On one host: refused.

*port* (string)
	On one host: refused.

*proxy* (block)
	On one host: refused.

*disable\_default\_tcp\_check* (bool)
	On one host: refused.

*meta* (map of strings)
	On one host: refused.

## service.connect.sidecar_task

In service.connect.

*name* (string)
	On one host: refused.

*driver* (string)
	On one host: refused.

*user* (string)
	On one host: refused.

*config* (map)
	On one host: refused.

*env* (map of strings)
	On one host: refused.

*resources* (block)
	On one host: refused.

*meta* (map of strings)
	On one host: refused.

*kill\_timeout* (duration)
	On one host: refused.

*logs* (block)
	On one host: refused.

*shutdown\_delay* (duration)
	On one host: refused.

*kill\_signal* (string)
	On one host: refused.

*volume\_mount* (blocks)
	On one host: refused.

*identity* (blocks)
	On one host: refused.

## service.connect.gateway.proxy

In service.connect.gateway.

*connect\_timeout* (duration)
	On one host: refused.

*envoy\_gateway\_bind\_tagged\_addresses* (bool)
	On one host: refused.

*envoy\_gateway\_bind\_addresses* (blocks)
	On one host: refused.

*envoy\_gateway\_no\_default\_bind* (bool)
	On one host: refused.

*envoy\_dns\_discovery\_type* (string)
	On one host: refused.

*config* (map)
	On one host: refused.

## service.connect.gateway.ingress

In service.connect.gateway.

*tls* (block)
	On one host: refused.

*listener* (blocks)
	On one host: refused.

## service.connect.gateway.terminating

In service.connect.gateway.

*service* (blocks)
	On one host: refused.

## service.connect.gateway.mesh

In service.connect.gateway.

## service.connect.sidecar_service.proxy

In service.connect.sidecar\_service.

*local\_service\_address* (string)
	On one host: refused.

*local\_service\_port* (number)
	On one host: refused.

*expose* (block)
	On one host: refused.

*upstreams* (blocks)
	On one host: refused.

*transparent\_proxy* (block)
	On one host: refused.

*config* (map)
	On one host: refused.

## service.connect.gateway.proxy.envoy_gateway_bind_addresses

In service.connect.gateway.proxy.

*name* (label; required)
	On one host: refused.

*address* (string)
	On one host: refused.

*port* (number)
	On one host: refused.

## service.connect.gateway.ingress.tls

In service.connect.gateway.ingress,
service.connect.gateway.ingress.listener.service.

*enabled* (bool)
	On one host: refused.

*tls\_min\_version* (string)
	On one host: refused.

*tls\_max\_version* (string)
	On one host: refused.

*cipher\_suites* (list of strings)
	On one host: refused.

*sds* (block)
	On one host: refused.

## service.connect.gateway.ingress.listener

In service.connect.gateway.ingress.

*port* (number)
	On one host: refused.

*protocol* (string)
	On one host: refused.

*service* (blocks)
	On one host: refused.

## service.connect.gateway.terminating.service

In service.connect.gateway.terminating.

*name* (string)
	On one host: refused.

*ca\_file* (string)
	On one host: refused.

*cert\_file* (string)
	On one host: refused.

*key\_file* (string)
	On one host: refused.

*sni* (string)
	On one host: refused.

## service.connect.sidecar_service.proxy.expose

In service.connect.sidecar\_service.proxy.

*path* (blocks)
	On one host: refused.

## service.connect.sidecar_service.proxy.upstreams

In service.connect.sidecar\_service.proxy.

*destination\_name* (string)
	On one host: refused.

*destination\_namespace* (string)
	On one host: refused.

*destination\_peer* (string)
	On one host: refused.

*destination\_partition* (string)
	On one host: refused.

*destination\_type* (string)
	On one host: refused.

*local\_bind\_port* (number)
	On one host: refused.

*datacenter* (string)
	On one host: refused.

*local\_bind\_address* (string)
	On one host: refused.

*local\_bind\_socket\_path* (string)
	On one host: refused.

*local\_bind\_socket\_mode* (string)
	On one host: refused.

*mesh\_gateway* (block)
	On one host: refused.

*config* (map)
	On one host: refused.

## service.connect.sidecar_service.proxy.transparent_proxy

In service.connect.sidecar\_service.proxy.

*uid* (string)
	On one host: refused.

*outbound\_port* (number)
	On one host: refused.

*exclude\_inbound\_ports* (list of strings)
	On one host: refused.

*exclude\_outbound\_ports* (list of numbers)
	On one host: refused.

*exclude\_outbound\_cidrs* (list of strings)
	On one host: refused.

*exclude\_uids* (list of strings)
	On one host: refused.

*no\_dns* (bool)
	On one host: refused.

## service.connect.gateway.ingress.tls.sds

In service.connect.gateway.ingress.tls.

*cluster\_name* (string)
	On one host: refused.

*cert\_resource* (string)
	On one host: refused.

## service.connect.gateway.ingress.listener.service

In service.connect.gateway.ingress.listener.

*name* (string)
	On one host: refused.

*hosts* (list of strings)
	On one host: refused.

*tls* (block)
	On one host: refused.

*request\_headers* (block)
	On one host: refused.

*response\_headers* (block)
	On one host: refused.

*max\_connections* (number)
	On one host: refused.

*max\_pending\_requests* (number)
	On one host: refused.

*max\_concurrent\_requests* (number)
	On one host: refused.

## service.connect.sidecar_service.proxy.expose.path

In service.connect.sidecar\_service.proxy.expose.

*path* (string)
	On one host: refused.

*protocol* (string)
	On one host: refused.

*local\_path\_port* (number)
	On one host: refused.

*listener\_port* (string)
	On one host: refused.

## service.connect.sidecar_service.proxy.upstreams.mesh_gateway

In service.connect.sidecar\_service.proxy.upstreams.

*mode* (string)
	On one host: refused.

## service.connect.gateway.ingress.listener.service.request_headers

In service.connect.gateway.ingress.listener.service.

*add* (map of strings)
	On one host: refused.

*set* (map of strings)
	On one host: refused.

*remove* (list of strings)
	On one host: refused.
