"""The page serves a user's recordings, so it answers only that user's own browser tab."""

from flask import Flask, Response, abort, request

OWN_HOSTS = ["127.0.0.1", "localhost"]
POLICY = (
    "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)


def guard(app: Flask) -> None:
    # Another site could point a name of its own at this computer, and would then count as the same origin.
    app.config["TRUSTED_HOSTS"] = OWN_HOSTS
    app.config["MAX_CONTENT_LENGTH"] = 10_000
    app.before_request(_refuse_other_sites)
    app.after_request(_restrict)


def _refuse_other_sites() -> None:
    own_origin = f"http://{request.host}"
    if request.headers.get("Origin", own_origin) != own_origin:
        abort(403)
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        abort(403)


def _restrict(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Cache-Control"] = "no-store"
    return response
