"""Finding PostgreSQL and Valkey: conda-forge's builds in a cache that all homes share, else the system's."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs

from shoplore_cli.problem import Problem
from shoplore_cli.services import setting

POSTGRES_MAJOR = 18
OLDEST_POSTGRES = 15
OLDEST_REDIS = 7


class DownloadFailed(Problem):
    def __init__(self, spec: str, cause: str) -> None:
        super().__init__(
            f"Could not download {spec} ({cause}): check the network and try again, "
            "or name your own servers in SHOPLORE_DATABASE_URL and SHOPLORE_REDIS_URL."
        )


def cache() -> Path:
    if chosen := setting("CACHE"):
        return Path(chosen).expanduser().absolute()
    # Root's own cache is out of reach of the user who runs the servers.
    return (platformdirs.site_cache_path if os.geteuid() == 0 else platformdirs.user_cache_path)("shoplore")


def postgres_for_new_data() -> Path:
    """The folder of PostgreSQL's programs, in the best version to be had."""
    try:
        return conda_package("postgresql", f"{POSTGRES_MAJOR}.*")
    except DownloadFailed:
        found = _system_postgres("postgres")
        if max(found, default=0) < OLDEST_POSTGRES:
            raise
        return _instead(found[max(found)])


def postgres_program(name: str, major: int) -> Path:
    """One of PostgreSQL's programs, in the major version that existing data or a server calls for."""
    version = f"{major}.*"
    if not _marker(_prefix("postgresql", version)).exists() and (folder := _system_postgres(name).get(major)):
        return folder / name
    return conda_package("postgresql", version) / name


def valkey() -> Path:
    names = ["valkey-server", "redis-server"]
    failures = []
    # What is cached comes first, so that a machine without a network does not wait for one.
    for name in sorted(names, key=lambda name: not _marker(_prefix(name, "*")).exists()):
        try:
            return conda_package(name) / name
        except DownloadFailed as failure:
            failures.append(failure)
    for program in filter(None, map(shutil.which, names)):
        if _major_version(Path(program)) >= OLDEST_REDIS:
            return _instead(Path(program))
    raise failures[0]


def conda_package(name: str, version: str = "*") -> Path:
    """The folder of a package's programs, downloaded once."""
    prefix = _prefix(name, version)
    if _marker(prefix).exists():
        return prefix / "bin"
    try:
        if not cache().exists():
            cache().mkdir(parents=True, exist_ok=True)
            cache().chmod(0o755)
        with (cache() / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not _marker(prefix).exists():
                _download(f"{name} {version}".removesuffix(" *"), prefix)
    except OSError as error:
        raise Problem(
            f"Cannot keep downloads in {cache()} ({error.strerror}): name another folder in SHOPLORE_CACHE."
        ) from None
    return prefix / "bin"


def _download(spec: str, prefix: Path) -> None:
    # The programs have their prefix written into them, so they are installed in place and marked last.
    for unfinished in [prefix, *prefix.parent.glob(".download-*")]:
        shutil.rmtree(unfinished, ignore_errors=True)
    print(f"Downloading {spec} from conda-forge into {prefix.parent} (once only)", file=sys.stderr)
    command = [sys.executable, "-P", "-m", "shoplore_cli.download", spec, str(prefix)]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if result.returncode:
        cause = result.stdout.strip().rpartition("\n")[2] or "the download was interrupted"
        raise DownloadFailed(spec, re.sub(r"//[^/\s]*@", "//", cause))
    _marker(prefix).touch()


def _prefix(name: str, version: str) -> Path:
    return cache() / f"{name}-{version}".rstrip("-.*")


def _marker(prefix: Path) -> Path:
    return prefix / ".complete"


def _system_postgres(name: str) -> dict[int, Path]:
    """Folders that hold this program, by major version. Debian keeps them off the PATH."""
    programs = list(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if on_path := shutil.which(name):
        programs.insert(0, Path(on_path))
    return {_major_version(program): program.parent for program in programs}


def _major_version(program: Path) -> int:
    printed = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=30).stdout
    found = re.search(r"(\d+)\.\d", printed)
    return int(found[1]) if found else 0


def _instead(found: Path) -> Path:
    print(f"The download failed, so Shoplore uses {found} instead.", file=sys.stderr)
    return found
