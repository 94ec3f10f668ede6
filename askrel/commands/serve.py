"""`askrel serve`: the workbench and the HTTP API."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from askrel import extras
from askrel.commands import options
from askrel.commands.store import opened


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="ASKREL_TOKEN", help="Require this bearer token of every call.")
    ] = None,
    schema: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The schema to edit and save. It need not exist yet.")
    ] = None,
    store: Annotated[Path | None, typer.Option(metavar="FILE", help="A store to review.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the workbench, when run from a terminal.")] = True,
    model: options.Model = None,
    device: options.Device = None,
    precision: options.Precision = None,
) -> None:
    """Open the workbench, and answer POST /api/ask and /api/extract."""
    extras.require("serve")
    from askrel.rcmodel.reader import Reader
    from askrel.web.app import create_app
    from askrel.web.guard import check_token
    from askrel.web.schema_file import SchemaFile
    from askrel.web.server import address, listen, make_server

    check_token(host, token)  # Whatever can be refused is, before the models load.
    if schema:
        SchemaFile(schema).load()
    if store:
        opened(store)
    with listen(host, port) as listener:
        reader = Reader(model, device=device, precision=precision)
        app = create_app(reader, host=host, token=token, schema_path=schema, store_path=store)
        url = address(listener)
        print(f"Workbench: {url}/\nAPI docs:  {url}/docs\nStop with Ctrl+C.", file=sys.stderr)
        if browser and sys.stderr.isatty():
            typer.launch(url)
        make_server(app).run([listener])
