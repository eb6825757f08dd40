"""Whether a command works in this process or on a server."""

from typing import Annotated, Any

import typer

import sketsa

Server = Annotated[str | None, typer.Option(metavar="URL", help="Use this server, with the key in SKETSA_API_KEY.")]


def maker(server: str | None) -> Any:
    """The package itself, or a client with the same calls."""
    return sketsa if server is None else sketsa.Client(server)
