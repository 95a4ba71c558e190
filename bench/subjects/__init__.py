"""The ways to run tasks that are compared."""

from bench.subjects.base import Subject
from bench.subjects.compose import Compose
from bench.subjects.nomad import Nomad
from bench.subjects.s6 import S6
from bench.subjects.shell import Shell
from bench.subjects.supervisord import Supervisord

PEERS: dict[str, type[Subject]] = {
    "sh": Shell,
    "s6": S6,
    "supervisord": Supervisord,
    "nomad": Nomad,
    "compose": Compose,
}
