"""Counts the cores that this process can keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def usable_cores() -> int:
    """The cores that the process may run on, or its container's CPU quota, rounded up, if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return math.ceil(min(cores, cpu_quota()))


def cpu_quota(root: Path = Path("/")) -> float:
    """The tightest quota of the process's Linux control groups, in cores. It is infinite if there is none."""
    return min(map(_quota_of, _control_groups(root)), default=math.inf)


def _control_groups(root: Path) -> Iterator[Path]:
    """The folder of each group that holds the process, and of every group above it."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text(errors="replace").splitlines():
            _, controllers, path = line.split(":", 2)
            # Version 2 names no controller, and version 1 has a tree for each.
            if not controllers or "cpu" in controllers.split(","):
                tree = root / "sys/fs/cgroup" / ("cpu" if controllers else "")
                group = Path(path.lstrip("/"))
                # A container may see its own group at the top of the tree, whatever the path says.
                yield from (tree / each for each in (group, *group.parents))


def _quota_of(group: Path) -> float:
    for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        # No quota is written as "max" in version 2, and as -1 in version 1.
        with suppress(OSError, ValueError):
            quota, period = (int(word) for name in files for word in (group / name).read_text().split())
            if quota > 0:
                return quota / period
    return math.inf
