"""The ways in which people write a place, and how common each is."""

from isogloss.places.writing import ARABIC, CYRILLIC, EAST_ASIAN, OTHER_SCRIPT

# Each form's weight. The place meant is the first; {words} are ordinary words.
FORMS = {
    "town": {
        "{town}": 34,
        "{town}{comma}{country}": 22,
        "{town}{comma}{region}": 14,
        "{town}{comma}{region_code}": 7,
        "{town}{comma}{country_code}": 2,
        "{town}{comma}{region}{comma}{country}": 4,
        "{town}{comma}{region_code}{comma}{country}": 1,
        "{country}{comma}{town}": 2,
        "{region}{comma}{town}": 1,
        "{town} {flag}": 2,
        "{town} {any_flag}": 1.5,
        "{town}{bar}{other}": 4,
        "{compass} {town}": 2,
        "{title}, {town}": 1.5,
        "{title}, {town}{comma}{region_code}": 0.7,
        "{unknown}{comma}{town}": 1.5,
        "{word} {town}": 1,
        "{town} {word}": 0.7,
        "{words}{bar}{town}": 1.5,
        "{town}{bar}{words}": 1.5,
    },
    "region": {
        "{region}": 8,
        "{region}{comma}{country}": 8,
        "{unknown}{comma}{region}": 1,
        "{region} {any_flag}": 0.3,
        "{region_code}{comma}{country}": 1,
        "{unknown}{comma}{region_code}": 0.5,
        "{hamlet}, {region}": 0.5,
        "{hamlet}, {region_code}": 0.3,
        "{title}, {unknown}, {region_code}": 0.2,
        "{long_code}": 0.5,
        "{region_code}": 0.4,
        "{compass} {region}": 1.5,
    },
    "district": {"{district}": 3, "{district}{comma}{country}": 2, "{district}{comma}{region}": 1},
    "country": {
        "{country}": 20,
        "{country_code}": 0.7,
        "{flag}": 2,
        "{country} {flag}": 1,
        "{unknown}{comma}{country}": 1.5,
        "{words}{bar}{country}": 1,
        "{country}{bar}{other}": 1,
        "{hamlet}, {country}": 0.4,
        "{compass} {country}": 0.8,
        "{word} {country}": 1,
    },
}
KIND_SHARES = {"town": 0.62, "region": 0.14, "district": 0.04, "country": 0.2}
OWN_STYLES = {CYRILLIC: "cyrillic", ARABIC: "arabic", EAST_ASIAN: "asian", OTHER_SCRIPT: "other"}
STYLES = {"main": 10, "latin": 2, **dict.fromkeys(OWN_STYLES.values(), 0.25)}
COMMAS = {", ": 12, ",": 2, " ": 4, " - ": 2, "-": 0.5, "/": 0.5}
COMPASS = [
    "North",
    "South",
    "East",
    "West",
    "Central",
    "Northern",
    "Southern",
    "NW",
    "SE",
    "Greater",
]
BARS = [" / ", "/", " | ", " • ", " & ", " ✈️ "]
CASINGS = {str: 14, str.lower: 4, str.upper: 1}
