"""The export formats. Each record goes to the first one that claims it."""

from isogloss.read.formats import (
    api_error,
    bluesky,
    geotext,
    hydrator,
    lists,
    mastodon,
    post_table,
    reddit,
    snscrape,
    twarc_csv,
    twitter_v1,
    twitter_v2,
    twitter_v2_pages,
    x_archive,
)

WRAPPERS = (twitter_v2_pages.PAGE, lists.LIST, twitter_v2_pages.REFERENCES, geotext.USER_LINE)

# A record that none of these claims is read as a row of a plain table.
FORMATS = (
    post_table.POST_TABLE,
    x_archive.ARCHIVE,
    x_archive.OLD_ARCHIVE,
    hydrator.HYDRATOR,
    twitter_v1.TWEET,
    twarc_csv.TWARC_CSV,
    twitter_v2.TWEET,
    snscrape.SNSCRAPE,
    bluesky.JETSTREAM,
    bluesky.POST_VIEW,
    bluesky.FEED_REPOST,
    bluesky.FEED_ITEM,
    mastodon.STATUS,
    reddit.REDDIT,
    geotext.POST,
    api_error.API_ERROR,
)
# Tried after the plain table, which may have a column called `error` or `event`.
NOTICES = (twitter_v1.NOTICE, mastodon.EVENT)
