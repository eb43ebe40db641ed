"""What has changed since a run, and may explain why it differs."""

from collections.abc import Iterator

from ludosim.plumbing.version import versions
from ludosim.runs.store.agent_files import changed_shipped_weights
from ludosim.runs.store.describing import libraries
from ludosim.runs.store.manifest import Manifest

NO_KNOWN_CAUSE = (
    "no recorded file or version has changed, so a plug-in may depend on more than the state and its rng, "
    "such as a data file, a global generator, the clock, or what it remembers of other games"
)


def version_changes(manifest: Manifest) -> Iterator[str]:
    old, new = manifest.versions, versions()
    if old.behaviour != new["behaviour"]:
        yield (
            f"the run has game behaviour {old.behaviour}, and this ludosim has {new['behaviour']}; "
            f"install ludosim {old.ludosim}"
        )
    for name in changed_shipped_weights(manifest.shipped_weights):
        yield f"ludosim's own {name} has changed since {old.ludosim}"


def possible_causes(manifest: Manifest) -> Iterator[str]:
    """Worth naming only once games differ."""
    if any(match.rules["turn_seconds"] != "off" for match in manifest.matches):
        yield "with turn_seconds, a plug-in's games depend on the clock"
    current = libraries()
    for name, version in manifest.libraries.items():
        if current.get(name, version) != version:
            yield f"{name} was {version} and is {current[name]}, which may matter to a plug-in"
