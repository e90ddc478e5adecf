"""The filtered stream's rules. Only those with this program's tag are ever deleted."""

import re
from typing import Any

from isogloss.cluster.collect.x_api import Api
from isogloss.errors import IsoglossError

TAG = "isogloss"
RULE_LENGTH = 512  # what every access level allows


class Rules:
    def __init__(self, api: Api, keywords: list[str]) -> None:
        self._api, self._values = api, rule_values(keywords)
        self.ids: set[str] = set()  # of the rules whose posts are wanted
        self._stale: list[str] = []

    def add_missing(self) -> None:
        if self.ids:
            return
        rules = self._listed()
        self._stale = [
            r["id"] for r in rules if r.get("tag") == TAG and r["value"] not in self._values
        ]
        present = {rule["value"] for rule in rules}
        if new := [{"value": v, "tag": TAG} for v in self._values if v not in present]:
            answer = self._api.rules({}, {"add": new})
            if answer.get("errors"):
                cause = self._api.explain(answer)
                raise IsoglossError(f"x: refused a rule ({cause}). Change --keyword.")
            rules += answer["data"]
        self.ids = {r["id"] for r in rules if r["value"] in self._values}
        if not self._values:
            self.ids = {r["id"] for r in rules if r.get("tag") != TAG}
        if not self.ids:
            raise IsoglossError(
                "x: your app has no rules, so X would send nothing. Give --keyword."
            )

    def delete_stale(self) -> None:
        """Call this once connected: until then, another collector may be using them."""
        if self._stale:
            self._api.rules({}, {"delete": {"ids": self._stale}})
            self._stale = []

    def _listed(self) -> list[dict[str, Any]]:
        page = self._api.rules({})
        rules = list(page.get("data", ()))
        while following := page.get("meta", {}).get("next_token"):
            page = self._api.rules({"pagination_token": following})
            rules += page.get("data", ())
        return rules


def rule_values(keywords: list[str]) -> list[str]:
    """Join the keywords by OR, in as few rules as their length allows."""
    values: list[str] = []
    for term in map(_term, dict.fromkeys(keywords)):
        if values and len(joined := f"{values[-1]} OR {term}") <= RULE_LENGTH:
            values[-1] = joined
        else:
            values.append(term)
    return values


def _term(keyword: str) -> str:
    if keyword.endswith("*"):
        raise IsoglossError(f"--keyword {keyword}: X matches whole words only. List each form.")
    if re.fullmatch(r"[#@$]?\w+", keyword) and keyword.upper() not in ("OR", "AND"):
        return keyword
    return '"' + re.sub(r'["\\]', r"\\\g<0>", " ".join(keyword.split())) + '"'
