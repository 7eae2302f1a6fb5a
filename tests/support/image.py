"""Builds the Dockerfile with buildah, with no container engine and no registry.

The base image is a stand-in: a minimal Debian with Debian's Python, under the name in `FROM`.
"""

import json
import os
import re
import shutil
import ssl
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
AS_ROOT = [] if os.getuid() == 0 else ["sudo", "--non-interactive", "--preserve-env"]


def can_build():
    tools = ["buildah", "mmdebstrap", *AS_ROOT[:1]]
    return all(map(shutil.which, tools)) and subprocess.run([*AS_ROOT, "true"]).returncode == 0


def output(*command):
    """Run a command that must succeed, and return what it printed."""
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


class Image:
    """The image. It is kept in `folder` with its containers' volumes, and removed with them."""

    name = "localhost/roost"

    def __init__(self, folder):
        self.folder = folder
        storage = [f"--root={folder}/storage", f"--runroot={folder}/state", "--storage-driver=vfs"]
        self.program = ["env", "BUILDAH_ISOLATION=chroot", f"TMPDIR={folder}", "buildah", *storage]

    def buildah(self, *arguments):
        return output(*AS_ROOT, *self.program, *arguments)

    def build(self, hosts):
        """Build the image and unpack it in `root`. There, each name in `hosts` means loopback."""
        [base] = set(re.findall(r"(?m)^FROM (\S+)", (ROOT / "Dockerfile").read_text()))
        self._make_stand_in(base)
        # The Docker format has fields that OCI's lacks, such as HEALTHCHECK.
        self.buildah("build", "--pull-never", "--format=docker", "--tag", self.name, ROOT)
        described = json.loads(self.buildah("inspect", "--type=image", self.name))
        self.config = described["Docker"]["config"]
        aliases = [f"--add-host={host}:127.0.0.1" for host in hosts]
        self.unpacked = self.buildah("from", "--pull-never", *aliases, self.name)
        self.root = self.buildah("mount", self.unpacked)

    def remove(self):
        output(*AS_ROOT, "rm", "-rf", "--one-file-system", self.folder)

    def _make_stand_in(self, name):
        version, suite = re.fullmatch(r"python:([\d.]+)-slim-(\w+)", name).groups()
        packages = f"python{version},python3-venv,python-is-python3,passwd"
        tree, apt, pip = (self.folder / it for it in ("base", "apt.conf", "pip.conf"))
        apt.write_text(_apt_settings())
        settings, authorities = _pip_settings()
        pip.write_text(f"[global]\ncert = /etc/pip.crt\n{settings}")
        flags = ["--variant=minbase", f"--include={packages}", f"--aptopt={apt}"]
        flags.append("--dpkgopt=force-unsafe-io")
        flags += [f"--dpkgopt=path-exclude=/usr/share/{it}/*" for it in ("doc", "locale", "man")]
        output(*AS_ROOT, "mmdebstrap", *flags, suite, tree, *_debian_mirror())

        draft = self.buildah("from", "scratch")
        for source, target in {
            tree: "/",
            pip: "/etc/pip.conf",
            authorities: "/etc/pip.crt",
        }.items():
            self.buildah("copy", draft, source, target)
        self.buildah("config", "--env", "PATH=/usr/local/bin:/usr/sbin:/usr/bin", draft)
        self.buildah("commit", "--rm", draft, f"docker.io/library/{name}")


def _debian_mirror():
    """The first that this machine's apt uses, in a list, which is empty if it uses none."""
    mirrors = output("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    return mirrors.split()[:1]


def _apt_settings():
    """How this machine's apt reaches its mirror."""
    return "".join(
        re.findall(r"(?m)^Acquire::(?:https?::|Check-).*\n", output("apt-config", "dump"))
    )


def _pip_settings():
    """How this machine's pip reaches its index: (lines for pip.conf, the file of its CAs)."""
    listing = output(sys.executable, "-m", "pip", "config", "list")
    found = {}
    for section in ("global", "install", ":env:"):  # a later one overrides an earlier one
        found |= dict(re.findall(rf"(?m)^{section}\.([\w-]+)='(.*)'$", listing))
    wanted = ("index-url", "trusted-host", "proxy", "timeout", "default-timeout", "retries")
    lines = "".join(f"{key} = {found[key]}\n" for key in wanted if key in found)
    return lines, Path(found.get("cert") or ssl.get_default_verify_paths().cafile).resolve()
