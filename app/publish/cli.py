"""The `likelihood-lab` command."""

import argparse
import sys
from pathlib import Path

_CONTENT = "a folder of your own lessons"


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _add_site_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    build = commands.add_parser("build", help="write the static site")
    serve = commands.add_parser("serve", help="write the site, and serve it on this machine")
    for command in (build, serve):
        command.add_argument("--out", type=Path, default=Path("site"), help="default: site")
        command.add_argument("--content", type=Path, help=_CONTENT)
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")


def _add_lms_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    kinds = commands.add_parser(
        "scorm",
        help="write a SCORM 1.2 package of a quiz or a lesson",
        epilog="Scores computed in a browser suit practice, not exams.",
    ).add_subparsers(dest="kind", required=True)
    quiz = kinds.add_parser("quiz", help="a round of the quiz")
    lesson = kinds.add_parser("lesson", help="a lesson, scored by its closing questions")
    lesson.add_argument("lesson", metavar="SLUG", help="as in lessons/SLUG/")
    lesson.add_argument("--content", type=Path, help=_CONTENT)
    questions = commands.add_parser("questions", help="write questions for an LMS's own quizzes")
    questions.add_argument("form", choices=("moodle", "qti"), help="Moodle XML, or QTI 1.2")
    questions.add_argument("--variants", type=int, default=5, help="of each question; default: 5")
    for command in (quiz, questions):
        which = command.add_mutually_exclusive_group()
        which.add_argument(
            "--topics",
            type=_names,
            default=[],
            help="such as ridge,lasso, or all; default: MLE versus MAP",
        )
        which.add_argument("--questions", type=_names, default=[], help="these families, in order")
        which.add_argument("--link", help="the round of a class link")
    quiz.add_argument("--seed", type=int, help="default: the link's, or 1")
    questions.add_argument("--seed", type=int, help="default: a random one, which is printed")
    quiz.add_argument(
        "--same-numbers", action="store_true", help="give every first attempt the seed's numbers"
    )
    for command in (quiz, lesson):
        command.add_argument("--title", default="", help="what the LMS and the student see")
        command.add_argument("--pass-mark", type=int, metavar="PERCENT", help="default: none")
        command.add_argument("--site", metavar="URL", help="make a thin package, framing this site")
        command.add_argument(
            "--allow-local", action="store_true", help="let --site be local or http, for a trial"
        )
    for command in (quiz, lesson, questions):
        command.add_argument("--out", type=Path, default=Path(), help="a file or a folder")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="likelihood-lab", description="Build Likelihood Lab.")
    commands = parser.add_subparsers(dest="command", required=True)
    _add_site_commands(commands)
    _add_lms_commands(commands)
    return parser


def _run(options: argparse.Namespace) -> None:
    # Imported late, so that --help need not wait for Panel.
    if options.command in ("scorm", "questions"):
        from app.publish import for_lms

        for_lms.write(options)
        return
    from app.publish import output, server, site

    output.write(site.site_files(options.content), options.out)
    print(f"Built {options.out}", flush=True)
    if options.command == "serve":
        server.serve(options.out, options.port)


def main(arguments: list[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        _run(options)
    except (ValueError, OSError) as cause:
        sys.exit(f"likelihood-lab: {cause}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
