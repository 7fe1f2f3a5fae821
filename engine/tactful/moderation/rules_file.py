"""A community's rules and terms as one JSON file, to hand to a colleague or carry to another queue."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any, get_args

from tactful.core.checks import Sensitivity
from tactful.core.community import Community, Rule
from tactful.core.errors import BadInput
from tactful.core.queues import SANCTIONS, TERM_GROUPS
from tactful.files.rows import as_text, plain_name, valid
from tactful.files.writers import require_writable, whole_file
from tactful.moderation.reading import tidy

_MARK, _VERSION = "tactful_rules", 1
_LARGEST = 5_000_000
_KINDS: dict[type, str] = {list: "a list", dict: "an object", str: "a text"}
_GROUPS = {group.name.lower(): group for group in TERM_GROUPS}
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f]")


def write_rules(path: Path, community: Community) -> None:
    require_writable(path, (".json",))
    content = {
        _MARK: _VERSION,
        "rules": [
            {"name": name, "action": sanction, "notice": template} for name, template, sanction in community.rules
        ],
        "sensitivity": community.sensitivity,
        "allowed_terms": sorted(community.allowed_terms),
        "flagged_terms": {term: group.name.lower() for term, group in sorted(community.flagged_terms.items())},
    }
    with whole_file(path) as partial:
        partial.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def read_rules(path: Path) -> Community:
    if path.stat().st_size > _LARGEST:
        raise BadInput(f"{path.name} is over {_LARGEST // 10**6} MB, so it is no file of rules. Choose another.")
    try:
        content = json.loads(path.read_bytes())
    except UnicodeDecodeError:
        raise BadInput(f"{path.name} is not in UTF-8. Save it again with that encoding.") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{path.name} is not valid JSON ({error}). Correct it, or save the rules from Tactful again."
        ) from None
    marks = [key for key in content if plain_name(key) == plain_name(_MARK)] if isinstance(content, dict) else []
    if not marks:
        raise BadInput(f"{path.name} is no file of rules. Choose one that was saved from Rules and terms.")
    version = as_text(content[marks[0]]).strip()
    if version.isdecimal() and float(version) > _VERSION:
        raise BadInput(f"{path.name} was written by a newer Tactful. Update Tactful.")
    try:
        if version != str(_VERSION):
            raise BadInput(f"{_MARK} must be {_VERSION}")
        return _community(_fields(content, (_MARK, "rules", "sensitivity", "allowed_terms", "flagged_terms")))
    except BadInput as fault:
        raise BadInput(f"Cannot use {path.name}: {fault}. Correct it, or save the rules from Tactful again.") from None


def _community(content: dict[str, Any]) -> Community:
    rules = _checked(content.get("rules", []), list, "rules")
    allowed = _checked(content.get("allowed_terms", []), list, "allowed_terms")
    flagged = _checked(content.get("flagged_terms", {}), dict, "flagged_terms")
    groups = {_line(term, "each term"): _one_of(group, tuple(_GROUPS), "group") for term, group in flagged.items()}
    return Community(
        _one_of(content.get("sensitivity", "normal"), get_args(Sensitivity), "sensitivity"),
        frozenset(filter(None, (_line(term, "each term") for term in allowed))),
        {term: _GROUPS[group] for term, group in groups.items() if term},
        tuple(_rule(rule, f"rule {number}") for number, rule in enumerate(rules, 1)),
    )


def _rule(value: Any, which: str) -> Rule:
    rule = _fields(_checked(value, dict, which), ("name", "action", "notice"))
    if not (name := _line(rule.get("name", ""), f"{which}'s name")):
        raise BadInput(f"{which} has no name")
    notice = _text(rule.get("notice", ""), f"{which}'s notice")
    return Rule(name, notice, _one_of(rule.get("action", ""), ("", *SANCTIONS), "action"))


def _fields(content: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """Those that are not null. A misspelt key is refused, as its rules or terms would be lost unnoticed."""
    return {_one_of(key, names, "key"): value for key, value in content.items() if value is not None}


def _checked(value: Any, kind: type, what: str) -> Any:
    if not isinstance(value, kind):
        raise BadInput(f"{what} must be {_KINDS[kind]}")
    return value


def _text(value: Any, what: str) -> str:
    return tidy(_CONTROLS.sub("", _checked(value, str, what)))


def _line(value: Any, what: str) -> str:
    return " ".join(_text(value, what).split())


def _one_of(value: Any, choices: tuple[str, ...], what: str) -> Any:
    """In any letter case, spacing and punctuation."""
    written = valid(as_text(value))
    spelled = plain_name(unicodedata.normalize("NFKC", written[:100]))
    for choice in choices:
        if plain_name(choice) == spelled:
            return choice
    raise BadInput(f'the {what} "{written[:40]}" is none of {", ".join(filter(None, choices))}')
