"""supervisord, in the foreground."""

from collections.abc import Iterable
from pathlib import Path

from bench.commands import Action, Argv, run, write_script
from bench.subjects.base import LOG_FILE_MIB, LOG_FILES, Foreground, Service
from bench.subjects.shell import Shell


class Supervisord(Foreground):
    programs = ("supervisord", "supervisorctl")

    def define(self, command: str, count: int = 1, restart: bool = False) -> Argv:
        self.home = self.new_folder()
        self.config = self.home / "supervisord.conf"
        self.config.write_text(f"""\
[supervisord]
nodaemon = true
logfile = %(here)s/supervisord.out
pidfile = %(here)s/pid
[unix_http_server]
file = %(here)s/socket
[supervisorctl]
serverurl = unix://%(here)s/socket
[rpcinterface:supervisor]
supervisor.rpcinterface_factory = supervisor.rpcinterface:make_main_rpcinterface
[program:task]
command = {command}
numprocs = {count}
process_name = %(process_num)d
startsecs = 0
autorestart = {restart}
redirect_stderr = true
stdout_logfile = %(here)s/%(process_num)d.log
stdout_logfile_maxbytes = {LOG_FILE_MIB}MB
stdout_logfile_backups = {LOG_FILES}
""")
        return ["supervisord", "-c", str(self.config)]

    def lifecycle(self) -> Action:
        """supervisord has no hooks, so a script chains the tasks and then shuts it down."""
        argv = self.define(str(write_script(self.folder / "chain", f"{Shell.CHAIN}; kill $PPID")))
        return lambda: run(argv)

    def start(self, service: Service) -> Action:
        return self.launch(self.define(str(service.program), service.count, service.restart))

    def status(self) -> Action:
        return lambda: run(["supervisorctl", "-c", str(self.config), "status"])

    def log_files(self) -> Iterable[Path]:
        return self.home.glob("*.log*")
