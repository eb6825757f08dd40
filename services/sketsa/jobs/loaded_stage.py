"""One stage, for every release that a job may name."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from sketsa import orders
from sketsa.chain import STAGES
from sketsa.jobs import codec
from sketsa.releases import Releases
from sketsa.runtimes.choice import open_runtime
from sketsa.runtimes.runtime import RuntimeUnreachable
from sketsa.server_settings import ServerSettings
from sketsa.stages.stage import Stage
from sketsa.stages.work import ROUTES, Work
from sketsa_models.errors import InternalError, NoFace, SketsaError
from sketsa_models.imaging.frame import SIZE

log = logging.getLogger(__name__)


class LoadedStage:
    def __init__(self, settings: ServerSettings, name: str) -> None:
        self.name = name
        self._settings, self._releases = settings, Releases(settings)
        self._stages: dict[tuple[str, int], Stage] = {}
        self.max_batch = self._stage(self._releases.live().name).runtime.max_batch

    def warm_up(self) -> None:
        """Runs each graph that the stage's usual work needs."""
        release, blank = self._releases.live(), np.full((SIZE, SIZE, 3), 128, np.uint8)
        recipe = orders.compose_order(release, {"sex": "female", "skin": "tan"}).work[0].recipe
        for stage in {self._stage(release.name, crowded) for crowded in (False, True)}:
            (result,) = stage([Work("compose", recipe, sketch=blank[..., 0], planes=blank.T, skin=blank[..., 0])])
            if isinstance(result, SketsaError):
                raise result
            if self.name in ROUTES["render"]:
                with suppress(NoFace):
                    stage.frame(blank)

    def run(self, payloads: Sequence[bytes], crowded: bool = False) -> list[Work | SketsaError]:
        """Whatever goes wrong with one face, the others get their results."""
        try:
            return self._run_by_release([codec.decode(payload) for payload in payloads], crowded)
        except RuntimeUnreachable:
            raise
        except Exception as error:
            if len(payloads) > 1:
                return [result for payload in payloads for result in self.run([payload], crowded)]
            if isinstance(error, SketsaError):
                return [error]
            log.exception("stage_failed")
            return [InternalError(f"The {self.name} stage failed on this job ({type(error).__name__}).")]

    def _run_by_release(self, batch: Sequence[Work], crowded: bool) -> list[Work | SketsaError]:
        by_release = defaultdict(list)
        for work in batch:
            by_release[work.recipe.release].append(work)
        results = {name: iter(self._stage(name, crowded)(work)) for name, work in by_release.items()}
        return [next(results[work.recipe.release]) for work in batch]

    def _stage(self, release: str, crowded: bool = False) -> Stage:
        """A lone face is fastest on every core. In a crowd, threads that wait for one another waste the cores."""
        threads = self._settings.threads
        if crowded and self._settings.runtime == "cpu":
            threads = self._settings.crowded_threads or threads
        if (release, threads) not in self._stages:
            settings = self._settings.model_copy(update={"threads": threads})
            self._stages[release, threads] = STAGES[self.name](open_runtime(self._releases.named(release), settings))
        return self._stages[release, threads]
