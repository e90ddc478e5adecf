"""Any export into the post table, with a ledger that accounts for every record."""

from isogloss.read.collection import Account, Collection, read_posts
from isogloss.read.files.paths import check_outputs
from isogloss.read.ledger import Ledger
from isogloss.read.options import ReadOptions
from isogloss.read.records import Source
from isogloss.read.table import read_table
from isogloss.read.values.points import parse_number, parse_points

__all__ = [
    "Account",
    "Collection",
    "Ledger",
    "ReadOptions",
    "Source",
    "check_outputs",
    "parse_number",
    "parse_points",
    "read_posts",
    "read_table",
]
