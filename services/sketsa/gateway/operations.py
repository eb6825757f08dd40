"""Every call of the contract. A row here, and its lines in sketsa.proto, put it on both protocols."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from sketsa.gateway import contract as c
from sketsa.gateway.callers import Caller
from sketsa.gateway.core import Gateway
from sketsa_models.description.reading import Reading

JSON, FORM = "application/json", "multipart/form-data"


@dataclass(frozen=True)
class Operation:
    """`name` is the gRPC method. `bodies` are the media types that HTTP takes; with none, it reads the query."""

    name: str
    route: str
    request: type[c.Request]
    reply: type
    handler: Callable[[Gateway, Caller, Any], Awaitable[Any]]
    summary: str
    bodies: tuple[str, ...] = ()


# fmt: off
OPERATIONS = (
    Operation("Read", "POST /v1/read", c.ReadRequest, Reading, Gateway.read,
              "Read a description, without drawing", (JSON,)),
    Operation("Compose", "POST /v1/compose", c.ComposeRequest, c.Job, Gateway.draw,
              "Draw a description as sketches and photos", (JSON,)),
    Operation("Render", "POST /v1/render", c.RenderRequest, c.Job, Gateway.draw,
              "Turn a drawing into a photo", (FORM,)),
    Operation("Recolor", "POST /v1/recolor", c.RecolorRequest, c.Job, Gateway.draw,
              "Change a photo's skin tone", (FORM,)),
    Operation("Pencil", "POST /v1/pencil", c.PencilRequest, c.Job, Gateway.draw,
              "Draw a photo in pencil", (FORM,)),
    Operation("Redraw", "POST /v1/redraw", c.RedrawRequest, c.Job, Gateway.draw,
              "Draw a recipe again", (JSON, FORM)),
    Operation("GetJob", "GET /v1/jobs/{id}", c.GetJobRequest, c.Job, Gateway.get_job,
              "A job's progress, and its result when it is done"),
    Operation("GetPicture", "GET /v1/jobs/{id}/faces/{number}/{kind}", c.PictureRequest, c.Picture, Gateway.get_picture,
              "One picture of a finished job, as a PNG"),
    Operation("CancelJob", "POST /v1/jobs/{id}/cancel", c.JobRequest, c.Job, Gateway.cancel_job,
              "Cancel a job, unless it has ended"),
    Operation("DeleteJob", "DELETE /v1/jobs/{id}", c.JobRequest, c.Empty, Gateway.delete_job,
              "Cancel a job and delete all that it holds"),
    Operation("GetSchema", "GET /v1/schema", c.Request, c.AttributeSchema, Gateway.get_schema,
              "The attributes and their values"),
    Operation("GetModels", "GET /v1/models", c.Request, c.Models, Gateway.get_models,
              "The model releases"),
    Operation("ExportAudit", "GET /v1/audit", c.AuditRequest, c.AuditPage, Gateway.export_audit,
              "A page of the agency's audit trail, for an admin"),
)
# fmt: on
