"""The options for reading and filtering posts, which every command with an input shares."""

from typing import Annotated

from typer import Option


class Reading:
    """Reading"""

    column: Annotated[
        list[str] | None,
        Option(metavar="FIELD=NAME", help="A field's column, such as text=body. Repeatable."),
    ]
    timezone: Annotated[
        str | None,
        Option(metavar="ZONE", help="The zone of periods and of times without one (UTC)."),
    ]
    date_order: Annotated[
        str | None,
        Option(metavar="dmy|mdy", help="How to read 01/02/2020, if the column cannot tell."),
    ]
    encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="The input's encoding, if it is not detected rightly."),
    ]


class Filters:
    """Filters"""

    keyword: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help="Keep posts with any of these words: flu,vaccin*."),
    ]
    lang: Annotated[
        list[str] | None,
        Option(metavar="CODES", help="Keep posts in these languages: en,ar. Unknown is und."),
    ]
    since: Annotated[
        str | None, Option(metavar="DATE", help="Keep posts from this day or time on.")
    ]
    until: Annotated[
        str | None,
        Option(metavar="DATE", help="Keep posts to the end of this day, or before this time."),
    ]
    min_posts: Annotated[
        int | None,
        Option(metavar="N", help="Keep authors with this many posts after the other filters."),
    ]
    min_followers: Annotated[
        int | None, Option(metavar="N", help="Leave out authors known to have fewer followers.")
    ]
    max_followers: Annotated[
        int | None, Option(metavar="N", help="Leave out authors known to have more followers.")
    ]
    reposts: Annotated[bool | None, Option(help="Keep reposts (the default), or leave them out.")]
