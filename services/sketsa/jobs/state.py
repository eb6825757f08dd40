"""Where a job stands."""

from typing import Literal

from pydantic import BaseModel

from sketsa.stages.work import Task

Priority = Literal["interactive", "backlog"]
Status = Literal["queued", "running", "done", "failed", "cancelled"]


class State(BaseModel):
    id: str
    task: Task
    status: Status
    priority: Priority
    release: str
    faces: int
    steps: int
    steps_done: int
    keep_ms: int
    created_ms: int
    finished_ms: int | None = None
    expires_ms: int | None = None
    error_code: str | None = None
    error_detail: str = ""
