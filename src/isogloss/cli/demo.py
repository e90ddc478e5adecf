"""`isogloss demo`."""

import isogloss
from isogloss.cli import options
from isogloss.cli.console import say_analysis
from isogloss.cli.groups import with_options


@with_options()
def command(output: options.OutputFolder, seed: options.Seed = 0) -> None:
    """Run the main job on a synthetic collection, to see what it gives."""
    say_analysis(isogloss.demo(output=output, seed=seed).run, output)
