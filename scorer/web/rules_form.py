"""The house-rules form, templates/parts/house_rules.html: what it shows, and what it sends back."""

from collections.abc import Collection, Mapping
from typing import Any

from scorer.rules import PRESETS, describe_rules, parse_rules
from scorer.web.language import gettext

PREFIX = "rule-"
CAP = "round_cap"  # set-up pages show this rule beside the stake


def rules_form(rules: Any, leave_out: Collection[str] = ()) -> dict[str, Any]:
    """The form's values for `rules`, which is a preset's name or a preset with overrides.

    The rules in `leave_out` stand under `apart` and in no group, for a page that shows them elsewhere.
    """
    chosen = parse_rules(rules).to_json()
    described = describe_rules(gettext)
    presets = {
        name: {PREFIX + key: _as_field(value) for key, value in values.items()}
        for name, values in described["presets"].items()
    }
    groups: dict[str, list[dict[str, Any]]] = {group: [] for group in described["groups"]}
    apart = {}
    for rule in described["rules"]:
        name, value = PREFIX + rule["key"], _as_field(chosen[rule["key"]])
        changed = value != presets[chosen["preset"]][name]
        options = [(_as_field(each["value"]), each["label"]) for each in rule["choices"]]
        field = {**rule, "name": name, "value": value, "options": options, "changed": changed}
        if rule["key"] in leave_out:
            apart[rule["key"]] = field
        else:
            groups[rule["group"]].append(field)
    return {
        "preset": chosen["preset"],
        "presets": presets,
        "apart": apart,
        "titles": described["preset_titles"],
        "groups": [(group, described["groups"][group], listed) for group, listed in groups.items()],
    }


def read_rules_form(form: Mapping[str, str]) -> dict[str, Any]:
    """A preset with its overrides. Raises a Refusal for values that the rules do not allow."""
    # Without scripts the fields do not follow a newly chosen preset, so only the edited ones count.
    shown = PRESETS.get(form.get("preset-shown", ""))
    untouched = {key: _as_field(value) for key, value in shown.to_json().items()} if shown else {}
    fields = {name.removeprefix(PREFIX): value for name, value in form.items() if name.startswith(PREFIX)}
    if fields.get(CAP, "0").strip() == "":  # its field is left empty for no cap
        fields[CAP] = "0"
    edited = {key: value for key, value in fields.items() if value != untouched.get(key)}
    return _overrides({**edited, "preset": form.get("preset", "")})


def rules_summary(rules: Any) -> str:
    """The preset's title, and how many rules differ from it."""
    overrides = _overrides(rules)
    title = describe_rules(gettext)["preset_titles"][overrides.pop("preset")]
    return (
        gettext("{preset}, {count} changed").format(preset=title, count=len(overrides))
        if overrides
        else title
    )


def _overrides(rules: Any) -> dict[str, Any]:
    chosen = parse_rules(rules).to_json()
    preset = PRESETS[chosen["preset"]].to_json()
    return {key: value for key, value in chosen.items() if key == "preset" or value != preset[key]}


def _as_field(value: Any) -> str:
    return str(value).lower()
