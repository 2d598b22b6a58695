"""The `likelihood-lab` command."""

import argparse
import sys
from pathlib import Path


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="likelihood-lab", description="Build Likelihood Lab.")
    commands = parser.add_subparsers(dest="command", required=True)
    build = commands.add_parser("build", help="write the static site")
    serve = commands.add_parser("serve", help="write the site, and serve it on this machine")
    for command in (build, serve):
        command.add_argument("--out", type=Path, default=Path("site"), help="default: site")
        command.add_argument("--content", type=Path, help="a folder of your own lessons")
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")
    return parser


def main() -> None:
    options = _parser().parse_args()
    # Imported late, so that --help need not wait for Panel.
    from app.publish import output, server, site

    try:
        output.write(site.site_files(options.content), options.out)
        print(f"Built {options.out}", flush=True)
        if options.command == "serve":
            server.serve(options.out, options.port)
    except (ValueError, OSError) as cause:
        sys.exit(f"likelihood-lab: {cause}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
