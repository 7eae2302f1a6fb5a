"""Runs a Compose service from the built image, under buildah's chroot isolation.

buildah applies the image's USER and ENV. Containers use this machine's network. They also share
one root folder, as a copy takes seconds, so start them one at a time and make them read-only.
"""

import signal
import subprocess

from tests.support.image import AS_ROOT, output
from tests.support.processes import Process, descendants


class Container(Process):
    """A container for `service`. Its host name and its unnamed volumes are its own."""

    def __init__(self, image, service, name):
        self.image, self.service, self.name = image, service, name
        # As under an engine, no process outlives the first, and none sees the machine's others.
        confined = ["unshare", "--pid", "--kill-child", "--mount-proc"]
        if "no-new-privileges:true" in service.get("security_opt", []):
            confined += ["setpriv", "--no-new-privs"]
        flags = [f"--hostname={name}", *self._mounts()]
        flags += [f"--cap-drop={capability}" for capability in service.get("cap_drop", [])]
        flags += [f"--env={key}={value}" for key, value in service["environment"].items()]
        self.inside = [*AS_ROOT, *confined, *image.program, "run", *flags, image.unpacked, "--"]
        entrypoint, log = image.config.get("Entrypoint") or [], image.folder / f"{name}.log"
        super().__init__([*self.inside, *entrypoint, *service["command"]], log)

    def _mounts(self):
        root, mounts = self.image.root, {}
        for path in self.service.get("tmpfs", []):
            mounts[path] = f"--mount=type=tmpfs,destination={path},noexec,nosuid,nodev"
        volumes = {path: self.name + path for path in self.image.config.get("Volumes") or []}
        volumes |= dict(reversed(entry.split(":")) for entry in self.service.get("volumes", []))
        for path, name in volumes.items():
            volume = self.image.folder / f"volume-{name.replace('/', '-')}"
            if not volume.exists():  # A new volume is a copy of the image's folder.
                output(*AS_ROOT, "cp", "--archive", root + path, volume)
            mounts[path] = f"--volume={volume}:{path}"
        if self.service.get("read_only"):
            # buildah cannot run on a read-only root, so each writable folder is made read-only.
            for path in self._writable_folders():
                mounts.setdefault(path, f"--volume={root}{path}:{path}:ro")
        return mounts.values()

    def _writable_folders(self):
        """The folders in which a user other than root may write."""
        writable = ["-type", "d", "(", "-perm", "-o+w", "-o", "!", "-uid", "0", ")", "-prune"]
        found = output(*AS_ROOT, "find", self.image.root, *writable, "-printf", r"/%P\n")
        return [path for path in found.splitlines() if not path.startswith("/dev/")]

    def run(self, *command):
        """Run another command with the container's user, environment and volumes."""
        return subprocess.run([*self.inside, *command], capture_output=True, text=True, timeout=120)

    def is_ready(self):
        return bool(self.pids()) and self.is_healthy()

    def is_healthy(self):
        check = self.service["healthcheck"]
        kind, *command = check["test"]
        assert kind == "CMD"
        return self.run("timeout", check["timeout"], *command).returncode == 0

    def pids(self):
        """The container's own processes, with the command's first."""
        return [pid for pid, args in descendants(self.process.pid) if "buildah" not in args]

    def stop(self, number=None):
        """Signal the command, since buildah passes no signal on, and return its exit code.

        It is an error if the command outlasts the grace period.
        """
        name = self.service.get("stop_signal") or self.image.config.get("StopSignal") or "SIGTERM"
        grace = int(self.service.get("stop_grace_period", "10s").removesuffix("s"))
        if self.process.poll() is None:
            try:
                _signal(number or signal.Signals[name], self.pids()[:1])
                self.process.wait(grace)
            finally:
                if self.process.poll() is None:
                    _signal(signal.SIGKILL, self.children())
        return self.process.wait()


def _signal(number, pids):
    subprocess.run([*AS_ROOT, "kill", f"-{number:d}", *map(str, pids)], capture_output=True)
