"""The lines that `sketsa models` prints."""

from collections.abc import Iterator

from sketsa_models.errors import ReleaseInvalid
from sketsa_models.registry.history import Entry
from sketsa_models.registry.promotion import verdict_on
from sketsa_models.registry.registry import Registry
from sketsa_models.registry.routing import Routing


def listing(registry: Registry) -> Iterator[str]:
    latest = registry.history.latest()
    yield _row("release", "use", "schema", "MB", "data")
    for name in registry.names():
        use = _use(name, latest)
        try:
            manifest = registry.manifest(name)
        except ReleaseInvalid:
            yield _row(name, use, "damaged", "-", "-")
        else:
            size = sum(file.size for file in manifest.files.values())
            yield _row(name, use, manifest.schema_version, f"{size / 1e6:.1f}", f"{manifest.data_sha256 or '-':.12}")


def description(registry: Registry, name: str) -> Iterator[str]:
    manifest, latest = registry.manifest(name), registry.history.latest()
    yield f"Release  {name}"
    yield f"Use      {_use(name, latest)}"
    yield f"Schema   {manifest.schema_version}"
    yield f"Data     {manifest.data_sha256 or '-'}"
    yield f"Test     {manifest.metrics.test_sha256 if manifest.metrics else 'no metrics'}\n"
    for file_name, file in manifest.files.items():
        yield f"{file_name:28} {file.size:>11,}  {file.sha256}"
    if manifest.metrics:
        yield f"\n{'metric':28} {'group':22} {'mean':>9} {'spread':>9} {'samples':>8}  may lose"
        for score in manifest.metrics.scores:
            figures = f"{score.mean:9.4g} {score.spread:9.3g} {score.samples:8}"
            yield f"{score.metric:28} {score.group:22} {figures}  {'-' if score.tolerance is None else score.tolerance}"
    if latest and (live := latest.routing.live) != name:
        verdict = verdict_on(registry, name, live)
        outcome = "is refused" if verdict.objections else f"passes on {verdict.compared} scores"
        yield f"\nAgainst {live} it {outcome}."
        yield from (f"  {line}" for line in (*verdict.objections, *verdict.notes))


def entry_lines(entry: Entry) -> Iterator[str]:
    trial = entry.routing.trial
    detail = f"{trial.percent:g}%" if trial and entry.action == "trial" else entry.agency or "-"
    yield _row(entry.number, f"{entry.time:%Y-%m-%dT%H:%M:%SZ}", entry.by, entry.action, entry.release, detail)
    if entry.override:
        yield f"  Override: {' '.join(entry.override.split())}"
    yield from (f"  {line}" for line in (*entry.objections, *entry.notes))


def routing_lines(routing: Routing) -> Iterator[str]:
    yield f"Live   {routing.live}"
    if routing.trial:
        yield f"Trial  {routing.trial.release} for {routing.trial.percent:g}%"
    yield from (f"Pin    {name} for {agency}" for agency, name in routing.pins.items())


def _use(name: str, latest: Entry | None) -> str:
    if latest is None:
        return "-"
    routing = latest.routing
    uses = ["live"] if name == routing.live else ["was live"] if name in routing.earlier else []
    if routing.trial and routing.trial.release == name:
        uses.append(f"trial {routing.trial.percent:g}%")
    uses += [f"pinned by {agency}" for agency, pinned in routing.pins.items() if pinned == name]
    return ", ".join(uses) or "-"


def _row(*cells: object) -> str:
    return "\t".join(" ".join(str(cell).split()) for cell in cells)
