"""How each refusal looks over HTTP and over gRPC."""

from http import HTTPStatus

from grpc import StatusCode

from sketsa.gateway.contract import Problem
from sketsa_models import errors

_STATUSES: dict[type, tuple[int, StatusCode]] = {
    errors.SketsaError: (422, StatusCode.INVALID_ARGUMENT),
    errors.Unauthenticated: (401, StatusCode.UNAUTHENTICATED),
    errors.Forbidden: (403, StatusCode.PERMISSION_DENIED),
    errors.NotFound: (404, StatusCode.NOT_FOUND),
    errors.MethodNotAllowed: (405, StatusCode.UNIMPLEMENTED),
    errors.IdempotencyConflict: (409, StatusCode.ALREADY_EXISTS),
    errors.JobNotFinished: (409, StatusCode.FAILED_PRECONDITION),
    errors.CaseExists: (409, StatusCode.ALREADY_EXISTS),
    errors.StaleRevision: (409, StatusCode.ABORTED),
    errors.OutOfOrder: (409, StatusCode.FAILED_PRECONDITION),
    errors.JobCancelled: (409, StatusCode.ABORTED),
    errors.RequestTooLarge: (413, StatusCode.INVALID_ARGUMENT),
    errors.UnsupportedMediaType: (415, StatusCode.INVALID_ARGUMENT),
    errors.ReleaseMissing: (422, StatusCode.FAILED_PRECONDITION),
    errors.TryLater: (429, StatusCode.RESOURCE_EXHAUSTED),
    errors.InternalError: (500, StatusCode.INTERNAL),
    errors.ReleaseInvalid: (500, StatusCode.INTERNAL),
    errors.Unavailable: (503, StatusCode.UNAVAILABLE),
}


def problem_of(refusal: errors.SketsaError, request_id: str) -> Problem:
    status = _statuses(refusal)[0]
    return Problem(
        title=HTTPStatus(status).phrase,
        status=status,
        code=refusal.code,
        detail=str(refusal),
        request_id=request_id,
        retry_after=refusal.retry_after if isinstance(refusal, errors.TryLater) else None,
    )


def grpc_status(refusal: errors.SketsaError) -> StatusCode:
    return _statuses(refusal)[1]


def _statuses(refusal: errors.SketsaError) -> tuple[int, StatusCode]:
    return next(_STATUSES[kind] for kind in type(refusal).__mro__ if kind in _STATUSES)
