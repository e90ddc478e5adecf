"""Install the last commit as users would, in new environments, and run it there.

    python scripts/check_installs.py [--oldest PYTHON] [--newest PYTHON] [--extras NAME ...]

It needs uv and git, and Java for the spark extra. Each environment compiles the kernels anew.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from installs.environment import Environment
from installs.packages import build
from installs.uses import NEEDING, check_core, check_extra


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oldest", default="3.11", help="a version or a path")
    parser.add_argument("--newest", default="3.13", help="a version or a path")
    parser.add_argument("--extras", nargs="*", choices=NEEDING, default=list(NEEDING))
    parser.add_argument("--spacy-model", help="a wheel or an address of en_core_web_sm")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        subprocess.run(["git", "clone", "--quiet", Path(__file__).parents[1], clone], check=True)
        wheel = build(clone, Path(scratch, "dist"))
        print(f"ok: {wheel.name}, {wheel.stat().st_size / 1e6:.1f} MB, and its source", flush=True)

        oldest = Environment(options.oldest, Path(scratch, "oldest"))
        lowest = ("--resolution", "lowest-direct", "--requirement", clone / "pyproject.toml")
        oldest.install("--only-binary", ":all:", *lowest, wheel)
        check_core(oldest)
        report(oldest, "the wheel, with the lowest versions of its dependencies")

        newest, address = Environment(options.newest, Path(scratch, "newest")), clone.as_uri()
        newest.install(f"isogloss @ git+{address}")
        check_core(newest)
        report(newest, "the git address, with the highest")
        for extra in options.extras:
            model = [options.spacy_model] if extra == "spacy" and options.spacy_model else []
            # --exact removes the extra before, and leaves the compiled kernels.
            newest.install("--exact", f"isogloss[{extra}] @ git+{address}", *model)
            report(newest, f"the {extra} extra alone", check_extra(newest, extra))


def report(environment: Environment, checked: str, remark: str = "") -> None:
    version = environment.run("python", "--version")[1].strip()
    print(f"ok: {version}, {checked}" + (f" ({remark})" if remark else ""), flush=True)


if __name__ == "__main__":
    main()
