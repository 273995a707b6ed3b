"""The command that confines a child with bubblewrap, and the cure where the host forbids it."""

import re
from collections.abc import Collection
from pathlib import Path

from autograder.grading.confinement.visible import kernel_paths, private_paths, shown_paths

SCRATCH_BYTES = 128 * 2**20
HOST = Path("/")  # where the kernel's settings and a container's marker file are looked for
REFUSAL = re.compile(r"namespace|[ug]id map|RTM_NEWADDR|not permitted|permission denied", re.IGNORECASE)

NOT_INSTALLED = "bubblewrap (bwrap) is not installed. Install your system's package `bubblewrap`."


def command(bwrap: str, root: Path, limit_scratch: bool, further: Collection[Path] = ()) -> tuple[str, ...]:
    """Only bubblewrap 0.7 and later can limit the size of the scratch folders."""
    shown, private = shown_paths() | set(further), private_paths(root)
    hidden = {
        folder / path.relative_to(folder.resolve())
        for folder in shown
        for path in private
        if path.is_relative_to(folder.resolve())
    }
    scratch = ["--size", str(SCRATCH_BYTES), "--tmpfs"] if limit_scratch else ["--tmpfs"]
    options = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    options += ["--proc", "/proc", "--dev", "/dev", *scratch, "/dev/shm", *scratch, "/tmp"]
    for path in sorted(shown | hidden):  # a folder comes before what is inside it
        options += ["--tmpfs", str(path)] if path in hidden else ["--ro-bind", str(path), str(path)]
    options += ["--dir", "/tmp/work", "--chdir", "/tmp/work"]
    for place in *sorted(hidden), "/dev", "/":
        options += ["--remount-ro", str(place)]
    return bwrap, *options


def for_kernel(usual: tuple[str, ...], root: Path, program: Path, folder: Path) -> tuple[str, ...]:
    """The `usual` command, with the installation of a kernel in sight too. Its kernel.json is in `folder`."""
    return command(usual[0], root, "--size" in usual, kernel_paths(program, folder))


def explain(bwrap: str, error: str) -> str:
    """Why an installed bubblewrap failed with this error, and how to mend that."""
    failed = f"bubblewrap is installed, but can't start ({error})."
    if not REFUSAL.search(error):
        return failed
    if (HOST / ".dockerenv").exists() or (HOST / "run/.containerenv").exists():
        return (
            f"{failed} This container forbids the namespaces that it needs. Grade outside the container, or "
            "start it with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
            "--security-opt systempaths=unconfined`, which weakens the container itself."
        )
    if _setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
        profile = f"abi <abi/4.0>, profile bwrap {Path(bwrap).resolve()} flags=(unconfined) {{ userns, }}"
        return (
            f"{failed} AppArmor forbids the user namespaces that it needs, as on Ubuntu 24.04. As root, "
            f"write `{profile}` to /etc/apparmor.d/bwrap and run `apparmor_parser -r /etc/apparmor.d/bwrap`."
        )
    for name, value in ("kernel.unprivileged_userns_clone", 1), ("user.max_user_namespaces", 10000):
        if _setting(name) == "0":
            return f"{failed} User namespaces are switched off. As root, run `sysctl {name}={value}`."
    return f"{failed} This host forbids the namespaces that it needs: ask its administrator to allow them."


def _setting(name: str) -> str | None:
    try:
        return (HOST / "proc/sys" / name.replace(".", "/")).read_text(encoding="ascii").strip()
    except OSError:
        return None
