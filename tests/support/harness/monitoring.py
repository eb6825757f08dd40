"""The queries of the alerts and the dashboard."""

import json
import re

import yaml

from harness.programs import ROOT

FOLDER = ROOT / "deploy" / "monitoring"


def alerts():
    return [rule for group in yaml.safe_load((FOLDER / "alerts.yaml").read_text())["groups"] for rule in group["rules"]]


def dashboard_queries():
    panels = json.loads((FOLDER / "dashboard.json").read_text())["panels"]
    return [target["expr"].replace("$__rate_interval", "1m") for panel in panels for target in panel["targets"]]


def metrics_in_use():
    queries = [*dashboard_queries(), *(alert["expr"] for alert in alerts())]
    return set(re.findall(r"\b(?:sketsa|process)_\w+", " ".join(queries)))
