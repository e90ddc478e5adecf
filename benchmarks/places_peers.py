"""Run Carmen 2 or local-geocode on the JSON list on standard input: places_peers.py TASK

This file runs in the peers' own Python, so it imports nothing of isogloss.
"""

import json
import sys
import time
import warnings


def carmen_resolver(*order):
    import carmen

    resolver = carmen.get_resolver(order=order)
    resolver.load_locations()
    return resolver


def carmen_profiles():
    resolver = carmen_resolver("profile")
    return lambda text: resolver.resolve_tweet({"user": {"location": text}}), carmen_place


def carmen_points():
    resolver = carmen_resolver("geocode")
    return lambda point: resolver.resolve_tweet(
        {"coordinates": {"coordinates": point}}
    ), carmen_place


def carmen_place(found):
    place = found[1]
    level = "city" if place.city else "region" if place.state or place.county else "country"
    return getattr(place, "countrycode", None), level, place.latitude, place.longitude


def local_geocode():
    from geocode.geocode import Geocode

    geocoder = Geocode()
    geocoder.load()
    return geocoder.decode, local_geocode_place


def local_geocode_place(found):
    place = found[0]
    level = {"city": "city", "place": "city", "country": "country"}.get(
        place["location_type"], "region"
    )
    country = place["country_code"] if isinstance(place["country_code"], str) else None
    return country, level, place["latitude"], place["longitude"]


TASKS = {
    "Carmen 2": carmen_profiles,
    "Carmen 2 points": carmen_points,
    "local-geocode": local_geocode,
}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    request = json.load(sys.stdin)
    started = time.perf_counter()
    resolve, describe = TASKS[sys.argv[1]]()
    reply = {"load": time.perf_counter() - started, "seconds": [], "places": []}
    for items in request:
        started = time.perf_counter()
        answers = [resolve(item) for item in items]
        reply["seconds"].append(time.perf_counter() - started)
        reply["places"] = [describe(answer) if answer else [None] * 4 for answer in answers]
    json.dump(reply, sys.stdout)
