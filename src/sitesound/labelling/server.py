"""The labelling page's addresses. Recordings are named by number, so no request can name a path."""

import io
from collections.abc import Mapping
from typing import Any

from flask import Blueprint, Flask, Response, abort, current_app, request, send_file

from sitesound.dsp.spans import read_spans
from sitesound.errors import InputError, explain
from sitesound.figures.palette import COLOURS, GREY
from sitesound.inputs.clock.starts import Zones
from sitesound.labelling import media
from sitesound.labelling.days import columns, lay_out
from sitesound.labelling.guard import guard
from sitesound.labelling.notebook import STOPPED_NAME
from sitesound.labelling.progress import activity_progress
from sitesound.labelling.session import Session
from sitesound.labelling.suggest import Suggestion
from sitesound.names import name_key
from sitesound.sound import Samples

LONGEST_HEARD_S = 120
REPORT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"

routes = Blueprint("routes", __name__)
Reply = dict[str, Any]


def make_app(session: Session) -> Flask:
    app = Flask(__name__, static_folder="page", static_url_path="/page")
    app.config["SESSION"] = session
    app.config["DAYS"] = lay_out(session.recordings, Zones.named(session.settings["clock"]))
    guard(app)
    app.register_blueprint(routes)
    return app


def _session() -> Session:
    return current_app.config["SESSION"]


def _machine(given: Mapping[str, Any]) -> str:
    if (name := str(given.get("machine"))) not in _session().notebook.activities:
        raise InputError(f"there is no machine '{name}'; reload the page")
    return name


def _span(given: Mapping[str, Any]) -> Suggestion:
    span = Suggestion(int(given["recording"]), round(float(given["start"]), 6), round(float(given["end"]), 6))
    recordings = _session().recordings
    if not 0 <= span.recording < len(recordings):
        abort(404)
    duration_s = recordings[span.recording].duration_s
    if not 0 <= span.start < min(span.end, duration_s):
        raise InputError("that span is not inside the recording")
    return span._replace(end=min(span.end, duration_s))


def _heard() -> Samples:
    span = _span(request.args)
    if span.end - span.start > LONGEST_HEARD_S:
        raise InputError(f"at most {LONGEST_HEARD_S} s can be heard at once")
    audio = _session().cache.seekable(_session().recordings[span.recording])
    return next(read_spans(audio, [(min(span.start, audio.duration_s - 0.001), span.end)]))


@routes.errorhandler(InputError)
@routes.errorhandler(OSError)
def _explained(error: InputError | OSError) -> tuple[Reply, int]:
    return {"error": explain(error)}, 400


@routes.errorhandler(KeyError)
@routes.errorhandler(TypeError)
@routes.errorhandler(ValueError)
def _malformed(error: Exception) -> tuple[Reply, int]:
    return {"error": f"the request is out of date or malformed ({error}); reload the page"}, 400


@routes.get("/")
def page() -> Response:
    return current_app.send_static_file("index.html")


@routes.get("/site")
def site() -> Reply:
    """What does not change while the command runs."""
    return {
        "recordings": [
            {"name": audio.path.name, "duration": audio.duration_s} for audio in _session().recordings
        ],
        "days": [day._asdict() for day in current_app.config["DAYS"]],
        "colours": COLOURS,
        "grey": GREY,
        "stopped": STOPPED_NAME,
        "identity": _session().identity,
    }


@routes.get("/state")
def state() -> Reply:
    session = _session()
    machines = list(session.notebook.activities)
    machine = request.args["machine"] if request.args.get("machine") in machines else session.first_machine
    labelled = session.notebook.labelled(machine)
    models = session.site.models if session.site else []
    model = next((model for model in models if name_key(model.machine) == name_key(machine)), None)
    names = [*session.notebook.activities[machine], STOPPED_NAME]
    following = session.next_span(machine)
    return {
        "machines": machines,
        "machine": machine,
        "activities": [activity_progress(name, labelled, model) for name in names],
        "answers": [span._asdict() | {"label": label} for span, label in labelled],
        "next": following and following._asdict(),
        "status": session.status,
        "problem": session.problem,
        "revision": session.revision,
        "has_model": model is not None,
        "has_report": session.report is not None,
        "identity": session.identity,
    }


@routes.get("/predictions")
def predictions() -> Reply:
    days = dict(enumerate(current_app.config["DAYS"]))
    timelines = _session().timelines.get(name_key(_machine(request.args)), [])
    return columns(
        days[int(request.args["day"])], timelines, float(request.args["start"]), float(request.args["end"])
    )


@routes.get("/audio")
def audio() -> Response:
    # A browser seeks only in audio whose server answers requests for ranges, as `send_file` does.
    return send_file(io.BytesIO(media.wav_bytes(_heard())), "audio/wav")


@routes.get("/spectrogram")
def spectrogram() -> Response:
    return Response(media.spectrogram_png(_heard()), mimetype="image/png")


@routes.get("/report")
def report() -> Response:
    response = send_file((_session().report or abort(404)).resolve())
    response.headers["Content-Security-Policy"] = REPORT_POLICY
    return response


@routes.post("/<any(answer, skip, undo, add, rename, train, report):action>")
def act(action: str) -> Reply:
    session = _session()
    notebook = session.notebook
    given = request.get_json()
    # After a restart on other audio, an old tab's numbers would mean other recordings.
    if given["identity"] != session.identity:
        raise InputError("the command was started again with other recordings; reload the page")
    match action:
        case "answer":
            notebook.answer(_machine(given), _span(given), given["label"])
        case "skip":
            notebook.skip(_machine(given), _span(given))
        case "undo":
            return notebook.undo(_machine(given))._asdict()
        case "add":
            return {"machine": notebook.add(str(given["machine"]), list(map(str, given["activities"])))}
        case "rename":
            session.rename(_machine(given), given["old"], str(given["new"]))
        case "train":
            session.start(session.train)
        case "report":
            session.start(session.write_report)
    return {}
