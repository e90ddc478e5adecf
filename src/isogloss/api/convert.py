"""`isogloss.convert`: any export into the post table."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

from isogloss.api.engine import Table, engine_for
from isogloss.api.rows import collecting
from isogloss.cluster.session import Spark
from isogloss.output import StrPath
from isogloss.read import ReadOptions, Source


@contextmanager
def convert_rows(
    input: Source,
    *,
    output: StrPath | None = None,
    ledger: StrPath | None = None,
    spark: "Spark | None" = None,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Iterator[Table]:
    """Return the post table, and write it to `output` and the ledger to `ledger` if they are given.

    Nothing here is random: `seed` is taken because every command takes it.
    """
    with engine_for(spark, input) as engine:
        engine.check_outputs(input, output, ledger)
        ledger_file = engine.file(ledger) if ledger else None
        write = engine.table_output(output)
        collection = engine.read(input, allow_empty=True, **options)
        write(posts := engine.posts(collection))
        if ledger_file:
            account = collection.ledger.as_dict() | {"inputs": collection.inputs}
            ledger_file.write_text(json.dumps(account, indent=2) + "\n")
        yield posts


convert = collecting(convert_rows)
