"""Every refusal. A `code` never changes, so callers may branch on it."""


class SketsaError(Exception):
    """Sketsa refused a request; the message names the cause."""

    code = "error"


class EmptyText(SketsaError):
    code = "empty_text"


class TextTooLong(SketsaError):
    code = "text_too_long"


class NothingToDraw(SketsaError):
    code = "nothing_to_draw"


class SeveralSuspects(SketsaError):
    code = "several_suspects"


class Child(SketsaError):
    code = "child"


class UnknownAttribute(SketsaError):
    code = "unknown_attribute"


class UnknownValue(SketsaError):
    code = "unknown_value"


class InvalidArgument(SketsaError):
    code = "invalid_argument"


class UnreadableImage(SketsaError):
    code = "unreadable_image"


class ImageTooLarge(SketsaError):
    code = "image_too_large"


class ImageTooSmall(SketsaError):
    code = "image_too_small"


class NoFace(SketsaError):
    code = "no_face"


class OutputExists(SketsaError):
    code = "output_exists"


class OutputNotWritable(SketsaError):
    code = "output_not_writable"


class InvalidRecipe(SketsaError):
    code = "invalid_recipe"


class ReleaseMissing(SketsaError):
    code = "release_missing"


class ReleaseInvalid(SketsaError):
    code = "release_invalid"


class TrainingFailed(SketsaError):
    code = "training_failed"


class ImageMissing(UnreadableImage):
    code = "image_missing"


class TruncatedImage(UnreadableImage):
    code = "truncated_image"


class TooManyPages(ImageTooLarge):
    code = "too_many_pages"


class BlankPage(NoFace):
    code = "blank_page"


class PageOfText(NoFace):
    code = "page_of_text"


class SeveralFaces(SketsaError):
    code = "several_faces"


class InvalidBacklog(SketsaError):
    code = "invalid_backlog"


class BacklogTooLarge(InvalidBacklog):
    code = "backlog_too_large"


class InvalidRow(SketsaError):
    code = "invalid_row"


class PathOutsideFolder(SketsaError):
    code = "path_outside_folder"


class OutputInUse(SketsaError):
    code = "output_in_use"


class RuntimeMissing(SketsaError):
    code = "runtime_missing"


class CannotServe(SketsaError):
    code = "cannot_serve"


class Unauthenticated(SketsaError):
    code = "unauthenticated"


class Forbidden(SketsaError):
    code = "forbidden"


class NotFound(SketsaError):
    code = "not_found"


class MethodNotAllowed(SketsaError):
    code = "method_not_allowed"


class UnsupportedMediaType(SketsaError):
    code = "unsupported_media_type"


class RequestTooLarge(SketsaError):
    code = "request_too_large"


class IdempotencyConflict(SketsaError):
    code = "idempotency_conflict"


class JobNotFound(NotFound):
    code = "job_not_found"


class JobNotFinished(SketsaError):
    code = "job_not_finished"


class JobCancelled(SketsaError):
    code = "job_cancelled"


class JobCrashed(SketsaError):
    code = "job_crashed"


class ReleaseExists(SketsaError):
    code = "release_exists"


class PromotionRefused(SketsaError):
    code = "promotion_refused"


class CsrfFailed(Forbidden):
    code = "csrf_failed"


class CaseNotFound(NotFound):
    code = "case_not_found"


class CaseExists(SketsaError):
    code = "case_exists"


class StaleRevision(SketsaError):
    code = "stale_revision"


class OutOfOrder(SketsaError):
    code = "out_of_order"


class NoChangeUnderstood(SketsaError):
    code = "no_change_understood"


class MarkHidden(SketsaError):
    code = "mark_hidden"


class InvalidArchive(SketsaError):
    code = "invalid_archive"


class AuditBroken(SketsaError):
    code = "audit_broken"


class InternalError(SketsaError):
    code = "internal"


class TryLater(SketsaError):
    """The same request may succeed after `retry_after` seconds."""

    code = "try_later"

    def __init__(self, message: str, retry_after: float = 1.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RateLimited(TryLater):
    code = "rate_limited"


class QueueFull(TryLater):
    code = "queue_full"


class Unavailable(TryLater):
    code = "unavailable"


def refusal_of(code: str, message: str) -> SketsaError:
    """The refusal that another process sent as its code and message."""
    kinds = [SketsaError]
    for kind in kinds:
        if kind.code == code:
            return kind(message)
        kinds.extend(kind.__subclasses__())
    unknown = SketsaError(message)
    unknown.code = code
    return unknown
