"""The build hook that lists Roost's dependencies, which differ by C library."""

from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging import tags


class Dependencies(MetadataHookInterface):
    """Leaves out the packages that have no build for musl. No environment marker can say that."""

    def update(self, metadata: dict[str, Any]) -> None:
        is_musl = any(platform.startswith("musllinux") for platform in tags.platform_tags())
        others = [] if is_musl else self.config["except-on-musl"]
        metadata["dependencies"] = [*self.config["dependencies"], *others]
