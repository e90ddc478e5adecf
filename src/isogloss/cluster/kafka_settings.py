"""A Kafka client's settings, under librdkafka's names. No message here repeats a value."""

import re
from collections.abc import Mapping
from pathlib import Path

from isogloss.errors import IsoglossError
from isogloss.methods import Settings, listed
from isogloss.output import StrPath
from isogloss.read.small_file import small_file_content

_FILE_BYTES = 1 << 20
_PAIR = re.compile(r"\s*([a-z][a-z0-9._]*)\s*[=:](.*)", re.DOTALL)
_LOGIN = re.compile(r"""\b(username|password)\s*=\s*(["'])((?:\\.|.)*?)\2""")
_SECRET = re.compile(r"password|passphrase|secret|jaas|\.key\.pem|oauthbearer\.config")
_LOGIN_MODULES = {"PLAIN": "plain.PlainLoginModule", "SCRAM": "scram.ScramLoginModule"}
# Java's client takes what these files hold, so that executors need no copy of them.
_PEM_FILES = {
    "ssl.ca.location": ("truststore", "certificates"),
    "ssl.certificate.location": ("keystore", "certificate.chain"),
    "ssl.key.location": ("keystore", "key"),
}


def read_settings(given: Settings, file: StrPath | None) -> dict[str, str]:
    """Join a properties file and NAME=VALUE pairs, which override it."""
    if isinstance(given, Mapping):
        given = [f"{name}={value}" for name, value in given.items()]
    settings = _from_file(Path(file).expanduser()) if file else {}
    for number, pair in enumerate(listed(given), 1):
        settings |= _setting(pair, f"--kafka-setting number {number}")
    return settings


def without_secrets(message: str, settings: Mapping[str, str]) -> str:
    for name, value in settings.items():
        if value and _SECRET.search(name):
            message = message.replace(value, "***")
    return message


def java_settings(settings: Mapping[str, str]) -> dict[str, str]:
    """The same settings as Java's client, and so Spark, names them."""
    java = dict(settings)
    if "security.protocol" in java:
        java["security.protocol"] = java["security.protocol"].upper()
    if java.get("ssl.endpoint.identification.algorithm") == "none":
        java["ssl.endpoint.identification.algorithm"] = ""
    module = _LOGIN_MODULES.get(java.get("sasl.mechanism", "").partition("-")[0])
    if module and "sasl.username" in java:
        user, password = (_quoted(java.pop(f"sasl.{n}", "")) for n in ("username", "password"))
        java["sasl.jaas.config"] = (
            f"org.apache.kafka.common.security.{module} required "
            f"username={user} password={password};"
        )
    for name, (store, part) in _PEM_FILES.items():
        if name in java:
            java[f"ssl.{store}.{part}"] = _text(Path(java.pop(name)))
            java[f"ssl.{store}.type"] = "PEM"
    return java


def _quoted(value: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'


def _text(path: Path) -> str:
    text = small_file_content(path, _FILE_BYTES)
    if not isinstance(text, str):
        raise IsoglossError(f"{path}: is a workbook. Give a plain text file.")
    return text


def _from_file(path: Path) -> dict[str, str]:
    settings: dict[str, str] = {}
    begun = ""
    for number, line in enumerate([*_text(path).splitlines(), ""], 1):
        line, begun = begun + line.strip(), ""
        if line.startswith(("#", "!")) or not line:
            continue
        if line.endswith("\\"):
            begun = line[:-1]
        else:
            settings |= _setting(line, f"{path} line {number}")
    return settings


def _setting(pair: str, where: str) -> dict[str, str]:
    if not (match := _PAIR.fullmatch(pair)):
        raise IsoglossError(f"{where}: write it as NAME=VALUE, such as security.protocol=SSL.")
    name, value = match[1], match[2].strip()
    # The address names the brokers, though a provider's file lists them too.
    if name == "bootstrap.servers":
        return {}
    if name != "sasl.jaas.config":
        return {name.replace("sasl.mechanisms", "sasl.mechanism"): value}
    login = {f"sasl.{n}": re.sub(r"\\(.)", r"\1", text) for n, _, text in _LOGIN.findall(value)}
    if len(login) < 2:
        raise IsoglossError(f"{where}: names no login. Give sasl.username and sasl.password.")
    return login
