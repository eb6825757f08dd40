"""The releases that a service draws with: the live one, and earlier ones that jobs and recipes still name."""

from sketsa.server_settings import ServerSettings
from sketsa_models.errors import ReleaseMissing
from sketsa_models.registry.release import Release


class Releases:
    def __init__(self, settings: ServerSettings) -> None:
        self._live = Release(settings.release)
        self._by_name = {release.name: release for release in (*map(Release, settings.earlier_releases), self._live)}

    def live(self) -> Release:
        return self._live

    def all(self) -> list[Release]:
        return list(self._by_name.values())

    def named(self, name: str) -> Release:
        if name not in self._by_name:
            raise ReleaseMissing(f"This server does not have release {name!r:.60}.")
        return self._by_name[name]
