import subprocess
import sys

from small_world import world

WITHOUT_EXTRAS = (
    "import sys; sys.modules.update(torch=None, sklearn=None);"
    "from isogloss.cli.app import main; main()"
)


def evaluate(*arguments):
    command = [sys.executable, "-c", WITHOUT_EXTRAS, "evaluate", "locate", "-", *arguments]
    return subprocess.run(command, input=world().write_csv(), capture_output=True, text=True)


def test_it_works_without_the_neural_extra(tmp_path):
    done = evaluate("-o", tmp_path, "--method", "fused", "--method", "propagation")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert [line.split()[0] for line in done.stderr.splitlines()] == [
        "fused",
        "propagation",
        "commonest_region",
        "See",
    ]
    assert (tmp_path / "calibration.svg").exists()


def test_a_network_says_what_to_install(tmp_path):
    done = evaluate("-o", tmp_path, "--sweep", "depth")
    assert done.returncode == 1
    assert "[neural]" in done.stderr
