"""Local copies of a remote registry's files, up to a size. Several processes may share the folder."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from sketsa_models.errors import Unavailable
from sketsa_models.registry.folder_store import FolderStore
from sketsa_models.registry.manifest import File

log = logging.getLogger(__name__)

_CHECKSUM = "[0-9a-f]" * 64


class Cache:
    def __init__(self, folder: Path, megabytes: int) -> None:
        self._folder, self._limit = folder.expanduser() / "release-files", megabytes * 2**20

    def read(self, file: File) -> bytes | None:
        with suppress(OSError):
            if File.of(content := (self._folder / file.sha256).read_bytes()) == file:
                os.utime(self._folder / file.sha256)
                return content
        return None

    def keep(self, content: bytes) -> None:
        try:
            # A release can be personal data.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            FolderStore(self._folder).write(File.of(content).sha256, content)
            self._trim()
        except (OSError, Unavailable) as error:
            log.warning("cache_not_written", extra={"cause": str(error)})

    def _trim(self) -> None:
        # Another process may be trimming too.
        with suppress(FileNotFoundError):
            sizes, total = {path: path.stat() for path in self._folder.glob(_CHECKSUM)}, 0
            for path in sorted(sizes, key=lambda path: -sizes[path].st_mtime_ns):
                if (total := total + sizes[path].st_size) > self._limit:
                    path.unlink(missing_ok=True)
