"""A client that does not exist: it has its own payloads, a plain text configuration, and no transcript reader."""

from sidecar.clients.contract import Client

CLIENT = Client("Made-up Agent", call_id_field="madeUp/call", instruction_files=("MADEUP.md",))
