"""Shows a player on a laptop only what it will find at the tournament: its own files, and Python's.

The tournament's machine has none of the team's other files, no network, and only the course's packages.
This imitates that from inside the player's process. It catches honest mistakes, and is no protection.
"""

import builtins
import errno
import functools
import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/proc", "/dev", "/etc/alternatives", "/etc/fonts", "/System")
INSIDE_PYTHON = ("bin", "lib", "lib64", "share", "Lib", "DLLs", "Library")
FILE_EVENTS = ("open", "os.listdir", "os.scandir", "os.chdir", "os.mkdir", "sqlite3.connect")
NO_FILE = (
    "The tournament's machine will not have this file. Put it beside your player, "
    "open it by its name alone, and hand it in too"
)
NO_NETWORK = "A player has no network at the tournament"


def put_up(home: str, packages: Sequence[str] | None) -> None:
    """Fence this process in for good. `home` is the folder that the player came from."""
    fence = Fence(Path(home))
    sys.addaudithook(fence.audit)
    for name in "stat", "lstat":  # os.path.exists and its like raise no audit event
        setattr(os, name, fence.guarded(getattr(os, name)))
    if packages is not None:
        _allow_only({*packages, *sys.stdlib_module_names, "pegboard"})


class Fence:
    def __init__(self, home: Path) -> None:
        prefixes = [Path(prefix, part) for prefix in (sys.prefix, sys.base_prefix) for part in INSIDE_PYTHON]
        libraries = [sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), site.getusersitepackages()]
        self.own = _spellings(Path.cwd(), Path(__file__).parents[1], *prefixes, *libraries)
        self.system = _spellings(*SYSTEM, *filter(None, [os.environ.get("SYSTEMROOT")]))
        self.home = _spellings(home)
        self.scratch = _spellings("/tmp", tempfile.gettempdir())  # these start empty at the tournament
        self.above = {parent for folder in self.own | self.system for parent in folder.parents} | self.scratch
        self.has_listened = False

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in FILE_EVENTS:
            creates = event == "os.mkdir" or (event == "open" and bool(arguments[2] & os.O_CREAT))
            self.check(arguments[0], creates)
        elif event == "socket.bind":
            self.has_listened = True  # then it may be talking to itself
        elif event == "socket.connect" and not self.has_listened:
            raise OSError(errno.ENETUNREACH, NO_NETWORK)

    def guarded(self, stat: Callable[..., os.stat_result]) -> Callable[..., os.stat_result]:
        @functools.wraps(stat)
        def guarded_stat(path: Any, **options: Any) -> os.stat_result:
            self.check(path, creates=False)
            return stat(path, **options)

        return guarded_stat

    def check(self, name: object, creates: bool) -> None:
        if not isinstance(name, str | bytes | os.PathLike):  # a file that is open already
            return
        if os.fsdecode(name).lower() == os.devnull:  # on Windows it is a device, and lies in no folder
            return
        path = Path(os.path.abspath(os.fsdecode(name)))
        lineage = {path, *path.parents}
        if lineage & self.own or path in self.above:
            return
        if lineage & self.system and not lineage & (self.home - self.above):
            return
        if creates and path.parent in self.scratch:
            self.own.add(path)
            return
        raise FileNotFoundError(errno.ENOENT, NO_FILE, os.fsdecode(name))


def _spellings(*folders: str | Path) -> set[Path]:
    """Each folder as it is given, and with its links followed."""
    return {Path(spell(folder)) for folder in folders for spell in (os.path.abspath, os.path.realpath)}


def _allow_only(packages: set[str]) -> None:
    """Refuse the player's own imports of other packages. What a package imports in turn is its own affair."""
    work, real_import = Path.cwd(), builtins.__import__

    def checked_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        package = name.partition(".")[0]
        if level == 0 and package not in packages and globals:
            is_players = str(globals.get("__file__")).startswith(str(work))
            if is_players and not any(work.glob(f"**/{package}")) and not any(work.glob(f"**/{package}.py")):
                raise ModuleNotFoundError(
                    f"The tournament's machine has no package {package!r}", name=package
                )
        return real_import(name, globals, locals, fromlist, level)

    vars(builtins)["__import__"] = checked_import
